//! `eigencut label`: labels for every node from those of a few.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use cluster::labels::{LabelMethod, LabelOptions, Labeling, UNKNOWN, label};
use formats::{Job, NodeValues};
use model::Outcome;

use crate::columns::{self, UNKNOWN_NAME};
use crate::input::{Input, InputArgs, Needs};
use crate::models::ModelArgs;
use crate::options::one_of;
use crate::plots::{PlotArgs, Subject};
use crate::session::Session;
use crate::status::Usage;

/// The neighbours that a search misses are the farthest, whose edges weigh least, so labels need fewer of them.
const RECALL: &str = "0.9";

#[derive(clap::Args, serde::Serialize)]
#[command(mut_arg("recall", |recall| recall.default_value(RECALL)))]
pub struct Args {
    /// A table of node and label; a label is any text
    #[arg(long, value_name = "FILE")]
    seeds: PathBuf,
    /// How labels spread
    #[arg(long, default_value_t, value_parser = one_of::<LabelMethod>(LabelMethod::NAMES))]
    method: LabelMethod,
    /// Add a column with the score of each class
    #[arg(long)]
    all_scores: bool,
    /// For zhou and zhou-walk: the chance that a walk goes on [default: 0.99]
    #[arg(long)]
    alpha: Option<f64>,
    /// For joachims: weight each seed by its degree
    #[arg(long)]
    degree_weights: bool,
    /// For harmonic: scale each class's scores to its share of the nodes
    #[arg(long)]
    class_mass: bool,
    /// For poisson-mbo and --class-mass: a class's relative size, once for each class [default: its number of seeds]
    #[arg(long, value_name = "LABEL=SIZE", value_parser = class_size)]
    class_size: Vec<(String, f64)>,
    #[command(flatten)]
    #[serde(flatten)]
    input: InputArgs,
    #[command(flatten)]
    #[serde(flatten)]
    plot: PlotArgs,
    #[command(flatten)]
    #[serde(flatten)]
    model: ModelArgs,
}

fn class_size(text: &str) -> Result<(String, f64), &'static str> {
    let parsed = text.rsplit_once('=').and_then(|(label, size)| Some((label.into(), size.parse().ok()?)));
    parsed.ok_or("write it as LABEL=NUMBER")
}

pub fn run(args: &Args, session: &Session) -> Result<()> {
    args.plot.reserve(session)?;
    args.model.reserve(session)?;
    let input = args.input.load_with(Needs { connected: true, ..Needs::default() }, session)?;
    let Input { name, graph, ids, .. } = &input;
    let given = formats::read_node_values(&session.open(&args.seeds)?, ids)?;
    session.say_count("labels kept apart that differ only in case, width or a final period", given.lookalikes());
    let NodeValues { values: seeds, names, first_unknown, .. } = given;
    first_unknown.map_or(Ok(()), Err)?;
    Job::Scores(names.len()).require_memory(graph.node_count()).context(name.clone())?;

    let &Args { method, alpha, degree_weights, class_mass, .. } = args;
    let options = LabelOptions { method, alpha, degree_weights, class_mass, class_sizes: args.class_sizes(&names)? };
    let found = label(graph, &seeds, &options, session.monitor()).context(name.clone())?;
    describe(&found, &seeds, &names, session);

    args.plot.draw(Subject::of(&input).grouped("label", &found.labels, &names), session)?;
    let scores: Vec<_> = (0..graph.node_count()).map(|node| found.score(node)).collect();
    let outcome = || Outcome::Labels { names: names.clone(), classes: found.labels.clone(), scores: scores.clone() };
    args.model.save(&input, outcome, session)?;

    let mut table = columns::labels(ids, &found.labels, &names, &scores);
    for (class, name) in names.iter().enumerate().filter(|_| args.all_scores) {
        let scores = &found.scores;
        table = table.column(format!("score_{name}"), move |node| scores.row(node)[class]);
    }
    session.finish(&table)
}

impl Args {
    fn class_sizes(&self, names: &[String]) -> Result<Option<Vec<f64>>> {
        if self.class_size.is_empty() {
            return Ok(None);
        }
        let size_of = |name: &String| self.class_size.iter().find(|given| given.0 == *name).map(|given| given.1);
        let sizes: Vec<_> = names.iter().filter_map(size_of).collect();
        let is_complete = sizes.len() == names.len() && self.class_size.len() == names.len();
        ensure!(is_complete, Usage(format!("give --class-size once for each of the {} labels", names.len())));
        Ok(Some(sizes))
    }
}

fn describe(Labeling { labels, record, .. }: &Labeling, seeds: &[Option<u32>], names: &[String], session: &Session) {
    let mut sizes = vec![0_usize; names.len()];
    labels.iter().filter(|&&label| label != UNKNOWN).for_each(|&label| sizes[label as usize] += 1);
    let unknown = labels.len() - sizes.iter().sum::<usize>();
    let overruled = labels.iter().zip(seeds).filter(|(label, seed)| seed.is_some_and(|seed| seed != **label)).count();
    session.say(format_args!("{} seeds of {} classes", seeds.iter().flatten().count(), names.len()));
    session.say_count("nodes that no seed reaches, labelled unknown", unknown);
    session.say_count("seeds that this method gives another label", overruled);
    session.say_count("nodes whose scores underflow, labelled like the nearest other node", record.faded);
    if unknown > 0 && names.iter().any(|name| name == UNKNOWN_NAME) {
        session.say("warning: a class is also called unknown; the nodes that no seed reaches have the score 0");
    }
    session.record("classes", names.iter().zip(sizes).collect::<Vec<_>>());
    session.record("unknown", unknown);
    session.record("labelling", record);
}
