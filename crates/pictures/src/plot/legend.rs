//! How nodes are coloured, and the legend that explains it.

use graph_core::NO_GROUP;

use super::axes::Range;
use super::figure::{Anchor, Area, Figure, TEXT, grouped, printable};
use crate::Color;
use crate::colors::{GREY, of_group, of_share};

const LEFT: usize = 730;
const TOP: usize = 84;
const LINE: usize = 22;
const MOST_ENTRIES: usize = 22;
/// The characters that fit in a line of the legend.
const LINE_LENGTH: usize = 18;

/// What the colour of each node shows.
#[derive(Clone, Copy, Debug, Default)]
pub enum Coloring<'a> {
    /// Nothing.
    #[default]
    Plain,
    /// Its cluster or class.
    Groups {
        /// The heading of the legend.
        title: &'a str,
        /// The group of each node, or [`NO_GROUP`], which is drawn in grey.
        groups: &'a [u32],
        /// The name of each group. One without a name shows its number.
        names: &'a [String],
    },
    /// A number. One that is not finite is grey.
    Values {
        /// The heading of the legend.
        title: &'a str,
        /// The number of each node.
        values: &'a [f64],
    },
}

impl Coloring<'_> {
    /// Draws the legend, and returns the colour of each of so many nodes.
    pub(super) fn draw(self, figure: &mut Figure, nodes: usize) -> Vec<Color> {
        match self {
            Self::Plain => vec![of_group(0); nodes],
            Self::Groups { title, groups, names } => {
                list_groups(figure, title, groups, names);
                groups.iter().map(|&group| of_group(group)).collect()
            }
            Self::Values { title, values } => {
                let range = Range::of(values.iter().copied());
                color_bar(figure, title, &range.ticks(), of_share);
                values
                    .iter()
                    .map(|&value| if value.is_finite() { of_share(range.share(value)) } else { GREY })
                    .collect()
            }
        }
    }
}

pub(super) fn group_name(group: u32, names: &[String]) -> String {
    names
        .get(group as usize)
        .cloned()
        .unwrap_or_else(|| if group == NO_GROUP { "none".into() } else { group.to_string() })
}

fn heading(figure: &mut Figure, title: &str) {
    figure.write([LEFT as f64, TOP as f64 - TEXT], Anchor::Start, &printable(title, LINE_LENGTH + 2));
}

/// Lists the largest groups in the order of their numbers, each with its size.
fn list_groups(figure: &mut Figure, title: &str, groups: &[u32], names: &[String]) {
    heading(figure, title);
    let mut sorted = groups.to_vec();
    sorted.sort_unstable();
    let mut entries: Vec<(u32, usize)> = sorted.chunk_by(|a, b| a == b).map(|same| (same[0], same.len())).collect();
    entries.sort_by_key(|entry| std::cmp::Reverse(entry.1));
    let left_out = entries.drain(MOST_ENTRIES.min(entries.len())..).count();
    entries.sort_unstable();
    let baseline = |line: usize| (TOP + line * LINE) as f64 + 0.85 * TEXT;
    for (line, &(group, size)) in entries.iter().enumerate() {
        let (name, size) = (group_name(group, names), grouped(size));
        let text = format!("{} ({size})", printable(&name, LINE_LENGTH.saturating_sub(size.len() + 2).max(5)));
        figure.fill(Area { left: LEFT, top: TOP + line * LINE, width: 14, height: 14 }, of_group(group));
        figure.write([LEFT as f64 + 20.0, baseline(line)], Anchor::Start, &text);
    }
    if left_out > 0 {
        figure.write([LEFT as f64, baseline(MOST_ENTRIES)], Anchor::Start, &format!("and {} more", grouped(left_out)));
    }
}

/// A bar of the colours for the shares from 0 at its foot to 1, with ticks as (share, text).
pub(super) fn color_bar(figure: &mut Figure, title: &str, ticks: &[(f64, String)], color: impl Fn(f64) -> Color) {
    const STEPS: usize = 64;
    const STEP: usize = 5;
    heading(figure, title);
    for step in 0..STEPS {
        // Each box reaches to the foot, so that no seam shows when an SVG is scaled.
        let area = Area { left: LEFT, top: TOP + step * STEP, width: 18, height: (STEPS - step) * STEP };
        figure.fill(area, color(1.0 - (step as f64 + 0.5) / STEPS as f64));
    }
    for (share, text) in ticks {
        let y = TOP as f64 + (1.0 - share) * (STEPS * STEP) as f64;
        figure.write([LEFT as f64 + 26.0, y + 0.35 * TEXT], Anchor::Start, text);
    }
}
