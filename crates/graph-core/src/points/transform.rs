//! What was done to points before their graph was built, so that the same can be done to new ones.

use super::pca::Axes;
use super::standardize::{Moments, rescale, standard_units};
use super::{Points, PointsError, principal_components};

/// A standardisation and then a projection on principal components, each if it was asked for.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Transform {
    units: Option<Moments>,
    axes: Option<Axes>,
}

impl Transform {
    /// Does what [`standardize`](super::standardize) does, and remembers it as the first step.
    pub fn standardize(&mut self, points: &Points) -> Result<Points<'static>, PointsError> {
        rescale(points, self.units.insert(standard_units(points)))
    }

    /// Does what [`principal_components`] does, and remembers it as the second step. It also returns the share of the
    /// variance that is kept.
    pub fn project(&mut self, points: &Points, count: usize, seed: u64) -> Result<(Points<'static>, f64), PointsError> {
        let projection = principal_components(points, count, seed)?;
        self.axes = Some(projection.axes);
        Ok((projection.points, projection.variance_kept))
    }

    /// The dimensions of the points that come out with `output` dimensions, or `None` if no points do.
    pub fn input_dimensions(&self, output: usize) -> Option<usize> {
        let input = self.axes.as_ref().map_or(output, |axes| axes.means.len());
        let axes_fit = self.axes.as_ref().is_none_or(|axes| Some(axes.loadings.len()) == input.checked_mul(output));
        let units_fit = self.units.as_ref().is_none_or(|it| [it.means.len(), it.deviations.len()] == [input; 2]);
        (input > 0 && axes_fit && units_fit).then_some(input)
    }

    /// Takes other points through the same steps.
    pub fn apply<'a>(&self, points: &'a Points) -> Result<Points<'a>, PointsError> {
        let means = self.units.as_ref().map(|units| &units.means).or(self.axes.as_ref().map(|axes| &axes.means));
        if let Some(expected) = means.map(Vec::len).filter(|&expected| expected != points.dimensions()) {
            return Err(PointsError::WrongDimensions { found: points.dimensions(), expected });
        }
        let points = match &self.units {
            Some(units) => rescale(points, units)?,
            None => points.view(),
        };
        match &self.axes {
            Some(axes) => axes.project(&points),
            None => Ok(points),
        }
    }
}
