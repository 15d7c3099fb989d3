//! `eigencut cluster`: divide the nodes into clusters.

mod summary;

use anyhow::Context;
use clap::Arg;
use clap::builder::ArgPredicate;
use cluster::{ClusterOptions, Counts, Method, Rounding, Threshold};
use laplacian::Solver;
use model::Outcome;

use crate::columns;
use crate::input::{InputArgs, Needs, SegmentArgs};
use crate::models::ModelArgs;
use crate::options::one_of;
use crate::plots::{PlotArgs, Subject};
use crate::session::Session;
use crate::status::Usage;

#[derive(clap::Args, serde::Serialize)]
#[command(mut_arg("neighbors", locally_scaled_neighbors), mut_arg("weights", locally_scaled_weights))]
pub struct Args {
    /// The number of clusters, several numbers that share one solve, or auto
    #[arg(short, value_name = "N|N,M,…|auto")]
    k: Counts,
    /// The method; for an image, auto means ncut
    #[arg(long, default_value_t = Method::Auto, value_parser = one_of::<Method>(Method::NAMES))]
    method: Method,
    /// How a method that takes several eigenvectors at once rounds them
    #[arg(long, value_parser = one_of::<Rounding>(Rounding::NAMES))]
    rounding: Option<Rounding>,
    /// Where fiedler, ratiocut, shi-malik and minmaxcut split an eigenvector
    #[arg(long, value_parser = one_of::<Threshold>(Threshold::NAMES))]
    threshold: Option<Threshold>,
    /// The fewest nodes in a cluster, for auto, ncut and minmaxcut
    #[arg(long, value_name = "NODES")]
    min_size: Option<usize>,
    /// The most nodes in a cluster, likewise
    #[arg(long, value_name = "NODES")]
    max_size: Option<usize>,
    /// The largest count that -k auto considers
    #[arg(long, value_name = "N", default_value_t = ClusterOptions::default().max_count)]
    max_clusters: usize,
    /// With -k auto, shi-malik makes no split with a higher Ncut
    #[arg(long, value_name = "NCUT", default_value_t = ClusterOptions::default().ncut_limit)]
    ncut_limit: f64,
    /// For costeira-kanade, the dimensions of all subspaces together [default: from the singular values]
    #[arg(long, value_name = "N")]
    rank: Option<usize>,
    /// Write a column for every level of a recursive method, or every scale of azran-ghahramani
    #[arg(long)]
    hierarchy: bool,
    /// The eigensolver
    #[arg(long, default_value_t, value_parser = one_of::<Solver>(Solver::NAMES))]
    solver: Solver,
    #[command(flatten)]
    #[serde(flatten)]
    pub input: InputArgs,
    #[command(flatten)]
    #[serde(flatten)]
    segments: SegmentArgs,
    #[command(flatten)]
    #[serde(flatten)]
    plot: PlotArgs,
    #[command(flatten)]
    #[serde(flatten)]
    model: ModelArgs,
}

/// Local scaling is part of the method of Zelnik-Manor and Perona, so it changes two defaults of the graph.
const LOCALLY_SCALED: Method = Method::ZelnikManorPerona;

fn locally_scaled_neighbors(arg: Arg) -> Arg {
    with_local_scaling(arg, LOCALLY_SCALED.graph_options().neighbors)
}

fn locally_scaled_weights(arg: Arg) -> Arg {
    let arg = arg.default_value_if("sigma", ArgPredicate::IsPresent, None);
    with_local_scaling(arg, LOCALLY_SCALED.graph_options().weighting)
}

fn with_local_scaling(arg: Arg, default: impl ToString) -> Arg {
    arg.default_value_if("method", <&str>::from(LOCALLY_SCALED), &*default.to_string().leak())
}

pub fn run(args: &Args, session: &Session) -> anyhow::Result<()> {
    let options = ClusterOptions {
        counts: args.k.clone(),
        max_count: args.max_clusters,
        method: if args.input.is_image() && args.method == Method::Auto { Method::Ncut } else { args.method },
        rounding: args.rounding,
        threshold: args.threshold,
        min_size: args.min_size,
        max_size: args.max_size,
        ncut_limit: args.ncut_limit,
        rank: args.rank,
        hierarchy: args.hierarchy,
        solver: args.solver,
        seed: session.common.seed,
    };
    options.check().map_err(|error| Usage(error.to_string()))?;
    args.plot.reserve(session)?;
    args.model.reserve(session)?;
    let input =
        args.input.load_with(Needs { superpixels: args.segments.superpixels(), ..Needs::default() }, session)?;
    let found = match &input.points {
        Some(points) => cluster::cluster_points(points, &input.graph, &options, session.monitor()),
        None if args.input.is_neighbor_lists() => {
            cluster::cluster_neighbor_graph(&input.graph, &options, session.monitor())
        }
        None => cluster::cluster(&input.graph, &options, session.monitor()),
    };
    let mut found = found.with_context(|| input.name.clone())?;
    summary::describe(&found, &input, session);

    let gap = found.partitions.last().map(|partition| partition.sizes.len());
    let subject = Subject { eigenvalues: &found.eigenvalues, gap, ..Subject::of(&input) };
    args.plot.draw(subject.grouped("cluster", found.labels(), &[]), session)?;
    let outcome = || Outcome::Clusters(found.partitions.iter().map(|it| it.labels.clone()).collect());
    args.model.save(&input, outcome, session)?;
    let ids = match &input.picture {
        Some(picture) => &picture.spread_clusters(&mut found, session)?,
        None => &input.ids,
    };
    session.finish(&columns::clusters(ids, found.partitions.iter().map(|it| (&it.labels[..], it.sizes.len()))))
}
