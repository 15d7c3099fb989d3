//! Axes: from values to pixels, and their ticks.

use super::figure::{Anchor, Area, Figure, TEXT, grouped};
use crate::colors::INK;

const TICK_LENGTH: usize = 5;
/// An axis has at most about this many ticks.
const TICKS: f64 = 8.0;

/// The values along an axis.
#[derive(Clone, Copy, Debug)]
pub(super) struct Range {
    pub low: f64,
    pub high: f64,
    /// Whether only whole numbers get a tick.
    pub counts: bool,
}

impl Range {
    /// The range of the finite values, which is never empty.
    pub fn of(values: impl Iterator<Item = f64>) -> Self {
        let finite = values.filter(|value| value.is_finite());
        let (low, high) = finite
            .fold(None, |ends, it| ends.map_or(Some((it, it)), |(a, b)| Some((it.min(a), it.max(b)))))
            .unwrap_or((0.0, 1.0));
        let margin = if low < high {
            0.0
        } else if low == 0.0 {
            1.0
        } else {
            low.abs() / 2.0
        };
        Self { low: low - margin, high: high + margin, counts: false }
    }

    pub fn span(self) -> f64 {
        self.high - self.low
    }

    /// The range around the same middle that is so many times as long.
    pub fn stretched(self, factor: f64) -> Self {
        let margin = self.span() * (factor - 1.0) / 2.0;
        Self { low: self.low - margin, high: self.high + margin, ..self }
    }

    /// How far along a value lies, from 0 to 1.
    pub fn share(self, value: f64) -> f64 {
        (value - self.low) / self.span()
    }

    /// Round values, each as its share and its text.
    pub fn ticks(self) -> Vec<(f64, String)> {
        let largest = self.low.abs().max(self.high.abs());
        // Far from 0, the texts are long.
        let most = if largest > 1e3 * self.span() { TICKS / 2.0 } else { TICKS };
        let least = (self.span() / most).max(if self.counts { 1.0 } else { f64::MIN_POSITIVE });
        let power = 10f64.powf(least.log10().floor());
        let step = power * [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power >= least).unwrap_or(10.0);
        let exponent = |value: f64| (value.log10() + 1e-9).floor();
        let text = |value: f64| match value {
            _ if self.counts => grouped(value as usize),
            0.0 => "0".into(),
            _ if (1e-3..1e7).contains(&largest) => format!("{value:.*}", (-exponent(step)).clamp(0.0, 16.0) as usize),
            _ => format!("{value:.*e}", (exponent(value.abs()) - exponent(step)).clamp(0.0, 16.0) as usize),
        };
        let values = (0..=TICKS as u32).map(|tick| ((self.low / step).ceil() + f64::from(tick)) * step);
        values.filter(|&value| value <= self.high + 1e-9 * step).map(|value| (self.share(value), text(value))).collect()
    }
}

/// An area with a range to the right and one upwards.
pub(super) struct Axes {
    pub area: Area,
    pub ranges: [Range; 2],
}

impl Axes {
    /// The position of a point in the figure.
    pub fn position(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        self.at_shares([self.ranges[0].share(x), self.ranges[1].share(y)])
    }

    fn at_shares(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let Area { left, top, width, height } = self.area;
        [left as f64 + x * width as f64, top as f64 + (1.0 - y) * height as f64]
    }

    /// Draws the frame, the ticks and the names.
    pub fn draw(&self, figure: &mut Figure, names: [&str; 2]) {
        let (left, bottom) = (self.area.left, self.area.top + self.area.height);
        figure.outline(self.area);
        for (share, text) in self.ranges[0].ticks() {
            let [x, y] = self.at_shares([share, 0.0]);
            figure.fill(Area { left: x as usize, top: bottom, width: 1, height: TICK_LENGTH }, INK);
            figure.write([x, y + 1.6 * TEXT], Anchor::Middle, &text);
        }
        for (share, text) in self.ranges[1].ticks() {
            let [x, y] = self.at_shares([0.0, share]);
            figure.fill(Area { left: left - TICK_LENGTH, top: y as usize, width: TICK_LENGTH, height: 1 }, INK);
            figure.write([x - 0.7 * TEXT, y + 0.35 * TEXT], Anchor::End, &text);
        }
        let [x, y] = self.at_shares([0.5, 0.5]);
        figure.write([x, bottom as f64 + 3.3 * TEXT], Anchor::Middle, names[0]);
        figure.write([1.5 * TEXT, y], Anchor::Upright, names[1]);
    }
}
