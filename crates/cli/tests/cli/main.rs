//! The program as users run it. Each command has its own module.

mod cluster;
mod diffusion;
mod eigs;
mod files;
mod frame;
mod help;
mod pictures;
mod points;
mod support;
