//! `eigencut._core`: the libraries on NumPy arrays. The Python files beside it convert arguments and add estimators.

mod arrays;
mod error;
mod graph;
mod model;
mod points;
mod run;
mod spectra;
mod tasks;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pyo3::pymodule]
mod _core {
    #[pymodule_export]
    use crate::error::NotConvergedError;
    #[pymodule_export]
    use crate::graph::Graph;
    #[pymodule_export]
    use crate::model::Model;
    #[pymodule_export]
    use crate::points::nearest_neighbors;
    #[pymodule_export]
    use crate::spectra::{eigenpairs, matrix_eigenpairs, solve};
    #[pymodule_export]
    use crate::tasks::{distances, embed, find_clusters, graph_for_method, kmeans, label, local_cluster, pseudotime};

    #[pymodule_export]
    const END_NAMES: [[&str; 2]; formats::END_NAMES.len()] = formats::END_NAMES;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
