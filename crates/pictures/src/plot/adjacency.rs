//! The adjacency matrix, with its rows and columns in the order of the groups.

use graph_core::Graph;
use rayon::prelude::*;

use super::figure::{Anchor, Area, Figure, Mark, TEXT, grouped, printable};
use super::legend::{Coloring, color_bar, group_name};
use crate::Image;
use crate::colors::{WHITE, blend, of_group, of_share};

const SIDE: usize = 560;
const AREA: Area = Area { left: 120, top: 72, width: SIDE, height: SIDE };
/// A larger graph has several nodes in a row of cells. Smaller cells would be too faint to see alone.
const MOST_CELLS: usize = SIDE / 2;
/// The thickness of the strips that show the groups.
const STRIP: usize = 10;

/// Plots the number of edges in each cell of the matrix. Only a colouring by groups has an effect.
pub fn adjacency(title: &str, graph: &Graph, coloring: Coloring) -> Figure {
    let (groups, names) =
        if let Coloring::Groups { groups, names, .. } = coloring { (groups, names) } else { Default::default() };
    let mut figure = Figure::titled(title);
    let nodes = graph.node_count();
    let mut order: Vec<u32> = (0..nodes as u32).collect();
    order.par_sort_by_key(|&node| groups.get(node as usize));
    let cells = nodes.clamp(1, MOST_CELLS);
    let first_of = |cell: usize| (cell * nodes).div_ceil(cells);
    let mut cell_of = vec![0u16; nodes];
    order.iter().enumerate().for_each(|(rank, &node)| cell_of[node as usize] = (rank * cells / nodes) as u16);
    let mut counts = vec![0usize; cells * cells];
    counts.par_chunks_mut(cells).enumerate().for_each(|(row, counts)| {
        let ends = order[first_of(row)..first_of(row + 1)].iter().flat_map(|&node| graph.neighbors(node as usize));
        ends.for_each(|&end| counts[usize::from(cell_of[end as usize])] += 1);
    });

    let most = counts.iter().copied().max().unwrap_or(0);
    let share = |count: usize| if most > 1 { (count as f64).ln() / (most as f64).ln() } else { 1.0 };
    let color = |share: f64| blend(WHITE, of_share(0.75 * (1.0 - share)), (0.45 + share).min(1.0));
    let mut image = Image::blank(SIDE, SIDE);
    for (at, pixel) in image.pixels.iter_mut().enumerate() {
        let count = counts[at / SIDE * cells / SIDE * cells + at % SIDE * cells / SIDE];
        *pixel = if count == 0 { WHITE } else { color(share(count)) };
    }
    figure.marks.push(Mark::Image { corner: [AREA.left, AREA.top], image });
    figure.outline(AREA);
    if most > 1 {
        let powers = std::iter::successors(Some(1usize), |count| count.checked_mul(10));
        let counts = powers.filter(|&count| share(count) < 0.93).chain([most]);
        let ticks: Vec<_> = counts.map(|count| (share(count), grouped(count))).collect();
        color_bar(&mut figure, "edges in a cell", &ticks, color);
    }
    if !groups.is_empty() {
        draw_strips(
            &mut figure,
            &(0..SIDE).map(|at| groups[order[at * nodes / SIDE] as usize]).collect::<Vec<_>>(),
            names,
        );
    }
    let ordering = if groups.is_empty() { "as numbered" } else { "ordered by group" };
    let note = format!("{} nodes {ordering}, {} edges", grouped(nodes), grouped(graph.edge_count()));
    figure.write([(AREA.left + SIDE / 2) as f64, (AREA.top + SIDE) as f64 + 2.0 * TEXT], Anchor::Middle, &note);
    figure
}

/// Shows the group at each pixel along the top and the left side, with its name where there is room.
fn draw_strips(figure: &mut Figure, groups: &[u32], names: &[String]) {
    let mut start = 0;
    for run in groups.chunk_by(|a, b| a == b) {
        let (length, color) = (run.len(), of_group(run[0]));
        figure.fill(Area { left: AREA.left + start, top: AREA.top - STRIP - 4, width: length, height: STRIP }, color);
        figure.fill(Area { left: AREA.left - STRIP - 4, top: AREA.top + start, width: STRIP, height: length }, color);
        if length as f64 >= TEXT {
            let name = printable(&group_name(run[0], names), 10);
            let middle = (AREA.top + start + length / 2) as f64 + 0.35 * TEXT;
            figure.write([(AREA.left - STRIP - 10) as f64, middle], Anchor::End, &name);
        }
        start += length;
    }
}
