//! The smallest eigenvalues, with their gap.

use super::axes::{Axes, Range};
use super::figure::{Anchor, Area, Figure, Mark, TEXT};
use crate::colors::{WHITE, blend, of_group};

const AREA: Area = Area { left: 110, top: 56, width: 750, height: 560 };

/// Plots ascending eigenvalues, and marks the gap after the first `count` or else the largest. The gap after the
/// first value, which says nothing about clusters, is only chosen if there is no other.
pub fn spectrum(title: &str, values: &[f64], count: Option<usize>) -> Figure {
    let mut figure = Figure::titled(title);
    let numbers = Range { low: 0.5, high: values.len().max(1) as f64 + 0.5, counts: true };
    let axes = Axes { area: AREA, ranges: [numbers, Range::of(values.iter().copied().chain([0.0])).stretched(1.1)] };
    let gap = |count: usize| values[count] - values[count - 1];
    let largest = || (2..values.len()).rev().max_by(|&a, &b| gap(a).total_cmp(&gap(b))).unwrap_or(1);
    let count = count.unwrap_or_else(largest);

    if (1..values.len()).contains(&count) {
        let [bottom, top] = [count - 1, count].map(|at| axes.position([0.0, values[at]])[1]);
        let band = Area { top: top as usize, height: ((bottom - top).round() as usize).max(1), ..AREA };
        figure.fill(band, blend(WHITE, of_group(1), 0.18));
        // The values rise, so one end of the band is clear of them.
        let (x, anchor) = match 2 * count < values.len() {
            true => ((AREA.left + AREA.width) as f64 - TEXT, Anchor::End),
            false => (AREA.left as f64 + TEXT, Anchor::Start),
        };
        figure.write(
            [x, (top + bottom) / 2.0 + 0.35 * TEXT],
            anchor,
            &format!("gap after {count}: {:.2e}", gap(count)),
        );
    }
    let radius = (300.0 / values.len() as f64).clamp(1.5, 5.0);
    for (index, &value) in values.iter().enumerate().filter(|(_, value)| value.is_finite()) {
        let centre = axes.position([index as f64 + 1.0, value]);
        figure.marks.push(Mark::Disc { centre, radius, color: of_group(u32::from(index >= count) * 9) });
    }
    axes.draw(&mut figure, ["number, from the smallest", "eigenvalue"]);
    figure
}
