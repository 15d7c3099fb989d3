//! Reading a table of points from a file in any of the formats.

mod arff;
mod binary;
mod frame;
mod roles;
mod table;

use graph_core::points::Points;
use strum::{Display, EnumString, VariantNames};

use crate::arrays::{NPY_MAGIC, ZIP_MAGIC, is_idx};
use crate::frame::{Frame, is_parquet};
use crate::{Error, Header, NodeIds, Source, Texts};

/// The formats that hold points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, Display, EnumString, VariantNames)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", parse_err_ty = String, parse_err_fn = crate::error::unknown_name::<Self>)]
pub enum PointFormat {
    /// One point a line: CSV, TSV, or numbers between blanks.
    Table,
    /// Weka's ARFF.
    Arff,
    /// A NumPy array.
    Npy,
    /// A SciPy sparse matrix, or an archive with the array `points`.
    Npz,
    /// IDX, the format of MNIST.
    Idx,
    /// The `.fvecs` of nearest-neighbour benchmarks.
    Fvecs,
    /// Parquet, with a column or a list for the coordinates.
    Parquet,
}

impl PointFormat {
    /// The names that `FromStr` reads.
    pub const NAMES: &[&str] = Self::VARIANTS;
}

/// How to read points. The defaults suit a file of nothing but coordinates.
#[derive(Clone, Debug, Default)]
pub struct PointOptions {
    /// The format, if it is not to be told from the content and the extension.
    pub format: Option<PointFormat>,
    /// Whether a table starts with column names.
    pub header: Header,
    /// The column that names each point: a name, a number from 1, or a negative number from the end.
    pub id_column: Option<String>,
    /// The column that holds each point's class, and no coordinate.
    pub label_column: Option<String>,
    /// Further columns that are no coordinates.
    pub ignored_columns: Vec<String>,
}

/// Points with their ids. The coordinates of a binary file stay where they are in the [`Source`], if they can.
#[derive(Clone, Debug, PartialEq)]
pub struct LoadedPoints<'a> {
    /// The points, in the order of the file.
    pub points: Points<'a>,
    /// The id of each point: its row from 0, unless a column names it.
    pub ids: NodeIds,
    /// The names of the columns that hold the coordinates, or nothing if the file has none.
    pub columns: Vec<String>,
    /// The label column.
    pub labels: Option<Texts>,
    /// The format.
    pub format: PointFormat,
    /// Everything that was left out or assumed, one statement each.
    pub changes: Vec<String>,
}

/// Reads points in any of the [formats](PointFormat).
///
/// ```
/// use formats::{PointOptions, Source, read_points};
///
/// let source = Source::from_bytes("towns.csv", b"town,x,y\nAda,0.5,2\nBo,1.5,3\n".to_vec())?;
/// let loaded = read_points(&source, &PointOptions { id_column: Some("town".into()), ..PointOptions::default() })?;
/// assert_eq!((loaded.ids.get(1), loaded.points.row(1)), ("Bo".into(), vec![1.5, 3.0]));
/// # Ok::<(), formats::Error>(())
/// ```
pub fn read_points<'a>(source: &'a Source, options: &PointOptions) -> Result<LoadedPoints<'a>, Error> {
    let by_content = match source.bytes() {
        bytes if bytes.starts_with(NPY_MAGIC) => Some(PointFormat::Npy),
        bytes if bytes.starts_with(ZIP_MAGIC) => Some(PointFormat::Npz),
        _ if source.extension() == "fvecs" => Some(PointFormat::Fvecs),
        bytes if is_idx(bytes) => Some(PointFormat::Idx),
        bytes if is_parquet(bytes) => Some(PointFormat::Parquet),
        _ => None,
    };
    let loaded = match options.format.or(by_content) {
        format @ (None | Some(PointFormat::Table | PointFormat::Arff)) => source.parse_text(|text| {
            let is_arff = format.map_or_else(|| arff::has_relation(text), |format| format == PointFormat::Arff);
            if is_arff { arff::read(text, options) } else { table::read(text, options) }
        }),
        Some(PointFormat::Parquet) => source.parse_bytes(|_| frame::read(Frame::read(source)?, options)),
        Some(format) => source.parse_bytes(|bytes| binary::read(bytes, format, options)),
    }?;
    if loaded.points.is_empty() { Err(Error::new(source.name(), "the file holds no points")) } else { Ok(loaded) }
}

/// The first id that is empty or was used before, with its row.
fn first_repeat(ids: &Texts) -> Option<(usize, &str)> {
    let mut seen = foldhash::HashSet::default();
    ids.iter().enumerate().find(|&(_, id)| id.is_empty() || !seen.insert(id))
}
