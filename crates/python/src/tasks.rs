//! Clusters, embeddings, distances, labels and local clusters.

use cluster::diffusion::{self, DistanceKind, DistanceOptions, EmbedMethod, EmbedOptions};
use cluster::labels::{LabelMethod, LabelOptions};
use cluster::local::{LocalMethod, LocalOptions, LocalSearch};
use cluster::rounding::{Embedding, KmeansOptions};
use cluster::{ClusterOptions, Method, Rounding};
use formats::Job;
use laplacian::Solver;
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::arrays::{Matrix, Rows, Vector, block, from_block, matrix, signed};
use crate::error::named;
use crate::graph::Graph;
use crate::run::Run;

/// The options of a clustering, as a dictionary.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct ClusterArguments {
    counts: String,
    method: String,
    rounding: Option<String>,
    solver: String,
    min_size: Option<usize>,
    max_size: Option<usize>,
    /// Whether the graph was built from lists of neighbours.
    is_of_neighbors: bool,
}

/// The neighbours and the kind of weights with which a method would have its graph built.
#[pyfunction]
pub fn graph_for_method(method: &str) -> PyResult<(usize, String)> {
    let options = named::<Method>("method", method, Method::NAMES)?.graph_options();
    Ok((options.neighbors, options.weighting.to_string()))
}

/// A row of labels for each count.
#[pyfunction]
pub fn find_clusters<'py>(
    graph: &Graph,
    points: Option<Rows>,
    arguments: ClusterArguments,
    run: Run<'py>,
) -> PyResult<Matrix<'py, i64>> {
    let options = ClusterOptions {
        counts: arguments.counts.parse().map_err(|message| PyValueError::new_err(format!("n_clusters: {message}")))?,
        method: named("method", &arguments.method, Method::NAMES)?,
        rounding: arguments.rounding.map(|name| named("rounding", &name, Rounding::NAMES)).transpose()?,
        solver: named("solver", &arguments.solver, Solver::NAMES)?,
        min_size: arguments.min_size,
        max_size: arguments.max_size,
        seed: run.seed,
        ..ClusterOptions::default()
    };
    let points = points.as_ref().map(Rows::points).transpose()?;
    let found = run.work(|monitor| match points {
        Some(points) => Ok(cluster::cluster_points(&points()?, &graph.inner, &options, monitor)?),
        None if arguments.is_of_neighbors => Ok(cluster::cluster_neighbor_graph(&graph.inner, &options, monitor)?),
        None => Ok(cluster::cluster(&graph.inner, &options, monitor)?),
    })?;
    let labels = found.partitions.iter().flat_map(|partition| signed(&partition.labels)).collect();
    Ok(matrix(run.py(), found.partitions.len(), labels))
}

#[pyfunction]
pub fn kmeans<'py>(
    rows: PyReadonlyArray2<f64>,
    count: usize,
    starts: usize,
    run: Run<'py>,
) -> PyResult<Vector<'py, i64>> {
    let (rows, options) = (block(&rows)?, KmeansOptions { starts, seed: run.seed, ..KmeansOptions::default() });
    let labels = run.work(|_| {
        let rows = rows();
        if count > rows.rows() {
            return Err(cluster::Error::BadCount { count, nodes: rows.rows() }.into());
        }
        let narrow =
            |node, row: &mut [f32]| row.iter_mut().zip(rows.row(node)).for_each(|(to, &from)| *to = from as f32);
        Ok(cluster::rounding::kmeans(&Embedding::from_fn(rows.rows(), rows.columns(), narrow), count, &options))
    })?;
    Ok(PyArray1::from_iter(run.py(), signed(&labels)))
}

/// The coordinates, the walk's eigenvalue behind each, and the time of a diffusion map.
#[pyfunction]
pub fn embed<'py>(
    graph: &Graph,
    dimensions: usize,
    method: &str,
    time: Option<u64>,
    tolerance: Option<f64>,
    run: Run<'py>,
) -> PyResult<(Matrix<'py>, Vector<'py>, Option<u64>)> {
    let (method, usual) = (named("method", method, EmbedMethod::NAMES)?, EmbedOptions::new(dimensions));
    let options =
        EmbedOptions { method, time, tolerance: tolerance.unwrap_or(usual.tolerance), seed: run.seed, ..usual };
    let map = run.work(|monitor| {
        Job::Coordinates(dimensions).require_memory(graph.inner.node_count())?;
        Ok(diffusion::embed(&graph.inner, &options, monitor)?)
    })?;
    Ok((from_block(run.py(), map.coordinates), map.values.into_pyarray(run.py()), map.time))
}

#[pyfunction]
pub fn pseudotime<'py>(graph: &Graph, root: u32, dimensions: usize, run: Run<'py>) -> PyResult<Vector<'py>> {
    let options = EmbedOptions { seed: run.seed, ..EmbedOptions::new(dimensions) };
    let times = run.work(|monitor| {
        Job::Coordinates(dimensions).require_memory(graph.inner.node_count())?;
        Ok(diffusion::pseudotime(&graph.inner, root, &options, monitor)?)
    })?;
    Ok(times.into_pyarray(run.py()))
}

#[pyfunction]
pub fn distances<'py>(
    graph: &Graph,
    pairs: PyReadonlyArray1<u32>,
    kind: &str,
    time: Option<u64>,
    run: Run<'py>,
) -> PyResult<Vector<'py>> {
    let (kind, pairs) = (named("kind", kind, DistanceKind::NAMES)?, pairs.as_slice()?.as_chunks().0);
    let options = DistanceOptions { kind, time, seed: run.seed, ..DistanceOptions::default() };
    let found = run.work(|monitor| Ok(diffusion::distances(&graph.inner, pairs, &options, monitor)?))?;
    Ok(found.values.into_pyarray(run.py()))
}

/// The class of each node or -1, its score for each class, and the solver's iterations. A seed below 0 is none.
#[pyfunction]
pub fn label<'py>(
    graph: &Graph,
    seeds: PyReadonlyArray1<i64>,
    method: &str,
    alpha: Option<f64>,
    run: Run<'py>,
) -> PyResult<(Vector<'py, i64>, Matrix<'py>, usize)> {
    let seeds: Vec<_> = seeds.as_slice()?.iter().map(|&class| u32::try_from(class).ok()).collect();
    let options = LabelOptions { method: named("method", method, LabelMethod::NAMES)?, alpha, ..Default::default() };
    let found = run.work(|monitor| {
        let classes = seeds.iter().flatten().max().map_or(0, |&last| last as usize + 1);
        Job::Scores(classes).require_memory(graph.inner.node_count())?;
        Ok(cluster::labels::label(&graph.inner, &seeds, &options, monitor)?)
    })?;
    let labels = PyArray1::from_iter(run.py(), signed(&found.labels));
    Ok((labels, from_block(run.py(), found.scores), found.record.convergence.iterations))
}

/// The members, their scores, and the conductance.
#[pyfunction]
pub fn local_cluster<'py>(
    graph: &Graph,
    seeds: PyReadonlyArray1<u32>,
    method: &str,
    max_size: Option<usize>,
    run: Run<'py>,
) -> PyResult<(Vector<'py, u32>, Vector<'py>, f64)> {
    let options = LocalOptions { method: named("method", method, LocalMethod::NAMES)?, max_size, ..Default::default() };
    let seeds = seeds.as_slice()?;
    let found = run.work(|monitor| Ok(LocalSearch::new(&graph.inner).around(seeds, &options, monitor)?))?;
    Ok((found.nodes.into_pyarray(run.py()), found.scores.into_pyarray(run.py()), found.conductance))
}
