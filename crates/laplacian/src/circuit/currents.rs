//! The triangular solves of a [`Circuit`], for several currents at a time.

use std::sync::atomic::{AtomicUsize, Ordering};

use lanczos::Block;
use monitor::{Cancelled, Monitor, Progress};
use rayon::prelude::*;

use super::Circuit;

/// Currents that are solved together.
const LANES: usize = 8;

impl Circuit {
    /// The energy of each item's current, which is given as (node, amount) and must add up to 0 in each component.
    pub fn energies<Item: Sync, Current: Iterator<Item = (usize, f64)>>(
        &self,
        items: &[Item],
        current: impl Fn(&Item) -> Current + Sync,
        monitor: &dyn Monitor,
    ) -> Result<Vec<f64>, Cancelled> {
        let places = self.order().1;
        // Currents that start close together share most of their paths.
        let start = |item| current(item).map(|(node, _)| places[node]).min();
        let mut queue: Vec<_> = items.par_iter().map(start).enumerate().collect();
        queue.par_sort_unstable_by_key(|&(index, start)| (start, index));
        let finished = AtomicUsize::new(0);
        let batches = queue.len().div_ceil(LANES);
        let solved = queue.par_chunks(LANES).with_min_len(batches / (4 * rayon::current_num_threads())).map_init(
            || (vec![[0.0; LANES]; places.len()], vec![false; self.shape().n_supernodes()]),
            |(rows, reached), batch| {
                let mut path = Vec::new();
                for (lane, &(index, _)) in batch.iter().enumerate() {
                    for (node, amount) in current(&items[index]) {
                        rows[places[node]][lane] += amount;
                        let first = self.owners[places[node]] as usize;
                        let ancestors = std::iter::successors(Some(first), |&below| self.parent(below));
                        path.extend(ancestors.take_while(|&above| !std::mem::replace(&mut reached[above], true)));
                    }
                }
                path.sort_unstable();
                path.iter().for_each(|&supernode| reached[supernode] = false);
                let done = finished.fetch_add(batch.len(), Ordering::Relaxed);
                monitor.progress(Progress { done, total: items.len(), residual: None })?;
                let energies = self.forward(&path, rows);
                path.iter().for_each(|&supernode| rows[self.rows_of(supernode).0].fill([0.0; LANES]));
                Ok(energies)
            },
        );
        let solved = solved.collect::<Result<Vec<_>, Cancelled>>()?;
        let mut energies = vec![0.0; items.len()];
        queue.iter().zip(solved.as_flattened()).for_each(|(&(index, _), &energy)| energies[index] = energy);
        Ok(energies)
    }

    /// The potentials that the currents in each column cause, with one fixed node of each component as its ground.
    pub fn potentials(&self, mut currents: Block) -> Block {
        let ((order, places), width) = (self.order(), currents.columns());
        let all: Vec<_> = (0..self.shape().n_supernodes()).collect();
        let solve = |first: usize| {
            let lanes =
                |&node: &usize| std::array::from_fn(|lane| *currents.row(node).get(first + lane).unwrap_or(&0.0));
            let mut rows: Vec<_> = order.iter().map(lanes).collect();
            self.forward(&all, &mut rows);
            self.backward(&mut rows);
            rows
        };
        let panels: Vec<_> = (0..width).into_par_iter().step_by(LANES).map(solve).collect();
        currents.for_each_row(|node, row| {
            for (lanes, panel) in row.chunks_mut(LANES).zip(&panels) {
                lanes.copy_from_slice(&panel[places[node]][..lanes.len()]);
            }
        });
        currents
    }

    /// A supernode's columns, each as long as all its rows.
    #[inline(always)]
    fn columns_of(&self, supernode: usize, height: usize) -> std::slice::ChunksExact<'_, f64> {
        let starts = self.shape().col_ptr_for_val();
        self.shares[starts[supernode]..starts[supernode + 1]].chunks_exact(height)
    }

    /// Turns what [`forward`](Self::forward) leaves of all supernodes into potentials.
    fn backward(&self, rows: &mut [[f64; LANES]]) {
        simd::vectorized(
            #[inline(always)]
            move || {
                let mut front = Vec::new();
                for supernode in (0..self.shape().n_supernodes()).rev() {
                    let (own, below) = self.rows_of(supernode);
                    front.clear();
                    front.extend(own.clone().chain(below.iter().copied()).map(|place| rows[place]));
                    for (at, column) in self.columns_of(supernode, front.len()).enumerate().rev() {
                        let mut sum = [0.0; LANES];
                        for (row, &share) in front[at..].iter().zip(&column[at..]) {
                            sum = std::array::from_fn(|lane| sum[lane] + share * row[lane]);
                        }
                        (front[at], rows[own.start + at]) = (sum, sum);
                    }
                }
            },
        );
    }

    /// Passes the currents in `rows` up through ascending supernodes, and returns their energies.
    fn forward(&self, path: &[usize], rows: &mut [[f64; LANES]]) -> [f64; LANES] {
        simd::vectorized(
            #[inline(always)]
            move || {
                let (mut energies, mut front) = ([0.0; LANES], Vec::new());
                for &supernode in path {
                    let (own, below) = self.rows_of(supernode);
                    let places = own.chain(below.iter().copied());
                    front.clear();
                    front.extend(places.clone().map(|place| rows[place]));
                    for (at, column) in self.columns_of(supernode, front.len()).enumerate() {
                        let current = front[at];
                        for lane in 0..LANES {
                            energies[lane] += column[at] * current[lane] * current[lane];
                        }
                        for (row, &share) in front[at + 1..].iter_mut().zip(&column[at + 1..]) {
                            *row = std::array::from_fn(|lane| row[lane] + share * current[lane]);
                        }
                    }
                    places.zip(&front).for_each(|(place, row)| rows[place] = *row);
                }
                energies
            },
        )
    }
}
