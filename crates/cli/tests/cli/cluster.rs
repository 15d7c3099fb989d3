//! `eigencut cluster` and `eigencut score`.

use crate::support::{Folder, cycle};

/// Cliques `a0…a5`, `b0…b4` and `c0…c3` in a row.
fn cliques() -> String {
    let pairs = |(name, size)| (0..size).flat_map(move |a| (0..a).map(move |b| format!("{name}{a} {name}{b}\n")));
    [("a", 6), ("b", 5), ("c", 4)].into_iter().flat_map(pairs).collect::<String>() + "a0 b0\nb1 c0\n"
}

/// Two rings of points, one inside the other, with their classes.
fn rings() -> String {
    let row = |point: u32| {
        let (radius, angle) = (f64::from(1 + 2 * (point % 2)), f64::from(point) * 0.0314);
        format!("{},{},ring{}\n", radius * angle.cos(), radius * angle.sin(), point % 2)
    };
    format!("x,y,class\n{}", (0..200).map(row).collect::<String>())
}

#[test]
fn clusters_keep_the_ids_and_are_numbered_by_size() {
    let folder = Folder::new().with("g.txt", cliques());
    for count in ["3", "auto"] {
        let outcome = folder.run(&format!("cluster g.txt -k {count} --report r.json"));
        let table = outcome.table();
        assert_eq!((&table[0][..], table.len()), (&["node", "cluster"][..], 16));
        assert!(table[1..].iter().all(|row| row[1] == (row[0].as_bytes()[0] - b'a').to_string()));
        assert!(outcome.stderr.contains("the clusters are clear"), "{}", outcome.stderr);
        let objective = &folder.json("r.json")["partitions"][0]["evidence"]["objective"];
        assert!(objective["lower_bound"].as_f64().unwrap() <= objective["value"].as_f64().unwrap());
    }
}

#[test]
fn several_counts_and_a_hierarchy_get_a_column_each() {
    let folder = Folder::new().with("g.txt", cliques());
    assert_eq!(folder.run("cluster g.txt -k 3,2").table()[0], ["node", "k3", "k2"]);
    assert_eq!(folder.run("cluster g.txt -k 3 --method shi-malik --hierarchy").table()[0], ["node", "k2", "k3"]);
}

#[test]
fn fragments_are_written_as_minus_one_and_a_ring_has_no_clusters() {
    let outcome = Folder::new().with("g.txt", cycle(200) + "200 201\n").run("cluster g.txt -k auto");
    assert_eq!(outcome.column::<i64>("cluster"), [vec![0; 200], vec![-1; 2]].concat());
    assert!(outcome.stderr.contains("no clear clusters") && outcome.stderr.contains("set aside: 1, with 2 nodes"));
}

#[test]
fn points_are_compared_with_their_labels_and_links() {
    let folder = Folder::new().with("p.csv", rings()).with("apart.txt", "0 1\n0 100\n");
    let outcome =
        folder.run("cluster --points p.csv --label-column class -k 2 --cannot-link apart.txt --report r.json");
    assert!(outcome.stderr.contains("NMI 1.000") && outcome.stderr.contains("hold: 1 of 2"), "{}", outcome.stderr);
    assert_eq!(folder.json("r.json")["broken_cannot_links"], serde_json::json!([["0", "100"]]));
}

#[test]
fn local_scaling_is_the_default_graph_of_its_method() {
    let folder = Folder::new().with("p.csv", rings());
    let with = |options: &str| {
        let common = "cluster --points p.csv --label-column class -k 2 --report r.json";
        folder.run(&format!("{common} {options}")).table();
        folder.json("r.json")["eigenvalues"].clone()
    };
    let spelled_out = with("--method meila-shi --weights local-scaling --neighbors 30");
    assert_eq!(with("--method zelnik-manor-perona"), spelled_out);
    assert_ne!(with("--method zelnik-manor-perona --sigma 1"), spelled_out);
}

#[test]
fn the_report_names_options_as_they_are_typed() {
    let folder = Folder::new().with("p.csv", rings());
    for method in ["mincut", "ratiocut", "minmaxcut", "sdp", "ng-jordan-weiss"] {
        let common = "cluster --points p.csv --label-column class -k 2 --report r.json";
        folder.run(&format!("{common} --method {method} --weights gaussian --sigma 1")).table();
        let options = &folder.json("r.json")["options"];
        let names = ["method", "weights", "metric", "repeats"].map(|option| options[option].as_str());
        assert_eq!(names, [method, "gaussian", "euclidean", "largest"].map(Some));
    }
}

#[test]
fn bipartite_data_is_co_clustered() {
    let edges: String =
        (0..12).flat_map(|user| (0..3).map(move |item| format!("{user} {}\n", user / 8 * 3 + item))).collect();
    let outcome = Folder::new().with("g.txt", edges + "0 5\n").run("cluster g.txt --bipartite -k 2");
    assert!(outcome.stderr.contains("8 × 3, 4 × 3"), "{}", outcome.stderr);
}

#[test]
fn impossible_requests_are_refused() {
    let folder = Folder::new().with("g.txt", cliques());
    folder.run("cluster g.txt -k 16").assert_refused(1, "15 nodes");
    folder.run("cluster g.txt -k 0").assert_refused(2, "-k");
    folder.run("cluster g.txt -k 2 --threshold gap").assert_refused(2, "takes no threshold");
    folder.run("cluster g.txt -k 2 --max-size 7").assert_refused(2, "8 or more");
    folder.run("cluster g.txt -k 2 --method costeira-kanade").assert_refused(2, "needs points");
}

#[test]
fn score_reads_what_cluster_writes() {
    let truth = "node,class\na0,x\na1,x\nb0,y\nb1,y\nc0,z\n";
    let folder = Folder::new().with("g.txt", cliques()).with("truth.csv", truth);
    folder.run("cluster g.txt -k 3 -o found.csv").table();
    let outcome = folder.run("score g.txt --clusters found.csv --truth truth.csv");
    let value = |name| outcome.table().iter().find(|row| row[0] == name).unwrap()[1].parse::<f64>().unwrap();
    assert_eq!([value("clusters"), value("mincut"), value("nmi"), value("ari")], [3.0, 4.0, 1.0, 1.0]);
    assert!((value("ncut") - (1.0 / 31.0 + 2.0 / 22.0 + 1.0 / 13.0)).abs() < 1e-12);
    for file in ["found.npz", "found.json"] {
        folder.run(&format!("cluster g.txt -k 3 -o {file}")).table();
        assert_eq!(folder.run(&format!("score g.txt --clusters {file} --truth truth.csv")).table(), outcome.table());
    }
    folder.run("score g.txt --clusters truth.csv").assert_refused(1, "has no row");
}
