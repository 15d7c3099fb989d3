//! The default method on the kinds of graph that defeat plain spectral clustering.

use cluster::{ClusterOptions, Method, UNCLUSTERED};
use graph_core::Graph;
use graph_core::generate::PlantedPartition;

use crate::support::*;

#[test]
fn dangling_tails_do_not_draw_the_cut() {
    let (core, truth) = planted(1000, 2, 0.1);
    let tails = (1000..1400).map(|node| [if node % 40 == 0 { node - 1000 } else { node - 1 }, node]);
    let graph = Graph::from_edges(1400, &[edges_of(&core), tails.collect()].concat()).unwrap();
    assert!(ari(&run(&graph, &with(Method::Auto, 2)).labels()[..1000], &truth) > 0.99);
}

#[test]
fn loose_fragments_get_no_cluster() {
    let (core, truth) = planted(1000, 4, 0.1);
    let pairs = (500..600).map(|pair| [2 * pair, 2 * pair + 1]);
    let graph = Graph::from_edges(1210, &[edges_of(&core), pairs.collect()].concat()).unwrap();
    let found = run(&graph, &with(Method::Auto, 4));
    assert!(ari(&found.labels()[..1000], &truth) > 0.99);
    assert!(found.labels()[1000..].iter().all(|&label| label == UNCLUSTERED));
    assert_eq!((found.fragments, found.fragment_nodes), (110, 210));
}

#[test]
fn hubs_and_power_law_degrees_do_no_harm() {
    let recipe = PlantedPartition { nodes: 5000, groups: 10, exponent: Some(2.3), ..Default::default() };
    let (core, truth) = recipe.generate().unwrap();
    let spokes = (0..5000).map(|node| [node, 5000]);
    let graph = Graph::from_edges(5001, &[edges_of(&core), spokes.collect()].concat()).unwrap();
    assert!(ari(&run(&graph, &with(Method::Auto, 10)).labels()[..5000], &truth) > 0.95);
}

#[test]
fn distinct_clusters_may_be_very_unequal() {
    let (graph, truth) = clique_chain(&[150, 30, 12, 8]);
    assert_eq!(run(&graph, &with(Method::Auto, 4)).labels(), truth);
}

#[test]
fn hundreds_of_clusters_work() {
    let (graph, truth) = clique_chain(&[8; 300]);
    assert_eq!(run(&graph, &with(Method::Auto, 300)).labels(), truth);
}

#[test]
fn the_unit_of_the_weights_changes_nothing() {
    let (graph, truth) = planted(600, 3, 0.15);
    let edges = edges_of(&graph);
    for unit in [1e-40, 1e40] {
        let scaled = Graph::from_weighted_edges(600, &edges, &vec![unit; edges.len()]).unwrap();
        assert!(ari(run(&scaled, &with(Method::Auto, 3)).labels(), &truth) > 0.98, "{unit}");
    }
}

#[test]
fn the_thread_count_changes_nothing() {
    let options =
        [with(Method::Auto, 7), with(Method::Ncut, 5), with(Method::NgJordanWeiss, 4), ClusterOptions::default()];
    for graph in [planted(20_000, 6, 0.4).0, grid(150, 160)] {
        let on = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| options.each_ref().map(|options| run(&graph, options).partitions))
        };
        assert!(on(1) == on(5));
    }
}
