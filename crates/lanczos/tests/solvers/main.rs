//! The solvers on matrices that are no graphs.

mod eigenpairs;
mod linear;
mod support;
