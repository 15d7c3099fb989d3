//! Models that extend a result to new points.

use graph_core::NO_GROUP;
use graph_core::points::Transform;
use model::{Outcome, Prediction};
use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::arrays::{Matrix, Rows, matrix, signed};
use crate::graph::Graph;
use crate::run::Run;

/// The content of a model file.
#[pyclass(frozen, module = "eigencut._core")]
pub struct Model(model::Model<'static>);

impl Model {
    fn new(graph: &Graph, points: Rows, run: Run, outcome: impl FnOnce() -> Outcome + Send) -> PyResult<Self> {
        let points = points.points()?;
        run.work(|_| {
            let (points, kernel) = (points()?, graph.kernel.clone().ok_or("the graph was not built from points")?);
            Ok(Self(model::Model::new(Transform::default(), points.into_owned(), kernel, outcome())?))
        })
    }
}

fn unsigned(labels: PyReadonlyArray1<i64>) -> PyResult<Vec<u32>> {
    Ok(labels.as_slice()?.iter().map(|&label| label.try_into().unwrap_or(NO_GROUP)).collect())
}

#[pymethods]
impl Model {
    #[staticmethod]
    fn of_clusters(graph: &Graph, points: Rows, labels: PyReadonlyArray1<i64>, run: Run) -> PyResult<Self> {
        let labels = unsigned(labels)?;
        Self::new(graph, points, run, || Outcome::Clusters(vec![labels]))
    }

    #[staticmethod]
    fn of_labels(
        graph: &Graph,
        points: Rows,
        names: Vec<String>,
        classes: PyReadonlyArray1<i64>,
        scores: PyReadonlyArray1<f64>,
        run: Run,
    ) -> PyResult<Self> {
        let (classes, scores) = (unsigned(classes)?, scores.as_slice()?.to_vec());
        Self::new(graph, points, run, || Outcome::Labels { names, classes, scores })
    }

    #[staticmethod]
    fn of_embedding(
        graph: &Graph,
        points: Rows,
        names: Vec<String>,
        coordinates: PyReadonlyArray2<f64>,
        run: Run,
    ) -> PyResult<Self> {
        let coordinates = coordinates.as_slice()?;
        Self::new(graph, points, run, || Outcome::embedding(&graph.inner, names, coordinates.to_vec()))
    }

    #[staticmethod]
    fn from_bytes(bytes: &[u8], run: Run) -> PyResult<Self> {
        run.work(|_| Ok(Self(model::Model::from_bytes(bytes)?)))
    }

    fn to_bytes(&self, run: Run) -> PyResult<Vec<u8>> {
        run.work(|_| Ok(self.0.to_bytes()))
    }

    /// The names of the classes, in a model of labels.
    #[getter]
    fn classes(&self) -> Option<Vec<String>> {
        if let Outcome::Labels { names, .. } = self.0.outcome() { Some(names.clone()) } else { None }
    }

    /// A row of integers for each partition or for the classes, or a row of coordinates for each point.
    fn predict(&self, points: Rows, run: Run) -> PyResult<Py<PyAny>> {
        let (py, points) = (run.py(), points.points()?);
        let (count, prediction) = run.work(|monitor| {
            let points = points()?;
            Ok((points.len(), self.0.predict(&points, monitor)?.0))
        })?;
        match prediction {
            Prediction::Clusters(rows) => matrix(py, rows.len(), signed(&rows.concat()).collect()).into_py_any(py),
            Prediction::Labels { classes, .. } => matrix(py, 1, signed(&classes).collect()).into_py_any(py),
            Prediction::Embedding(coordinates) => matrix(py, count, coordinates).into_py_any(py),
        }
    }

    /// For each point, the mean of the rows of `values` over its step into the graph.
    fn average<'py>(&self, points: Rows, values: PyReadonlyArray2<f64>, run: Run<'py>) -> PyResult<Matrix<'py>> {
        let (points, values) = (points.points()?, values.as_slice()?);
        let (count, means) = run.work(|monitor| {
            let points = points()?;
            Ok((points.len(), self.0.average(&points, values, monitor)?))
        })?;
        Ok(matrix(run.py(), count, means))
    }
}
