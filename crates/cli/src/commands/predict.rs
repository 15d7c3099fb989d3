//! `eigencut predict`: the clusters, labels or coordinates of new points.

use std::path::PathBuf;

use anyhow::{Context, Result};
use graph_core::NO_GROUP;
use model::{Model, Outcome, Prediction};
use pictures::plot::Coloring;

use crate::columns;
use crate::input::{PointFileArgs, PointSet, search_quality};
use crate::plots::{Kind, PlotArgs, Subject};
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
    session.say_details(&changes);
    session.say(format_args!(
        "  neighbours among the model's {} points: {}",
        model.point_count(),
        search_quality(&report)
    ));

    let mut subject = Subject { name: &name, points: Some(&points), labels: labels.as_ref(), ..Subject::default() };
    let table = match (&prediction, model.outcome()) {
        (Prediction::Clusters(partitions), Outcome::Clusters(fitted)) => {
            let count = |fitted: &Vec<u32>| {
                fitted.iter().filter(|&&it| it != NO_GROUP).max().map_or(0, |&last| last as usize + 1)
            };
            subject = subject.grouped("cluster", &partitions[partitions.len() - 1], &[]);
            columns::clusters(&ids, partitions.iter().map(Vec::as_slice).zip(fitted.iter().map(count)))
        }
        (Prediction::Labels { classes, scores }, Outcome::Labels { names, .. }) => {
            subject = subject.grouped("label", classes, names);
            columns::labels(&ids, classes, names, scores)
        }
        (Prediction::Embedding(values), Outcome::Embedding { names, .. }) => {
            subject.coordinates = Some((values, names));
            let table = columns::coordinates(&ids, values, names);
            if let [title] = &names[..] {
                subject.coloring = Coloring::Values { title, values };
                table
            } else {
                subject.kind = Some(Kind::Embedding);
                table.id_array(&ids).array("coordinates", &[points.len(), names.len()], &values[..])
            }
        }
        _ => unreachable!("a prediction has the kind of its model"),
    };
    args.plot.draw(subject, session)?;
    session.finish(&table)
}
