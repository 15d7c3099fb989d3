//! Graph and point files in, result tables out.
//!
//! ```
//! use formats::{GraphOptions, OutputFormat, Source, Table, read_graph};
//!
//! let source = Source::from_bytes("friends.csv", b"source,target\nbob,ann\nbob,cy\n".to_vec())?;
//! let loaded = read_graph(&source, &GraphOptions::default())?;
//! let table = Table::of_nodes(&loaded.ids).column("degree", |node| loaded.graph.degree(node));
//! let mut text = Vec::new();
//! table.write(OutputFormat::Tsv, &mut text)?;
//! assert_eq!(text, b"node\tdegree\nann\t1.0\nbob\t2.0\ncy\t1.0\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Whatever a file holds, reading it gives a value or an [`Error`] that names the file and the line. Messages name
//! options as the command line spells them.

mod arrays;
mod error;
mod frame;
mod graph;
mod ids;
mod memory;
mod neighbor_lists;
mod node_tables;
mod output;
mod points;
mod source;
mod text;
mod texts;

pub use error::Error;
pub use graph::{END_NAMES, GraphFormat, GraphOptions, LoadedGraph, NegativeWeights, read_graph};
pub use ids::NodeIds;
pub use memory::{Job, OutOfMemory, require_memory};
pub use neighbor_lists::read_neighbors;
pub use node_tables::{NodeValues, read_node_list, read_node_pairs, read_node_values};
pub use output::{Cell, OutputFile, OutputFormat, Table, Written};
pub use points::{LoadedPoints, PointFormat, PointOptions, read_points};
pub use source::Source;
pub use text::Header;
pub use texts::Texts;
