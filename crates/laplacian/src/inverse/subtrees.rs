//! Triangular solves in parallel, over independent subtrees of the elimination tree.
//!
//! The subtrees are dealt into a few branches, and the supernodes above them are the trunk. A branch touches only its
//! own rows and the trunk's, of which it has a private copy. The split depends on the factor alone, so the thread count
//! changes no bit.

use std::cmp::Reverse;
use std::sync::Mutex;

use faer::sparse::linalg::cholesky::supernodal::SupernodalLltRef;
use lanczos::Block;
use rayon::prelude::*;

use super::strips::Strips;
use crate::pencil::per_node;

const MOST_BRANCHES: usize = 8;
/// A branch with fewer entries is not worth a task.
const BRANCH_ENTRIES: usize = 1 << 16;

type Factor<'a> = SupernodalLltRef<'a, usize, f64>;

/// The trunk or a branch. Its panel has the trunk's rows first.
struct Part {
    /// The node in each of the part's own rows.
    nodes: Vec<u32>,
    first_row: usize,
    strips: Strips,
}

/// (L Lᵀ)⁻¹ for a Cholesky factor L.
pub(super) struct Subtrees {
    /// The trunk, then the branches.
    parts: Vec<Part>,
    /// The part and the row of each node.
    homes: Vec<[u32; 2]>,
    panels: Mutex<Vec<Block>>,
}

impl Subtrees {
    /// Column `i` of the factor is the node `order[i]`, and `places` is the reverse.
    pub fn new(factor: Factor<'_>, order: &[usize], places: &[usize]) -> Self {
        let symbolic = factor.symbolic();
        let columns = |supernode: usize| symbolic.supernode_begin()[supernode]..symbolic.supernode_end()[supernode];
        let (mut homes, mut members, mut trunk_rows) = (vec![[0; 2]; order.len()], split(factor), 0);
        for (part, supernodes) in (0..).zip(&members) {
            let mut row = trunk_rows;
            for column in supernodes.iter().flat_map(|&supernode| columns(supernode)) {
                (homes[column], row) = ([part, row], row + 1);
            }
            trunk_rows = if part == 0 { row } else { trunk_rows };
        }
        let parts = members.par_drain(..).enumerate().map(|(part, supernodes)| {
            let mut strips = Strips::with_capacity(supernodes.iter().map(|&index| entries(factor, index)).sum());
            for &index in &supernodes {
                let rows = columns(index).chain(symbolic.supernode(index).pattern().iter().copied());
                strips.push(factor.supernode(index).val(), rows.map(|column| homes[column][1]));
            }
            let nodes = supernodes.into_iter().flat_map(columns).map(|column| order[column] as u32).collect();
            Part { nodes, first_row: if part == 0 { 0 } else { trunk_rows as usize }, strips }
        });
        let parts = parts.collect();
        Self { parts, homes: per_node(order.len(), |node| homes[places[node]]), panels: Mutex::default() }
    }

    pub fn entries(&self) -> usize {
        self.parts.iter().map(|part| part.strips.entries.len()).sum()
    }

    /// Solves for the columns of a row-major block, in place.
    pub fn apply(&self, vectors: &mut [f64], width: usize) {
        super::with_scratch(&self.panels, self.parts.len(), |panels| {
            let mut first = 0;
            while first < width {
                first += match width - first {
                    1 => self.solve::<1>(vectors, width, first, panels),
                    2 => self.solve::<2>(vectors, width, first, panels),
                    3..=4 => self.solve::<4>(vectors, width, first, panels),
                    5..=8 => self.solve::<8>(vectors, width, first, panels),
                    _ => self.solve::<16>(vectors, width, first, panels),
                };
            }
        });
    }

    /// Solves for up to `LANES` columns from `first` on, and returns their number.
    fn solve<const LANES: usize>(
        &self,
        vectors: &mut [f64],
        width: usize,
        first: usize,
        panels: &mut [Block],
    ) -> usize {
        let count = LANES.min(width - first);
        let copy = move |to: &mut [f64], from: &[f64]| match count == LANES {
            true => to[..LANES].copy_from_slice(&from[..LANES]),
            false => to[..count].copy_from_slice(&from[..count]),
        };
        self.parts.par_iter().zip(&mut *panels).enumerate().for_each(|(index, (part, panel))| {
            panel.reshape(part.first_row + part.nodes.len(), LANES);
            let rows = rows_of::<LANES>(panel);
            rows[..part.first_row].fill([0.0; LANES]);
            for (row, &node) in rows[part.first_row..].iter_mut().zip(&part.nodes) {
                *row = [0.0; LANES];
                copy(row, &vectors[node as usize * width + first..]);
            }
            if index > 0 {
                part.strips.forward(rows);
            }
        });
        let (trunk, branches) = panels.split_first_mut().expect("there is a trunk");
        for branch in &*branches {
            trunk.as_mut_slice().iter_mut().zip(branch.as_slice()).for_each(|(sum, update)| *sum += update);
        }
        self.parts[0].strips.forward::<LANES>(rows_of(trunk));
        self.parts[0].strips.backward::<LANES>(rows_of(trunk));
        self.parts[1..].par_iter().zip(branches).for_each(|(part, panel)| {
            panel.as_mut_slice()[..part.first_row * LANES].copy_from_slice(trunk.as_slice());
            part.strips.backward::<LANES>(rows_of(panel));
        });
        vectors.par_chunks_mut(width).zip(&self.homes).with_min_len(4096).for_each(|(target, &[part, row])| {
            copy(&mut target[first..], panels[part as usize].row(row as usize));
        });
        count
    }
}

fn rows_of<const LANES: usize>(panel: &mut Block) -> &mut [[f64; LANES]] {
    panel.as_mut_slice().as_chunks_mut().0
}

fn entries(factor: Factor<'_>, supernode: usize) -> usize {
    let starts = factor.symbolic().col_ptr_for_val();
    starts[supernode + 1] - starts[supernode]
}

/// The supernodes of the trunk and of each branch, ascending.
fn split(factor: Factor<'_>) -> Vec<Vec<usize>> {
    let (symbolic, count) = (factor.symbolic(), factor.symbolic().n_supernodes());
    let holder = |&column: &usize| symbolic.supernode_end().partition_point(|&end| end <= column);
    let parents = per_node(count, |supernode| symbolic.supernode(supernode).pattern().first().map(holder));
    let mut weights: Vec<_> = (0..count).map(|supernode| entries(factor, supernode)).collect();
    for (supernode, parent) in parents.iter().enumerate() {
        parent.inspect(|&parent| weights[parent] += weights[supernode]);
    }
    let branches = (factor.values().len() / BRANCH_ENTRIES).min(MOST_BRANCHES);
    let in_trunk = |supernode: usize| branches < 2 || weights[supernode] > factor.values().len() / branches;
    let mut roots: Vec<_> = (0..count).filter(|&at| !in_trunk(at) && parents[at].is_none_or(in_trunk)).collect();
    roots.sort_by_key(|&root| Reverse(weights[root]));

    let (mut owners, mut loads) = (vec![0; count], vec![0; branches]);
    for root in roots {
        let lightest = (0..branches).min_by_key(|&branch| loads[branch]).expect("subtrees have branches");
        (owners[root], loads[lightest]) = (lightest + 1, loads[lightest] + weights[root]);
    }
    let mut members = vec![Vec::new(); branches + 1];
    for supernode in (0..count).rev() {
        if let Some(parent) = parents[supernode].filter(|&parent| !in_trunk(parent)) {
            owners[supernode] = owners[parent];
        }
    }
    owners.iter().enumerate().for_each(|(supernode, &owner)| members[owner].push(supernode));
    members
}
