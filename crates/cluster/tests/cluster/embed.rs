//! Diffusion maps, eigenmaps, the commute embedding and pseudotime.

use cluster::diffusion::{EmbedMethod, EmbedOptions, Map, embed, pseudotime};
use faer::Mat;
use graph_core::Graph;
use monitor::Silent;

use crate::dense::{
    Dense, assert_near, assert_same_on_any_threads, inverse, nearly_bipartite, random_pairs, shapes, union, weighted,
};
use crate::support::{clique, edges_of, grid, planted, random_graph};

fn map(graph: &Graph, method: EmbedMethod, dimensions: usize, time: Option<u64>) -> Map {
    embed(graph, &EmbedOptions { method, time, ..EmbedOptions::new(dimensions) }, &Silent).unwrap()
}

fn gap(map: &Map, pair: [u32; 2]) -> f64 {
    let [x, z] = pair.map(|node| map.coordinates.row(node as usize));
    x.iter().zip(z).map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt()
}

/// Asserts that the columns are π-orthonormal eigenvectors of P, and orthogonal to the constant.
#[track_caller]
fn assert_modes(dense: &Dense, map: &Map) {
    let (vectors, count) = (map.coordinates.view(), map.values.len());
    let weighted = Mat::from_fn(dense.nodes, count, |node, j| dense.degrees[node] / dense.volume * vectors[(node, j)]);
    assert!((weighted.transpose() * vectors - Mat::<f64>::identity(count, count)).norm_max() < 1e-6);
    assert!(weighted.col_iter().all(|column| column.sum().abs() < 1e-7));
    let scaled = Mat::from_fn(dense.nodes, count, |node, j| map.values[j] * vectors[(node, j)]);
    assert!((dense.walk() * vectors - scaled).norm_max() < 1e-5);
}

#[test]
fn a_diffusion_map_takes_the_largest_magnitudes_from_both_ends() {
    // Twin tails on one node give λ and −λ exactly, and a star has no eigenvalues but 1, 0 and −1.
    let tails = (250..290).map(|node| [if node % 10 == 0 { 0 } else { node - 1 }, node]);
    let twins =
        Graph::from_edges(290, &edges_of(&random_graph(250, 0.05, 7)).into_iter().chain(tails).collect::<Vec<_>>());
    let star = weighted(300, &(1..300).map(|leaf| [0, leaf]).collect::<Vec<_>>(), 8);
    for graph in shapes().into_iter().chain([twins.unwrap(), star, planted(400, 4, 0.05).0]) {
        let dense = Dense::new(&graph);
        let mut magnitudes: Vec<_> = dense.walk_values()[1..].iter().map(|value| value.abs()).collect();
        magnitudes.sort_by(|a, b| b.total_cmp(a));
        for dimensions in [1, 2, 7, 12] {
            let found = map(&graph, EmbedMethod::Diffusion, dimensions, Some(0));
            assert_modes(&dense, &found);
            found
                .values
                .iter()
                .zip(&magnitudes)
                .for_each(|(value, &wanted)| assert_near(value.abs(), wanted, 0.0, 1e-7));
        }
    }
}

#[test]
fn an_eigenmap_takes_the_largest_values() {
    for graph in shapes() {
        let (dense, found) = (Dense::new(&graph), map(&graph, EmbedMethod::Eigenmap, 8, None));
        assert_modes(&dense, &found);
        found
            .values
            .iter()
            .zip(&dense.walk_values()[1..])
            .for_each(|(&value, &wanted)| assert_near(value, wanted, 0.0, 1e-9));
    }
}

#[test]
fn both_forms_of_the_diffusion_distance_agree_and_truncation_keeps_its_bound() {
    for graph in shapes() {
        let dense = Dense::new(&graph);
        for time in [3, 40] {
            let [full, short] =
                [dense.nodes - 1, 9].map(|dimensions| map(&graph, EmbedMethod::Diffusion, dimensions, Some(time)));
            let (exact, bound) = (dense.diffusion(time), short.truncation.unwrap().bound);
            assert_eq!(full.truncation.unwrap().bound, 0.0);
            for pair in random_pairs(dense.nodes, 50, time) {
                assert_near(gap(&full, pair), exact(pair), 1e-8, 1e-12);
                assert!((-1e-7..=bound).contains(&(exact(pair) - gap(&short, pair))));
            }
        }
    }
}

#[test]
fn the_automatic_time_brings_the_first_mode_left_out_to_one_over_e() {
    let found = map(&nearly_bipartite(20, 30, 1), EmbedMethod::Diffusion, 4, None);
    assert!(found.time.unwrap() > 50);
    assert_near(found.truncation.unwrap().weight, (-1.0_f64).exp(), 0.01, 0.0);
    let complete = Graph::from_edges(30, &clique(0..30)).unwrap();
    assert_eq!(map(&complete, EmbedMethod::Diffusion, 2, None).time, Some(1));
}

#[test]
fn the_full_commute_embedding_gives_commute_times_within_each_component() {
    let graph = union(&[random_graph(40, 0.2, 1), grid(4, 5), grid(1, 1)], 2);
    let (dense, found) = (Dense::new(&graph), map(&graph, EmbedMethod::Commute, 39, None));
    let resistance = dense.resistance();
    for pair in random_pairs(60, 200, 3).into_iter().filter(|&pair| resistance(pair).is_finite()) {
        assert_near(gap(&found, pair).powi(2), resistance(pair) * dense.volume_around(pair[0] as usize), 1e-9, 1e-9);
    }
    assert_eq!((found.components, found.isolated), (2, 1));
}

#[test]
fn pseudotime_is_the_distance_between_rows_of_the_accumulated_walk() {
    let piece = nearly_bipartite(6, 10, 1);
    let dense = Dense::new(&piece);
    let transient = dense.walk() - dense.matrix(|_, b| dense.degrees[b] / dense.volume);
    let sum = inverse(Mat::<f64>::identity(60, 60) - &transient) * &transient;
    let reach = |z| (0..60).map(|y| (sum[(5, y)] - sum[(z, y)]).powi(2) / dense.degrees[y]).sum::<f64>().sqrt();
    let farthest = (0..60).map(reach).fold(0.0, f64::max);
    let times = pseudotime(&piece, 5, &EmbedOptions::new(100), &Silent).unwrap();
    (0..60).for_each(|node| assert_near(times[node], reach(node) / farthest, 1e-8, 0.0));

    let times = pseudotime(&union(&[grid(1, 1), grid(1, 300)], 1), 1, &EmbedOptions::new(10), &Silent).unwrap();
    assert!(times[0].is_infinite() && times[1..].is_sorted() && (times[1], times[300]) == (0.0, 1.0));
}

#[test]
fn impossible_maps_are_refused() {
    let graph = union(&[grid(2, 2), grid(1, 1)], 1);
    let refusal = |options| embed(&graph, &options, &Silent).unwrap_err().to_string();
    assert!(refusal(EmbedOptions::new(4)).contains("at most 3"));
    assert!(refusal(EmbedOptions::new(0)).contains("dimension"));
    assert!(
        refusal(EmbedOptions { method: EmbedMethod::Eigenmap, time: Some(1), ..EmbedOptions::new(1) }).contains("time")
    );
    assert!(pseudotime(&graph, 5, &EmbedOptions::new(1), &Silent).is_err());
}

#[test]
fn maps_are_the_same_on_any_threads() {
    let graph = nearly_bipartite(70, 80, 1);
    assert_same_on_any_threads(|| map(&graph, EmbedMethod::Diffusion, 5, None).coordinates);
}
