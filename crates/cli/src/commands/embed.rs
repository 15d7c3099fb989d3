//! `eigencut embed`: coordinates of the nodes, or their pseudotime.

use std::num::NonZeroUsize;

use anyhow::{Context, Result};
use cluster::diffusion::{EmbedMethod, EmbedOptions, Map, embed, pseudotime};
use formats::{Job, Table};
use model::Outcome;
use pictures::plot::Coloring;

use crate::columns;
use crate::input::{Input, InputArgs, Needs};
use crate::models::ModelArgs;
use crate::options::one_of;
use crate::plots::{Kind, PlotArgs, Subject};
use crate::session::Session;

const PSEUDOTIME_DIMENSIONS: usize = 10;

#[derive(clap::Args, serde::Serialize)]
pub struct Args {
    /// The number of coordinates; with --root, of those that pseudotime is measured in [default there: 10]
    #[arg(long, value_name = "D", required_unless_present = "root")]
    dims: Option<NonZeroUsize>,
    /// A diffusion map, a Laplacian eigenmap or the commute embedding
    #[arg(long, default_value_t, value_parser = one_of::<EmbedMethod>(EmbedMethod::NAMES))]
    method: EmbedMethod,
    /// The steps of a diffusion map's walk [default: until the first dimension left out has fallen to 1/e]
    #[arg(long, value_name = "T")]
    time: Option<u64>,
    /// Give each node's diffusion pseudotime from this node, in place of coordinates
    #[arg(long, value_name = "NODE", conflicts_with_all = ["method", "time"], allow_negative_numbers = true)]
    root: Option<String>,
    /// The largest residual of an eigenpair
    #[arg(long, value_name = "T", default_value = "1e-8")]
    tol: f64,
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

pub fn run(args: &Args, session: &Session) -> Result<()> {
    args.plot.reserve(session)?;
    args.model.reserve(session)?;
    let input = args.input.load_with(Needs { connected: true, ..Needs::default() }, session)?;
    let Input { name, graph, ids, .. } = &input;
    let (nodes, dimensions) = (graph.node_count(), args.dims.map_or(PSEUDOTIME_DIMENSIONS, NonZeroUsize::get));
    Job::Coordinates(dimensions).require_memory(nodes).context(name.clone())?;
    let options = EmbedOptions {
        dimensions,
        method: args.method,
        time: args.time,
        tolerance: args.tol,
        seed: session.common.seed,
    };

    if let Some(root) = &args.root {
        let root = ids.finder()(root).with_context(|| format!("--root {root} is not a node of {name}"))?;
        let times = pseudotime(graph, root, &options, session.monitor()).context(name.clone())?;
        let unreached = times.iter().filter(|time| time.is_infinite()).count();
        session.say_count("nodes that the root cannot reach, at inf", unreached);
        let coloring = Coloring::Values { title: "pseudotime", values: &times };
        args.plot.draw(Subject { coloring, kind: Some(Kind::Embedding), ..Subject::of(&input) }, session)?;
        args.model.save(&input, || Outcome::values("pseudotime", times.clone()), session)?;
        return session.finish(&Table::of_nodes(ids).column("pseudotime", |node| times[node]));
    }

    let map = embed(graph, &options, session.monitor()).context(name.clone())?;
    describe(&map, args.method, session);
    let coordinates = map.coordinates.as_slice();
    let names: Vec<_> = (1..=dimensions).map(|dimension| format!("x{dimension}")).collect();
    let subject = Subject { coordinates: Some((coordinates, &names)), ..Subject::of(&input) };
    args.plot.draw(Subject { kind: Some(Kind::Embedding), ..subject }, session)?;
    args.model.save(&input, || Outcome::embedding(graph, names.clone(), coordinates.to_vec()), session)?;
    let table = columns::coordinates(ids, coordinates, &names);
    let table = table.id_array(ids).array("values", &[map.values.len()], &map.values[..]);
    session.finish(&table.array("coordinates", &[nodes, dimensions], coordinates))
}

fn describe(map: &Map, method: EmbedMethod, session: &Session) {
    if let (Some(time), Some(lost)) = (map.time, map.truncation) {
        session.say(format_args!("time: {time}; weight of the first dimension left out: {:.3e}", lost.weight));
        session.say(format_args!("no diffusion distance exceeds the map's by more than {:.3e}", lost.bound));
        session.record("time", time);
        session.record("truncation", lost);
    }
    if map.components > 1 {
        let effect = match method {
            EmbedMethod::Commute => "each has its own axes",
            _ => "the first dimensions only tell them apart",
        };
        session.say(format_args!("{} components: {effect}; see --largest-component", map.components));
    }
    session.say_count("nodes without edges, placed at the origin", map.isolated);
    session.record("eigenvalues", &map.values);
    session.record("solves", &map.solves);
}
