//! Graph Laplacians: their smallest eigenpairs and linear systems.
