//! Eigenpairs and linear solves.

use formats::Job;
use lanczos::{SymmetricMatrix, Tolerance};
use laplacian::{Accuracy, EigenOptions, Kind, LinearSystem, Solver};
use numpy::{IntoPyArray, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use sprs::CsMatViewI;

use crate::arrays::{Matrix, Vector, block, from_block};
use crate::error::{named, unknown};
use crate::graph::Graph;
use crate::run::Run;

/// Values, vectors and residuals.
type Pairs<'py> = (Vector<'py>, Matrix<'py>, Vector<'py>);

#[pyfunction]
pub fn eigenpairs<'py>(
    graph: &Graph,
    count: usize,
    laplacian: &str,
    solver: &str,
    tolerance: f64,
    run: Run<'py>,
) -> PyResult<Pairs<'py>> {
    let options = EigenOptions {
        laplacian: named("laplacian", laplacian, Kind::NAMES)?,
        solver: named("solver", solver, Solver::NAMES)?,
        accuracy: Accuracy::Residual(tolerance),
        seed: run.seed,
        ..EigenOptions::new(count)
    };
    let found = run.work(|monitor| {
        Job::Eigenvectors(count).require_memory(graph.inner.node_count())?;
        Ok(laplacian::eigenpairs(&graph.inner, &options, monitor)?)
    })?;
    let py = run.py();
    Ok((found.values.into_pyarray(py), from_block(py, found.vectors), found.residuals.into_pyarray(py)))
}

#[pyfunction]
pub fn matrix_eigenpairs<'py>(
    matrix: (PyReadonlyArray1<usize>, PyReadonlyArray1<u32>, PyReadonlyArray1<f64>),
    count: usize,
    solver: &str,
    tolerance: f64,
    start: Option<PyReadonlyArray2<f64>>,
    run: Run<'py>,
) -> PyResult<Pairs<'py>> {
    let solve = match solver {
        "lanczos" => lanczos::lanczos,
        "lobpcg" => lanczos::lobpcg,
        "dense" => lanczos::dense,
        other => return Err(unknown("solver", other, "lanczos, lobpcg, dense")),
    };
    let (offsets, indices, values) = (matrix.0.as_slice()?, matrix.1.as_slice()?, matrix.2.as_slice()?);
    let (start, seed, rows) = (start.as_ref().map(block).transpose()?, run.seed, offsets.len().saturating_sub(1));
    let found = run.work(|monitor| {
        Job::Eigenvectors(count).require_memory(rows)?;
        let matrix = CsMatViewI::try_new((rows, rows), offsets, indices, values).map_err(|refused| refused.3)?;
        let (start, tolerance) = (start.map(|start| start()), Tolerance::absolute(tolerance));
        let options =
            lanczos::Options { tolerance, start: start.as_ref(), seed, monitor, ..lanczos::Options::new(count) };
        monitor.phase("eigenpairs");
        Ok(solve(&SymmetricMatrix::new(matrix)?, &options)?)
    })?;
    let py = run.py();
    Ok((found.values.into_pyarray(py), from_block(py, found.vectors), found.residuals.into_pyarray(py)))
}

#[pyfunction]
pub fn solve<'py>(
    graph: &Graph,
    right: PyReadonlyArray2<f64>,
    ground: Option<PyReadonlyArray1<f64>>,
    tolerance: f64,
    run: Run<'py>,
) -> PyResult<Matrix<'py>> {
    let (right, ground) = (block(&right)?, ground.as_ref().map(|ground| ground.as_slice()).transpose()?);
    let found =
        run.work(|monitor| Ok(LinearSystem::new(&graph.inner, ground)?.solve(&right(), tolerance, monitor)?))?;
    Ok(from_block(run.py(), found.vectors))
}
