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

/// Edges are light if they average under this share of the mean weight.
const LIGHT: f64 = 0.1;
/// The least share of the nodes in a light region, and of the mean cluster in one that is no twig.
const LEAST_REGION: f64 = 0.05;
/// The nodes that are looked at for a light region.
const SAMPLE: usize = 4096;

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
    // The default's regularisation follows the mean degree, and would drown a region whose weights are far lighter.
    if options.method == Method::Auto && !(job.is_geometric || fragments.is_thin) && has_light_region(graph) {
        let plain = run_without(Job { is_geometric: true, ..job }, &fragments)?;
        if plain.partitions.iter().all(is_clear_without_twigs) {
            return Ok(plain);
        }
    }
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

/// Whether many nodes lie among neighbours whose edges are light.
fn has_light_region(graph: &Graph) -> bool {
    if graph.weights().is_none() {
        return false;
    }
    let degrees = graph.degrees();
    let light = LIGHT * degrees.iter().sum::<f64>() / graph.targets().len() as f64;
    let is_light = |&other: &u32| degrees[other as usize] < light * graph.neighbors(other as usize).len() as f64;
    let sample = (0..degrees.len()).step_by(degrees.len().div_ceil(SAMPLE));
    let is_inside = |&node: &usize| {
        2 * graph.neighbors(node).iter().filter(|other| is_light(other)).count() > graph.neighbors(node).len()
    };
    sample.clone().filter(is_inside).count() as f64 >= LEAST_REGION * sample.count() as f64
}

fn is_clear_without_twigs(Partition { sizes, evidence, .. }: &Partition) -> bool {
    let mean = sizes.iter().sum::<usize>() as f64 / sizes.len() as f64;
    sizes.len() > 1
        && sizes[sizes.len() - 1] as f64 >= LEAST_REGION * mean
        && evidence.fit.is_some_and(|fit| fit.is_clear())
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
