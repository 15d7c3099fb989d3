//! Which solver runs on a component, and what happens when it fails.

use graph_core::Span;
use lanczos::{Convergence, Eigenpairs, Options};

use super::{Solver, factored};
use crate::Error;
use crate::inverse::{self, FactorPlan, Prepared};
use crate::operator::Laplacian;
use crate::pencil::Pencil;

/// The shift that makes a Laplacian definite, as a share of its norm: above rounding, and below what has digits.
const SHIFT: f64 = 1e-12;
/// The filter's products for each wanted pair beyond which a cheap factor, or multigrid, is faster.
const FACTOR_PAYS: usize = 220;
const MULTIGRID_PAYS: usize = 450;
/// A factor may take this many multiplications for each entry of the graph.
const MULTIPLICATION_LIMIT: f64 = 10_000.0;
/// The largest factor that `Solver::ShiftInvert` computes: 32 GiB.
const MOST_FACTOR_ENTRIES: f64 = 4e9;

pub(super) struct Solved {
    pub pairs: Eigenpairs,
    /// If the solver changed the order of the nodes: the pencil in the order of the vectors' rows, and that order.
    pub reordered: Option<(Pencil, Vec<u32>)>,
    pub solver: Solver,
    pub reason: String,
}

pub(super) fn solve(pencil: &Pencil, span: &Span, solver: Solver, options: &Options) -> Result<Solved, Error> {
    let asked = "it was asked for".to_string();
    if solver == Solver::Dense || lanczos::is_small(pencil.len() - 1, options.count) {
        let reason = if solver == Solver::Dense { asked } else { "the component is too small to iterate on".into() };
        let pairs = unpreconditioned(pencil, lanczos::dense, options)?;
        return Ok(Solved { pairs, reordered: None, solver: Solver::Dense, reason });
    }
    match solver {
        Solver::Lanczos => {
            let pairs = unpreconditioned(pencil, lanczos::lanczos, options)?;
            Ok(Solved { pairs, reordered: None, solver, reason: asked })
        }
        Solver::ShiftInvert => {
            options.monitor.phase("factoring");
            let plan = FactorPlan::new(pencil, shift_of(pencil))?;
            if plan.entries() > MOST_FACTOR_ENTRIES {
                let gigabytes = plan.entries() * 8e-9;
                return Err(Error::TooLarge(format!(
                    "the sparse factor needs {gigabytes:.0} GB; choose another solver"
                )));
            }
            by_factor(plan.factorize()?, options, asked)
        }
        Solver::Lobpcg => by_multigrid(pencil, options, asked),
        Solver::Auto | Solver::Dense => automatic(pencil, span, options),
    }
}

/// Tries the solvers from the cheapest on. The filter tells within a few steps whether it will be slow.
fn automatic(pencil: &Pencil, span: &Span, options: &Options) -> Result<Solved, Error> {
    let thin = inverse::has_small_separators(span) && pencil.ground[0] == 0.0;
    let factor_is_plausible = thin || inverse::may_factor_well(&pencil.graph, span);
    let mut spent = Convergence::default();
    let mut try_filter = |products_per_pair: usize| {
        let patience = products_per_pair * (options.count + 16);
        match unpreconditioned(pencil, lanczos::lanczos, &Options { patience, max_products: 4 * patience, ..*options })
        {
            Err(lanczos::Error::NotConverged(work)) => {
                spent.include(&work);
                Ok(None)
            }
            result => result.map(Some),
        }
    };
    let too_small = "the wanted eigenvalues are too small or too close for a polynomial filter";
    let mut filtered = if factor_is_plausible && !thin { try_filter(FACTOR_PAYS)? } else { None };
    let plan = if factor_is_plausible && filtered.is_none() {
        options.monitor.phase("factoring");
        FactorPlan::if_cheap(pencil, shift_of(pencil), MULTIPLICATION_LIMIT)?
    } else {
        None
    };
    if plan.is_none() && filtered.is_none() {
        filtered = try_filter(MULTIGRID_PAYS)?;
    }
    let mut solved = match (plan, filtered) {
        (Some(plan), _) => {
            let shape = format!("the graph is long and thin ({} levels of at most {} nodes)", span.depth, span.width);
            let cause = if thin { &shape } else { too_small };
            let reason = format!("{cause}, and its factor has only {:.0} entries", plan.entries());
            by_factor(plan.factorize()?, options, reason)?
        }
        (None, None) => by_multigrid(pencil, options, format!("{too_small}, and a factor would fill in"))?,
        (None, Some(pairs)) => {
            let reason = "the wanted eigenvalues are large enough for a polynomial filter".into();
            Solved { pairs, reordered: None, solver: Solver::Lanczos, reason }
        }
    };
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

fn by_factor(prepared: Prepared, options: &Options, reason: String) -> Result<Solved, Error> {
    let Prepared { inverse, pencil, order } = prepared;
    options.monitor.phase("eigenpairs");
    let pairs = factored::eigenpairs(&pencil, &inverse, shift_of(&pencil), options)?;
    Ok(Solved { pairs, reordered: Some((pencil, order)), solver: Solver::ShiftInvert, reason })
}

fn by_multigrid(pencil: &Pencil, options: &Options, reason: String) -> Result<Solved, Error> {
    options.monitor.phase("multigrid");
    let Prepared { inverse, pencil, order } = inverse::multigrid(pencil, shift_of(pencil))?;
    let pairs = unpreconditioned(&pencil, lanczos::lobpcg, &Options { preconditioner: Some(&inverse), ..*options })?;
    Ok(Solved { pairs, reordered: Some((pencil, order)), solver: Solver::Lobpcg, reason })
}
