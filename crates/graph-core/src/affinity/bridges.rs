//! Joining the components of a graph of points by weak edges between close points.
//!
//! The bridges form a spanning tree of the components, found in rounds as by Borůvka. A round takes a few landmarks
//! from each component and gives each landmark more neighbours than its own component has landmarks, so that every
//! component finds another. The ends of each such pair then walk towards each other along their neighbour lists.

use monitor::{Monitor, Silent};
use rayon::prelude::*;

use super::forest::Forest;
use crate::neighbors::{Distinct, Goal, Neighbors, SearchError, SearchOptions, Space, search};
use crate::{Components, Groups};

const LANDMARKS: usize = 16;
/// The weight of a bridge as short as a neighbour's edge. A longer one weighs less in proportion, down to the floor.
const STRONGEST_BRIDGE: f64 = 1e-2;
const WEAKEST_BRIDGE: f64 = 1e-6;

/// The edges to add. `components` and the result are about all points; the space and the lists hold the distinct ones.
pub(super) fn between(
    components: &Components,
    space: &Space,
    distinct: &Distinct,
    neighbors: &Neighbors,
    options: &SearchOptions,
    monitor: &dyn Monitor,
) -> Result<Vec<([u32; 2], f64)>, SearchError> {
    let component_of = |point: u32| components.labels[distinct.firsts()[point as usize] as usize];
    let mut forest = Forest::new(components.sizes.len());
    let mut bridges = Vec::new();
    while bridges.len() + 1 < components.sizes.len() {
        monitor.progress(monitor::Progress {
            done: bridges.len(),
            total: components.sizes.len() - 1,
            residual: None,
        })?;
        let labels: Vec<u32> = (0..space.len() as u32).map(|point| forest.root(component_of(point))).collect();
        let groups = Groups::new(&labels, components.sizes.len());
        let spread = |members: &[u32]| -> Vec<u32> {
            members.iter().copied().step_by(members.len().div_ceil(LANDMARKS).max(1)).collect()
        };
        let landmarks: Vec<u32> = (0..groups.count()).flat_map(|group| spread(groups.members(group))).collect();
        let (lists, _) = search(&space.subset(&landmarks), Goal::nearest(LANDMARKS), options, &Silent)?;

        let pairs = landmarks.par_iter().enumerate().filter_map(|(place, &from)| {
            let mut others = lists.of(place).map(|(_, other)| landmarks[other as usize]);
            let to = others.find(|&other| labels[other as usize] != labels[from as usize])?;
            Some(approach([from, to], space, neighbors, &labels))
        });
        let mut pairs: Vec<(f64, [u32; 2])> = pairs.collect();
        pairs.par_sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        for (squared, ends) in pairs {
            if forest.join(component_of(ends[0]), component_of(ends[1])) {
                let [a, b] = ends.map(|end| neighbors.distances_of(end as usize)[neighbors.count() - 1]);
                let closeness = (a.sqrt() * b.sqrt() / space.distance(squared)).min(1.0);
                let weight = (STRONGEST_BRIDGE * closeness).max(WEAKEST_BRIDGE);
                bridges.push((ends.map(|end| distinct.firsts()[end as usize]), weight));
            }
        }
    }
    Ok(bridges)
}

/// Moves each end to a neighbour in its own group for as long as that brings them closer.
fn approach(mut ends: [u32; 2], space: &Space, neighbors: &Neighbors, labels: &[u32]) -> (f64, [u32; 2]) {
    let mut least = space.squared(ends[0] as usize, ends[1] as usize);
    loop {
        let before = ends;
        for side in 0..2 {
            let (from, goal) = (ends[side] as usize, ends[1 - side] as usize);
            for &step in neighbors.indices_of(from).iter().filter(|&&step| labels[step as usize] == labels[from]) {
                let squared = space.squared(step as usize, goal);
                if squared < least {
                    (least, ends[side]) = (squared, step);
                }
            }
        }
        if ends == before {
            return (least, ends);
        }
    }
}
