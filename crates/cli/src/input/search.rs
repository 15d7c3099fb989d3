//! The options of a search for neighbours, and what the summary says about one.

use graph_core::neighbors::{Metric, SearchOptions, SearchReport};

use crate::options::one_of;
use crate::session::Session;

#[derive(clap::Args, serde::Serialize)]
#[command(next_help_heading = "Finding neighbours")]
pub struct SearchArgs {
    /// The neighbours of each point
    #[arg(long, alias = "neighbours", value_name = "K", value_parser = clap::value_parser!(u32).range(1..))]
    #[arg(default_value_t = graph_core::affinity::GraphOptions::default().neighbors as u32)]
    pub neighbors: u32,
    /// The distance between points
    #[arg(long, default_value_t, value_parser = one_of::<Metric>(Metric::NAMES))]
    metric: Metric,
    /// Find the true neighbours, however long that takes
    #[arg(long, conflicts_with = "recall")]
    exact: bool,
    /// The share of the true neighbours to find, as measured on a sample
    #[arg(long, value_name = "R", default_value_t = SearchOptions::default().recall, value_parser = parse_recall)]
    recall: f64,
}

impl SearchArgs {
    pub fn options(&self, session: &Session) -> SearchOptions {
        SearchOptions {
            metric: self.metric,
            recall: if self.exact { 1.0 } else { self.recall },
            seed: session.common.seed,
        }
    }
}

/// The lines of the summary about a search.
pub fn describe_search(report: &SearchReport, neighbors: usize, dimensions: usize) -> Vec<String> {
    let quality = search_quality(report);
    let mut lines = vec![format!("neighbours of each point: {neighbors}, in {dimensions} dimensions, {quality}")];
    lines.extend((report.duplicates > 0).then(|| format!("copies of an earlier point: {}", report.duplicates)));
    lines
}

/// How many of the true neighbours a search found, in words.
pub fn search_quality(report: &SearchReport) -> String {
    report.recall.map_or("exact".into(), |recall| format!("recall {recall:.4} on a sample"))
}

fn parse_recall(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&recall| recall > 0.0 && recall <= 1.0).ok_or("give a number above 0 and at most 1")
}
