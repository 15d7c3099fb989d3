//! `eigencut predict`: the clusters, labels or coordinates of new points.

use std::path::PathBuf;

use anyhow::{Context, Result};
use formats::Table;
use model::{Model, NONE, Outcome, Prediction};
use pictures::plot::Coloring;

use crate::plots::{Kind, PlotArgs, Subject};
use crate::points::{PointFileArgs, PointSet, quality};
use crate::session::Session;

#[derive(clap::Args, serde::Serialize)]
pub struct Args {
    /// A file from --save-model
    model: PathBuf,
    #[command(flatten)]
    #[serde(flatten)]
    file: PointFileArgs,
    #[command(flatten)]
    #[serde(flatten)]
    plot: PlotArgs,
}

pub fn run(args: &Args, session: &Session) -> Result<()> {
    args.plot.reserve(session)?;
    session.monitor().phase("model");
    let model = {
        let source = session.open(&args.model)?;
        Model::from_bytes(source.bytes()).context(source.name().to_owned())?
    };
    let PointSet { name, points, ids, columns, labels, changes, .. } = args.file.load(session)?;
    model.check_columns(&columns).context(name.clone())?;
    let (prediction, report) = model.predict(&points, session.monitor()).context(name.clone())?;
    session.record("search", report);
    session.say(format_args!("{name}: {} points", points.len()));
    changes.iter().for_each(|change| session.say(format_args!("  {change}")));
    session.say(format_args!("  neighbours among the model's {} points: {}", model.point_count(), quality(&report)));

    let mut subject = Subject { name: &name, points: Some(&points), labels: labels.as_ref(), ..Subject::default() };
    let mut table = Table::of_nodes(&ids);
    match (&prediction, model.outcome()) {
        (Prediction::Clusters(partitions), Outcome::Clusters(fitted)) => {
            for (clusters, fitted) in partitions.iter().zip(fitted) {
                let count = fitted.iter().filter(|&&cluster| cluster != NONE).max().map_or(0, |last| last + 1);
                let column = if partitions.len() == 1 { "cluster".into() } else { format!("k{count}") };
                table =
                    table.column(column, |point| if clusters[point] == NONE { -1 } else { i64::from(clusters[point]) });
                subject = subject.grouped("cluster", clusters, &[]);
            }
        }
        (Prediction::Labels { classes, scores }, Outcome::Labels { names, .. }) => {
            let label = |point: usize| names.get(classes[point] as usize).map_or("unknown", String::as_str);
            table = table.column("label", label).column("score", |point| scores[point]);
            subject = subject.grouped("label", classes, names);
        }
        (Prediction::Embedding(values), Outcome::Embedding { names, .. }) => {
            for (column, name) in names.iter().enumerate() {
                table = table.column(name, move |point| values[point * names.len() + column]);
            }
            subject.coordinates = Some((values, names));
            if let [title] = &names[..] {
                subject.coloring = Coloring::Values { title, values };
            } else {
                table = table.id_array(&ids).array("coordinates", &[points.len(), names.len()], &values[..]);
                subject.kind = Some(Kind::Embedding);
            }
        }
        _ => unreachable!("a prediction has the kind of its model"),
    }
    args.plot.draw(subject, session)?;
    session.finish(&table)
}
