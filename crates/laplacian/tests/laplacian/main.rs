//! Eigenpairs and linear solves against closed forms and dense solves.

mod closed_forms;
mod graphs;
mod random_graphs;
mod rough;
mod systems;
mod verify;
