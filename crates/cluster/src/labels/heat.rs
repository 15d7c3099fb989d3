//! Diffusion of class indicators, in single precision. Blocks have a row for each place of the walk.

use laplacian::{Block, Walk, power_coefficients};
use monitor::Cancelled;

use super::problem::Problem;

/// The error of a diffusion is about e to the minus this, which is far below what a threshold notices.
const DIGITS: f64 = 6.0;

pub(super) struct Heat<'a> {
    pub problem: &'a Problem<'a>,
    walk: Walk<f32>,
    /// Room for a series, which is kept from round to round.
    blocks: [Block<f32>; 3],
}

/// A number for each node and class.
pub(super) struct Field<'a> {
    block: &'a Block<f32>,
    places: &'a [u32],
}

impl Field<'_> {
    #[inline]
    pub fn at(&self, node: usize, class: usize) -> f64 {
        self.block.row(self.places[node] as usize)[class].into()
    }
}

impl<'a> Heat<'a> {
    pub fn new(problem: &'a Problem<'a>) -> Self {
        // Unused columns fill up the strips of the product.
        let width = problem.classes.next_power_of_two().min(problem.classes.next_multiple_of(16));
        let blocks = std::array::from_fn(|_| Block::zeros(problem.len(), width));
        Self { problem, walk: Walk::new(&problem.graph, &problem.breadth_first), blocks }
    }

    fn load(&mut self, labels: &[u32]) {
        self.blocks[0].for_each_row(|place, row| {
            row.fill(0.0);
            row[labels[self.walk.order[place] as usize] as usize] = 1.0;
        });
    }

    /// The chance that a lazy walk of 2 · `time` steps from each node ends in each class.
    pub fn diffuse(&mut self, labels: &[u32], time: f64) -> Result<Field<'_>, Cancelled> {
        self.load(labels);
        // ((1 + x)/2)ᵐ is cos²ᵐ of half the angle, so it has the even coefficients of x²ᵐ.
        let coefficients: Vec<_> =
            power_coefficients(2 * (2.0 * time).round() as u64, DIGITS).into_iter().step_by(2).collect();
        let [start, result, spare] = &mut self.blocks;
        self.walk.series(&coefficients, start, result, spare, self.problem.monitor)?;
        Ok(Field { block: result, places: &self.walk.places })
    }

    /// Y = S at the seeds, and (L + γD) Y = γD · (the indicators of `labels`) elsewhere, by Chebyshev iteration.
    ///
    /// A walk ends at a seed, or at random after about 1/γ steps, and Y is the chance of each label where it ends.
    pub fn absorb(mut self, labels: &[u32], gamma: f64) -> Result<Block, Cancelled> {
        self.load(labels);
        let Self { problem, walk, blocks: [prior, mut current, mut older] } = self;
        let (radius, mut weight) = (1.0 / (1.0 + gamma), 1.0);
        current.as_mut_slice().copy_from_slice(prior.as_slice());
        let total = (DIGITS / (2.0 * gamma).sqrt()).ceil() as usize + 2;
        for done in 0..total {
            walk.step(&current, &mut older, &prior, [weight * radius, 1.0 - weight, weight * (1.0 - radius)]);
            std::mem::swap(&mut current, &mut older);
            for place in problem.seeds.iter().map(|seed| walk.places[seed.0] as usize) {
                current.row_mut(place).copy_from_slice(prior.row(place));
            }
            weight = 1.0 / (1.0 - radius * radius * if done == 0 { 0.5 } else { weight / 4.0 });
            problem.monitor.progress(monitor::Progress { done, total, residual: None })?;
        }
        drop((prior, older));
        let mut scores = Block::zeros(problem.len(), problem.classes);
        scores.for_each_row(|node, row| {
            let found = current.row(walk.places[node] as usize);
            row.iter_mut().zip(found).for_each(|(score, found)| *score = found.max(0.0).into());
            let sum: f64 = row.iter().sum();
            row.iter_mut().for_each(|score| *score /= sum);
        });
        Ok(scores)
    }
}
