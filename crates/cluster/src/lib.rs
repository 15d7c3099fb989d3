//! Spectral clustering of large graphs, and scores of a partition.
