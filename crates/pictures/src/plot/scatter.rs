//! Points in a plane.

use graph_core::points::{Points, PointsError, principal_components};

use super::Coloring;
use super::axes::{Axes, Range};
use super::figure::{Anchor, Area, Figure, Mark, WIDTH, grouped};
use crate::colors::{WHITE, blend};
use crate::{Color, Image};

const AREA: Area = Area { left: 110, top: 56, width: 600, height: 560 };
/// More points are counted into pixels.
const MOST_DISCS: usize = 5000;
/// From this many points, each takes one pixel and not four.
const FINE_FROM: usize = 150_000;
/// This share of the points at each end of an axis, and at least one, may be left out if they lie far away.
const OUTLYING_SHARE: f64 = 0.002;

/// Positions to plot.
#[derive(Clone, Debug, PartialEq)]
pub struct Plane {
    /// The position of each node.
    pub positions: Vec<[f64; 2]>,
    /// The names of the axes.
    pub names: [String; 2],
    /// Whether both axes have one scale.
    pub is_isometric: bool,
}

impl Plane {
    /// The first two columns of a row-major table, or its only column over the row numbers.
    pub fn of_columns(values: &[f64], names: &[String]) -> Self {
        let rows = values.chunks_exact(names.len()).enumerate();
        let positions = rows.map(|(row, it)| if let [x, y, ..] = *it { [x, y] } else { [row as f64, it[0]] }).collect();
        let names = if let [x, y, ..] = names { [x.clone(), y.clone()] } else { ["node".into(), names[0].clone()] };
        Self { positions, names, is_isometric: false }
    }

    /// The points as they are, or in more than two dimensions their first two principal components.
    pub fn of_points(points: &Points, seed: u64) -> Result<Self, PointsError> {
        let is_flat = points.dimensions() <= 2 || points.len() < 2;
        let projected = (!is_flat).then(|| principal_components(points, 2, seed)).transpose()?;
        let points = projected.as_ref().map_or(points, |projection| &projection.points);
        let kind = if is_flat { "coordinate" } else { "principal component" };
        let names: Vec<_> = (1..=points.dimensions()).map(|axis| format!("{kind} {axis}")).collect();
        let values: Vec<f64> = (0..points.len()).flat_map(|point| points.row(point)).collect();
        Ok(Self { is_isometric: names.len() > 1, ..Self::of_columns(&values, &names) })
    }

    fn ranges(&self) -> [Range; 2] {
        let ranges = [0, 1].map(|axis| without_outliers(self.positions.iter().map(|at| at[axis])).stretched(1.06));
        let per_pixel = [ranges[0].span() / AREA.width as f64, ranges[1].span() / AREA.height as f64];
        let factors = per_pixel.map(|own| per_pixel[0].max(per_pixel[1]) / own);
        // Columns in quite different units would leave a line.
        let is_isometric = self.is_isometric && factors.iter().all(|&factor| factor < 20.0);
        [0, 1].map(|axis| ranges[axis].stretched(if is_isometric { factors[axis] } else { 1.0 }))
    }
}

/// Plots positions in colours. A few points far from all others are left out, and counted in a note.
pub fn scatter(title: &str, plane: &Plane, coloring: Coloring) -> Figure {
    let mut figure = Figure::titled(title);
    let count = plane.positions.len();
    let colors = coloring.draw(&mut figure, count);
    let axes = Axes { area: AREA, ranges: plane.ranges() };
    let is_inside = |at: &[f64; 2]| (0..2).all(|axis| (0.0..=1.0).contains(&axes.ranges[axis].share(at[axis])));
    // Where points overlap, the later one shows. In a scrambled order, no group is favoured.
    let mut order: Vec<u32> = (0..count as u32).filter(|&node| is_inside(&plane.positions[node as usize])).collect();
    order.sort_unstable_by_key(|&node| node.wrapping_mul(0x9e37_79b1));
    let dots = order.iter().map(|&node| (axes.position(plane.positions[node as usize]), colors[node as usize]));

    if count <= MOST_DISCS {
        let radius = (90.0 / (count as f64).sqrt()).clamp(1.8, 4.5);
        figure.marks.extend(dots.map(|(centre, color)| Mark::Disc { centre, radius, color }));
    } else {
        let image = counted(dots, if count < FINE_FROM { 2 } else { 1 });
        figure.marks.push(Mark::Image { corner: [AREA.left, AREA.top], image });
    }
    axes.draw(&mut figure, [&plane.names[0], &plane.names[1]]);
    if order.len() < count {
        let note = format!("points beyond the axes: {}", grouped(count - order.len()));
        figure.write([WIDTH as f64 - 12.0, 662.0], Anchor::End, &note);
    }
    figure
}

/// The range of the values that are no farther from the bulk than the bulk is wide.
fn without_outliers(values: impl Iterator<Item = f64>) -> Range {
    let mut values: Vec<f64> = values.filter(|value| value.is_finite()).collect();
    if values.len() >= 100 {
        let tail = (OUTLYING_SHARE * values.len() as f64).ceil() as usize;
        let [low, high] =
            [tail, values.len() - 1 - tail].map(|rank| *values.select_nth_unstable_by(rank, f64::total_cmp).1);
        values.retain(|&value| low == high || (low - (high - low)..=high + (high - low)).contains(&value));
    }
    Range::of(values.into_iter())
}

/// Each pixel in the colour of its last dot, and the stronger the more dots it holds.
fn counted(dots: impl Iterator<Item = ([f64; 2], Color)>, side: usize) -> Image {
    let (mut image, mut counts) = (Image::blank(AREA.width, AREA.height), vec![0u32; AREA.width * AREA.height]);
    for ([x, y], color) in dots {
        let left = (x as usize).saturating_sub(AREA.left).min(AREA.width - side);
        let top = (y as usize).saturating_sub(AREA.top).min(AREA.height - side);
        for pixel in (0..side * side).map(|at| (top + at / side) * AREA.width + left + at % side) {
            (image.pixels[pixel], counts[pixel]) = (color, counts[pixel] + 1);
        }
    }
    let mut filled: Vec<u32> = counts.iter().copied().filter(|&count| count > 0).collect();
    filled.sort_unstable();
    let full = f64::from(filled.get(filled.len() * 9 / 10).copied().unwrap_or(1)).ln_1p();
    for (pixel, count) in image.pixels.iter_mut().zip(counts) {
        *pixel = blend(WHITE, *pixel, (0.3 + 0.7 * f64::from(count).ln_1p() / full).min(1.0));
    }
    image
}
