//! Result tables, and the formats and files that they are written to.

mod file;
mod numpy;
#[cfg(feature = "parquet")]
mod parquet;
mod text;
mod typed;

use std::io::{self, Write};
use std::path::Path;
use std::sync::{Arc, LazyLock};

use graph_core::Graph;
use graph_core::points::Values;
use strum::{Display, EnumString, VariantNames};

use crate::{Error, NodeIds};
pub use file::OutputFile;

/// The formats of a result, by their extensions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", parse_err_ty = String, parse_err_fn = crate::error::unknown_name::<Self>)]
pub enum OutputFormat {
    /// Tab-separated, with one header line.
    Tsv,
    /// Comma-separated, with formulas made harmless.
    Csv,
    /// An array with an object for each row.
    Json,
    /// One NumPy array.
    Npy,
    /// An archive of NumPy arrays.
    Npz,
    /// Matrix Market, for a graph.
    #[strum(serialize = "mtx")]
    MatrixMarket,
    /// Parquet.
    Parquet,
    /// The binary graph file, which opens without parsing.
    #[strum(serialize = "ecg")]
    StoredGraph,
}

impl OutputFormat {
    /// The names that `FromStr` reads.
    pub const NAMES: &[&str] = Self::VARIANTS;

    /// The format that a file's extension asks for. `.txt` and no extension mean TSV.
    pub fn of_path(path: &Path) -> Result<Self, Error> {
        match &path.extension().unwrap_or_default().to_string_lossy().to_lowercase()[..] {
            "" | "txt" | "tab" | "out" | "edges" => Ok(Self::Tsv),
            other => {
                other.parse().map_err(|message| Error::new(path.display(), format_args!("the extension {message}")))
            }
        }
    }
}

/// One value of a table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell<'a> {
    /// A whole number.
    Integer(i64),
    /// Any number, infinity included.
    Float(f64),
    /// Text, which is quoted where a format needs that.
    Text(&'a str),
}

macro_rules! cell_from {
    ($($type:ty => $variant:ident as $inner:ty),*) => {$(
        impl<'a> From<$type> for Cell<'a> {
            #[inline]
            fn from(value: $type) -> Self {
                Self::$variant(value as $inner)
            }
        }
    )*};
}
cell_from!(i64 => Integer as i64, i32 => Integer as i64, u32 => Integer as i64, usize => Integer as i64);
cell_from!(f64 => Float as f64, f32 => Float as f64, &'a str => Text as &str);

impl std::fmt::Display for Cell<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match *self {
            Self::Integer(value) => value.fmt(out),
            Self::Float(value) => out.write_str(zmij::Buffer::new().format(value)),
            Self::Text(text) => out.write_str(text),
        }
    }
}

type Cells<'a> = Box<dyn Fn(usize) -> Cell<'a> + Sync + 'a>;

/// An array that a NumPy file holds in place of the columns.
enum Array<'a> {
    Numbers(Vec<usize>, Values<'a>),
    Ids(&'a NodeIds),
}

/// A result: named columns whose cells are computed from the row number as they are written.
///
/// ```
/// use formats::{OutputFormat, Table};
///
/// let values = [0.0, 0.25];
/// let table = Table::new(2).column("index", |row| row).column("eigenvalue", |row| values[row]);
/// let mut text = Vec::new();
/// table.write(OutputFormat::Csv, &mut text)?;
/// assert_eq!(text, b"index,eigenvalue\n0,0.0\n1,0.25\n");
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Table<'a> {
    rows: usize,
    columns: Vec<(String, Cells<'a>)>,
    arrays: Vec<(String, Array<'a>)>,
    graph: Option<(&'a Graph, &'a NodeIds)>,
}

/// What writing a table changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Written {
    /// The cells of a CSV file that got an apostrophe, since a spreadsheet would have run them.
    pub escaped_formulas: usize,
    /// The format has no place for ids, and the nodes are numbered from 1 in the order of theirs.
    pub renumbered: bool,
}

impl<'a> Table<'a> {
    /// A table with this many rows and no columns yet.
    pub fn new(rows: usize) -> Self {
        Self { rows, columns: Vec::new(), arrays: Vec::new(), graph: None }
    }

    /// A table with a row for each node, whose first column is `node`.
    pub fn of_nodes(ids: &'a NodeIds) -> Self {
        Self::new(ids.len()).column("node", |node| ids.get(node))
    }

    /// A graph as the table `source target [weight]`, in which a node without edges has a loop so that it reads back.
    ///
    /// As `.mtx`, `.ecg` and SciPy's `.npz` it is the adjacency matrix.
    pub fn of_edges(graph: &'a Graph, ids: &'a NodeIds) -> Self {
        let listed = move |node: usize| {
            let neighbors = graph.neighbors(node);
            let later = &neighbors[neighbors.partition_point(|&target| (target as usize) < node)..];
            later.iter().copied().chain(neighbors.is_empty().then_some(node as u32))
        };
        let isolated = graph.offsets().windows(2).filter(|row| row[0] == row[1]).count();
        // Only the formats that write rows need the list.
        let edges = Arc::new(LazyLock::new(move || -> Vec<_> {
            (0..graph.node_count()).flat_map(|node| listed(node).map(move |target| [node as u32, target])).collect()
        }));
        let mut table = Self { graph: Some((graph, ids)), ..Self::new(graph.edge_count() + isolated) };
        for (name, end) in [("source", 0), ("target", 1)] {
            let edges = edges.clone();
            table = table.column(name, move |row| ids.get(edges[row][end] as usize));
        }
        let weight =
            move |row: usize| graph.weight_between(edges[row][0] as usize, edges[row][1] as usize).unwrap_or(1.0);
        if graph.weights().is_some() { table.column("weight", weight) } else { table }
    }

    /// Adds a column. `cell` gives an integer, a float, a `&str` or a [`Cell`] for a row.
    pub fn column<C: Into<Cell<'a>>>(mut self, name: impl Into<String>, cell: impl Fn(usize) -> C + Sync + 'a) -> Self {
        self.columns.push((name.into(), Box::new(move |row| cell(row).into())));
        self
    }

    /// Adds a row-major array, from a slice or `Vec` of any number type.
    ///
    /// A table with arrays writes them to `.npz` in place of its columns, and the last one to `.npy`.
    ///
    /// # Panics
    /// If the values do not fill the shape.
    pub fn array(mut self, name: &str, shape: &[usize], values: impl Into<Values<'a>>) -> Self {
        let values = values.into();
        assert_eq!(values.len(), shape.iter().product::<usize>(), "the values must fill the shape");
        self.arrays.push((name.into(), Array::Numbers(shape.to_vec(), values)));
        self
    }

    /// Adds the [`array`](Self::array) `ids`.
    pub fn id_array(mut self, ids: &'a NodeIds) -> Self {
        self.arrays.push(("ids".into(), Array::Ids(ids)));
        self
    }

    /// Writes the table. Numbers in text read back exactly.
    pub fn write(&self, format: OutputFormat, out: &mut dyn Write) -> io::Result<Written> {
        let refusal =
            || io::Error::other(format!("only a graph can be written as .{format}; choose another extension"));
        match format {
            OutputFormat::Tsv | OutputFormat::Csv | OutputFormat::Json => return text::write_table(self, format, out),
            OutputFormat::Npy => numpy::write_npy(self, out),
            OutputFormat::Npz => numpy::write_npz(self, out),
            OutputFormat::StoredGraph => numpy::write_stored_graph(self.graph.ok_or_else(refusal)?, out),
            #[cfg(feature = "parquet")]
            OutputFormat::Parquet => parquet::write(self, out).map_err(io::Error::other),
            #[cfg(not(feature = "parquet"))]
            OutputFormat::Parquet => Err(io::Error::other(crate::frame::NO_PARQUET)),
            OutputFormat::MatrixMarket => {
                let (graph, ids) = self.graph.ok_or_else(refusal)?;
                text::write_matrix_market(graph, out)?;
                let renumbered = (0..ids.len()).any(|node| ids.get(node) != (node + 1).into());
                return Ok(Written { renumbered, ..Written::default() });
            }
        }?;
        Ok(Written::default())
    }
}
