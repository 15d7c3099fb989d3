//! `eigencut cluster`: divide the nodes into clusters.

use anyhow::Context;
use cluster::{ClusterOptions, Clustering, Counts, Method, Partition, Rounding, Threshold, UNCLUSTERED};
use formats::Table;
use laplacian::Solver;

use crate::input::InputArgs;
use crate::options::one_of;
use crate::session::Session;
use crate::status::Usage;

/// The candidate counts and the partitions that the summary shows. The report has all.
const SHOWN: usize = 5;

#[derive(clap::Args, serde::Serialize)]
pub struct Args {
    /// The number of clusters, several numbers that share one solve, or auto
    #[arg(short, value_name = "N|N,M,…|auto")]
    k: Counts,
    /// The method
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
    input: InputArgs,
}

pub fn run(args: &Args, session: &Session) -> anyhow::Result<()> {
    let options = ClusterOptions {
        counts: args.k.clone(),
        max_count: args.max_clusters,
        method: args.method,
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
    let input = args.input.load(session)?;
    let found = match &input.points {
        Some(points) => cluster::cluster_points(points, &input.graph, &options, session.monitor()),
        None => cluster::cluster(&input.graph, &options, session.monitor()),
    };
    let found = found.with_context(|| input.name.clone())?;
    describe(&found, session);

    let mut table = Table::of_nodes(&input.ids);
    for Partition { labels, sizes, .. } in &found.partitions {
        let name = if found.partitions.len() == 1 { "cluster".into() } else { format!("k{}", sizes.len()) };
        table = table.column(name, |node| if labels[node] == UNCLUSTERED { -1 } else { i64::from(labels[node]) });
    }
    session.finish(&table)
}

fn describe(found: &Clustering, session: &Session) {
    if found.fragments > 0 {
        session
            .say(format_args!("loose fragments set aside: {}, with {} nodes", found.fragments, found.fragment_nodes));
    }
    if !found.candidates.is_empty() {
        let shown = found.candidates.iter().take(SHOWN).map(|it| format!("{} ({})", it.count, short(it.score)));
        session.say(format_args!("counts by their evidence: {}", shown.collect::<Vec<_>>().join(", ")));
    }
    for partition in &found.partitions[found.partitions.len().saturating_sub(SHOWN)..] {
        describe_partition(partition, !found.candidates.is_empty(), session);
    }
    session.record("solves", &found.solves);
    session.record("laplacian", found.laplacian);
    session.record("eigenvalues", &found.eigenvalues);
    session.record("residuals", &found.residuals);
    session.record("eigengaps", found.eigenvalues.windows(2).map(|pair| pair[1] - pair[0]).collect::<Vec<_>>());
    session.record("fragments", serde_json::json!({ "components": found.fragments, "nodes": found.fragment_nodes }));
    session.record("candidates", &found.candidates);
    session.record("splits", &found.splits);
    session.record("partitions", &found.partitions);
}

fn describe_partition(Partition { sizes, scores, evidence, .. }: &Partition, was_chosen: bool, session: &Session) {
    let count = sizes.len();
    if count == 1 {
        return session.say(if was_chosen { "1 cluster: the data show no clear clusters" } else { "1 cluster" });
    }
    let (ncut, modularity) = (short(scores.ncut), scores.modularity);
    session.say(format_args!(
        "{count} clusters of {} to {} nodes: Ncut {ncut}, modularity {modularity:.4}",
        sizes[count - 1],
        sizes[0]
    ));
    if scores.unclustered > 0 {
        session.say(format_args!("  nodes in no cluster, written as -1: {}", scores.unclustered));
    }
    let (value, bound) = (short(evidence.objective.value), short(evidence.objective.lower_bound));
    session.say(format_args!("  {} {value}, against a spectral lower bound of {bound}", evidence.objective_name));
    if let Some(fit) = evidence.fit {
        let reading = match fit.is_clear() {
            true => "the clusters are clear".into(),
            false => format!("the data show no clear division into {count}; other partitions may be as good"),
        };
        session.say(format_args!(
            "  eigengap {}, separation {}: {reading}",
            short(fit.eigengap),
            short(fit.separation)
        ));
    }
}

/// A number in about three digits.
fn short(value: f64) -> String {
    if value == 0.0 || (0.1..1e3).contains(&value) { format!("{value:.3}") } else { format!("{value:.2e}") }
}
