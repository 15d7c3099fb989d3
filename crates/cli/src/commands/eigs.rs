//! `eigencut eigs`: the smallest eigenpairs of a Laplacian.

use std::num::NonZeroUsize;

use anyhow::Context;
use formats::{Job, Table};
use laplacian::{Accuracy, EigenOptions, Kind, Solver, Spectrum};

use crate::input::{Input, InputArgs};
use crate::options::one_of;
use crate::plots::{self, PlotArgs, Subject};
use crate::session::Session;

#[derive(clap::Args, serde::Serialize)]
pub struct Args {
    /// The number of eigenpairs, zeros included
    #[arg(short, value_name = "N")]
    k: NonZeroUsize,
    /// The matrix: I - D^-1/2 W D^-1/2, I - D^-1 W, or D - W
    #[arg(long, value_name = "KIND", default_value_t, value_parser = one_of::<Kind>(Kind::NAMES))]
    laplacian: Kind,
    /// The solver
    #[arg(long, default_value_t, value_parser = one_of::<Solver>(Solver::NAMES))]
    solver: Solver,
    /// The largest residual of a pair
    #[arg(long, value_name = "T", default_value = "1e-8")]
    tol: f64,
    /// Add this to every degree
    #[arg(long, value_name = "TAU", default_value_t = 0.0)]
    regularization: f64,
    #[command(flatten)]
    #[serde(flatten)]
    input: InputArgs,
    #[command(flatten)]
    #[serde(flatten)]
    plot: PlotArgs,
}

pub fn run(args: &Args, session: &Session) -> anyhow::Result<()> {
    args.plot.reserve(session)?;
    let input = args.input.load(session)?;
    let Input { name, graph, ids, .. } = &input;
    let (nodes, count) = (graph.node_count(), args.k.get());
    Job::Eigenvectors(count).require_memory(nodes).context(name.clone())?;
    let options = EigenOptions {
        count,
        laplacian: args.laplacian,
        solver: args.solver,
        regularization: args.regularization,
        accuracy: Accuracy::Residual(args.tol),
        seed: session.common.seed,
    };
    let solve = if session.common.output.is_some() { laplacian::eigenpairs } else { laplacian::eigenvalues };
    let spectrum = solve(graph, &options, session.monitor()).context(name.clone())?;
    describe(&spectrum, session);

    let Spectrum { values, vectors, residuals, .. } = &spectrum;
    let subject = Subject { eigenvalues: values, kind: Some(plots::Kind::Spectrum), ..Subject::of(&input) };
    args.plot.draw(subject, session)?;
    let table = Table::new(count)
        .column("index", |pair| pair)
        .column("eigenvalue", |pair| values[pair])
        .column("residual", |pair| residuals[pair])
        .id_array(ids)
        .array("values", &[count], &values[..])
        .array("residuals", &[count], &residuals[..])
        .array("vectors", &[nodes, vectors.columns()], vectors.as_slice());
    session.finish(&table)
}

fn describe(Spectrum { values, residuals, solves, .. }: &Spectrum, session: &Session) {
    if let Some(solve) = solves.first() {
        session.say(format_args!("solver: {} ({})", solve.solver, solve.reason));
    }
    session.say(format_args!("largest residual: {:.1e}", residuals.iter().copied().fold(0.0, f64::max)));
    session.record_spectrum(values, residuals, solves);
}
