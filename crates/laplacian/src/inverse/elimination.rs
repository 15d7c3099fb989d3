//! Gaussian elimination of a Laplacian, an independent set of low-degree nodes at a time.
//!
//! Eliminating v joins each pair of its neighbours by w_uv w_vx / p, where the pivot p is the sum of v's weights and
//! ground, and hands each neighbour the share w_uv / p of v's ground and mass. Nothing is ever subtracted, so even the
//! weakest link keeps its digits (Grassmann, Taksar and Heyman 1985). Nodes of one round are not adjacent, so the round,
//! and later its part of each solve, runs in parallel.

use std::borrow::Cow;

use graph_core::{Graph, RowAccumulator, Rows};
use rayon::prelude::*;

use crate::pencil::{Pencil, per_node, pick};

/// A stage ends once it has shrunk the graph this many times.
const STAGE_RATIO: usize = 4;
const SMALLEST_CORE: usize = 200;
/// Elimination ends when a round would remove less than this share of the nodes.
const LEAST_SHARE: f64 = 0.06;
const NODES_PER_CHOICE: usize = 1 << 15;
const ROWS_PER_TASK: usize = 1 << 12;
const ELIMINATED: u32 = u32::MAX;

/// The columns of the factor from one round.
pub(super) struct Round {
    pub pivots: Vec<f64>,
    /// Pivot `i` has the `neighbors` and `shares` in `offsets[i]..offsets[i + 1]`.
    pub offsets: Vec<usize>,
    pub neighbors: Vec<u32>,
    pub shares: Vec<f64>,
}

/// Some rounds, in the node numbers of the pencil that the first of them started from.
pub(super) struct Elimination {
    eliminated: Vec<u32>,
    pub rounds: Vec<Round>,
    /// The node behind each one of `reduced`.
    pub kept: Vec<u32>,
    pub reduced: Pencil<'static>,
    /// A bound on the time that a walk needs to reach a kept node.
    pub hidden_time: f64,
}

impl Elimination {
    /// The eliminated nodes, round by round.
    pub fn pivots(&self) -> &[u32] {
        &self.eliminated
    }

    pub fn entries(&self) -> usize {
        self.eliminated.len() + self.rounds.iter().map(|round| round.neighbors.len()).sum::<usize>()
    }
}

/// Eliminates nodes of L + G + shift · M with at most `most_neighbors`, while enough of them are left.
pub(super) fn in_stages(pencil: &Pencil, shift: f64, most_neighbors: usize) -> Vec<Elimination> {
    let mut stages: Vec<Elimination> = Vec::new();
    loop {
        let input = stages.last().map_or(pencil, |stage| &stage.reduced);
        let mut latest: Option<Pencil<'static>> = None;
        let mut kept: Vec<_> = (0..input.len() as u32).collect();
        let (mut eliminated, mut rounds, mut hidden_time, mut exhausted) = (Vec::new(), Vec::new(), 0.0, false);
        while kept.len() * STAGE_RATIO > input.len() {
            let current = latest.as_ref().unwrap_or(input);
            let pivots = per_node(current.len(), |node| current.diagonal(node) + shift * current.mass[node]);
            let (removed, staying) = choose(current, &pivots, most_neighbors);
            exhausted = (removed.len() as f64) < LEAST_SHARE * current.len() as f64 || staying.len() < SMALLEST_CORE;
            if exhausted {
                break;
            }
            let times = removed.iter().map(|&node| current.mass[node as usize] / pivots[node as usize]);
            let ((round, time), reduced) = rayon::join(
                || (columns(&current.graph, &pivots, &removed, &kept), times.fold(0.0, f64::max)),
                || schur_complement(current, &pivots, &staying),
            );
            rounds.push(round);
            hidden_time += time;
            eliminated.extend(pick(&kept, &removed));
            (kept, latest) = (pick(&kept, &staying), Some(reduced));
        }
        if let Some(reduced) = latest {
            stages.push(Elimination { eliminated, rounds, kept, reduced, hidden_time });
        }
        if exhausted {
            return stages;
        }
    }
}

/// An independent set of nodes of low degree, and the other nodes, both ascending.
///
/// Nodes that hold much mass on weak edges wait, so that the eliminated part hides no small eigenvalue.
fn choose(pencil: &Pencil, pivots: &[f64], most_neighbors: usize) -> (Vec<u32>, Vec<u32>) {
    let (graph, nodes) = (&pencil.graph, pencil.len());
    let (degree, time) = (|node| graph.neighbors(node).len(), |node: usize| pencil.mass[node] / pivots[node]);
    let quantile = |value: &dyn Fn(usize) -> f64, share: f64| {
        let mut sample: Vec<_> = (0..nodes).step_by((nodes / 1000) | 1).map(value).collect();
        let rank = (share * (sample.len() - 1) as f64) as usize;
        *sample.select_nth_unstable_by(rank, f64::total_cmp).1
    };
    let most_neighbors =
        (quantile(&|node| degree(node) as f64, 0.5) as usize).clamp(super::FREE_DEGREE, most_neighbors);
    let most_time = 2.0 * quantile(&time, 0.9);
    let eligible = per_node(nodes, |node| degree(node) <= most_neighbors && time(node) <= most_time);

    let mut chosen = vec![false; nodes];
    chosen.par_chunks_mut(NODES_PER_CHOICE).enumerate().for_each(|(task, chosen)| {
        let first = task * NODES_PER_CHOICE;
        let mut by_degree = vec![Vec::new(); most_neighbors + 1];
        (first..first + chosen.len())
            .filter(|&node| eligible[node])
            .for_each(|node| by_degree[degree(node)].push(node));
        for node in by_degree.into_iter().flatten() {
            // Between tasks the earlier one has the right of way.
            let blocked = graph.neighbors(node).iter().fold(false, |blocked, &other| {
                blocked
                    | match (other as usize).checked_sub(first) {
                        None => eligible[other as usize],
                        Some(local) => chosen.get(local).is_some_and(|&chosen| chosen),
                    }
            });
            chosen[node - first] = !blocked;
        }
    });
    let (mut removed, mut staying, mut count) = (vec![0; nodes], vec![0; nodes], 0);
    for (node, &chosen) in chosen.iter().enumerate() {
        (removed[count], staying[node - count]) = (node as u32, node as u32);
        count += usize::from(chosen);
    }
    removed.truncate(count);
    staying.truncate(nodes - count);
    (removed, staying)
}

fn columns(graph: &Graph, pivots: &[f64], removed: &[u32], names: &[u32]) -> Round {
    let entries = removed.iter().map(|&node| graph.neighbors(node as usize).len()).sum();
    let (mut offsets, mut neighbors, mut shares) = (vec![0], Vec::with_capacity(entries), Vec::with_capacity(entries));
    for &node in removed {
        for (other, weight) in graph.edges(node as usize) {
            neighbors.push(names[other]);
            shares.push(weight / pivots[node as usize]);
        }
        offsets.push(neighbors.len());
    }
    Round { pivots: removed.iter().map(|&node| pivots[node as usize]).collect(), offsets, neighbors, shares }
}

/// The pencil on the `staying` nodes, once all others, of which no two are adjacent, are eliminated.
fn schur_complement(pencil: &Pencil, pivots: &[f64], staying: &[u32]) -> Pencil<'static> {
    let mut renamed = vec![ELIMINATED; pencil.len()];
    (0..).zip(staying).for_each(|(new, &old)| renamed[old as usize] = new);
    let (mut ground, mut mass) = (pick(&pencil.ground, staying), pick(&pencil.mass, staying));
    let tasks = staying
        .par_chunks(ROWS_PER_TASK)
        .zip(ground.par_chunks_mut(ROWS_PER_TASK).zip(mass.par_chunks_mut(ROWS_PER_TASK)));
    let runs = tasks.map_init(
        || RowAccumulator::new(staying.len()),
        |row, (nodes, (ground, mass))| {
            let entries: usize = nodes.iter().map(|&node| pencil.graph.neighbors(node as usize).len()).sum();
            let mut rows = Rows::with_capacity(nodes.len(), entries + entries / 2);
            for (at, &node) in nodes.iter().enumerate() {
                for (other, weight) in pencil.graph.edges(node as usize) {
                    if renamed[other] != ELIMINATED {
                        row.add(renamed[other], weight);
                        continue;
                    }
                    let share = weight / pivots[other];
                    ground[at] += share * pencil.ground[other];
                    mass[at] += share * pencil.mass[other];
                    pencil.graph.edges(other).for_each(|(beyond, weight)| row.add(renamed[beyond], share * weight));
                }
                row.flush(renamed[node as usize], &mut rows);
            }
            rows
        },
    );
    Pencil { graph: Cow::Owned(Graph::from_rows(runs.collect())), ground, mass }
}
