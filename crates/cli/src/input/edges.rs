//! A graph file as the input.

use std::path::Path;

use anyhow::Result;
use formats::{GraphFormat, GraphOptions, Header, LoadedGraph, NegativeWeights};
use graph_core::Repeats;

use super::Input;
use crate::options::one_of;
use crate::session::Session;

#[derive(clap::Args, serde::Serialize)]
#[command(next_help_heading = "Reading a graph")]
pub struct EdgeArgs {
    /// The column of an edge's first end: a name, a number from 1, or -1 for the last
    #[arg(long, value_name = "COLUMN", allow_negative_numbers = true)]
    source_column: Option<String>,
    /// The column of an edge's second end
    #[arg(long, value_name = "COLUMN", allow_negative_numbers = true)]
    target_column: Option<String>,
    /// The column or edge attribute of the weights [default: "weight", or else the third column]
    #[arg(long, value_name = "COLUMN", allow_negative_numbers = true)]
    weight_column: Option<String>,
    /// Give every edge weight 1
    #[arg(long, conflicts_with_all = ["weight_column", "lengths"])]
    unweighted: bool,
    /// The file gives lengths: an edge's weight is 1/length
    #[arg(long)]
    lengths: bool,
    /// What becomes of negative weights
    #[arg(long, value_name = "RULE", default_value_t, value_parser = one_of::<NegativeWeights>(NegativeWeights::NAMES))]
    negative_weights: NegativeWeights,
    /// The weight of an edge that is listed more than once, in either direction
    #[arg(long, value_name = "RULE", default_value_t, value_parser = one_of::<Repeats>(Repeats::NAMES))]
    repeats: Repeats,
    /// Sources and targets are different nodes, named row:ID and col:ID
    #[arg(long)]
    bipartite: bool,
    /// Accept a few words among numeric ids
    #[arg(long)]
    text_ids: bool,
}

impl EdgeArgs {
    pub fn load(&self, path: &Path, format: Option<GraphFormat>, header: Header, session: &Session) -> Result<Input> {
        let options = GraphOptions {
            format,
            header,
            source_column: self.source_column.clone(),
            target_column: self.target_column.clone(),
            weight_column: self.weight_column.clone(),
            unweighted: self.unweighted,
            lengths: self.lengths,
            negative_weights: self.negative_weights,
            repeats: self.repeats,
            bipartite: self.bipartite,
            text_ids: self.text_ids,
        };
        let source = session.open(path)?;
        let LoadedGraph { graph, ids, format, changes } = formats::read_graph(&source, &options)?;
        session.record("format", format);
        Ok(Input::new(source.name().into(), graph, ids, changes))
    }
}
