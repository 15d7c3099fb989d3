//! Choosing the count, and several counts at once.

use cluster::{Basis, ClusterOptions, Counts};
use graph_core::Graph;
use rand::RngExt;

use crate::support::*;

#[test]
fn the_count_of_a_planted_partition_is_found() {
    for (groups, mixing) in [(2, 0.1), (7, 0.3), (40, 0.1)] {
        let (graph, truth) = planted(4000, groups, mixing);
        let found = run(&graph, &ClusterOptions::default());
        assert_eq!((found.partitions[0].sizes.len(), found.candidates[0].count), (groups, groups));
        assert!(ari(found.labels(), &truth) > 0.95);
    }
}

#[test]
fn a_graph_without_groups_is_one_cluster() {
    for graph in [planted(3000, 1, 0.0).0, grid(40, 50), grid(1, 500), grid(8, 200), clique_chain(&[30]).0] {
        assert_eq!(run(&graph, &ClusterOptions::default()).partitions[0].sizes.len(), 1);
    }
}

#[test]
fn several_counts_come_in_the_order_given() {
    let (graph, truth) = planted(1000, 4, 0.1);
    let found = run(&graph, &ClusterOptions { counts: "6,2,4".parse().unwrap(), ..Default::default() });
    assert_eq!(found.partitions.iter().map(|partition| partition.sizes.len()).collect::<Vec<_>>(), [6, 2, 4]);
    assert!(ari(found.labels(), &truth) > 0.99);
}

#[test]
fn bad_counts_are_refused() {
    for text in ["", "0", "2,2", "3,", "-1", "many"] {
        assert!(text.parse::<Counts>().is_err(), "{text}");
    }
    let error = cluster::cluster(&grid(3, 4), &ClusterOptions::new(13), &monitor::Silent).unwrap_err();
    assert!(error.to_string().contains("12 nodes"));
}

#[test]
fn a_weak_partition_shows_against_the_noise_of_the_spectrum() {
    let found = run(&planted(3000, 6, 0.45).0, &ClusterOptions::default());
    assert_eq!(found.partitions[0].sizes.len(), 6);
    assert!(matches!(found.candidates[0].basis, Basis::Eigengap(fit) if !fit.is_clear()));
}

#[test]
fn a_knot_at_the_rim_does_not_hide_the_communities_of_a_network() {
    let (core, truth) = planted(2000, 5, 0.3);
    let graph = Graph::from_edges(2030, &[edges_of(&core), clique(2000..2030), vec![[0, 2000]]].concat()).unwrap();
    assert!(ari(&run(&graph, &ClusterOptions::default()).labels()[..2000], &truth) > 0.95);
}

#[test]
fn one_cloud_of_points_is_one_cluster_and_touching_clouds_are_several() {
    let mut random = random(0);
    for centres in [1, 4] {
        let mut place =
            |point: u32| [point % centres / 2, point % centres % 2].map(|at| 5.0 * f64::from(at) + normal(&mut random));
        let found = run_on_points((0..6000).map(&mut place).collect(), &ClusterOptions::default());
        assert_eq!(found.partitions[0].sizes.len(), centres as usize);
    }
    let square = (0..1000).map(|_| [random.random(), random.random()]).collect();
    assert_eq!(run_on_points(square, &ClusterOptions::default()).partitions[0].sizes.len(), 1);
}

#[test]
fn separate_components_count_beyond_the_limit() {
    let edges: Vec<_> = (0..300).flat_map(|part| clique(5 * part..5 * part + 5)).collect();
    let found = run(&Graph::from_edges(1500, &edges).unwrap(), &ClusterOptions::default());
    assert_eq!(found.partitions[0].sizes, [5; 300]);
}

#[test]
fn chance_gaps_in_a_small_cloud_are_rarely_taken_for_clusters() {
    let is_split = |&seed: &u64| {
        let mut random = random(seed);
        let cloud = (0..60 + 10 * seed).map(|_| [normal(&mut random), normal(&mut random)]).collect();
        run_on_points(cloud, &ClusterOptions::default()).partitions[0].sizes.len() > 1
    };
    assert!((0..20).filter(is_split).count() <= 1);
}
