//! NumPy arrays in, borrowed, and out, moved.

use graph_core::NO_GROUP;
use graph_core::points::{Points, Values};
use lanczos::Block;
use numpy::ndarray::Array2;
use numpy::{Element, IntoPyArray, PyArray1, PyArray2, PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::error::Failure;

pub type Vector<'py, T = f64> = Bound<'py, PyArray1<T>>;
pub type Matrix<'py, T = f64> = Bound<'py, PyArray2<T>>;

macro_rules! any_numbers {
    ($($variant:ident($number:ty)),*) => {
        /// A flat array of any number type that points can have.
        #[derive(FromPyObject)]
        pub enum Numbers<'py> {
            $($variant(PyReadonlyArray1<'py, $number>)),*
        }

        impl Numbers<'_> {
            fn values(&self) -> PyResult<Values<'_>> {
                match self {
                    $(Self::$variant(array) => Ok(array.as_slice()?.into())),*
                }
            }
        }
    };
}
any_numbers!(F64(f64), F32(f32), U8(u8), I8(i8), U16(u16), I16(i16), U32(u32), I32(i32), U64(u64), I64(i64));

/// Dense or compressed rows, from `eigencut._arrays.Rows`.
#[derive(FromPyObject)]
pub struct Rows<'py> {
    values: Numbers<'py>,
    columns: usize,
    pattern: Option<(PyReadonlyArray1<'py, usize>, PyReadonlyArray1<'py, u32>)>,
}

impl Rows<'_> {
    /// A function that checks the rows as points, and can run without the GIL.
    pub fn points<'a>(&'a self) -> PyResult<impl FnOnce() -> Result<Points<'a>, Failure> + Send + use<'a>> {
        let (values, columns) = (self.values.values()?, self.columns);
        let pattern = match &self.pattern {
            Some((offsets, indices)) => Some((offsets.as_slice()?, indices.as_slice()?)),
            None => None,
        };
        Ok(move || match pattern {
            Some((offsets, indices)) => Ok(Points::sparse(offsets, indices, values, columns)?),
            None => Ok(Points::dense(values, columns)?),
        })
    }
}

/// A function that copies a row-major matrix to a block, and can run without the GIL.
pub fn block<'a>(array: &'a PyReadonlyArray2<f64>) -> PyResult<impl FnOnce() -> Block + Send + use<'a>> {
    let (values, rows, columns) = (array.as_slice()?, array.shape()[0], array.shape()[1]);
    Ok(move || Block::from_fn(rows, columns, |row, column| values[row * columns + column]))
}

pub fn matrix<T: Element>(py: Python, rows: usize, values: Vec<T>) -> Matrix<T> {
    let shape = (rows, values.len() / rows.max(1));
    Array2::from_shape_vec(shape, values).expect("the rows are of one length").into_pyarray(py)
}

pub fn from_block(py: Python, block: Block) -> Matrix {
    matrix(py, block.rows(), block.into_vec())
}

/// Clusters or classes, with -1 for none.
pub fn signed(labels: &[u32]) -> impl Iterator<Item = i64> {
    labels.iter().map(|&label| if label == NO_GROUP { -1 } else { label.into() })
}
