//! Reading a graph from a file in any of the formats.

mod columns;
mod declared;
mod dimacs;
mod edge_list;
mod gml;
mod graphml;
mod interner;
mod listing;
mod matrix;
mod matrix_market;
mod metis;
mod mistaken;
mod networkx;
mod numbering;
pub(crate) mod stored;
mod weights;

use graph_core::{Graph, Repeats};
use strum::{Display, EnumString, VariantNames};

use crate::arrays::{Archive, NPY_MAGIC, ZIP_MAGIC};
use crate::error::Parsed;
use crate::frame::{Frame, is_json, is_parquet};
use crate::text::Sheet;
use crate::{Error, Header, NodeIds, Source};
pub use columns::END_NAMES;
use listing::Listing;
pub(crate) use matrix::sum_duplicates;
pub use weights::NegativeWeights;
use weights::WeightRule;

/// The formats that hold a graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, Display, EnumString, VariantNames)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", parse_err_ty = String, parse_err_fn = crate::error::unknown_name::<Self>)]
pub enum GraphFormat {
    /// One edge a row: SNAP, KONECT, CSV, TSV, Parquet, JSON.
    #[serde(rename = "edges")]
    #[strum(serialize = "edges")]
    EdgeList,
    /// METIS adjacency lists.
    Metis,
    /// DIMACS and PACE files, which have a `p` line.
    Dimacs,
    /// Matrix Market.
    #[serde(rename = "mtx")]
    #[strum(serialize = "mtx")]
    MatrixMarket,
    /// A SciPy sparse matrix.
    Npz,
    /// A dense NumPy adjacency matrix.
    Npy,
    /// GraphML.
    GraphMl,
    /// The Graph Modelling Language.
    Gml,
    /// The binary file that eigencut writes.
    #[serde(rename = "ecg")]
    #[strum(serialize = "ecg")]
    Stored,
}

impl GraphFormat {
    /// The names that `FromStr` reads.
    pub const NAMES: &[&str] = Self::VARIANTS;
}

/// How to read a graph. The defaults suit most files.
#[derive(Clone, Debug, Default)]
pub struct GraphOptions {
    /// The format, if it is not to be told from the content and the extension.
    pub format: Option<GraphFormat>,
    /// Whether an edge list starts with column names.
    pub header: Header,
    /// The column of an edge's first end: a name, a number from 1, or a negative number from the end.
    pub source_column: Option<String>,
    /// The column of an edge's second end.
    pub target_column: Option<String>,
    /// The column, or the edge attribute, that holds the weights.
    pub weight_column: Option<String>,
    /// Give every edge weight 1.
    pub unweighted: bool,
    /// The numbers are lengths, and a weight is one over the length.
    pub lengths: bool,
    /// What becomes of negative weights.
    pub negative_weights: NegativeWeights,
    /// What becomes of an edge that is listed more than once.
    pub repeats: Repeats,
    /// Sources and targets, or rows and columns, are different nodes even where their ids agree.
    pub bipartite: bool,
    /// Accept a few words among integer ids, which is otherwise taken for damage.
    pub text_ids: bool,
}

/// A graph with the ids that its file gave the nodes.
#[derive(Clone, Debug, PartialEq)]
pub struct LoadedGraph {
    /// The graph. Its nodes are in the order of their ids, whatever the order of the lines.
    pub graph: Graph,
    /// The id of each node.
    pub ids: NodeIds,
    /// The format.
    pub format: GraphFormat,
    /// Everything that was dropped, merged or assumed, one counted statement each.
    pub changes: Vec<String>,
}

/// Reads a graph in any of the [formats](GraphFormat).
///
/// ```
/// use formats::{GraphOptions, Source, read_graph};
///
/// let source = Source::from_bytes("roads.txt", b"10 20 4.0\n20 30 0.5\n30 30 1.0\n".to_vec())?;
/// let loaded = read_graph(&source, &GraphOptions { lengths: true, ..GraphOptions::default() })?;
/// assert_eq!((loaded.ids.get(2), loaded.graph.degree(2)), (30.into(), 2.0));
/// assert!(loaded.changes.contains(&"self-loops dropped: 1".into()));
/// # Ok::<(), formats::Error>(())
/// ```
pub fn read_graph(source: &Source, options: &GraphOptions) -> Result<LoadedGraph, Error> {
    let rule = WeightRule::new(options);
    let by_content = match source.bytes() {
        bytes if bytes.starts_with(ZIP_MAGIC) => Some(GraphFormat::Npz),
        bytes if bytes.starts_with(NPY_MAGIC) => Some(GraphFormat::Npy),
        bytes if is_parquet(bytes) || is_json(bytes) => Some(GraphFormat::EdgeList),
        _ => None,
    };
    match options.format.or(by_content) {
        Some(GraphFormat::Npz | GraphFormat::Stored) => source.parse_bytes(|bytes| match Archive::new(bytes)? {
            archive if archive.has(stored::VERSION_MEMBER) => stored::read(&archive, options),
            archive => matrix::read_npz(&archive, &rule),
        }),
        Some(format @ GraphFormat::EdgeList) if Frame::is_in(source.bytes()) => {
            source.parse_table(|sheet| edge_list::read(sheet, &rule)?.into_graph(format, &rule))
        }
        Some(GraphFormat::Npy) => source.parse_bytes(|bytes| matrix::read_npy(bytes, &rule)),
        format => source.parse_text(|text| {
            let format = format.unwrap_or_else(|| text_format(text, &source.extension()));
            list_edges(text, format, &rule)?.into_graph(format, &rule)
        }),
    }
}

fn text_format(text: &str, extension: &str) -> GraphFormat {
    if matrix_market::has_banner(text) {
        GraphFormat::MatrixMarket
    } else if dimacs::has_problem_line(text) {
        GraphFormat::Dimacs
    } else if graphml::is_xml(text) {
        GraphFormat::GraphMl
    } else if gml::has_graph(text) {
        GraphFormat::Gml
    } else {
        match extension {
            "graph" | "mgraph" | "metis" => GraphFormat::Metis,
            "mtx" => GraphFormat::MatrixMarket,
            "gml" => GraphFormat::Gml,
            _ => GraphFormat::EdgeList,
        }
    }
}

fn list_edges(text: &str, format: GraphFormat, rule: &WeightRule) -> Parsed<Listing> {
    match format {
        GraphFormat::Metis => metis::read(text, rule),
        GraphFormat::Dimacs => dimacs::read(text, rule),
        GraphFormat::MatrixMarket => matrix_market::read(text, rule),
        GraphFormat::GraphMl => graphml::read(text, rule),
        GraphFormat::Gml => gml::read(text, rule),
        _ if networkx::has_dictionaries(text) => networkx::read(text, rule),
        _ => edge_list::read(Sheet::new(text)?, rule),
    }
}
