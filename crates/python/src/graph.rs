//! Graphs from matrices, edges, files, points and neighbour lists.

use std::path::PathBuf;

use formats::{Job, NodeIds, Source};
use graph_core::Repeats;
use graph_core::affinity::{Connection, Kernel, graph_and_kernel, graph_from_neighbors};
use graph_core::neighbors::Neighbors;
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::arrays::{Rows, Vector};
use crate::points::Affinity;
use crate::run::Run;

/// A graph, with the rule that built it if it came from points.
#[pyclass(frozen, module = "eigencut._core")]
pub struct Graph {
    pub inner: graph_core::Graph,
    pub kernel: Option<Kernel>,
}

impl From<graph_core::Graph> for Graph {
    fn from(inner: graph_core::Graph) -> Self {
        Self { inner, kernel: None }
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
        Ok((loaded.graph.into(), ids?, loaded.changes))
    }

    #[staticmethod]
    fn from_points(points: Rows, affinity: Affinity, run: Run) -> PyResult<Self> {
        let (points, options) = (points.points()?, affinity.options(run.seed)?);
        run.work(|monitor| {
            let points = points()?;
            let job = match options.connection {
                Connection::Full => Job::FullGraph,
                _ => Job::NeighborGraph(options.neighbors),
            };
            job.require_memory(points.len())?;
            let (inner, _, kernel) = graph_and_kernel(&points, &options, monitor)?;
            Ok(Self { inner, kernel: Some(kernel) })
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
            Ok(inner.into())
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
