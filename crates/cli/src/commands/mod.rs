//! The commands. Each has a file with its `Args` and its `run`.

mod cluster;
mod completions;
mod distance;
mod eigs;
mod embed;
mod generate;
mod graph;
mod info;
mod knn;
mod label;
mod local;
mod predict;
mod score;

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
    /// Divide the nodes into clusters
    Cluster(cluster::Args),
    /// Give every cut objective of a partition, and its agreement with a truth
    Score(score::Args),
    /// Give each node coordinates, or a pseudotime from a root
    Embed(embed::Args),
    /// Measure diffusion distance, resistance or commute time between nodes
    Distance(distance::Args),
    /// Spread the labels of a few nodes to all
    Label(label::Args),
    /// Find the community around some nodes
    Local(local::Args),
    /// Give new points their cluster, label or coordinates from a saved model
    Predict(predict::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
}

impl Command {
    /// Whether the result can be a label image.
    pub fn segments_an_image(&self) -> bool {
        matches!(self, Self::Cluster(args) if args.input.is_image())
    }

    pub fn run(&self, session: &Session) -> anyhow::Result<()> {
        match self {
            Self::Info(args) => info::run(args, session),
            Self::Eigs(args) => eigs::run(args, session),
            Self::Knn(args) => knn::run(args, session),
            Self::Graph(args) => graph::run(args, session),
            Self::Generate(args) => generate::run(args, session),
            Self::Cluster(args) => cluster::run(args, session),
            Self::Predict(args) => predict::run(args, session),
            Self::Completions(args) => completions::run(args, session),
            Self::Score(args) => score::run(args, session),
            Self::Embed(args) => embed::run(args, session),
            Self::Distance(args) => distance::run(args, session),
            Self::Label(args) => label::run(args, session),
            Self::Local(args) => local::run(args, session),
        }
    }
}
