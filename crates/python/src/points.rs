//! The neighbours of points, and the options for building their graph.

use formats::Job;
use graph_core::affinity::{Connection, GraphOptions, Weighting};
use graph_core::neighbors::{self, Metric, SearchOptions};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::arrays::{Matrix, Rows, matrix};
use crate::error::named;
use crate::run::Run;

/// How to build a graph from points, from `eigencut._graph.Affinity`.
#[derive(FromPyObject)]
pub struct Affinity {
    n_neighbors: usize,
    metric: String,
    exact: bool,
    mutual: bool,
    radius: Option<f64>,
    weights: Option<String>,
    sigma: Option<f64>,
    density_normalization: f64,
    connect: bool,
}

impl Affinity {
    pub fn options(&self, seed: u64) -> PyResult<GraphOptions> {
        let kind = self.weights.as_ref().map(|name| named("weights", name, Weighting::NAMES)).transpose()?;
        let weighting = Weighting::choose(kind, self.sigma)
            .ok_or_else(|| PyValueError::new_err("sigma applies only to Gaussian weights"))?;
        let connection = match self.radius {
            Some(f64::INFINITY) => Connection::Full,
            Some(radius) => Connection::Ball { radius },
            None if self.mutual => Connection::Mutual,
            None => Connection::Nearest,
        };
        Ok(GraphOptions {
            connection,
            neighbors: self.n_neighbors,
            weighting,
            density_exponent: self.density_normalization,
            connect: self.connect,
            search: search_options(&self.metric, self.exact, seed)?,
            ..GraphOptions::default()
        })
    }
}

fn search_options(metric: &str, exact: bool, seed: u64) -> PyResult<SearchOptions> {
    let metric = named("metric", metric, Metric::NAMES)?;
    let usual = SearchOptions::default();
    Ok(SearchOptions { metric, recall: if exact { 1.0 } else { usual.recall }, seed })
}

/// The indices and distances of the points nearest to each query, or to each point itself.
#[pyfunction]
pub fn nearest_neighbors<'py>(
    points: Rows,
    queries: Option<Rows>,
    count: usize,
    metric: &str,
    exact: bool,
    run: Run<'py>,
) -> PyResult<(Matrix<'py, i64>, Matrix<'py>)> {
    let (points, queries) = (points.points()?, queries.as_ref().map(Rows::points).transpose()?);
    let options = search_options(metric, exact, run.seed)?;
    let (found, _) = run.work(|monitor| {
        let points = points()?;
        Ok(match queries {
            Some(queries) => neighbors::nearest_among(&points, &queries()?, count, &options, monitor)?,
            None => {
                Job::Neighbors(count).require_memory(points.len())?;
                neighbors::nearest_neighbors(&points, count, &options, monitor)?
            }
        })
    })?;
    let (py, rows) = (run.py(), found.point_count());
    let indices = found.indices().iter().map(|&index| index.into()).collect();
    Ok((matrix(py, rows, indices), matrix(py, rows, found.distances().to_vec())))
}
