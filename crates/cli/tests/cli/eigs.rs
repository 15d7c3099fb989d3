//! `eigencut eigs`.

use std::f64::consts::TAU;

use crate::support::{Folder, cycle};

#[test]
fn every_laplacian_of_a_cycle_has_its_closed_form() {
    let folder = Folder::new().with("g.txt", cycle(600));
    for (laplacian, scale) in [("sym", 1.0), ("rw", 1.0), ("combinatorial", 2.0)] {
        let outcome = folder.run(&format!("eigs g.txt -k 5 --laplacian {laplacian}"));
        assert_eq!(outcome.table()[0], ["index", "eigenvalue", "residual"]);
        assert_eq!(outcome.column::<usize>("index"), [0, 1, 2, 3, 4]);
        for (value, wave) in outcome.column::<f64>("eigenvalue").into_iter().zip([0.0, 1.0, 1.0, 2.0, 2.0]) {
            let exact = scale * (1.0 - (TAU * wave / 600.0).cos());
            assert!((value - exact).abs() <= 1e-6 * exact + 1e-12, "{laplacian}: {value} for {exact}");
        }
    }
}

#[test]
fn files_are_the_same_at_any_thread_count() {
    let folder = Folder::new().with("g.txt", cycle(3000));
    let archives = [1, 2, 5].map(|threads| {
        folder.run(&format!("eigs g.txt -k 4 --threads {threads} -o pairs.npz --report report.json")).table();
        std::fs::read(folder.0.join("pairs.npz")).unwrap()
    });
    assert!(archives[0].len() > 3000 * 5 * 8 && archives[0] == archives[1] && archives[0] == archives[2]);
    let report = folder.json("report.json");
    assert!(report["solves"][0]["reason"].is_string());
    assert_eq!(report["eigengaps"].as_array().unwrap().len(), 3);
}

#[test]
fn impossible_requests_are_refused() {
    let folder = Folder::new().with("g.txt", cycle(46));
    folder.run("eigs g.txt -k 47").assert_refused(1, "46 nodes");
    folder.run("eigs g.txt -k 0").assert_refused(2, "-k");
    folder.run("eigs g.txt -k 2 --tol 0").assert_refused(2, "error");
}
