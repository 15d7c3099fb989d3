//! Communities around seeds.

use cluster::local::{Community, LocalMethod, LocalOptions, LocalSearch};
use faer::Col;
use graph_core::Graph;
use monitor::Silent;

use crate::dense::{Dense, assert_near, inverse, nearly_bipartite, union};
use crate::support::{clique_chain, grid, planted, random_graph};

fn around(graph: &Graph, seeds: &[u32], options: LocalOptions) -> Community {
    LocalSearch::new(graph).around(seeds, &options, &Silent).unwrap()
}

fn both_methods() -> [LocalOptions; 2] {
    [LocalMethod::Pagerank, LocalMethod::Fiedler].map(|method| LocalOptions { method, ..LocalOptions::default() })
}

fn sorted(mut found: Community) -> Vec<u32> {
    found.nodes.sort_unstable();
    found.nodes
}

fn conductance(dense: &Dense, set: &[u32]) -> f64 {
    let volume: f64 = set.iter().map(|&node| dense.degrees[node as usize]).sum();
    let inside: f64 = set.iter().flat_map(|&a| set.iter().map(move |&b| dense.weights[(a as usize, b as usize)])).sum();
    (volume - inside) / volume.min(dense.volume - volume)
}

#[test]
fn push_comes_within_epsilon_of_pagerank_and_the_sweep_takes_its_best_head() {
    for graph in [random_graph(70, 0.1, 1), nearly_bipartite(7, 10, 2)] {
        let dense = Dense::new(&graph);
        // p/d = (L + γD)⁻¹ γ s, with γ = a/(1 − a).
        let sources =
            Col::from_fn(70, |node| f64::from(node < 2) * dense.degrees[node] / (dense.degrees[0] + dense.degrees[1]));
        let exact = 0.25 * inverse(dense.laplacian(|node| 0.25 * dense.degrees[node])) * sources;
        let push = |epsilon| {
            around(&graph, &[1, 0], LocalOptions { teleport: 0.2, epsilon: Some(epsilon), ..LocalOptions::default() })
        };
        for epsilon in [1e-3, 1e-12] {
            let found = push(epsilon);
            assert!(
                found
                    .nodes
                    .iter()
                    .zip(&found.scores)
                    .all(|(&node, score)| (-1e-15..epsilon).contains(&(exact[node as usize] - score)))
            );
            assert_near(found.conductance, conductance(&dense, &found.nodes), 1e-9, 0.0);
        }
        let mut order: Vec<u32> = (0..70).collect();
        order[2..].sort_by(|&a, &b| exact[b as usize].total_cmp(&exact[a as usize]));
        let best = (2..70).map(|size| conductance(&dense, &order[..size])).fold(1.0, f64::min);
        assert_near(push(1e-12).conductance, best, 1e-9, 0.0);
    }
}

#[test]
fn the_biased_fiedler_vector_solves_its_system_at_the_asked_correlation() {
    for (graph, correlation) in
        [(nearly_bipartite(9, 30, 1), 0.02), (nearly_bipartite(9, 30, 1), 0.5), (random_graph(150, 0.06, 2), 0.2)]
    {
        let dense = Dense::new(&graph);
        let found = around(&graph, &[40], LocalOptions { correlation: Some(correlation), ..both_methods()[1] });
        let gamma = found.gamma.unwrap();
        assert!(gamma < 1.0 - dense.walk_values()[1]);
        let weigh = |vector: &Col<f64>| Col::from_fn(dense.nodes, |node| dense.degrees[node] * vector[node]);
        let unit = |vector: Col<f64>| &vector / (vector.transpose() * weigh(&vector)).sqrt();
        let seed = unit(Col::from_fn(dense.nodes, |node| f64::from(node == 40) - dense.degrees[40] / dense.volume));
        let exact = unit(inverse(dense.laplacian(|node| -gamma * dense.degrees[node])) * weigh(&seed));
        assert_near((exact.transpose() * weigh(&seed)).powi(2), correlation, 1e-6, 0.0);
        found
            .nodes
            .iter()
            .zip(&found.scores)
            .for_each(|(&node, &score)| assert_near(score, exact[node as usize], 1e-5, 1e-9));
    }
}

#[test]
fn planted_groups_of_any_size_are_found() {
    for (nodes, groups) in [(2000, 40), (6000, 4)] {
        let (graph, truth) = planted(nodes, groups, 0.1);
        for options in both_methods() {
            let found = around(&graph, &[17], options).nodes;
            let hits = found.iter().filter(|&&node| truth[node as usize] == truth[17]).count();
            assert!(
                2.0 * hits as f64 > 0.93 * (found.len() + nodes / groups) as f64,
                "{hits} of {}, {options:?}",
                found.len()
            );
        }
    }
}

#[test]
fn the_work_does_not_grow_with_the_graph() {
    let [small, large] =
        [100, 5000].map(|cliques| around(&clique_chain(&vec![12; cliques]).0, &[605], LocalOptions::default()));
    assert_eq!(small, large);
    assert_eq!(sorted(large), (600..612).collect::<Vec<_>>());
}

#[test]
fn small_components_are_communities_and_the_large_one_is_cut() {
    let graph = union(&[clique_chain(&[30, 10]).0, grid(2, 2), grid(1, 1)], 1);
    for options in both_methods() {
        assert_eq!(sorted(around(&graph, &[3], options)), (0..30).collect::<Vec<_>>());
        assert_eq!(sorted(around(&graph, &[41], options)), [40, 41, 42, 43]);
        assert_eq!(sorted(around(&graph, &[44, 44], options)), [44]);
        assert_eq!(sorted(around(&graph, &[35, 41, 44], options)), (30..45).collect::<Vec<_>>());
        assert!(around(&graph, &[3], LocalOptions { max_size: Some(5), ..options }).nodes.len() <= 5);
        let refusal = |seeds: &[u32], options| LocalSearch::new(&graph).around(seeds, &options, &Silent).is_err();
        assert!(
            refusal(&[], options)
                && refusal(&[45], options)
                && refusal(&[0], LocalOptions { teleport: 0.0, ..options })
        );
    }
}
