//! The block Lanczos factorisation B V = V T + Q R, with thick restart (Wu and Simon 2000).
//!
//! B is the transformed operator, whose largest eigenvalues are wanted. Thick restart keeps Ritz vectors, which spans
//! the same space as an implicit restart with exact shifts, without its unstable QR sweeps.

use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{Mat, MatMut, MatRef};

use crate::algebra::{orthogonal, small, vectors};
use crate::{Block, Error, Real};

/// The eigenpairs of T, largest first.
pub(super) struct Projection {
    pub values: Vec<f64>,
    /// ‖Bx − θx‖ of each Ritz vector.
    pub residuals: Vec<f64>,
    pub coordinates: Mat<f64>,
    /// The residual of each Ritz vector in terms of Q.
    coupling: Mat<f64>,
}

pub(super) struct Krylov<T> {
    /// One row a vector: the locked ones, then V, then Q.
    storage: Block<T>,
    length: usize,
    locked: usize,
    /// The number of vectors in V.
    pub size: usize,
    /// The number of vectors in Q.
    pub width: usize,
    capacity: usize,
    /// The first vector of V that Q is coupled to.
    coupled_from: usize,
    /// T, and below it R. Only the lower triangle counts.
    projected: Mat<f64>,
    seed: u64,
}

impl<T: Real> Krylov<T> {
    /// Room for `capacity` vectors orthogonal to `locked`. Call [`start`](Self::start) next.
    pub fn new(length: usize, locked: &[MatRef<'_, f64>], width: usize, capacity: usize, seed: u64) -> Self {
        let count = locked.iter().map(|vectors| vectors.ncols()).sum();
        // An odd number of cache lines apart, so that the vectors do not compete for the same cache sets.
        let storage = Block::zeros(count + capacity + width, (length.div_ceil(16) | 1) * 16);
        let mut krylov = Self {
            storage,
            length,
            locked: count,
            size: 0,
            width,
            capacity,
            coupled_from: 0,
            projected: Mat::new(),
            seed,
        };
        let mut first = 0;
        for &source in locked {
            vectors::copy(columns(&mut krylov.storage, length).subcols_mut(first, source.ncols()), source);
            first += source.ncols();
        }
        krylov
    }

    /// Makes the locked vectors orthonormal. Those of an earlier run are so only as far as they had converged, and what
    /// a skewed basis leaves of a vector grows with every step.
    pub fn straighten_locked(&mut self) -> Result<(), Error> {
        let seed = self.next_seed();
        orthogonal::orthonormalize(columns(&mut self.storage, self.length).subcols_mut(0, self.locked), &[], seed)
            .map(drop)
    }

    /// Forgets the basis and starts from random vectors, or from random mixtures of `guesses`.
    pub fn start(&mut self, guesses: Option<&Block>) -> Result<(), Error> {
        let seed = self.next_seed();
        let mut first = columns(&mut self.storage, self.length).subcols_mut(self.locked, self.width);
        vectors::randomize(first.rb_mut(), seed);
        if let Some(guesses) = guesses {
            let mut mixed = Block::<T>::zeros(self.length, self.width);
            let norms = guesses.column_norms();
            let mut mixture = Block::<f64>::random(norms.len(), self.width, !seed);
            mixture.scale_rows(|guess| vectors::guess_weight(norms[guess], self.length / norms.len()));
            vectors::combine(mixed.view_mut(), guesses.view(), mixture.view());
            vectors::subtract(first, &[mixed.view()], Mat::identity(self.width, self.width).as_ref());
        }
        self.start_from_first()
    }

    /// Forgets the basis and starts from random mixtures of the `count` leading Ritz vectors.
    pub fn start_from_ritz(&mut self, projection: &Projection, count: usize) -> Result<(), Error> {
        let mixture = Block::<f64>::random(count, self.width, self.next_seed());
        let coefficients = projection.coordinates.subcols(0, count) * mixture.view();
        let basis = columns(&mut self.storage, self.length).subcols_mut(self.locked, self.size);
        vectors::combine_in_place(vec![basis], &[], coefficients.as_ref());
        self.start_from_first()
    }

    fn start_from_first(&mut self) -> Result<(), Error> {
        (self.size, self.coupled_from) = (0, 0);
        self.projected = Mat::zeros(self.capacity + self.width, self.capacity + self.width);
        let seed = self.next_seed();
        let (locked, rest) = columns(&mut self.storage, self.length).split_at_col_mut(self.locked);
        orthogonal::orthonormalize(rest.subcols_mut(0, self.width), &[locked.rb()], seed).map(drop)
    }

    pub fn is_full(&self) -> bool {
        self.size + self.width > self.capacity
    }

    /// One block step: Q joins V, and B Q gives the next Q. `transform` writes B times its first argument to its second.
    pub fn extend(&mut self, transform: &mut dyn FnMut(MatRef<'_, T>, MatMut<'_, T>)) -> Result<(), Error> {
        let (width, size, seed) = (self.width, self.size, self.next_seed());
        let (known, rest) = columns(&mut self.storage, self.length).split_at_col_mut(self.locked + size + width);
        let (known, mut next) = (known.rb(), rest.subcols_mut(0, width));
        transform(known.subcols(self.locked + size, width), next.rb_mut());

        // The coupled vectors hold nearly all of the overlap. With them gone, one pass over the whole basis does.
        let coupled = known.subcols(self.locked + self.coupled_from, size + width - self.coupled_from);
        let (overlap, whitening) = orthogonal::orthonormalize_once(next.rb_mut(), &[coupled])?;
        let coupling = orthogonal::orthonormalize(next, &[known], seed)? * whitening.backward;

        let entries = faer::concat![[overlap.subrows(overlap.nrows() - width, width)], [coupling]];
        self.projected.as_mut().submatrix_mut(size, size, 2 * width, width).copy_from(entries);
        (self.coupled_from, self.size) = (size, size + width);
        Ok(())
    }

    pub fn project(&self) -> Result<Projection, Error> {
        let (mut values, coordinates) = small::eigen(self.projected.submatrix(0, 0, self.size, self.size))?;
        values.reverse();
        let coordinates = coordinates.reverse_cols().to_owned();
        let coupling = self.projected.submatrix(self.size, 0, self.width, self.size) * &coordinates;
        let residuals = coupling.col_iter().map(|column| column.norm_l2()).collect();
        Ok(Projection { values, residuals, coordinates, coupling })
    }

    /// Shrinks V to its `keep` leading Ritz vectors.
    pub fn restart(&mut self, projection: &Projection, keep: usize) {
        let (_, mut vectors) = columns(&mut self.storage, self.length).split_at_col_mut(self.locked);
        let basis = vectors.rb_mut().subcols_mut(0, self.size);
        vectors::combine_in_place(vec![basis], &[], projection.coordinates.subcols(0, keep));
        let (basis, rest) = vectors.split_at_col_mut(self.size);
        vectors::copy(basis.subcols_mut(keep, self.width), rest.rb().subcols(0, self.width));

        self.projected.fill(0.0);
        (0..keep).for_each(|j| self.projected[(j, j)] = projection.values[j]);
        self.projected
            .as_mut()
            .submatrix_mut(keep, 0, self.width, keep)
            .copy_from(projection.coupling.subcols(0, keep));
        (self.size, self.coupled_from) = (keep, 0);
    }

    /// The `count` leading Ritz vectors. Those with θ above `purify_above` are replaced by Bx / θ, which the
    /// factorisation gives without a product (Ericsson and Ruhe 1980).
    pub fn ritz_vectors(mut self, projection: &Projection, count: usize, purify_above: f64) -> Block {
        let coefficients = Mat::from_fn(self.size + self.width, count, |i, j| match i.checked_sub(self.size) {
            None => projection.coordinates[(i, j)],
            Some(i) if projection.values[j] > purify_above => projection.coupling[(i, j)] / projection.values[j],
            Some(_) => 0.0,
        });
        let mut result = Block::zeros(self.length, count);
        let basis = columns(&mut self.storage, self.length).subcols_mut(self.locked, self.size + self.width);
        vectors::combine(result.view_mut(), basis.rb(), coefficients.as_ref());
        result
    }

    fn next_seed(&mut self) -> u64 {
        self.seed = self.seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
        self.seed
    }
}

fn columns<T: Real>(storage: &mut Block<T>, length: usize) -> MatMut<'_, T> {
    storage.view_mut().transpose_mut().subrows_mut(0, length)
}
