//! Graphs with a known answer, and short ways to run on them.

use cluster::{Agreement, ClusterOptions, Clustering, Method, Objective, Tally};
use graph_core::Graph;
use graph_core::generate::PlantedPartition;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

pub fn random(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

/// A standard normal number.
pub fn normal(random: &mut Xoshiro256PlusPlus) -> f64 {
    (-2.0 * (1.0 - random.random::<f64>()).ln()).sqrt() * (std::f64::consts::TAU * random.random::<f64>()).cos()
}

/// Each pair has an edge with this chance, of a weight from 0.1 to 2.
pub fn random_graph(nodes: u32, chance: f64, seed: u64) -> Graph {
    let mut random = random(seed);
    let edges: Vec<_> = clique(0..nodes).into_iter().filter(|_| random.random_bool(chance)).collect();
    let weights: Vec<f64> = edges.iter().map(|_| random.random_range(0.1..2.0)).collect();
    Graph::from_weighted_edges(nodes as usize, &edges, &weights).unwrap()
}

pub fn clique(nodes: std::ops::Range<u32>) -> Vec<[u32; 2]> {
    nodes.clone().flat_map(|a| (a + 1..nodes.end).map(move |b| [a, b])).collect()
}

/// Cliques of these sizes in a row, each with one edge to the next, and the clique of each node.
pub fn clique_chain(sizes: &[u32]) -> (Graph, Vec<u32>) {
    let (mut edges, mut truth) = (Vec::new(), Vec::new());
    for (label, &size) in (0..).zip(sizes) {
        let first = truth.len() as u32;
        edges.extend(clique(first..first + size));
        edges.extend(first.checked_sub(1).map(|last| [last, first]));
        truth.extend(vec![label; size as usize]);
    }
    (Graph::from_edges(truth.len(), &edges).unwrap(), truth)
}

/// Node `row * columns + column` joins its four neighbours.
pub fn grid(rows: u32, columns: u32) -> Graph {
    let nodes = rows * columns;
    let across = (1..nodes).filter(|node| node % columns > 0).map(|node| [node - 1, node]);
    let down = (columns..nodes).map(|node| [node - columns, node]);
    Graph::from_edges(nodes as usize, &across.chain(down).collect::<Vec<_>>()).unwrap()
}

pub fn planted(nodes: usize, groups: usize, mixing: f64) -> (Graph, Vec<u32>) {
    PlantedPartition { nodes, groups, mixing, ..PlantedPartition::default() }.generate().unwrap()
}

pub fn edges_of(graph: &Graph) -> Vec<[u32; 2]> {
    let nodes = 0..graph.node_count() as u32;
    nodes.flat_map(|a| graph.neighbors(a as usize).iter().filter(move |&&b| a < b).map(move |&b| [a, b])).collect()
}

/// Every way to deal the nodes into `count` clusters of which none is empty.
pub fn all_partitions(nodes: usize, count: u32) -> impl Iterator<Item = Vec<u32>> {
    let digits = move |code: u32| (0..nodes as u32).map(|node| code / count.pow(node) % count).collect::<Vec<_>>();
    (0..count.pow(nodes as u32)).map(digits).filter(move |labels| (0..count).all(|label| labels.contains(&label)))
}

pub fn value(objective: Objective, graph: &Graph, labels: &[u32]) -> f64 {
    objective.value(&Tally::of_clusters(graph, labels, *labels.iter().max().unwrap() as usize + 1))
}

pub fn with(method: Method, count: usize) -> ClusterOptions {
    ClusterOptions { method, ..ClusterOptions::new(count) }
}

#[track_caller]
pub fn run(graph: &Graph, options: &ClusterOptions) -> Clustering {
    cluster::cluster(graph, options, &monitor::Silent).unwrap()
}

pub fn run_on_points(places: Vec<[f64; 2]>, options: &ClusterOptions) -> Clustering {
    let points = graph_core::points::Points::dense(places.into_flattened(), 2).unwrap();
    let built = graph_core::affinity::graph_from_points(&points, &options.method.graph_options(), &monitor::Silent);
    cluster::cluster_points(&points, &built.unwrap().0, options, &monitor::Silent).unwrap()
}

pub fn ari(found: &[u32], truth: &[u32]) -> f64 {
    Agreement::new(found, truth).ari
}

/// The methods that take a graph.
pub fn graph_methods() -> impl Iterator<Item = Method> {
    Method::ALL.iter().copied().filter(|&method| method != Method::CosteiraKanade)
}

#[track_caller]
pub fn assert_close(found: f64, wanted: f64) {
    assert!((found - wanted).abs() <= 1e-9 * wanted.abs().max(1.0), "{found} for {wanted}");
}
