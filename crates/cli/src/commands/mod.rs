//! The commands. Each has a file with its `Args` and its `run`.

mod eigs;
mod info;

use crate::session::Session;

#[derive(clap::Subcommand, serde::Serialize)]
#[serde(tag = "command", rename_all = "lowercase")]
pub enum Command {
    /// Count nodes, edges, components and degrees, and tell what reading changed
    Info(info::Args),
    /// Find the smallest eigenpairs of a Laplacian
    Eigs(eigs::Args),
}

impl Command {
    pub fn run(&self, session: &Session) -> anyhow::Result<()> {
        match self {
            Self::Info(args) => info::run(args, session),
            Self::Eigs(args) => eigs::run(args, session),
        }
    }
}
