//! Groups of strongly joined nodes, which become the nodes of multigrid's next level.
//!
//! A node only ever joins a group along one of its own heaviest edges. So no group spans a bottleneck, and whatever
//! varies within a group costs enough energy for the smoother to remove it.

use graph_core::Graph;

use crate::pencil::per_node;

/// An edge is strong for a node if it has this share of the node's heaviest weight.
const STRONG: f64 = 0.5;
const MOST_FOLLOWERS: usize = 6;
const FREE: u32 = u32::MAX;

/// The group of each node, and the number of groups. Nodes without edges all share one.
pub(crate) fn aggregate(graph: &Graph) -> (Vec<u32>, usize) {
    let nodes = graph.node_count();
    let heaviest = per_node(nodes, |node| graph.edges(node).fold(0.0, |most, (_, weight)| weight.max(most)));
    let (mut groups, mut count, mut followers) = (vec![FREE; nodes], 0, Vec::new());
    for seed in 0..nodes {
        if groups.get(seed + 8) == Some(&FREE) {
            graph.prefetch_neighbors(seed + 8, &groups);
            graph.prefetch_neighbors(seed + 8, &heaviest);
        }
        if groups[seed] != FREE {
            continue;
        }
        let willing = |&(other, weight): &(usize, f64)| groups[other] == FREE && weight >= STRONG * heaviest[other];
        followers.clear();
        followers.extend(graph.edges(seed).filter(willing).map(|(other, _)| other).take(MOST_FOLLOWERS));
        // A seed with a single follower would rather join a neighbour's group, if it has one to join.
        let has_home =
            || graph.edges(seed).any(|(other, weight)| groups[other] != FREE && weight >= STRONG * heaviest[seed]);
        if followers.len() > 1 || followers.len() == 1 && !has_home() {
            followers.iter().chain([&seed]).for_each(|&node| groups[node] = count);
            count += 1;
        }
    }
    let (mut sizes, mut isolated) = (vec![0u32; nodes], None);
    groups.iter().filter(|&&group| group != FREE).for_each(|&group| sizes[group as usize] += 1);
    for node in 0..nodes {
        if groups.get(node + 8) == Some(&FREE) {
            graph.prefetch_neighbors(node + 8, &groups);
        }
        if groups[node] != FREE {
            continue;
        }
        let strong =
            graph.edges(node).filter(|&(other, weight)| groups[other] != FREE && weight >= STRONG * heaviest[node]);
        let home = strong.map(|(other, _)| groups[other]).min_by_key(|&group| sizes[group as usize]);
        let home = if heaviest[node] == 0.0 { Some(*isolated.get_or_insert(count)) } else { home };
        groups[node] = home.unwrap_or(count);
        sizes[groups[node] as usize] += 1;
        count += u32::from(groups[node] == count);
    }
    (groups, count as usize)
}
