//! `eigencut embed`, `distance`, `label` and `local`.

use std::f64::consts::TAU;

use crate::support::{Folder, cycle};

/// Two triangles with an edge between them, and a pair apart.
const FRIENDS: &str = "ann bob\nbob cy\nann cy\ncy dan\ndan eve\neve fay\ndan fay\ngus hal\n";

#[test]
fn a_cycle_is_embedded_as_a_circle() {
    let folder = Folder::new().with("g.txt", cycle(301));
    let outcome = folder.run("embed g.txt --dims 2 --method eigenmap");
    assert_eq!(outcome.table()[0], ["node", "x1", "x2"]);
    for (x, y) in outcome.column::<f64>("x1").into_iter().zip(outcome.column::<f64>("x2")) {
        assert!((x * x + y * y - 2.0).abs() < 1e-6);
    }
    folder.run("embed g.txt --dims 2 --time 7 --report r.json").table();
    let report = folder.json("r.json");
    // On an odd cycle the eigenvalues nearest to −1 are the largest in magnitude.
    assert!((report["eigenvalues"][0].as_f64().unwrap() + (TAU / 602.0).cos()).abs() < 1e-9);
    assert!((report["truncation"]["weight"].as_f64().unwrap() - (TAU / 301.0).cos().powi(7)).abs() < 1e-9);
    folder.run("embed g.txt --dims 301").assert_refused(1, "at most 300");
    folder.run("embed g.txt --dims 2 --method commute --time 3").assert_refused(2, "time");
}

#[test]
fn pseudotime_starts_at_the_root() {
    let folder = Folder::new().with("g.txt", FRIENDS);
    let times = folder.run("embed g.txt --root ann").column::<f64>("pseudotime");
    assert!(times[0] == 0.0 && times[..5].is_sorted() && times[7].is_infinite());
    folder.run("embed g.txt --root zed").assert_refused(1, "zed is not a node");
}

#[test]
fn distances_keep_the_order_of_the_file() {
    let folder = Folder::new().with("g.txt", FRIENDS).with("p.csv", "u,v\ndan,cy\nann,gus\nhal,gus\nbob,bob\n");
    let outcome = folder.run("distance g.txt --pairs p.csv --kind commute");
    assert_eq!(outcome.table()[0], ["u", "v", "distance"]);
    assert_eq!(outcome.table()[2], ["ann", "gus", "inf"]);
    let rounded: Vec<_> = outcome.column::<f64>("distance").iter().map(|value| (value * 1e6).round() / 1e6).collect();
    assert_eq!(rounded, [14.0, f64::INFINITY, 2.0, 0.0]);
    assert_eq!(folder.run("distance g.txt --from dan --nearest 3 --kind resistance").column::<String>("v")[2], "cy");
    let folder = folder.with("bad.csv", "ann,bob\nann,zed\n");
    folder.run("distance g.txt --pairs bad.csv").assert_refused(1, "line 2");
    folder.run("distance g.txt --pairs p.csv --kind resistance --time 2").assert_refused(2, "time");
}

#[test]
fn labels_are_any_text_and_bad_seeds_are_refused_with_their_line() {
    let folder = Folder::new().with("g.txt", FRIENDS).with("s.csv", "node,label\nann,\"red, dark\"\nfay,blå\n");
    let outcome = folder.run("label g.txt --seeds s.csv --all-scores");
    assert_eq!(outcome.table()[0], ["node", "label", "score", "score_blå", "score_red, dark"]);
    assert_eq!(outcome.column::<String>("label"), [&["red, dark"; 3][..], &["blå"; 3], &["unknown"; 2]].concat());
    let folder = folder.with("stranger.csv", "node,label\nann,a\nzed,b\n").with("twice.csv", "ann,a\nbob,b\nann,b\n");
    folder.run("label g.txt --seeds stranger.csv").assert_refused(1, "line 3");
    folder.run("label g.txt --seeds twice.csv").assert_refused(1, "line 3");
    folder.run("label g.txt --seeds s.csv --alpha 0.5").assert_refused(2, "zhou");
    folder.run("label g.txt --seeds s.csv --method poisson-mbo --class-size blå=2").assert_refused(2, "each of the 2");
}

#[test]
fn local_lists_the_community_of_the_seeds_or_of_each() {
    let folder = Folder::new().with("g.txt", FRIENDS).with("one.txt", "node\nann\n").with("two.txt", "fay\nhal\n");
    let outcome = folder.run("local g.txt --seeds one.txt");
    assert_eq!(outcome.table()[0], ["node", "score"]);
    assert_eq!(outcome.column::<String>("node"), ["ann", "bob", "cy"]);
    assert_eq!(
        folder.run("local g.txt --seeds two.txt --each").column::<String>("seed"),
        ["fay", "fay", "fay", "hal", "hal"]
    );
    folder.with("bad.txt", "ann\nzed\n").run("local g.txt --seeds bad.txt").assert_refused(1, "line 2");
}
