//! Point clouds in groups.

use std::f64::consts::{PI, TAU};

use rand::RngExt;
use rayon::prelude::*;
use strum::{Display, EnumString, VariantNames};

use super::{GenerateError, check_size, require};
use crate::points::Points;
use crate::random;

const POINTS_PER_TASK: usize = 4096;
/// The dimensions of a [`Shape::Manifold`] before it is bent.
const LATENT_DIMENSIONS: usize = 12;

/// The form of a cloud's groups.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, Display, EnumString, VariantNames)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Shape {
    /// Gaussians whose centres lie on a lattice of unit spacing, or at the unit vectors if there are enough.
    #[default]
    Blobs,
    /// Concentric circles of radius 1, 2, 3 and so on, in the first two dimensions.
    Circles,
    /// Interlocking half circles of radius 1, in the first two dimensions.
    Moons,
    /// Unit Gaussians around random centres in 12 dimensions, mapped to the cloud's by tanh of a random projection.
    Manifold,
    /// Uniform in the unit cube, as one group.
    Cube,
}

impl Shape {
    /// The names that `FromStr` reads.
    pub const NAMES: &[&str] = Self::VARIANTS;
}

/// A random point cloud.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Cloud {
    /// The form of the groups.
    pub shape: Shape,
    /// The number of points.
    pub points: usize,
    /// The coordinates of each.
    pub dimensions: usize,
    /// The number of groups, which are of equal size.
    pub groups: usize,
    /// The standard deviation of the Gaussian noise on each coordinate of blobs, circles and moons.
    pub noise: f64,
    /// Seeds the cloud.
    pub seed: u64,
}

impl Default for Cloud {
    fn default() -> Self {
        Self { shape: Shape::Blobs, points: 10_000, dimensions: 2, groups: 2, noise: 0.07, seed: 0 }
    }
}

impl Cloud {
    /// The points, in `f32`, and the group of each. The groups take turns.
    pub fn generate(&self) -> Result<(Points<'static>, Vec<u32>), GenerateError> {
        let Self { shape, points, dimensions, noise, seed, .. } = *self;
        let groups = if shape == Shape::Cube { 1 } else { self.groups };
        let is_planar = matches!(shape, Shape::Circles | Shape::Moons);
        require(groups >= 1 && points >= groups, "there must be at least 1 group, and a point for each")?;
        require(dimensions > usize::from(is_planar), "points need 1 dimension, and circles and moons need 2")?;
        require((0.0..=1e30).contains(&noise), "the noise must be from 0 to 1e30")?;
        check_size(points as f64 * dimensions as f64, "coordinates")?;

        let mut random = random::stream(seed, u64::MAX);
        let mut latent_rows = |rows: usize, scale: f64| -> Vec<[f64; LATENT_DIMENSIONS]> {
            let rows = if shape == Shape::Manifold { rows } else { 0 };
            (0..rows).map(|_| std::array::from_fn(|_| scale * normal(&mut random))).collect()
        };
        let (centres, projection) = (latent_rows(groups, 2.0), latent_rows(dimensions, 1.0 / 6.0));
        let side = ((groups as f64).powf(1.0 / dimensions as f64) - 1e-9).ceil().max(2.0) as usize;

        let mut values = vec![0.0f32; points * dimensions];
        values.par_chunks_mut(POINTS_PER_TASK * dimensions).enumerate().for_each(|(task, values)| {
            let (mut random, mut row) = (random::stream(seed, task as u64), vec![0.0; dimensions]);
            for (point, slots) in (task * POINTS_PER_TASK..).zip(values.chunks_mut(dimensions)) {
                let group = point % groups;
                row.fill(0.0);
                match shape {
                    Shape::Blobs if groups <= dimensions => row[group] = 1.0,
                    Shape::Blobs => {
                        let mut digits = group;
                        row.iter_mut().for_each(|value| (*value, digits) = ((digits % side) as f64, digits / side));
                    }
                    Shape::Circles => {
                        let (sine, cosine) = random.random_range(0.0..TAU).sin_cos();
                        (row[0], row[1]) = ((group + 1) as f64 * cosine, (group + 1) as f64 * sine);
                    }
                    Shape::Moons => {
                        let (sine, cosine) = random.random_range(0.0..PI).sin_cos();
                        row[0] = cosine + (group / 2 * 4 + group % 2) as f64;
                        row[1] = if group % 2 == 0 { sine } else { 0.5 - sine };
                    }
                    Shape::Manifold => {
                        let latent = centres[group].map(|centre| centre + normal(&mut random));
                        for (value, weights) in row.iter_mut().zip(&projection) {
                            *value = weights.iter().zip(&latent).map(|(a, b)| a * b).sum::<f64>().tanh();
                        }
                    }
                    Shape::Cube => row.fill_with(|| random.random()),
                }
                let is_noisy = is_planar || shape == Shape::Blobs;
                for (slot, value) in slots.iter_mut().zip(&row) {
                    *slot = if is_noisy { value + noise * normal(&mut random) } else { *value } as f32;
                }
            }
        });
        let truth = (0..points).map(|point| (point % groups) as u32).collect();
        Ok((Points::dense(values, dimensions).expect("the coordinates are finite and the size is checked"), truth))
    }
}

/// A standard normal number, by the method of Box and Muller.
fn normal(random: &mut impl RngExt) -> f64 {
    (-2.0 * (1.0 - random.random::<f64>()).ln()).sqrt() * random.random_range(0.0..TAU).cos()
}
