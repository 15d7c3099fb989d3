//! Runs a recurrence on a few columns at a time, and finds the faster way to share that among threads.
//!
//! Threads that split the rows hand each other the vectors at every step. That is nearly free between cores that share
//! a cache, and costs more than the product between cores that do not, which a program in a virtual machine cannot
//! tell apart. Threads that split the columns share nothing but each read the whole matrix. Both ways give the same
//! bits, so both are timed and the faster one is used.

use std::time::Instant;

use faer::reborrow::Reborrow;
use faer::{MatMut, MatRef};
use rayon::prelude::*;

use crate::algebra::vectors;
use crate::{Block, Real, Recurrence, Step};

/// The bytes of a row of one panel. Wider ones fall out of the cache.
const PANEL_BYTES: usize = 64;
/// Longer vectors come from main memory either way, and are not worth a panel for each thread.
const MOST_ROWS_BY_COLUMNS: usize = 1 << 20;
/// A shorter recurrence says little about the time of a step.
const TIMED_STEPS: usize = 4;
/// The way that is not in use looks this much better after each run, so that one unlucky timing does not bar it.
const FORGIVENESS: f64 = 0.985;

#[derive(Default)]
pub(super) struct Panels<T> {
    blocks: Vec<[Block<T>; 2]>,
    /// The latest seconds a step and column took with the rows split, and with the columns split.
    seconds: [f64; 2],
}

impl<T: Real> Panels<T> {
    /// Applies the steps to `input`, or to `output` itself.
    pub fn run<S: Real>(
        &mut self,
        recurrence: &dyn Recurrence<T>,
        steps: &[Step],
        input: Option<MatRef<'_, S>>,
        mut output: MatMut<'_, S>,
    ) {
        let (rows, columns) = output.shape();
        let by_columns = self.seconds[1] < self.seconds[0] && rows <= MOST_ROWS_BY_COLUMNS;
        let threads = if by_columns { rayon::current_num_threads().min(columns) } else { 1 };
        let width = columns.div_ceil(threads).next_power_of_two().min(PANEL_BYTES / size_of::<T>());
        self.blocks.resize_with(self.blocks.len().max(threads), Default::default);
        let ranges: Vec<_> = (0..columns).step_by(width).map(|first| (first, width.min(columns - first))).collect();
        let mut seconds = 0.0;
        for ranges in ranges.chunks(threads) {
            for ([panel, spare], &(first, count)) in self.blocks.iter_mut().zip(ranges) {
                let width = count.next_power_of_two();
                panel.reshape(rows, width);
                spare.reshape(rows, width);
                vectors::copy(
                    panel.view_mut().subcols_mut(0, count),
                    input.unwrap_or(output.rb()).subcols(first, count),
                );
                panel.view_mut().subcols_mut(count, width - count).fill(T::default());
            }
            let started = Instant::now();
            self.blocks[..ranges.len()].par_iter_mut().for_each(|[panel, spare]| recurrence.run(steps, panel, spare));
            seconds += started.elapsed().as_secs_f64();
            for ([panel, _], &(first, count)) in self.blocks.iter().zip(ranges) {
                vectors::copy(output.as_mut().subcols_mut(first, count), panel.view().subcols(0, count));
            }
        }
        if steps.len() >= TIMED_STEPS {
            self.seconds[usize::from(by_columns)] = seconds / (steps.len() * columns) as f64;
            self.seconds[usize::from(!by_columns)] *= FORGIVENESS;
        }
    }

    /// Panels in another precision that start from what these have learnt.
    pub fn converted<S: Real>(&self) -> Panels<S> {
        Panels { blocks: Vec::new(), seconds: self.seconds }
    }
}
