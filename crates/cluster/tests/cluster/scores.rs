//! Objectives and agreement against their definitions.

use cluster::{Agreement, Scores, UNCLUSTERED};
use rand::RngExt;

use crate::support::{assert_close, clique_chain, random, random_graph};

#[test]
fn two_triangles_have_their_closed_forms() {
    let (graph, labels) = clique_chain(&[3, 3]);
    let scores = Scores::new(&graph, &labels);
    assert_eq!((scores.clusters, scores.unclustered, scores.largest_share, scores.mincut), (2, 0, 0.5, 2.0));
    assert_close(scores.ratiocut, 2.0 / 3.0);
    assert_close(scores.ncut, 2.0 / 7.0);
    assert_close(scores.minmaxcut, 2.0 / 6.0);
    assert_close(scores.conductance, 1.0 / 7.0);
    assert_close(scores.modularity, 5.0 / 14.0);
}

#[test]
fn an_unclustered_node_adds_no_term_but_its_edges_are_cut() {
    let scores = Scores::new(&clique_chain(&[3, 3]).0, &[0, 0, UNCLUSTERED, 1, 1, 1]);
    assert_eq!((scores.clusters, scores.unclustered, scores.mincut), (2, 1, 3.0));
    assert_close(scores.ncut, 2.0 / 4.0 + 1.0 / 7.0);
}

#[test]
fn ncut_is_the_chance_of_leaving_and_modularity_is_a_sum_over_pairs() {
    for seed in 0..20 {
        let (graph, mut random) = (random_graph(20, 0.5, seed), random(seed));
        let labels: Vec<u32> = (0..20).map(|node| if node < 3 { node } else { random.random_range(0..3) }).collect();
        let (degrees, scores) = (graph.degrees(), Scores::new(&graph, &labels));
        let volume: f64 = degrees.iter().sum();
        let (mut modularity, mut inside, mut leaving) = (0.0, [0.0; 3], [0.0; 3]);
        for (a, b) in (0..20).flat_map(|a| (0..20).map(move |b| (a, b))) {
            let flow = graph.weight_between(a, b).unwrap_or(0.0) / volume;
            inside[labels[a] as usize] += flow;
            if labels[a] == labels[b] {
                modularity += flow - degrees[a] * degrees[b] / volume.powi(2);
            } else {
                leaving[labels[a] as usize] += flow;
            }
        }
        assert_close(scores.modularity, modularity);
        assert_close(scores.ncut, (0..3).map(|cluster| leaving[cluster] / inside[cluster]).sum());
    }
}

#[test]
fn agreement_has_its_closed_forms() {
    assert_eq!(Agreement::new(&[0, 0, 1, 2], &[7, 7, 3, 5]), Agreement { nmi: 1.0, ari: 1.0 });
    let independent = Agreement::new(&[0, 0, 1, 1], &[0, 1, 0, 1]);
    assert_close(independent.nmi, 0.0);
    assert_close(independent.ari, -0.5);
    // The entropies are 1 and 1.5 bits, and the finer partition holds all of the coarser.
    let finer = Agreement::new(&[0, 0, 1, 1], &[0, 0, 1, 2]);
    assert_close(finer.nmi, 0.8);
    assert_close(finer.ari, 4.0 / 7.0);
}
