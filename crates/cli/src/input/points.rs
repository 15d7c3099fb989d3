//! Points as input: reading and transforming them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use formats::{Header, LoadedPoints, NodeIds, PointFormat, PointOptions, Source, Texts};
use graph_core::points::{Points, Transform};

use crate::options::one_of;
use crate::session::Session;

/// The input of a command that builds no graph.
#[derive(clap::Args, serde::Serialize)]
#[command(next_help_heading = "Input")]
pub struct PointFileArgs {
    /// A table of points, plain or compressed, or - for standard input
    #[arg(long, value_name = "FILE")]
    points: PathBuf,
    /// The format, where content and extension do not tell it
    #[arg(long, value_name = "F", value_parser = one_of::<PointFormat>(PointFormat::NAMES))]
    format: Option<PointFormat>,
    /// Whether the first row names the columns
    #[arg(long, default_value_t, value_parser = one_of::<Header>(Header::NAMES))]
    header: Header,
    #[command(flatten)]
    #[serde(flatten)]
    reading: PointArgs,
}

#[derive(clap::Args, serde::Serialize)]
#[command(next_help_heading = "Reading points")]
pub struct PointArgs {
    /// The column that names each point: a name, a number from 1, or -1 for the last
    #[arg(long, value_name = "COLUMN", allow_negative_numbers = true)]
    id_column: Option<String>,
    /// The column that holds each point's class, and no coordinate
    #[arg(long, value_name = "COLUMN", allow_negative_numbers = true)]
    label_column: Option<String>,
    /// Further columns that are no coordinates
    #[arg(long, value_name = "COLUMN,...", value_delimiter = ',', allow_negative_numbers = true)]
    ignore_columns: Vec<String>,
}

#[derive(clap::Args, serde::Serialize)]
#[command(next_help_heading = "Reading points")]
pub struct TransformArgs {
    /// Give each column mean 0 and standard deviation 1
    #[arg(long)]
    standardize: bool,
    /// Keep the first N principal components, after --standardize
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pca: Option<u32>,
}

/// Points as a command works on them.
pub struct PointSet {
    /// The file, for messages.
    pub name: String,
    pub points: Points<'static>,
    pub ids: NodeIds,
    /// The names of the coordinates in the file, if it has any.
    pub columns: Vec<String>,
    /// The label column.
    pub labels: Option<Texts>,
    /// All that was dropped, assumed or transformed on the way from the file.
    pub changes: Vec<String>,
    /// What was done to the coordinates.
    pub transform: Transform,
}

impl PointFileArgs {
    pub fn load(&self, session: &Session) -> Result<PointSet> {
        session.monitor().phase("read");
        let set = self.reading.load(&self.points, self.format, self.header, session)?;
        let PointSet { name, points, changes, .. } = &set;
        session.record("input", serde_json::json!({ "file": name, "points": points.len(), "changes": changes }));
        Ok(set)
    }
}

impl PointArgs {
    pub fn load(
        &self,
        path: &Path,
        format: Option<PointFormat>,
        header: Header,
        session: &Session,
    ) -> Result<PointSet> {
        let (id_column, label_column) = (self.id_column.clone(), self.label_column.clone());
        let source = session.open(path)?;
        let name = source.name().to_owned();
        let LoadedPoints { points, ids, columns, labels, format, changes } = read_for_good(
            source,
            &PointOptions { format, header, id_column, label_column, ignored_columns: self.ignore_columns.clone() },
        )?;
        session.record("format", format);
        session.record("dimensions", points.dimensions());
        Ok(PointSet { name, points, ids, columns, labels, changes, transform: Transform::default() })
    }
}

impl TransformArgs {
    pub fn apply(&self, mut set: PointSet, session: &Session) -> Result<PointSet> {
        if self.standardize {
            session.monitor().phase("standardize");
            formats::require_memory(8.0 * set.points.values().len() as f64, "the standardised points")?;
            set.points = set.transform.standardize(&set.points).context(set.name.clone())?;
        }
        if let Some(count) = self.pca {
            session.monitor().phase("pca");
            let kept;
            (set.points, kept) =
                set.transform.project(&set.points, count as usize, session.common.seed).context(set.name.clone())?;
            set.changes.push(format!("principal components kept: {count}, with {:.1}% of the variance", 100.0 * kept));
            session.record("variance_kept", kept);
        }
        Ok(set)
    }
}

/// Points for the rest of the run. If they lie in the source as they are, the source stays, which saves a copy.
fn read_for_good(source: Source, options: &PointOptions) -> Result<LoadedPoints<'static>> {
    let LoadedPoints { points, ids, columns, labels, format, changes } = formats::read_points(&source, options)?;
    Ok(match points.try_into_static() {
        Some(points) => LoadedPoints { points, ids, columns, labels, format, changes },
        None => formats::read_points(Box::leak(Box::new(source)), options)?,
    })
}
