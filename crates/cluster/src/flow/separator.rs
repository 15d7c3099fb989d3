//! From an edge cut to a vertex separator: a minimum vertex cover of the cut edges (Pothen, Simon and Liou 1990).
//!
//! The cut edges form a bipartite graph, whose cover follows from a maximum matching (Kőnig 1931).

use graph_core::Graph;

use super::terminals::Network;

/// The fewest nodes that meet every edge between the two sides, ascending.
pub fn vertex_separator(graph: &Graph, side: &[bool]) -> Vec<u32> {
    let nodes = graph.node_count();
    let crossing = |node: usize| graph.neighbors(node).iter().filter(move |&&other| side[other as usize] != side[node]);
    // A source feeds the first side and the second drains to a sink. The cut edges are too wide to be cut.
    let (source, sink) = (nodes as u32, nodes as u32 + 1);
    let ends: Vec<u32> = (0..source).filter(|&node| crossing(node as usize).next().is_some()).collect();
    let mut edges: Vec<_> = ends.iter().map(|&end| [end, if side[end as usize] { source } else { sink }]).collect();
    for &end in ends.iter().filter(|&&end| side[end as usize]) {
        edges.extend(crossing(end as usize).map(|&other| [end, other]));
    }
    let mut weights = vec![1.0; ends.len()];
    weights.resize(edges.len(), nodes as f64);
    let bipartite = Graph::from_weighted_edges(nodes + 2, &edges, &weights).expect("the edges are valid");
    let mut network = Network::new(&bipartite);
    network.close(|from, to| from.max(to) < nodes && side[to]);
    let reached = network.cut(&[source], &[sink]).side;
    ends.into_iter().filter(|&end| reached[end as usize] != side[end as usize]).collect()
}
