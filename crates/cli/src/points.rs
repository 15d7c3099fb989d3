//! Points as input: the options for reading them and for finding their neighbours.

use std::path::Path;

use anyhow::{Context, Result};
use formats::{Header, LoadedPoints, NodeIds, PointFormat, PointOptions, Source, Texts};
use graph_core::neighbors::{Metric, SearchOptions, SearchReport};
use graph_core::points::{Points, principal_components, standardize};

use crate::session::Session;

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
    /// Give each column mean 0 and standard deviation 1
    #[arg(long)]
    standardize: bool,
    /// Keep the first N principal components, after --standardize
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pca: Option<u32>,
}

#[derive(clap::Args, serde::Serialize)]
#[command(next_help_heading = "Finding neighbours")]
pub struct SearchArgs {
    /// The neighbours of each point
    #[arg(long, alias = "neighbours", value_name = "K", value_parser = clap::value_parser!(u32).range(1..))]
    #[arg(default_value_t = graph_core::affinity::GraphOptions::default().neighbors as u32)]
    pub neighbors: u32,
    /// The distance between points
    #[arg(long, default_value = "euclidean", value_parser = ["euclidean", "cosine"])]
    metric: String,
    /// Find the true neighbours, however long that takes
    #[arg(long, conflicts_with = "recall")]
    exact: bool,
    /// The share of the true neighbours to find, as measured on a sample
    #[arg(long, value_name = "R", default_value_t = SearchOptions::default().recall, value_parser = parse_recall)]
    recall: f64,
}

/// Points as a command works on them.
pub struct PointSet {
    /// The file, for messages.
    pub name: String,
    pub points: Points<'static>,
    pub ids: NodeIds,
    /// The label column.
    pub labels: Option<Texts>,
    /// All that was dropped, assumed or transformed on the way from the file.
    pub changes: Vec<String>,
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
        let LoadedPoints { mut points, ids, labels, format, mut changes } = read_for_good(
            source,
            &PointOptions { format, header, id_column, label_column, ignored_columns: self.ignore_columns.clone() },
        )?;
        session.record("format", format);
        session.record("dimensions", points.dimensions());
        if self.standardize {
            session.monitor().phase("standardize");
            points = standardize(&points).context(name.clone())?;
        }
        if let Some(count) = self.pca {
            session.monitor().phase("pca");
            let projection =
                principal_components(&points, count as usize, session.common.seed).context(name.clone())?;
            let percent = 100.0 * projection.variance_kept;
            changes.push(format!("principal components kept: {count}, with {percent:.1}% of the variance"));
            session.record("variance_kept", projection.variance_kept);
            points = projection.points;
        }
        Ok(PointSet { name, points, ids, labels, changes })
    }
}

/// Points for the rest of the run. If they lie in the source as they are, the source stays, which saves a copy.
fn read_for_good(source: Source, options: &PointOptions) -> Result<LoadedPoints<'static>> {
    let LoadedPoints { points, ids, labels, format, changes } = formats::read_points(&source, options)?;
    Ok(match points.try_into_static() {
        Some(points) => LoadedPoints { points, ids, labels, format, changes },
        None => formats::read_points(Box::leak(Box::new(source)), options)?,
    })
}

impl SearchArgs {
    pub fn options(&self, session: &Session) -> SearchOptions {
        SearchOptions {
            metric: if self.metric == "cosine" { Metric::Cosine } else { Metric::Euclidean },
            recall: if self.exact { 1.0 } else { self.recall },
            seed: session.common.seed,
        }
    }

    /// Refuses lists that this machine cannot hold. Asking for more than there are points is not a matter of memory.
    pub fn require_memory(&self, points: usize, bytes_per_neighbor: f64) -> Result<()> {
        let count = points.min(self.neighbors as usize);
        let bytes = bytes_per_neighbor * points as f64 * count as f64;
        Ok(formats::require_memory(bytes, format_args!("{count} neighbours of {points} points"))?)
    }
}

/// The lines of the summary about a search.
pub fn describe(report: &SearchReport, neighbors: usize, dimensions: usize) -> Vec<String> {
    let quality = report.recall.map_or("exact".into(), |recall| format!("recall {recall:.4} on a sample"));
    let mut lines = vec![format!("neighbours of each point: {neighbors}, in {dimensions} dimensions, {quality}")];
    lines.extend((report.duplicates > 0).then(|| format!("copies of an earlier point: {}", report.duplicates)));
    lines
}

fn parse_recall(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&recall| recall > 0.0 && recall <= 1.0).ok_or("give a number above 0 and at most 1")
}
