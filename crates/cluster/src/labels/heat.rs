//! Diffusion of class indicators, in single precision. Blocks have a row for each place of the walk.

use laplacian::{Block, Walk, power_coefficients};
use monitor::{Cancelled, Progress};

use super::problem::Problem;

/// The error of a diffusion is about e to the minus this, which is far below what a threshold notices.
const DIGITS: f64 = 6.0;
/// Over the depth of the graph, Poisson's scores may fall by e to this and still stand above that error.
const MOST_FADING: f64 = 4.0;
const DEGREE_RANGE: f64 = 1e5;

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

    /// (L + γD) Y = γD · (the first block), by Chebyshev iteration from the second block.
    ///
    /// Each of `held` is a place, and the share of its row that is the first block's whatever its neighbours hold.
    fn relax(&mut self, gamma: f64, held: &[(usize, f32)]) -> Result<(), Cancelled> {
        let Self { problem, walk, blocks: [prior, current, older] } = self;
        let (radius, mut weight) = (1.0 / (1.0 + gamma), 1.0);
        let total = (DIGITS / (2.0 * gamma).sqrt()).ceil() as usize + 2;
        for done in 0..total {
            let before: Vec<_> = held.iter().flat_map(|&(place, _)| older.row(place)).copied().collect();
            walk.step(current, older, prior, [weight * radius, 1.0 - weight, weight * (1.0 - radius)]);
            std::mem::swap(current, older);
            for (&(place, share), before) in held.iter().zip(before.chunks_exact(prior.columns())) {
                for (entry, (prior, before)) in
                    current.row_mut(place).iter_mut().zip(prior.row(place).iter().zip(before))
                {
                    *entry += share * (before + weight as f32 * (prior - before) - *entry);
                }
            }
            weight = 1.0 / (1.0 - radius * radius * if done == 0 { 0.5 } else { weight / 4.0 });
            problem.monitor.progress(Progress { done, total, residual: None })?;
        }
        Ok(())
    }

    /// A multiple of the Y in (L + γD) Y = the centred S, or `None` where a polynomial in single precision cannot give
    /// it: if the scores fade within the graph, or the seeds' degrees differ too much. The blocks must still be zero.
    pub fn poisson(&mut self, gamma: f64) -> Result<Option<Field<'_>>, Cancelled> {
        let problem = self.problem;
        let degrees = || problem.seeds.iter().map(|seed| problem.degrees[seed.0]);
        let largest = degrees().fold(0.0, f64::max);
        if problem.depth as f64 * (2.0 * gamma).sqrt() > MOST_FADING || degrees().any(|d| d * DEGREE_RANGE < largest) {
            return Ok(None);
        }
        for &(node, class) in &problem.seeds {
            let (row, scale) =
                (self.blocks[0].row_mut(self.walk.places[node] as usize), largest / problem.degrees[node]);
            for &(other, share) in problem.choices(node) {
                row[other] = (scale * (f64::from(other == class) - share) / gamma) as f32;
            }
        }
        self.relax(gamma, &[])?;
        Ok(Some(Field { block: &self.blocks[1], places: &self.walk.places }))
    }

    /// The chance of each of `labels` where a walk ends: at random after about 1/γ steps, or at a seed.
    ///
    /// A seed stops a walk as an edge of weight `grip` would draw it, so always if that is infinite.
    pub fn absorb(mut self, labels: &[u32], gamma: f64, grip: f64) -> Result<Block, Cancelled> {
        self.load(labels);
        let [prior, current, _] = &mut self.blocks;
        current.assign(prior.view());
        let hold = |&(node, _): &(usize, usize)| {
            (self.walk.places[node] as usize, (1.0 + self.problem.degrees[node] / grip).recip() as f32)
        };
        let held: Vec<_> = self.problem.seeds.iter().map(hold).collect();
        self.relax(gamma, &held)?;
        let Self { problem, walk, blocks: [prior, mut current, older] } = self;
        held.iter().for_each(|&(place, _)| current.row_mut(place).copy_from_slice(prior.row(place)));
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
