//! `eigencut generate`: seeded graphs and point clouds with their truth.

use std::path::PathBuf;

use anyhow::Result;
use formats::{NodeIds, OutputFormat, Table, require_memory};
use graph_core::Graph;
use graph_core::generate::{Cloud, GenerateError, Grid, PlantedPartition, Shape};

use crate::options::one_of;
use crate::plots::{PlotArgs, Subject};
use crate::session::Session;
use crate::status::Usage;

/// The memory that an edge takes on its way to the file.
const BYTES_PER_EDGE: f64 = 36.0;

#[derive(clap::Args, serde::Serialize)]
#[command(subcommand_value_name = "KIND", subcommand_help_heading = "Kinds")]
pub struct Args {
    #[command(subcommand)]
    #[serde(flatten)]
    kind: Kind,
    /// Write the group of each node or point to this file
    #[arg(long, global = true, value_name = "FILE")]
    truth: Option<PathBuf>,
    #[command(flatten)]
    #[serde(flatten)]
    plot: PlotArgs,
}

#[derive(clap::Subcommand, serde::Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
enum Kind {
    /// A random graph with groups of equal size
    #[command(alias = "planted")]
    PlantedPartition {
        #[command(flatten)]
        #[serde(flatten)]
        size: SizeArgs,
        /// The number of groups
        #[arg(short = 'k', long, value_name = "K", default_value_t = PlantedPartition::default().groups)]
        groups: usize,
        /// The share of the edges that join two groups
        #[arg(long, value_name = "SHARE", default_value_t = PlantedPartition::default().mixing)]
        mixing: f64,
        /// Let the degrees follow a power law with this exponent, above 2
        #[arg(long, value_name = "GAMMA")]
        exponent: Option<f64>,
    },
    /// A random graph without groups whose degrees follow a power law
    PowerLaw {
        #[command(flatten)]
        #[serde(flatten)]
        size: SizeArgs,
        /// The exponent, above 2
        #[arg(long, value_name = "GAMMA", default_value_t = 2.5)]
        exponent: f64,
    },
    /// A grid, whose truth halves its longest side
    Grid {
        /// The nodes along each side
        #[arg(long, value_name = "N,M,...", value_delimiter = ',', default_value = "100,50")]
        sides: Vec<usize>,
        /// Close each side into a cycle
        #[arg(long)]
        torus: bool,
    },
    /// A table of points in groups of equal size
    #[command(alias = "points")]
    PointCloud {
        /// The form of the groups
        #[arg(long, default_value_t, value_parser = one_of::<Shape>(Shape::NAMES))]
        shape: Shape,
        /// The number of points
        #[arg(short, long, value_name = "N", default_value_t = Cloud::default().points)]
        nodes: usize,
        /// The coordinates of each point
        #[arg(long, value_name = "D", default_value_t = Cloud::default().dimensions)]
        dims: usize,
        /// The number of groups
        #[arg(short = 'k', long, value_name = "K", default_value_t = Cloud::default().groups)]
        groups: usize,
        /// The standard deviation of the noise on blobs, circles and moons, whose spacing is about 1
        #[arg(long, value_name = "SIGMA", default_value_t = Cloud::default().noise)]
        noise: f64,
    },
}

#[derive(clap::Args, serde::Serialize)]
struct SizeArgs {
    /// The number of nodes
    #[arg(short, long, value_name = "N", default_value_t = PlantedPartition::default().nodes)]
    nodes: usize,
    /// The mean degree, before repeated edges are dropped
    #[arg(long, value_name = "D", default_value_t = PlantedPartition::default().degree)]
    degree: f64,
}

pub fn run(args: &Args, session: &Session) -> Result<()> {
    if let Some(path) = &args.truth {
        OutputFormat::of_path(path).map_err(|error| Usage(error.to_string()))?;
        session.reserve(path)?;
    }
    args.plot.reserve(session)?;
    session.monitor().phase("generate");
    let seed = session.common.seed;
    let planted = |&SizeArgs { nodes, degree }: &SizeArgs, groups, mixing, exponent| -> Result<_> {
        require_memory(BYTES_PER_EDGE * nodes as f64 * degree.max(0.0) / 2.0, "the graph")?;
        Ok(PlantedPartition { nodes, groups, degree, mixing, exponent, seed }.generate().map_err(usage)?)
    };
    let (graph, truth): (Graph, _) = match args.kind {
        Kind::PlantedPartition { ref size, groups, mixing, exponent } => planted(size, groups, mixing, exponent)?,
        Kind::PowerLaw { ref size, exponent } => planted(size, 1, 0.0, Some(exponent))?,
        Kind::Grid { ref sides, torus } => {
            let edges = sides.iter().fold(sides.len() as f64, |product, &side| product * side as f64);
            require_memory(BYTES_PER_EDGE * edges, "the grid")?;
            Grid { sides: sides.clone(), torus }.generate().map_err(usage)?
        }
        Kind::PointCloud { shape, nodes, dims, groups, noise } => {
            return write_cloud(&Cloud { shape, points: nodes, dimensions: dims, groups, noise, seed }, args, session);
        }
    };
    session.say(format_args!("{} nodes, {} edges", graph.node_count(), graph.edge_count()));
    let ids = NodeIds::rows(graph.node_count());
    args.plot.draw(Subject { graph: Some(&graph), ..Subject::default() }.grouped("truth", &truth, &[]), session)?;
    finish(Table::of_edges(&graph, &ids), &truth, args, session)
}

fn write_cloud(cloud: &Cloud, args: &Args, session: &Session) -> Result<()> {
    require_memory((4.0 * cloud.points as f64 + 256.0) * cloud.dimensions as f64, "the cloud")?;
    let (points, truth) = cloud.generate().map_err(usage)?;
    let (values, width) = (points.values(), points.dimensions());
    session.say(format_args!("{} points in {width} dimensions", points.len()));
    let mut table = Table::new(points.len()).array("points", &[points.len(), width], values.view());
    for column in 0..width {
        table = table.column(format!("x{column}"), move |point| values.get(point * width + column));
    }
    args.plot.draw(Subject { points: Some(&points), ..Subject::default() }.grouped("truth", &truth, &[]), session)?;
    finish(table, &truth, args, session)
}

fn finish<'a>(result: Table<'a>, truth: &'a [u32], args: &Args, session: &Session) -> Result<()> {
    let groups = Table::new(truth.len()).column("node", |node| node).column("cluster", |node| truth[node]);
    session.finish_with(&result, args.truth.as_deref().map(|path| (path, &groups)).as_slice())
}

fn usage(error: GenerateError) -> Usage {
    Usage(error.to_string())
}
