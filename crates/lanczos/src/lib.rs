//! Smallest eigenpairs and linear solves of large symmetric operators.
