//! The library's side of `scripts/breadth.py`: runs one job on the files in the current folder, and prints the seconds
//! that it took after reading them. It keeps the system's allocator, as most programs do.
//!
//!     eigencut-job graph.npz|points.npy COUNT COMMAND METHOD

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use eigencut::clustering::diffusion::{DistanceKind, DistanceOptions, EmbedOptions, distances, embed};
use eigencut::clustering::labels::{LabelOptions, label};
use eigencut::clustering::local::{LocalOptions, LocalSearch};
use eigencut::clustering::{self, Agreement, ClusterOptions, Scores};
use eigencut::formats::{self, PointOptions, Source};
use eigencut::graph::affinity::{GraphOptions, graph_from_points};
use eigencut::graph::generate::PlantedPartition;
use eigencut::graph::neighbors::{SearchOptions, nearest_neighbors};
use eigencut::graph::points::Points;
use eigencut::model::Model;
use eigencut::{EigenOptions, Graph, NodeIds, Silent, laplacian};

const DIFFUSION_TIME: u64 = 8;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

struct Job<'a> {
    command: &'a str,
    method: &'a str,
    count: usize,
    seeds: Vec<Option<u32>>,
    pairs: Vec<[u32; 2]>,
}

fn main() -> Outcome {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [file, count, command, method] = &arguments[..] else {
        return Err("expected FILE COUNT COMMAND METHOD".into());
    };
    let job_on = |nodes| Job::read(command, method, count.parse()?, &NodeIds::rows(nodes));
    let seconds = if file == "graph.npz" {
        let graph = eigencut::read_graph(file)?.graph;
        let job = job_on(graph.node_count())?;
        timed(|| job.on_graph(&graph, None))
    } else {
        let sources = [Source::open(file)?, Source::open("queries.npy")?];
        let [points, queries] = sources.each_ref().map(|source| formats::read_points(source, &PointOptions::default()));
        let (points, queries) = (points?.points, queries?.points);
        let job = job_on(points.len())?;
        timed(|| job.on_points(&points, &queries))
    };
    println!("{}", seconds?);
    Ok(())
}

fn timed(work: impl FnOnce() -> Outcome) -> Outcome<f64> {
    let started = Instant::now();
    work().map(|()| started.elapsed().as_secs_f64())
}

/// Keeps the compiler from skipping the work behind a result.
fn keep<T>(result: T) {
    black_box(result);
}

impl<'a> Job<'a> {
    fn read(command: &'a str, method: &'a str, count: usize, ids: &NodeIds) -> Outcome<Self> {
        let seeds = formats::read_node_values(&Source::open("seeds.csv")?, ids)?.values;
        let pairs = formats::read_node_pairs(&Source::open("pairs.csv")?, ids)?;
        Ok(Self { command, method, count, seeds, pairs })
    }

    fn on_points(&self, points: &Points, queries: &Points) -> Outcome {
        match self.command {
            "knn" => keep(nearest_neighbors(points, 15, &SearchOptions::default(), &Silent)?),
            "predict" => keep(Model::from_bytes(&std::fs::read("points.model")?)?.predict(queries, &Silent)?),
            _ => self.on_graph(&graph_from_points(points, &GraphOptions::default(), &Silent)?.0, Some(points))?,
        }
        Ok(())
    }

    fn on_graph(&self, graph: &Graph, points: Option<&Points>) -> Outcome {
        let &Self { command, method, count, .. } = self;
        match command {
            "info" => keep(graph.components()),
            "eigs" => {
                let options = EigenOptions { solver: method.parse()?, ..EigenOptions::new(count) };
                keep(laplacian::eigenpairs(graph, &options, &Silent)?);
            }
            "cluster" => {
                let options = ClusterOptions { method: method.parse()?, ..ClusterOptions::new(count) };
                keep(match points {
                    Some(points) => clustering::cluster_points(points, graph, &options, &Silent),
                    None => clustering::cluster(graph, &options, &Silent),
                }?);
            }
            "embed" => keep(embed(graph, &EmbedOptions { method: method.parse()?, ..EmbedOptions::new(2) }, &Silent)?),
            "distance" => {
                let kind = method.parse()?;
                let time = (kind == DistanceKind::Diffusion).then_some(DIFFUSION_TIME);
                keep(distances(graph, &self.pairs, &DistanceOptions { kind, time, ..Default::default() }, &Silent)?);
            }
            "label" => {
                let options = LabelOptions { method: method.parse()?, ..Default::default() };
                keep(label(graph, &self.seeds, &options, &Silent)?);
            }
            "local" => {
                let options = LocalOptions { method: method.parse()?, ..Default::default() };
                keep(LocalSearch::new(graph).around(&[0], &options, &Silent)?);
            }
            "score" => {
                let truth: Vec<_> = (0..graph.node_count()).map(|node| (node % count) as u32).collect();
                keep((Scores::new(graph, &truth), Agreement::new(&truth, &truth)));
            }
            "generate" => {
                let nodes = graph.node_count();
                keep(PlantedPartition { nodes, groups: count, degree: 10.0, ..Default::default() }.generate()?);
            }
            _ => return Err(format!("no such command: {command}").into()),
        }
        Ok(())
    }
}
