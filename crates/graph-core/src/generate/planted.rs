//! The planted partition, with degrees that are alike or follow a power law (Chung and Lu 2002; Karrer and Newman 2011).
//!
//! Each edge draws its two ends. Within a group of m nodes, a node's place is ⌊m·uᵖ⌋ for a uniform u. With p = 1 all
//! nodes are alike, and with p = (γ − 1)/(γ − 2) the expected degrees follow a power law with exponent γ.

use rand::RngExt;
use rayon::prelude::*;

use super::{GenerateError, check_size, require};
use crate::{Graph, random};

const EDGES_PER_TASK: usize = 1 << 16;

/// A random graph with groups of equal size. With one group and an exponent it is a plain power-law graph.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct PlantedPartition {
    /// The number of nodes.
    pub nodes: usize,
    /// The number of groups.
    pub groups: usize,
    /// The mean degree, at least 2, before repeated edges are dropped.
    pub degree: f64,
    /// The share of the edges that join two groups.
    pub mixing: f64,
    /// The exponent γ, above 2, of a power law for the degrees.
    pub exponent: Option<f64>,
    /// Seeds the graph.
    pub seed: u64,
}

impl Default for PlantedPartition {
    fn default() -> Self {
        Self { nodes: 10_000, groups: 8, degree: 16.0, mixing: 0.1, exponent: None, seed: 0 }
    }
}

impl PlantedPartition {
    /// The graph, in which every node has an edge, and the group of each node. Groups are scattered over the ids.
    pub fn generate(&self) -> Result<(Graph, Vec<u32>), GenerateError> {
        let Self { nodes, groups, degree, mixing, exponent, seed } = *self;
        require(groups >= 1 && nodes / 2 >= groups, "there must be at least 1 group, and 2 nodes for each")?;
        require(degree >= 2.0 && degree <= nodes as f64, "the mean degree must be from 2 to the number of nodes")?;
        require((0.0..=1.0).contains(&mixing), "the mixing must be from 0 to 1")?;
        require(exponent.is_none_or(|gamma| gamma > 2.0 && gamma.is_finite()), "the exponent must be above 2")?;
        check_size(nodes as f64 * degree / 2.0, "edges")?;

        // The node with rank r is in group r mod groups. Its id is r times a number prime to the node count.
        let golden = (nodes as f64 * 0.618) as usize;
        let multiplier = (golden..).find(|&candidate| greatest_common_divisor(candidate, nodes) == 1).unwrap_or(1);
        let id = |rank: usize| (rank as u64 * multiplier as u64 % nodes as u64) as u32;
        let power = exponent.map(|gamma| (gamma - 1.0) / (gamma - 2.0));
        let (smaller_size, larger_groups) = (nodes / groups, nodes % groups);
        let member = |group: usize, uniform: f64| {
            let size = smaller_size + usize::from(group < larger_groups);
            let place = (size as f64 * power.map_or(uniform, |power| uniform.powf(power))) as usize;
            group + groups * place.min(size - 1)
        };

        let mut edges = vec![[0; 2]; (nodes as f64 * degree / 2.0) as usize];
        edges.par_chunks_mut(EDGES_PER_TASK).enumerate().for_each(|(task, edges)| {
            let mut random = random::stream(seed, task as u64);
            for (number, edge) in (task * EDGES_PER_TASK..).zip(edges) {
                // The first edges start at each node in turn, so that none is left alone.
                let own = if number < nodes { number % groups } else { random.random_range(0..groups) };
                let from = if number < nodes { number } else { member(own, random.random()) };
                let crosses = groups > 1 && random.random_bool(mixing);
                let other = if crosses { (own + random.random_range(1..groups)) % groups } else { own };
                let to = member(other, random.random());
                let next_in_group = if to + groups < nodes { to + groups } else { other };
                *edge = [id(from), id(if to == from { next_in_group } else { to })];
            }
        });
        let mut truth = vec![0; nodes];
        (0..nodes).for_each(|rank| truth[id(rank) as usize] = (rank % groups) as u32);
        Ok((Graph::from_edges(nodes, &edges).expect("the ids are in range and the size is checked"), truth))
    }
}

fn greatest_common_divisor(a: usize, b: usize) -> usize {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}
