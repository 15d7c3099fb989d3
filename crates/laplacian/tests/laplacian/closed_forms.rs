use laplacian::{EigenOptions, Kind, Solver, eigenpairs};
use monitor::Silent;

use crate::graphs::*;
use crate::verify::{SOLVERS, assert_spectrum};

fn check_with(Known { graph, values }: &Known, counts: &[usize], solvers: &[Solver]) {
    let regular = (0..graph.node_count()).all(|node| graph.degree(node) == graph.degree(0));
    let normalized: Vec<_> = values.iter().map(|value| value / graph.degree(0)).collect();
    for &solver in solvers {
        for &count in counts {
            let options = EigenOptions { solver, ..EigenOptions::new(count) };
            assert_spectrum(graph, &EigenOptions { laplacian: Kind::Combinatorial, ..options }, values);
            if regular {
                assert_spectrum(graph, &options, &normalized);
            }
        }
    }
}

fn check(known: &Known, counts: &[usize]) {
    check_with(known, counts, &SOLVERS);
}

#[test]
fn paths() {
    check(&path(2), &[1, 2]);
    check(&path(40), &[40]);
    check(&path(700), &[2, 9]);
}

#[test]
fn cycles() {
    check(&cycle(601), &[2, 3, 10]);
}

#[test]
fn grids() {
    check(&product(&path(40), &path(40)), &[2, 3, 16, 60]);
    check(&product(&cycle(11), &product(&cycle(11), &cycle(11))), &[4, 7, 22]);
}

#[test]
fn hypercubes() {
    check(&hypercube(9), &[2, 3, 10, 11, 50]);
}

#[test]
fn complete_graphs_and_stars() {
    check(&complete(200), &[2, 12, 200]);
    check(&star(1500), &[2, 7]);
}

#[test]
fn large_thin_graphs_keep_six_digits_of_tiny_eigenvalues() {
    check_with(&path(100_000), &[2, 6], &[Solver::Auto]);
    check_with(&cycle(50_000), &[2, 8], &[Solver::Auto, Solver::Lobpcg]);
    check_with(&product(&cycle(160), &cycle(160)), &[2, 7], &[Solver::Auto]);
}

#[test]
fn the_thread_count_changes_no_bit() {
    let graphs = [product(&path(110), &path(130)).graph, random(9000, 20_000, 9000, 1.0, 1)];
    for (graph, solver) in [(0, Solver::ShiftInvert), (0, Solver::Lobpcg), (1, Solver::Lanczos)] {
        let solve = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let options = EigenOptions { solver, ..EigenOptions::new(5) };
            let spectrum = pool.install(|| eigenpairs(&graphs[graph], &options, &Silent)).unwrap();
            (spectrum.values, spectrum.vectors)
        };
        let alone = solve(1);
        assert!(alone == solve(2) && alone == solve(5), "{solver}");
    }
}

#[test]
fn weights_of_many_magnitudes_leave_six_digits() {
    for (rungs, heavy, light) in [(12, 1e7, 1e-7), (150, 1e6, 1e-5), (400, 1e9, 1e-3)] {
        let scaled = |Known { graph, values }, factor: f64| Known {
            graph: from_edges(values.len(), edges(&graph).map(|(u, v, weight)| (u, v, weight * factor))),
            values: values.iter().map(|value| value * factor).collect(),
        };
        let ladder = product(&scaled(cycle(5), heavy), &scaled(path(rungs), light));
        let options = EigenOptions { laplacian: Kind::Combinatorial, ..EigenOptions::new(14) };
        assert_spectrum(&ladder.graph, &options, &ladder.values);
        let values = eigenpairs(&ladder.graph, &options, &Silent).unwrap().values;
        assert!((1..14).all(|j| (values[j] / ladder.values[j] - 1.0).abs() < 5e-7), "{values:?}");
    }
}
