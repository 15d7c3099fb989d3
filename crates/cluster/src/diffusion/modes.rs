//! The slowest modes of the walk: eigenpairs (λ, ψ) of P, with ψ of unit π-norm and the constant left out.
//!
//! Those with λ = ±1 are known from the [`Phases`]. The others come from the Laplacian, which gives only the top
//! end. A bipartite component mirrors that end. Elsewhere a short test usually shows that nothing near −1 matters, and
//! if it does not, the bipartite double cover, whose eigenvalues are ±λ, brings both ends to the top.

use std::borrow::Cow;

use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, MatRef, Par, Side};
use graph_core::Graph;
use laplacian::{Block, EigenOptions, SolveRecord, Spectrum, eigenpairs, walk_stays_above};
use monitor::Monitor;

use super::phases::Phases;
use crate::Error;

/// The products that the test of the negative end may take.
const TEST_PRODUCTS: usize = 400;
/// A thin graph that may have an eigenvalue below this goes to the double cover at once.
const THIN_FLOOR: f64 = -0.98;
/// An eigenvalue this small is its own mirror image.
const ZERO: f64 = 1e-7;
/// So few nodes are decomposed whole.
const FEW_NODES: usize = 200;
const ROWS_PER_TASK: usize = 4096;
const ABSENT: u32 = u32::MAX;

/// Which modes come first.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rank {
    ByValue,
    ByMagnitude,
}

/// An eigenvalue λ = sign · (1 − gap), in a form that keeps the digits of a tiny gap.
#[derive(Clone, Copy)]
pub(super) struct Rate {
    pub gap: f64,
    sign: f64,
}

impl Rate {
    pub fn value(self) -> f64 {
        self.sign * (1.0 - self.gap)
    }

    /// λᵗ.
    pub fn power(self, time: u64) -> f64 {
        let sign = if time.is_multiple_of(2) { 1.0 } else { self.value().signum() };
        match self.gap < 0.5 {
            true => sign * (time as f64 * (-self.gap).ln_1p()).exp(),
            false => sign * self.value().abs().min(1.0).powf(time as f64),
        }
    }

    /// 1 − |λ|.
    pub fn decay(self) -> f64 {
        self.gap.min(2.0 - self.gap)
    }
}

pub(super) struct Modes {
    pub rates: Vec<Rate>,
    /// A row for each node, which is zero if it has no edge.
    pub vectors: Block,
    pub solves: Vec<SolveRecord>,
}

/// Some components, with unit eigenvectors of their L_sym.
struct Part {
    /// The row of each node of the whole graph.
    rows: Vec<u32>,
    spectrum: Spectrum,
    /// Each mode, with its column. In a bipartite part, a negative sign means the column's mirror image.
    modes: Vec<(Rate, usize)>,
    is_mirrored: bool,
}

/// Where the entries of a mode come from.
#[derive(Clone, Copy)]
enum Source {
    /// A component against all those before it: its entry, and theirs.
    Contrast(usize, f64, f64),
    /// One side of a component against the other.
    Sides(usize, f64),
    /// A part, and a column.
    Solved(usize, usize),
}

/// The first `options.count` modes, which must be fewer than the nodes that have an edge.
pub(super) fn modes(
    graph: &Graph,
    phases: &Phases,
    rank: Rank,
    options: &EigenOptions,
    monitor: &dyn Monitor,
) -> Result<Modes, Error> {
    let mut chosen = lasting(phases, rank);
    chosen.truncate(options.count);
    let options = EigenOptions { count: options.count - chosen.len(), ..*options };
    let mut parts = Vec::new();
    for is_mirrored in [false, true].into_iter().filter(|_| options.count > 0) {
        let belongs = |&component: &usize| is_mirrored == (rank == Rank::ByMagnitude && phases.is_bipartite(component));
        let components: Vec<_> = (0..phases.component_count()).filter(belongs).collect();
        if !components.is_empty() {
            parts.push(Part::solve(graph, phases, &components, rank, is_mirrored, &options, monitor)?);
        }
    }
    let mut found = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        found.extend(part.modes.iter().map(|&(rate, column)| (rate, Source::Solved(index, column))));
    }
    let key = |rate: Rate| if rank == Rank::ByValue { rate.gap } else { rate.decay() };
    found.sort_by(|a, b| key(a.0).total_cmp(&key(b.0)));
    chosen.extend(found.into_iter().take(options.count));

    let mut vectors = Block::zeros(graph.node_count(), chosen.len());
    vectors.for_each_row(|node, row| {
        let (home, side, scale) = (phases.component(node), phases.side(node), phases.rarity(node).sqrt());
        for (entry, &(rate, source)) in row.iter_mut().zip(&chosen) {
            *entry = match source {
                Source::Contrast(component, own, _) if home == component => own,
                Source::Contrast(component, _, earlier) if home < component => earlier,
                Source::Sides(component, size) if home == component => side * size,
                Source::Solved(index, column) if parts[index].rows[node] != ABSENT => {
                    let part = &parts[index];
                    let mirror = if part.is_mirrored && rate.sign < 0.0 { side } else { 1.0 };
                    mirror * scale * part.spectrum.vectors.row(part.rows[node] as usize)[column]
                }
                _ => 0.0,
            };
        }
    });
    let signs = vectors.column_signs();
    vectors.for_each_row(|_, row| row.iter_mut().zip(&signs).for_each(|(entry, sign)| *entry = *entry * sign + 0.0));
    let solves = parts.into_iter().flat_map(|part| part.spectrum.solves).collect();
    Ok(Modes { rates: chosen.into_iter().map(|mode| mode.0).collect(), vectors, solves })
}

/// The modes with λ = 1, and by magnitude also those with λ = −1.
fn lasting(phases: &Phases, rank: Rank) -> Vec<(Rate, Source)> {
    let (mut contrasts, mut sides, mut before) = (Vec::new(), Vec::new(), 0.0);
    for component in 0..phases.component_count() {
        let own = phases.component_volume(component) / phases.volume;
        if component > 0 {
            let (ratio, scale) = (f64::sqrt(before / own), f64::sqrt(before + own).recip());
            contrasts.push((Rate { gap: 0.0, sign: 1.0 }, Source::Contrast(component, scale * ratio, -scale / ratio)));
        }
        if rank == Rank::ByMagnitude && phases.is_bipartite(component) {
            sides.push((Rate { gap: 0.0, sign: -1.0 }, Source::Sides(component, own.sqrt().recip())));
        }
        before += own;
    }
    [contrasts, sides].concat()
}

impl Part {
    /// At least the `options.count` slowest modes that decay, or all that there are.
    fn solve(
        whole: &Graph,
        phases: &Phases,
        components: &[usize],
        rank: Rank,
        is_mirrored: bool,
        options: &EigenOptions,
        monitor: &dyn Monitor,
    ) -> Result<Self, Error> {
        let mut nodes: Vec<_> = components.iter().flat_map(|&component| phases.members(component)).copied().collect();
        let graph = if nodes.len() == whole.node_count() {
            nodes = (0..nodes.len() as u32).collect();
            Cow::Borrowed(whole)
        } else {
            Cow::Owned(whole.subgraph(&nodes))
        };
        let mut rows = vec![ABSENT; whole.node_count()];
        (0..).zip(&nodes).for_each(|(row, &node)| rows[node as usize] = row);

        let (zeros, wanted) = (components.len(), options.count);
        let solve = |graph: &Graph, count: usize| {
            eigenpairs(graph, &EigenOptions { count: (zeros + count).min(nodes.len()), ..*options }, monitor)
        };
        let plain = |spectrum: Spectrum| {
            let columns = spectrum.values.iter().enumerate().skip(zeros);
            (columns.map(|(column, &gap)| (Rate { gap, sign: 1.0 }, column)).collect::<Vec<_>>(), spectrum)
        };
        let last_value = |spectrum: &Spectrum| 1.0 - spectrum.values[spectrum.values.len() - 1];
        let (modes, spectrum) = if rank == Rank::ByValue {
            plain(solve(&graph, wanted)?)
        } else if is_mirrored {
            let half = solve(&graph, wanted.div_ceil(2))?;
            let (modes, spectrum) = plain(if last_value(&half) > ZERO { half } else { solve(&graph, wanted)? });
            let images = modes.into_iter().flat_map(|(rate, column)| {
                let copies = usize::from(rate.value() >= -ZERO) + usize::from(rate.value() > ZERO);
                [1.0, -1.0].map(|sign| (Rate { sign, ..rate }, column)).into_iter().take(copies)
            });
            (images.collect(), spectrum)
        } else if nodes.len() <= FEW_NODES.max(8 * wanted) {
            plain(solve(&graph, nodes.len())?)
        } else {
            let stays_above = |floor| walk_stays_above(&graph, floor, TEST_PRODUCTS, options.seed);
            let is_thin = phases.traversal.spans[components[0]].has_small_separators();
            let near_one = (!is_thin || stays_above(THIN_FLOOR)).then(|| solve(&graph, wanted)).transpose()?;
            let is_enough = |value: f64| (is_thin && -value <= THIN_FLOOR) || stays_above(-value);
            match near_one.filter(|spectrum| is_enough(last_value(spectrum))) {
                Some(spectrum) => plain(spectrum),
                None => fold(solve(&double_cover(&graph)?, wanted)?, zeros)?,
            }
        };
        Ok(Self { rows, spectrum, modes, is_mirrored })
    }
}

/// Node v becomes 2v and 2v + 1, and each edge joins an even copy to an odd one.
fn double_cover(graph: &Graph) -> Result<Graph, Error> {
    if graph.node_count() > graph_core::MAX_NODES / 2 {
        return Err(Error::TooLarge("the graph has too many nodes to search both ends of its spectrum".into()));
    }
    let size = [2 * graph.node_count(), 2 * graph.targets().len()];
    Ok(Graph::from_runs(
        size,
        ROWS_PER_TASK,
        || (),
        |(), copies, rows| {
            for copy in copies {
                graph.edges(copy / 2).for_each(|(other, weight)| rows.push((2 * other + 1 - copy % 2) as u32, weight));
                rows.end_row();
            }
        },
    ))
}

/// Turns the cover's eigenvectors into the graph's: equal copies belong to λ, and opposite copies to −λ.
///
/// Where both are eigenvalues the solver returns mixtures, so the span is first split into the two kinds.
fn fold(cover: Spectrum, zeros: usize) -> Result<(Vec<(Rate, usize)>, Spectrum), Error> {
    let (nodes, gaps) = (cover.vectors.rows() / 2, &cover.values[zeros..]);
    let eigen = |matrix: Mat<f64>| matrix.self_adjoint_eigen(Side::Lower).map_err(|_| laplacian::Error::OutOfRange);
    let product = |left: MatRef<f64>, right: MatRef<f64>| {
        let mut product = Block::zeros(left.nrows(), right.ncols());
        matmul(product.view_mut(), Accum::Replace, left, right, 1.0, Par::Seq);
        product
    };
    let combined = |sign: f64| {
        Block::from_fn(nodes, gaps.len(), |node, column| {
            cover.vectors.row(2 * node)[zeros + column] + sign * cover.vectors.row(2 * node + 1)[zeros + column]
        })
    };
    let sums = combined(1.0);
    // Its eigenvalues are 0 for opposite copies and 2 for equal ones.
    let kinds = eigen(product(sums.view().transpose(), sums.view()).view().to_owned())?;
    let opposite = kinds.S().column_vector().iter().filter(|&&square| square < 1.0).count();
    let (mut modes, mut vectors) = (Vec::new(), Block::zeros(nodes, gaps.len()));
    let (of_opposite, of_equal) = kinds.U().split_at_col(opposite);
    for (sign, basis, source) in [(1.0, of_equal, sums), (-1.0, of_opposite, combined(-1.0))] {
        if basis.ncols() == 0 {
            continue;
        }
        let ritz = eigen(basis.transpose() * faer::ColRef::from_slice(gaps).as_diagonal() * basis)?;
        let folded = product(source.view(), (basis * ritz.U()).as_ref());
        let (norms, first) = (folded.column_norms(), modes.len());
        vectors.for_each_row(|node, row| {
            row[first..].iter_mut().zip(folded.row(node).iter().zip(&norms)).for_each(|(to, (x, norm))| *to = x / norm);
        });
        modes.extend(ritz.S().column_vector().iter().map(|gap| Rate { gap: gap.max(0.0), sign }).zip(first..));
    }
    Ok((modes, Spectrum { vectors, ..cover }))
}
