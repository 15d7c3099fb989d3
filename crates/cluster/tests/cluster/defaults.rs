//! The default method on the kinds of graph that defeat plain spectral clustering.

use cluster::{ClusterOptions, Method, UNCLUSTERED};
use graph_core::Graph;
use graph_core::generate::PlantedPartition;
use rand::RngExt;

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
    let options = [
        with(Method::Auto, 7),
        with(Method::Ncut, 5),
        with(Method::NgJordanWeiss, 4),
        ClusterOptions { max_count: 8, ..Default::default() },
    ];
    for graph in [planted(17_000, 6, 0.2).0, grid(130, 130)] {
        let on = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| options.each_ref().map(|options| run(&graph, options).partitions))
        };
        assert!(on(1) == on(5));
    }
}

#[test]
fn with_more_islands_of_points_than_clusters_the_nearest_share_one() {
    let (mut random, centres) = (random(0), [0.0, 1000.0, 30.0, 1030.0, 60.0, 90.0, 3000.0]);
    let places = (0..700).map(|point| [centres[point / 100] + normal(&mut random), normal(&mut random)]).collect();
    let wanted: Vec<u32> = (0..700).map(|point| [0, 1, 0, 1, 0, 0, 2][point / 100]).collect();
    assert_eq!(run_on_points(places, &with(Method::Auto, 3)).labels(), wanted);
}

#[test]
fn rows_and_columns_of_bipartite_data_are_clustered_together() {
    let mut random = random(0);
    let pairs = (0..600).flat_map(|row| (600..720).map(move |column| [row, column]));
    let edges: Vec<_> = pairs.filter(|[a, b]| random.random_bool(if a % 3 == b % 3 { 0.3 } else { 0.02 })).collect();
    let (graph, truth) = (Graph::from_edges(720, &edges).unwrap(), (0..720).map(|node| node % 3).collect::<Vec<_>>());
    for options in [with(Method::Auto, 3), with(Method::Dhillon, 3), ClusterOptions::default()] {
        assert!(ari(run(&graph, &options).labels(), &truth) > 0.98, "{options:?}");
    }
}

#[test]
fn a_middling_component_is_a_cluster_only_if_the_rest_does_not_divide() {
    for (groups, sizes) in [(1, [1000, 40]), (2, [500, 500])] {
        let edges = [edges_of(&planted(1000, groups, 0.02).0), clique(1000..1040), clique(1040..1043)].concat();
        assert_eq!(run(&Graph::from_edges(1043, &edges).unwrap(), &with(Method::Auto, 2)).partitions[0].sizes, sizes);
    }
}

/// Random groups of these sizes, in which each node starts eight edges. A few of those go anywhere.
fn groups_of(sizes: &[u32], seed: u64) -> (Vec<[u32; 2]>, Vec<u32>) {
    let truth: Vec<u32> = (0..).zip(sizes).flat_map(|(group, &size)| vec![group; size as usize]).collect();
    let (mut random, mut edges, mut first) = (random(seed), Vec::new(), 0);
    for &size in sizes {
        for node in (first..first + size).flat_map(|node| [node; 8]) {
            let is_far = random.random_bool(0.05 * f64::from(size) / truth.len() as f64);
            edges.push([node, random.random_range(if is_far { 0..truth.len() as u32 } else { first..first + size })]);
        }
        first += size;
    }
    (edges, truth)
}

#[test]
fn very_unequal_groups_are_found_from_any_seed() {
    let (edges, truth) = groups_of(&[150_000, 30_000, 5000, 1000, 200], 0);
    let graph = Graph::from_edges(truth.len(), &edges).unwrap();
    for seed in 0..4 {
        let sizes = &run(&graph, &ClusterOptions { seed, ..with(Method::Auto, 5) }).partitions[0].sizes;
        assert!(sizes[3].abs_diff(1000) < 10 && sizes[4].abs_diff(200) < 10, "{sizes:?}");
    }
}

#[test]
fn groups_with_light_weights_count_beside_heavy_ones() {
    let (edges, truth) = groups_of(&[500; 4], 0);
    let weight = |ends: &[u32; 2]| 10_f64.powi(ends[0].min(ends[1]) as i32 / 500);
    let graph = Graph::from_weighted_edges(2000, &edges, &edges.iter().map(weight).collect::<Vec<_>>()).unwrap();
    for options in [with(Method::Auto, 4), ClusterOptions::default()] {
        assert!(ari(run(&graph, &options).labels(), &truth) > 0.99);
    }
}

#[test]
fn a_mesh_on_the_rim_of_a_network_is_not_shredded() {
    let ((core, _), mesh) = (groups_of(&[5000; 3], 0), edges_of(&grid(100, 100)));
    let mesh: Vec<_> = mesh.into_iter().map(|ends| ends.map(|end| end + 15_000)).collect();
    let found =
        run(&Graph::from_edges(25_000, &[&core[..], &mesh, &[[0, 15_000]]].concat()).unwrap(), &with(Method::Auto, 3));
    let cut = mesh.iter().filter(|ends| found.labels()[ends[0] as usize] != found.labels()[ends[1] as usize]).count();
    assert_eq!(cut, 0);
}
