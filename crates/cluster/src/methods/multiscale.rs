//! Scales of a random walk (Azran and Ghahramani 2006).
//!
//! After M steps the walk has the eigenvalues λᴹ. Each local maximum over M of Δ(M) = maxₖ (λₖᴹ − λₖ₊₁ᴹ) is a scale:
//! its k is a count of clusters, Δ its plausibility, and the share of walk lengths with that k its stability.

use crate::{Basis, Candidate};

/// Walk lengths grow by this factor, up to `LONGEST_WALK`.
const GROWTH: f64 = 1.05;
const LONGEST_WALK: f64 = 1e15;

/// The eigenvalues of `steps` steps of the walk, from those of L_sym. Negative ones, which mark no cluster, count as 0.
pub(super) fn decayed(laplacian_values: &[f64], steps: f64) -> Vec<f64> {
    laplacian_values.iter().map(|value| (steps * (-value.clamp(0.0, 1.0)).ln_1p()).exp()).collect()
}

fn lengths() -> impl Iterator<Item = f64> {
    std::iter::successors(Some(1.0), |&steps: &f64| Some((steps * GROWTH).ceil()).filter(|&next| next <= LONGEST_WALK))
}

/// The walk length at which the gap after `count` values is widest. It is 1 if there is no next value.
pub(super) fn best_length(values: &[f64], count: usize) -> f64 {
    let gap = |steps: f64| {
        values.get(count - 1..=count).map(|pair| decayed(pair, steps)).map_or(0.0, |pair| pair[0] - pair[1])
    };
    lengths().fold(1.0, |best, steps| if gap(steps) > gap(best) { steps } else { best })
}

/// The scales with at least two clusters, most plausible first.
pub(super) fn scales(values: &[f64]) -> Vec<Candidate> {
    // The length, the count and Δ, until the walk has settled.
    let mut profile = Vec::new();
    for steps in lengths() {
        let decayed = decayed(values, steps);
        let gaps = decayed.windows(2).map(|pair| pair[0] - pair[1]).zip(1..);
        let Some((gap, count)) = gaps.max_by(|a: &(f64, usize), b| a.0.total_cmp(&b.0)) else { break };
        profile.push((steps, count, gap));
        if gap > 1.0 - 1e-3 {
            break;
        }
    }
    let longest = profile.iter().rfind(|point| point.1 > 1).map_or(1.0, |point| point.0);
    let mut shorter = 0.0;
    let mut scales = Vec::new();
    // With the count fixed Δ has one peak, so each run of one count is one scale.
    for run in profile.chunk_by(|a, b| a.1 == b.1) {
        let (steps, count, score) = run.iter().fold(run[0], |best, &point| if point.2 > best.2 { point } else { best });
        let last = run[run.len() - 1].0;
        if count > 1 && steps == best_length(values, count).min(longest) {
            scales.push(Candidate {
                count,
                score,
                basis: Basis::Walk { steps, stability: (last - shorter) / longest },
            });
        }
        shorter = last;
    }
    scales.sort_by(|a, b| b.score.total_cmp(&a.score));
    scales
}
