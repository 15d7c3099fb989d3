//! From the libraries' errors to Python's exceptions.

use std::error::Error;
use std::fmt::Display;
use std::str::FromStr;

use pyo3::exceptions::{PyMemoryError, PyRuntimeError, PyValueError};
use pyo3::{PyErr, PyResult};

pyo3::create_exception!(eigencut, NotConvergedError, PyRuntimeError, "A solver did not reach its tolerance.");

/// The error of any library.
pub type Failure = Box<dyn Error + Send + Sync>;

/// `NotConvergedError`, `MemoryError`, or else `ValueError`, with the message of each cause.
pub fn exception(failure: Failure) -> PyErr {
    let causes = || std::iter::successors(Some(&*failure as &(dyn Error + 'static)), |&cause| cause.source());
    let message = causes().map(ToString::to_string).collect::<Vec<_>>().join(": ");
    let is_unconverged = |cause: &(dyn Error + 'static)| {
        matches!(cause.downcast_ref(), Some(laplacian::Error::NotConverged { .. }))
            || matches!(cause.downcast_ref(), Some(lanczos::Error::NotConverged(_)))
    };
    if causes().any(is_unconverged) {
        NotConvergedError::new_err(message)
    } else if failure.is::<formats::OutOfMemory>() {
        PyMemoryError::new_err(message)
    } else {
        PyValueError::new_err(message)
    }
}

/// The variant of one of the libraries' enums that an argument names.
pub fn named<T: FromStr>(argument: &str, name: &str, names: &[&str]) -> PyResult<T> {
    name.parse().map_err(|_| unknown(argument, name, names.join(", ")))
}

pub fn unknown(argument: &str, name: &str, choices: impl Display) -> PyErr {
    PyValueError::new_err(format!("{argument} is {name:?}, and must be one of {choices}"))
}
