//! Which solver runs on a component, and what happens when it fails.
//!
//! Costs are in one unit: a Chebyshev step of one vector over one matrix entry.

use graph_core::Span;
use lanczos::{Convergence, Eigenpairs, Options, knob};

use super::{Solver, factored};
use crate::Error;
use crate::inverse::{self, FactorPlan, Prepared};
use crate::operator::Laplacian;
use crate::pencil::Pencil;

/// The shift that makes a Laplacian definite, as a share of its norm: above rounding, and below what has digits.
const SHIFT: f64 = 1e-12;
/// Products for each wanted pair beyond which a preconditioner pays for itself.
const FILTER_BUDGET: f64 = 400.0;
/// A factor may have this many entries for each one of the graph, and take this many multiplications.
const FILL_LIMIT: f64 = 16.0;
const MULTIPLICATION_LIMIT: f64 = 6000.0;
/// The largest factor that `Solver::ShiftInvert` computes: 32 GiB.
const MOST_FACTOR_ENTRIES: f64 = 4e9;

pub(super) struct Solved {
    pub pairs: Eigenpairs,
    /// The pencil in the order of the vectors' rows, and that order if the solver changed it.
    pub pencil: Pencil,
    pub order: Option<Vec<u32>>,
    pub solver: Solver,
    pub reason: String,
}

pub(super) fn solve(pencil: Pencil, span: &Span, solver: Solver, options: &Options) -> Result<Solved, Error> {
    let asked = "it was asked for".to_string();
    if solver == Solver::Dense || lanczos::is_small(pencil.len() - 1, options.count) {
        let reason = if solver == Solver::Dense { asked } else { "the component is too small to iterate on".into() };
        let pairs = unpreconditioned(&pencil, lanczos::dense, options)?;
        return Ok(Solved { pairs, pencil, order: None, solver: Solver::Dense, reason });
    }
    match solver {
        Solver::Lanczos => {
            let pairs = unpreconditioned(&pencil, lanczos::lanczos, options)?;
            Ok(Solved { pairs, pencil, order: None, solver, reason: asked })
        }
        Solver::ShiftInvert => {
            let plan = plan_factor(&pencil, options)?;
            if plan.entries() > MOST_FACTOR_ENTRIES {
                let gigabytes = plan.entries() * 8e-9;
                return Err(Error::TooLarge(format!(
                    "the sparse factor needs {gigabytes:.0} GB; choose another solver"
                )));
            }
            by_factor(plan.factorize()?, options, asked)
        }
        Solver::Lobpcg => by_multigrid(&pencil, options, asked),
        Solver::Auto | Solver::Dense => automatic(pencil, span, options),
    }
}

fn automatic(pencil: Pencil, span: &Span, options: &Options) -> Result<Solved, Error> {
    let (mut spent, regularized) = (Convergence::default(), pencil.ground[0] > 0.0);
    let thin = inverse::has_small_separators(span) && !regularized;
    let mut reason = format!("the graph is long and thin ({} levels of at most {} nodes)", span.depth, span.width);
    if !thin {
        let max_products = (knob("FB", FILTER_BUDGET) * (options.count + 16) as f64) as usize;
        match unpreconditioned(&pencil, lanczos::lanczos, &Options { max_products, ..*options }) {
            Err(lanczos::Error::NotConverged(work)) => spent = work,
            result => {
                let reason = "the wanted eigenvalues are large enough for a polynomial filter".into();
                return Ok(Solved { pairs: result?, pencil, order: None, solver: Solver::Lanczos, reason });
            }
        }
        reason = "the wanted eigenvalues are too small or too close for a polynomial filter".into();
    }
    let size = (2 * pencil.graph.edge_count() + pencil.len()) as f64;
    let plan =
        (thin || inverse::may_factor_well(&pencil.graph, span)).then(|| plan_factor(&pencil, options)).transpose()?;
    if let Some(plan) = &plan
        && knob("V", 0.0) > 0.0
    {
        eprintln!("plan {:.2e} {:.2e} size {size}", plan.entries(), plan.multiplications());
    }
    let affordable = |plan: &FactorPlan| {
        plan.entries() <= FILL_LIMIT * size + 1e6 && plan.multiplications() <= MULTIPLICATION_LIMIT * size + 1e9
    };
    let mut solved = match plan.filter(affordable) {
        Some(plan) => {
            let reason = format!("{reason}, and its factor has only {:.0} entries", plan.entries());
            by_factor(plan.factorize()?, options, reason)
        }
        None => by_multigrid(&pencil, options, format!("{reason}, and a factor would fill in")),
    }?;
    solved.pairs.convergence.include(&spent);
    Ok(solved)
}

type Method = fn(&dyn lanczos::Operator, &Options) -> Result<Eigenpairs, lanczos::Error>;

fn unpreconditioned(pencil: &Pencil, method: Method, options: &Options) -> Result<Eigenpairs, lanczos::Error> {
    options.monitor.phase("eigenpairs");
    method(&Laplacian::new(pencil), &Options { locked: pencil.null_vector().as_ref(), ..*options })
}

fn shift_of(pencil: &Pencil) -> f64 {
    SHIFT * pencil.upper_bound()
}

fn plan_factor<'a>(pencil: &'a Pencil, options: &Options) -> Result<FactorPlan<'a>, Error> {
    options.monitor.phase("factoring");
    FactorPlan::new(pencil, shift_of(pencil))
}

fn by_factor(prepared: Prepared, options: &Options, reason: String) -> Result<Solved, Error> {
    let Prepared { inverse, pencil, order } = prepared;
    options.monitor.phase("eigenpairs");
    let pairs = factored::eigenpairs(&pencil, &inverse, shift_of(&pencil), options)?;
    Ok(Solved { pairs, pencil, order: Some(order), solver: Solver::ShiftInvert, reason })
}

fn by_multigrid(pencil: &Pencil, options: &Options, reason: String) -> Result<Solved, Error> {
    options.monitor.phase("multigrid");
    let Prepared { inverse, pencil, order } = inverse::multigrid(pencil, shift_of(pencil))?;
    let pairs = unpreconditioned(&pencil, lanczos::lobpcg, &Options { preconditioner: Some(&inverse), ..*options })?;
    Ok(Solved { pairs, pencil, order: Some(order), solver: Solver::Lobpcg, reason })
}
