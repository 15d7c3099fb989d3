//! The generators, against the counts that their options promise.

use graph_core::generate::{Cloud, GenerateError, Grid, PlantedPartition, Shape};

use crate::support::*;

#[test]
fn a_planted_partition_has_its_degree_and_mixing() {
    let options = PlantedPartition { nodes: 20_000, groups: 5, degree: 12.0, mixing: 0.2, ..Default::default() };
    let (graph, truth) = options.generate().unwrap();
    let crossing = |node: usize| graph.edges(node).filter(|edge| truth[edge.0] != truth[node]).count();
    let ends = 2.0 * graph.edge_count() as f64;
    assert_close(&[ends / 20_000.0, (0..20_000).map(crossing).sum::<usize>() as f64 / ends], &[12.0, 0.2], 0.01);
    assert!((0..5).all(|group| truth.iter().filter(|&&it| it == group).count() == 4000));
    assert!(graph.degrees().iter().all(|&degree| degree > 0.0));
    assert!(on_threads(1, || options.generate()) == on_threads(3, || options.generate()));
    assert!(PlantedPartition { seed: 1, ..options }.generate().unwrap().0 != graph);
}

#[test]
fn power_law_degrees_have_their_exponent() {
    let options = PlantedPartition { nodes: 50_000, groups: 1, exponent: Some(3.0), ..Default::default() };
    let degrees = options.generate().unwrap().0.degrees();
    let above = |limit: f64| degrees.iter().filter(|&&degree| degree > limit).count() as f64;
    assert_close(&[1.0 + (above(50.0) / above(100.0)).log2()], &[3.0], 0.1);
}

#[test]
fn grids_and_tori_have_their_edges() {
    let (grid, truth) = Grid { sides: vec![3, 4], torus: false }.generate().unwrap();
    assert_eq!((grid.edge_count(), grid.neighbors(5), &truth[..4]), (17, &[1, 4, 6, 9][..], &[0, 0, 1, 1][..]));
    assert_eq!(Grid { sides: vec![3, 4, 5], torus: true }.generate().unwrap().0.degrees(), [6.0; 60]);
}

#[test]
fn circles_lie_at_the_radius_of_their_group() {
    let (points, truth) =
        Cloud { shape: Shape::Circles, groups: 3, noise: 0.0, ..Cloud::default() }.generate().unwrap();
    let radii: Vec<f64> = rows(&points).iter().map(|row| row[0].hypot(row[1])).collect();
    assert_close(&radii, &truth.iter().map(|&group| f64::from(group + 1)).collect::<Vec<_>>(), 1e-6);
}

#[test]
fn impossible_options_are_errors() {
    assert!(matches!(Grid { sides: vec![1 << 30; 3], torus: false }.generate(), Err(GenerateError::TooLarge { .. })));
    let unmixed = PlantedPartition { mixing: f64::NAN, ..Default::default() };
    assert!(matches!(unmixed.generate(), Err(GenerateError::InvalidOption(_))));
    assert!(matches!(Cloud { groups: 0, ..Cloud::default() }.generate(), Err(GenerateError::InvalidOption(_))));
}
