//! The steps around every method: check the request, set fragments aside, number the clusters, gather the evidence.

use std::ops::RangeInclusive;

use graph_core::Graph;
use graph_core::points::Points;
use monitor::Monitor;

use crate::fragments::Fragments;
use crate::methods::{self, Found};
use crate::modes::Job;
use crate::numbering::number_by_size;
use crate::{ClusterOptions, Clustering, Counts, Error, Evidence, Method, Partition, Scores, bridges};

/// Clusters a graph.
///
/// With the default method, the nodes of small loose components get [`UNCLUSTERED`](crate::UNCLUSTERED).
pub fn cluster(graph: &Graph, options: &ClusterOptions, monitor: &dyn Monitor) -> Result<Clustering, Error> {
    run(Job { graph, points: None, is_of_points: false, is_geometric: false, options, monitor })
}

/// Clusters a graph of nearest neighbours whose points are not at hand, with the defaults for points.
pub fn cluster_neighbor_graph(
    graph: &Graph,
    options: &ClusterOptions,
    monitor: &dyn Monitor,
) -> Result<Clustering, Error> {
    run(Job { graph, points: None, is_of_points: true, is_geometric: true, options, monitor })
}

/// Clusters points by a `graph` that was built from them. Where it falls apart, fragments join the nearest cluster.
///
/// # Panics
/// If there is not one node a point.
pub fn cluster_points(
    points: &Points,
    graph: &Graph,
    options: &ClusterOptions,
    monitor: &dyn Monitor,
) -> Result<Clustering, Error> {
    assert_eq!(points.len(), graph.node_count(), "one node a point");
    let is_shape = options.method == Method::CosteiraKanade;
    let shapes = is_shape.then(|| methods::shape_graph(points, options, monitor)).transpose()?;
    run(Job {
        graph: shapes.as_ref().unwrap_or(graph),
        points: Some(points),
        is_of_points: true,
        is_geometric: true,
        options,
        monitor,
    })
}

fn run(job: Job) -> Result<Clustering, Error> {
    let Job { graph, points, options, monitor, .. } = job;
    options.check()?;
    if options.method == Method::CosteiraKanade && points.is_none() {
        return Err(Error::InvalidOption(
            "costeira-kanade needs points, one trajectory a row; a graph takes any other method".into(),
        ));
    }
    check_counts(options, graph.node_count(), 1..=usize::MAX)?;
    monitor.phase("components");
    let fragments = Fragments::find(graph, options, points.is_some());
    let found = run_without(job, &fragments)?;
    // If the rest does not divide, the largest fragments are the missing clusters after all.
    if let [partition] = &found.partitions[..]
        && options.method == Method::Auto
        && options.counts != Counts::Auto
        && !options.bounds_sizes()
        && partition.evidence.fit.is_some_and(|fit| !fit.is_backed())
        && let Some(fewer) = fragments.reconsider(partition.sizes.len())
    {
        return run_without(job, &fewer);
    }
    Ok(found)
}

fn check_counts(options: &ClusterOptions, nodes: usize, sizes: RangeInclusive<usize>) -> Result<(), Error> {
    match &options.counts {
        Counts::Given(counts) => counts.iter().try_for_each(|&count| Error::check_count(count, nodes, &sizes)),
        Counts::Auto => Error::check_count(1, nodes, &sizes),
    }
}

fn run_without(job: Job, fragments: &Fragments) -> Result<Clustering, Error> {
    let Job { graph, points, options, monitor, .. } = job;
    let others = fragments.others();
    check_counts(options, others.len(), options.sizes())?;
    let mut rest = (others.len() < graph.node_count()).then(|| graph.subgraph(&others));
    if let (Some(points), Counts::Given(counts), Method::Auto) = (points, &options.counts, options.method)
        && counts.iter().any(|count| (2..fragments.kept).contains(count))
    {
        rest = Some(bridges::connect(rest.as_ref().unwrap_or(graph), points, &others)?);
    }
    let rest = rest.as_ref().unwrap_or(graph);

    let is_geometric = job.is_geometric || fragments.is_thin;
    let job = Job { graph: rest, is_geometric, ..job };
    let is_scattered =
        options.method == Method::Auto && options.counts == Counts::Auto && fragments.kept > options.max_count;
    let Found { partitions, modes, candidates, splits } =
        if is_scattered { methods::components(job) } else { methods::run(job) }?;

    monitor.phase("evidence");
    let hosts = match points {
        Some(points) => Some(fragments.nearest(points, &others)),
        // An isolated node changes no cut and no volume, so any cluster will do.
        None => (options.method == Method::Ncut).then(|| vec![others[0]; fragments.sizes().len()]),
    };
    let finish = |labels: Vec<u32>| {
        let mut labels = fragments.extend(&others, &labels, hosts.as_deref());
        let sizes = number_by_size(&mut labels);
        let of_rest: Vec<u32> = others.iter().map(|&node| labels[node as usize]).collect();
        let (scores, evidence) =
            rayon::join(|| Scores::new(graph, &labels), || Evidence::new(rest, &modes, &of_rest, sizes.len()));
        Partition { labels, sizes, scores, evidence }
    };
    Ok(Clustering {
        partitions: partitions.into_iter().map(finish).collect(),
        candidates,
        splits,
        fragments: fragments.sizes().len(),
        fragment_nodes: fragments.sizes().iter().sum(),
        laplacian: modes.form,
        eigenvalues: modes.spectrum.values,
        residuals: modes.spectrum.residuals,
        solves: modes.spectrum.solves,
    })
}
