//! The methods, each a short recipe: a matrix, a scaling of its vectors, a rounding, and perhaps a refinement.

mod bisection;
mod communities;
mod multiscale;
mod multiway;
mod recursive;
mod semidefinite;
mod start;
mod subspaces;

pub(crate) use start::Start;
pub(crate) use subspaces::shape_graph;

use laplacian::Accuracy;

use self::recursive::Tree;
use crate::count::Choice;
use crate::modes::{Form, Job, Modes, TEXTBOOK_ACCURACY};
use crate::{Candidate, Counts, Error, Method, Objective, RefineOptions, Split, count, refine};

/// τ of the default method on graphs, as a share of the mean degree.
const REGULARIZATION: f64 = 0.1;
/// The most entries in the vectors of a textbook method (8 bytes each), or in all partitions together (4 bytes).
const MOST_ENTRIES: usize = 1 << 29;

/// What a method found, with the spectrum that is the evidence for it.
pub(crate) struct Found {
    pub partitions: Vec<Vec<u32>>,
    pub modes: Modes,
    pub candidates: Vec<Candidate>,
    pub splits: Vec<Split>,
}

/// Runs the method of the options.
pub(crate) fn run(job: Job) -> Result<Found, Error> {
    let (options, method, nodes) = (job.options, job.options.method, job.graph.node_count());
    let form = match method {
        // The small eigenvalues of a geometric graph come from its shape and not from dangling trees. τ would drown them.
        Method::Auto if !job.is_geometric => {
            let mean_degree = job.graph.degrees().iter().sum::<f64>() / nodes as f64;
            Form::Normalized { regularization: REGULARIZATION * mean_degree }
        }
        Method::MinCut | Method::Fiedler | Method::RatioCut | Method::Separator => Form::Combinatorial,
        _ => Form::SYMMETRIC,
    };
    let is_textbook = options.needs_every_vector() && method != Method::ScottLonguetHiggins;
    let accuracy = if is_textbook { TEXTBOOK_ACCURACY } else { Accuracy::Rough };
    let mut tree = None;
    let (modes, candidates, mut counts) = match (&options.counts, options.largest_count()) {
        (Counts::Given(counts), Some(largest)) => {
            let vectors = job.vectors_for(largest);
            let columns = if options.hierarchy { largest } else { counts.len() };
            if nodes.saturating_mul(vectors.max(columns)) > MOST_ENTRIES {
                return Err(Error::TooLarge(format!(
                    "{nodes} nodes by {} columns are more than the limit of {MOST_ENTRIES} entries; \
                     the methods `auto` and `ncut` take any one count",
                    vectors.max(columns)
                )));
            }
            (job.modes(form, vectors, accuracy)?, Vec::new(), counts.clone())
        }
        _ if method == Method::ShiMalik => {
            let grown =
                Tree::grow(job, options.max_count, |split| split.is_stable && split.cost <= options.ncut_limit)?;
            let count = tree.insert(grown).splits.len() + 1;
            (job.modes(form, job.vectors_for(count), accuracy)?, Vec::new(), vec![count])
        }
        _ => {
            let Choice { count, modes, candidates } = match method {
                Method::ZelnikManorPerona => count::by_rotation(job)?,
                Method::AzranGhahramani => {
                    let modes =
                        job.modes(form, options.max_count.saturating_add(1).min(job.affordable_vectors()), accuracy)?;
                    let scales = multiscale::scales(modes.values());
                    let count = scales.first().map_or(1, |scale| scale.count);
                    Choice::new(count, modes, scales)
                }
                _ => count::choose(job, form, accuracy)?,
            };
            (modes, candidates, vec![count])
        }
    };
    let largest = counts.iter().copied().max().unwrap_or(1);
    if options.hierarchy {
        let scales = || multiscale::scales(modes.values()).into_iter().map(|scale| scale.count);
        if method.is_recursive() {
            counts.extend(2..largest)
        } else {
            counts.extend(scales())
        }
        counts.sort_unstable();
        counts.dedup();
    }
    if method.is_recursive() && tree.is_none() {
        tree = Some(Tree::grow(job, largest, |_| true)?);
    }
    let partitions = match &tree {
        Some(tree) => counts.iter().map(|&count| cut_tree(job, tree, count)).collect::<Result<_, _>>()?,
        None => multiway::partitions(job, &modes, &counts)?,
    };
    Ok(Found { partitions, modes, candidates, splits: tree.map_or(Vec::new(), |tree| tree.splits) })
}

/// One cluster for each component, however many there are.
pub(crate) fn components(job: Job) -> Result<Found, Error> {
    let modes = job.modes(Form::SYMMETRIC, 2, Accuracy::Rough)?;
    Ok(Found { partitions: vec![job.graph.components().labels], modes, candidates: Vec::new(), splits: Vec::new() })
}

fn cut_tree(job: Job, tree: &Tree, count: usize) -> Result<Vec<u32>, Error> {
    if tree.splits.len() + 1 < count {
        return Err(Error::NoSeparator { found: tree.splits.len() + 1, count });
    }
    let labels = tree.labels(count);
    // The levels of a hierarchy must stay nested.
    if job.options.method != Method::MinMaxCut || job.options.hierarchy {
        return Ok(labels);
    }
    job.refine(labels, count, RefineOptions::new(Objective::MinMaxCut))
}

impl Job<'_> {
    /// Refines with the size bounds and the seed of the job.
    fn refine(&self, labels: Vec<u32>, count: usize, options: RefineOptions) -> Result<Vec<u32>, Error> {
        self.monitor.phase("refinement");
        let options = RefineOptions { sizes: self.options.sizes(), seed: self.options.seed, ..options };
        refine(self.graph, labels, count, &options, self.monitor)
    }
}
