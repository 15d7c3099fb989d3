//! The commands. Each has a file with its `Args` and its `run`.

mod eigs;
mod generate;
mod graph;
mod info;
mod knn;

use crate::session::Session;

#[derive(clap::Subcommand, serde::Serialize)]
#[serde(tag = "command", rename_all = "lowercase")]
pub enum Command {
    /// Count nodes, edges, components and degrees, and tell what reading changed
    Info(info::Args),
    /// Find the smallest eigenpairs of a Laplacian
    Eigs(eigs::Args),
    /// Find the nearest neighbours of each point
    Knn(knn::Args),
    /// Write the graph that is built from points, or a graph file in another format
    Graph(graph::Args),
    /// Make a seeded graph or point cloud with a known truth
    Generate(generate::Args),
}

impl Command {
    pub fn run(&self, session: &Session) -> anyhow::Result<()> {
        match self {
            Self::Info(args) => info::run(args, session),
            Self::Eigs(args) => eigs::run(args, session),
            Self::Knn(args) => knn::run(args, session),
            Self::Graph(args) => graph::run(args, session),
            Self::Generate(args) => generate::run(args, session),
        }
    }
}
