//! What all commands share, tested through `info`.

use crate::support::{Folder, cycle};

const MESSY: &str = "# a triangle, a pair and a loop\n1 2\n2 1\n2 3\n3 1\n10 11\n20 20\n";

#[test]
fn info_counts_the_graph_and_what_reading_changed() {
    let outcome = Folder::new().pipe(MESSY, "info -");
    let table = outcome.table();
    for fact in [["nodes", "6"], ["edges", "4"], ["components", "3"], ["isolated nodes", "1"], ["largest degree", "2"]]
    {
        assert!(table.contains(&fact.to_vec()), "{fact:?}");
    }
    assert!(table.contains(&vec!["reading", "self-loops dropped: 1"]));
}

#[test]
fn the_report_holds_the_options_the_input_and_the_phases() {
    let folder = Folder::new().with("g.txt", MESSY);
    let outcome = folder.run("info g.txt --largest-component --threads 3 --quiet -o facts.json --report report.json");
    assert_eq!((outcome.status, &outcome.stdout[..], &outcome.stderr[..]), (0, "", ""));
    assert_eq!(folder.json("facts.json")[0], serde_json::json!({ "property": "nodes", "value": 3 }));
    let report = folder.json("report.json");
    assert_eq!(report["options"]["command"], "info");
    assert_eq!(report["options"]["largest_component"], true);
    assert_eq!(report["threads"], 3);
    assert_eq!(report["input"]["edges"], 3);
    assert_eq!(report["phases"][0]["name"], "read");
}

#[test]
fn bad_input_is_status_1_and_wrong_usage_is_status_2() {
    let folder = Folder::new().with("g.txt", "1 2\n2 3\n4\n");
    folder.run("info g.txt").assert_refused(1, "g.txt, line 3");
    folder.run("info absent.txt").assert_refused(1, "absent.txt");
    folder.run("info g.txt -o absent/facts.tsv").assert_refused(1, "absent/facts.tsv cannot be written");
    folder.run("info g.txt --format xlsx").assert_refused(2, "metis");
    folder.run("info g.txt -o facts.xlsx").assert_refused(2, "npz");
    folder.run("info g.txt --threads 0").assert_refused(2, "--threads");
    folder.run("info g.txt -o ./g.txt").assert_refused(2, "both read and written");
}

#[test]
fn a_failed_run_leaves_earlier_files_as_they_were() {
    let folder = Folder::new()
        .with("bad.txt", "1 2 -1\n")
        .with("good.txt", cycle(5))
        .with("old.mtx", "old")
        .with("old.json", "old");
    folder.run("info bad.txt -o old.json").assert_refused(1, "--negative-weights");
    folder.run("info good.txt -o old.mtx --report old.json").assert_refused(1, "only a graph");
    assert_eq!([folder.text("old.mtx"), folder.text("old.json")], ["old", "old"]);
    assert_eq!(folder.files(), ["bad.txt", "good.txt", "old.json", "old.mtx"]);
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let folder = Folder::new().with("g.txt", cycle(5));
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = folder.command("info g.txt --quiet").stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error_and_no_other_file_appears() {
    let folder = Folder::new().with("g.txt", cycle(5));
    folder.run("info g.txt -o facts.tsv --report /dev/full").assert_refused(1, "No space left");
    assert_eq!(folder.files(), ["g.txt"]);
}
