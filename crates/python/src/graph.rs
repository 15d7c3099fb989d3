//! Graphs from matrices, edges, files, points and neighbour lists.

use std::path::PathBuf;

use formats::{NodeIds, Source};
use graph_core::Repeats;
use graph_core::affinity::{Connection, GraphOptions, Kernel, Weighting, graph_and_kernel, graph_from_neighbors};
use graph_core::neighbors::{self, Metric, Neighbors, SearchOptions};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::arrays::{Matrix, Rows, Vector, matrix};
use crate::error::unknown;
use crate::run::Run;

/// A graph, with the rule that built it if it came from points.
#[pyclass(frozen, module = "eigencut._core")]
pub struct Graph {
    pub inner: graph_core::Graph,
    pub kernel: Option<Kernel>,
    /// Whether it was built from lists of neighbours.
    pub is_of_neighbors: bool,
}

/// How to build a graph from points, from `eigencut._graph.Affinity`.
#[derive(FromPyObject)]
pub struct Affinity {
    n_neighbors: usize,
    metric: String,
    exact: bool,
    mutual: bool,
    radius: Option<f64>,
    weights: String,
    sigma: Option<f64>,
    density_normalization: f64,
    connect: bool,
}

impl From<graph_core::Graph> for Graph {
    fn from(inner: graph_core::Graph) -> Self {
        Self { inner, kernel: None, is_of_neighbors: false }
    }
}

#[pymethods]
impl Graph {
    /// `None` unless the matrix is symmetric, with weights that are finite and not negative.
    #[staticmethod]
    fn from_symmetric(
        offsets: PyReadonlyArray1<usize>,
        targets: PyReadonlyArray1<u32>,
        weights: PyReadonlyArray1<f64>,
        run: Run,
    ) -> PyResult<Option<Self>> {
        let (offsets, targets, weights) = (offsets.as_slice()?, targets.as_slice()?, weights.as_slice()?);
        run.work(|_| {
            let weights = weights.par_iter().any(|&weight| weight != 1.0).then(|| weights.to_vec());
            let built = graph_core::Graph::from_symmetric_parts(offsets.to_vec(), targets.to_vec(), weights);
            Ok(built.map(|built| built.0.into()))
        })
    }

    #[staticmethod]
    fn from_edges(
        nodes: usize,
        ends: PyReadonlyArray1<u32>,
        weights: Option<PyReadonlyArray1<f64>>,
        add_repeats: bool,
        run: Run,
    ) -> PyResult<Self> {
        let (ends, weights) = (ends.as_slice()?, weights.as_ref().map(|weights| weights.as_slice()).transpose()?);
        let repeats = if add_repeats { Repeats::Sum } else { Repeats::Largest };
        run.work(|_| Ok(graph_core::Graph::build(nodes, ends.as_chunks().0, weights, repeats)?.0.into()))
    }

    /// The graph of a file, its ids, and what reading changed.
    #[staticmethod]
    fn read(path: PathBuf, unweighted: bool, run: Run) -> PyResult<(Self, Py<PyAny>, Vec<String>)> {
        let options = formats::GraphOptions { unweighted, ..Default::default() };
        let loaded = run.work(|monitor| {
            monitor.phase("read");
            Ok(formats::read_graph(&Source::open(path)?, &options)?)
        })?;
        let ids = match loaded.ids {
            NodeIds::Range(ids) => PyArray1::from_iter(run.py(), ids).into_py_any(run.py()),
            NodeIds::Integers(ids) => ids.into_pyarray(run.py()).into_py_any(run.py()),
            NodeIds::Texts(ids) => ids.iter().collect::<Vec<_>>().into_py_any(run.py()),
        };
        Ok((loaded.graph.into(), ids?, loaded.reading.changes))
    }

    #[staticmethod]
    fn from_points(points: Rows, affinity: Affinity, run: Run) -> PyResult<Self> {
        let (points, options) = (points.points()?, affinity.options(run.seed)?);
        run.work(|monitor| {
            let (inner, _, kernel) = graph_and_kernel(&points()?, &options, monitor)?;
            Ok(Self { inner, kernel: Some(kernel), is_of_neighbors: false })
        })
    }

    #[staticmethod]
    fn from_neighbors(
        indices: PyReadonlyArray2<u32>,
        distances: PyReadonlyArray2<f64>,
        affinity: Affinity,
        run: Run,
    ) -> PyResult<Self> {
        let (count, options) = (indices.shape()[1], affinity.options(run.seed)?);
        let (indices, distances) = (indices.as_slice()?, distances.as_slice()?);
        run.work(|_| {
            let (inner, _) = graph_from_neighbors(&Neighbors::new(indices, distances, count)?, &options)?;
            Ok(Self { inner, kernel: None, is_of_neighbors: true })
        })
    }

    #[getter]
    fn n_nodes(&self) -> usize {
        self.inner.node_count()
    }

    #[getter]
    fn n_edges(&self) -> usize {
        self.inner.edge_count()
    }

    /// The sum of all degrees.
    #[getter]
    fn volume(&self) -> f64 {
        self.inner.weights().map_or(self.inner.targets().len() as f64, |weights| weights.iter().sum())
    }

    /// Copies of the weights, targets and offsets.
    fn to_csr<'py>(&self, py: Python<'py>) -> (Vector<'py>, Vector<'py, u32>, Vector<'py, usize>) {
        let (offsets, targets, weights) = self.inner.to_sprs().into_raw_storage();
        (weights.into_pyarray(py), targets.into_pyarray(py), offsets.into_pyarray(py))
    }
}

impl Affinity {
    fn options(&self, seed: u64) -> PyResult<GraphOptions> {
        let weighting = match &self.weights[..] {
            "adaptive" => Weighting::Adaptive,
            "binary" => Weighting::Binary,
            "gaussian" => Weighting::Gaussian { sigma: self.sigma },
            "local-scaling" => Weighting::LocalScaling,
            "cosine" => Weighting::Cosine,
            other => return Err(unknown("weights", other, "adaptive, binary, gaussian, local-scaling, cosine")),
        };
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
    let metric = match metric {
        "euclidean" => Metric::Euclidean,
        "cosine" => Metric::Cosine,
        other => return Err(unknown("metric", other, "euclidean, cosine")),
    };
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
    let (found, _) = run.work(|monitor| match queries {
        Some(queries) => Ok(neighbors::nearest_among(&points()?, &queries()?, count, &options, monitor)?),
        None => Ok(neighbors::nearest_neighbors(&points()?, count, &options, monitor)?),
    })?;
    let (py, rows) = (run.py(), found.point_count());
    let indices = found.indices().iter().map(|&index| index.into()).collect();
    Ok((matrix(py, rows, indices), matrix(py, rows, found.distances().to_vec())))
}
