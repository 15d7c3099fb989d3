//! Which solver runs on a component, and what happens when it fails.

use graph_core::{Span, positions};
use lanczos::{Convergence, Eigenpairs, Options};

use super::{Solver, factored};
use crate::Error;
use crate::inverse::{self, FactorPlan, Prepared};
use crate::operator::Laplacian;
use crate::pencil::Pencil;

/// The shift that makes a Laplacian definite, as a share of its norm: above rounding, and below what has digits.
const SHIFT: f64 = 1e-12;
/// The filter's products, fixed and for each wanted pair, beyond which planning a factor, or multigrid, is faster.
const FACTOR_PAYS: [usize; 2] = [4800, 120];
const MULTIGRID_PAYS: [usize; 2] = [7200, 450];
/// A factor may take this many multiplications for each entry of the graph.
const MULTIPLICATION_LIMIT: f64 = 10_000.0;
/// The largest factor that `Solver::ShiftInvert` computes: 32 GiB.
const MOST_FACTOR_ENTRIES: f64 = 4e9;

pub(super) struct Solved {
    pub pairs: Eigenpairs,
    /// If the solver changed the order of the nodes: the pencil in the order of the vectors' rows, and that order.
    pub reordered: Option<(Pencil<'static>, Vec<u32>)>,
    pub solver: &'static str,
    pub reason: String,
}

impl Solved {
    /// With the rows of the vectors in the order of the pencil that was given.
    pub fn in_given_order(mut self) -> Self {
        if let Some((_, order)) = self.reordered.take() {
            self.pairs.vectors = self.pairs.vectors.select_rows(&positions(&order));
        }
        self
    }
}

pub(super) fn solve(pencil: &Pencil, span: &Span, solver: Solver, options: &Options) -> Result<Solved, Error> {
    let asked = "it was asked for".to_string();
    if solver == Solver::Dense || lanczos::is_small(pencil.len() - 1, options.count) {
        let reason = if solver == Solver::Dense { asked } else { "the component is too small to iterate on".into() };
        let pairs = unpreconditioned(pencil, lanczos::dense, options)?;
        return Ok(Solved { pairs, reordered: None, solver: Solver::Dense.into(), reason });
    }
    match solver {
        Solver::Lanczos => {
            let pairs = unpreconditioned(pencil, lanczos::lanczos, options)?;
            Ok(Solved { pairs, reordered: None, solver: solver.into(), reason: asked })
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

/// A step of [`Solver::Auto`], which may give up.
#[derive(Clone, Copy)]
enum Attempt {
    /// The filter, which tells within a few steps whether it needs more than these products.
    Filter([usize; 2]),
    CheapFactor,
}

/// Tries the solvers from the likeliest on. Multigrid is the last resort.
fn automatic(pencil: &Pencil, span: &Span, options: &Options) -> Result<Solved, Error> {
    use Attempt::{CheapFactor, Filter};
    let too_small = "the wanted eigenvalues are too small or too close for a polynomial filter";
    let (attempts, why_factor): (&[_], _) = if span.has_small_separators() && pencil.ground[0] == 0.0 {
        let shape = format!("the graph is long and thin ({} levels of at most {} nodes)", span.depth, span.width);
        (&[CheapFactor, Filter(MULTIGRID_PAYS)], shape)
    } else if inverse::may_factor_well(&pencil.graph, span) {
        (&[Filter(FACTOR_PAYS), CheapFactor, Filter(MULTIGRID_PAYS)], too_small.into())
    } else {
        (&[Filter(MULTIGRID_PAYS), CheapFactor], too_small.into())
    };
    let mut spent = Convergence::default();
    let mut run = |attempt| match attempt {
        Filter([fixed, each]) => by_filter(pencil, fixed + each * options.count, options, &mut spent),
        CheapFactor => {
            options.monitor.phase("factoring");
            let Some(plan) = FactorPlan::if_cheap(pencil, shift_of(pencil), MULTIPLICATION_LIMIT)? else {
                return Ok(None);
            };
            let reason = format!("{why_factor}, and its factor has only {:.0} entries", plan.entries());
            by_factor(plan.factorize()?, options, reason).map(Some)
        }
    };
    let last_resort = || by_multigrid(pencil, options, format!("{too_small}, and a factor would fill in"));
    let mut solved = attempts.iter().find_map(|&attempt| run(attempt).transpose()).unwrap_or_else(last_resort)?;
    solved.pairs.convergence.include(&spent);
    Ok(solved)
}

/// Gives `None`, and adds its work to `spent`, if the filter would take more than `patience` products.
fn by_filter(
    pencil: &Pencil,
    patience: usize,
    options: &Options,
    spent: &mut Convergence,
) -> Result<Option<Solved>, Error> {
    match unpreconditioned(pencil, lanczos::lanczos, &Options { patience, max_products: 4 * patience, ..*options }) {
        Err(lanczos::Error::NotConverged(work)) => {
            spent.include(&work);
            Ok(None)
        }
        result => {
            let reason = "the wanted eigenvalues are large enough for a polynomial filter".into();
            Ok(Some(Solved { pairs: result?, reordered: None, solver: Solver::Lanczos.into(), reason }))
        }
    }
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
    Ok(Solved { pairs, reordered: Some((pencil, order)), solver: Solver::ShiftInvert.into(), reason })
}

fn by_multigrid(pencil: &Pencil, options: &Options, reason: String) -> Result<Solved, Error> {
    options.monitor.phase("multigrid");
    let Prepared { inverse, pencil, order } = inverse::multigrid(pencil, shift_of(pencil))?;
    let pairs = unpreconditioned(&pencil, lanczos::lobpcg, &Options { preconditioner: Some(&inverse), ..*options })?;
    Ok(Solved { pairs, reordered: Some((pencil, order)), solver: Solver::Lobpcg.into(), reason })
}
