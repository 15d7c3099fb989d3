//! The options of every command, and parsers for the values of options.

use std::path::PathBuf;
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};

#[derive(clap::Args, Clone, serde::Serialize)]
#[command(next_help_heading = "Common options")]
pub struct CommonArgs {
    /// Write the result to a file: .tsv, .csv, .json, .npy, .npz, .parquet, or .ecg and .mtx for a graph
    #[arg(short, long, global = true, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Write the options, the solver's record, times and peak memory as JSON
    #[arg(long, global = true, value_name = "FILE.json")]
    pub report: Option<PathBuf>,
    /// Threads to use; the result does not depend on them [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Seed of all random choices
    #[arg(long, global = true, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Show no progress and no summary
    #[arg(short, long, global = true)]
    pub quiet: bool,
}

/// A parser for one of the libraries' enums, which lists its `NAMES` in the help.
pub fn one_of<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err: ToString> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse().map_err(|error: T::Err| error.to_string()))
}
