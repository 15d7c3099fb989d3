//! Rough solves of graphs that are large enough for subspace iteration.

use std::f64::consts::TAU;

use graph_core::Graph;
use graph_core::generate::PlantedPartition;
use laplacian::{Accuracy, EigenOptions, Solver, Spectrum, eigenpairs};
use monitor::Silent;

fn rough(graph: &Graph, options: EigenOptions) -> Spectrum {
    let spectrum = eigenpairs(graph, &EigenOptions { accuracy: Accuracy::Rough, ..options }, &Silent).unwrap();
    assert_eq!(spectrum.solves[0].solver, "subspace");
    let gram = spectrum.vectors.view().transpose() * spectrum.vectors.view();
    assert!((gram - faer::Mat::<f64>::identity(options.count, options.count)).norm_max() < 1e-9);
    spectrum
}

fn assert_just_above(values: &[f64], truth: &[f64]) {
    for (value, truth) in values.iter().zip(truth) {
        assert!((0.9999 * truth..=1.1 * truth).contains(value), "{value} for {truth}");
    }
}

/// Each node of a torus is joined to those within two steps along each axis, and a triangle lies beside it.
#[test]
fn contracted_graphs_give_the_spectrum_of_a_torus() {
    let [rows, columns] = [330, 270];
    let steps: Vec<[i32; 2]> =
        (-2..=2).flat_map(|a| (-2..=2).map(move |b| [a, b])).filter(|&it| it != [0, 0]).collect();
    let node = |row: i32, column: i32| (row.rem_euclid(rows) * columns + column.rem_euclid(columns)) as u32;
    let cells = (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
    let mut edges: Vec<_> =
        cells.flat_map(|(r, c)| steps.iter().map(move |[a, b]| [node(r, c), node(r + a, c + b)])).collect();
    let size = (rows * columns) as u32;
    edges.extend([[size, size + 1], [size + 1, size + 2], [size + 2, size]]);

    let value = |[p, q]: [i32; 2]| {
        let phase =
            |[a, b]: [i32; 2]| TAU * (f64::from(p * a) / f64::from(rows) + f64::from(q * b) / f64::from(columns));
        1.0 - steps.iter().map(|&step| phase(step).cos()).sum::<f64>() / steps.len() as f64
    };
    let mut truth: Vec<_> = steps.iter().copied().map(value).chain([0.0, 0.0]).collect();
    truth.sort_by(f64::total_cmp);
    assert_just_above(
        &rough(&Graph::from_edges(size as usize + 3, &edges).unwrap(), EigenOptions::new(8)).values,
        &truth,
    );
}

#[test]
fn random_vectors_give_the_spectrum_of_a_regularised_graph() {
    let planted = PlantedPartition { nodes: 40_000, groups: 5, degree: 52.0, mixing: 0.5, ..Default::default() };
    let (graph, options) =
        (planted.generate().unwrap().0, EigenOptions { regularization: 5.0, ..EigenOptions::new(6) });
    let by_lanczos = EigenOptions { solver: Solver::Lanczos, accuracy: Accuracy::Relative(1e-3), ..options };
    let (found, truth) = (rough(&graph, options).values, eigenpairs(&graph, &by_lanczos, &Silent).unwrap().values);
    assert_just_above(&found, &truth.iter().map(|value| value - 1e-3).collect::<Vec<_>>());
    assert!((found[4] - truth[4]).abs() < 2e-3);
}
