//! The examples in `--help`, and shell completions.

use crate::support::Folder;

#[test]
fn every_command_has_examples_that_run() {
    let folder = Folder::new()
        .with("pairs.csv", "0,1\n2,3\n")
        .with("seeds.csv", "node,label\n0,red\n1,blue\n")
        .with("nodes.txt", "0\n")
        .with("new.csv", "0.5,0.25\n");
    let help = folder.run("--help").stdout;
    let listed =
        help.lines().skip_while(|line| *line != "Commands:").skip(1).map_while(|line| line.split_whitespace().next());
    let mut commands: Vec<_> = listed.filter(|&name| name != "help").collect();
    // These write the files that others read.
    commands.sort_by_key(|&name| (name != "generate", name != "cluster"));
    assert!(commands.len() > 10, "{commands:?}");
    for name in commands {
        let help = folder.run(&format!("{name} --help")).stdout;
        for example in help.split_once("Examples:\n").expect(name).1.lines() {
            let outcome = folder.run(example.trim().strip_prefix("eigencut ").unwrap().split(" > ").next().unwrap());
            assert_eq!(outcome.status, 0, "{example}: {}", outcome.stderr);
        }
    }
}

#[test]
fn completions_know_the_options_and_their_values() {
    let script = Folder::new().run("completions fish").stdout;
    assert!(script.contains("largest-component") && script.contains("ng-jordan-weiss"));
}
