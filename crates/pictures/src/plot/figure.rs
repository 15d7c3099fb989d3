//! A figure as a list of marks, in pixels from the top left.

use crate::colors::INK;
use crate::{Color, Image};

pub(super) const WIDTH: usize = 900;
pub(super) const HEIGHT: usize = 680;
/// The size of ordinary text.
pub(super) const TEXT: f64 = 14.0;
const TITLE: f64 = 18.0;

/// A picture that is ready to be written.
#[derive(Clone, Debug)]
pub struct Figure {
    pub(super) size: [usize; 2],
    /// From the back to the front.
    pub(super) marks: Vec<Mark>,
}

/// A rectangle of whole pixels.
#[derive(Clone, Copy, Debug)]
pub(super) struct Area {
    pub left: usize,
    pub top: usize,
    pub width: usize,
    pub height: usize,
}

/// Which part of a text lies at its position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
    /// The middle of a text that runs upwards.
    Upright,
}

#[derive(Clone, Debug)]
pub(super) enum Mark {
    Box(Area, Color),
    Disc {
        centre: [f64; 2],
        radius: f64,
        color: Color,
    },
    /// The position is on the baseline.
    Text {
        position: [f64; 2],
        size: f64,
        anchor: Anchor,
        text: String,
    },
    Image {
        corner: [usize; 2],
        image: Image,
    },
}

impl From<Image> for Figure {
    fn from(image: Image) -> Self {
        Self { size: [image.width(), image.height()], marks: vec![Mark::Image { corner: [0, 0], image }] }
    }
}

impl Figure {
    pub(super) fn titled(title: &str) -> Self {
        let (position, text) = ([WIDTH as f64 / 2.0, 32.0], printable(title, 80));
        Self { size: [WIDTH, HEIGHT], marks: vec![Mark::Text { position, size: TITLE, anchor: Anchor::Middle, text }] }
    }

    pub(super) fn fill(&mut self, area: Area, color: Color) {
        self.marks.push(Mark::Box(area, color));
    }

    /// Draws a line just outside an area.
    pub(super) fn outline(&mut self, Area { left, top, width, height }: Area) {
        for top in [top - 1, top + height] {
            self.fill(Area { left: left - 1, top, width: width + 2, height: 1 }, INK);
        }
        for left in [left - 1, left + width] {
            self.fill(Area { left, top, width: 1, height }, INK);
        }
    }

    pub(super) fn write(&mut self, position: [f64; 2], anchor: Anchor, text: &str) {
        self.marks.push(Mark::Text { position, size: TEXT, anchor, text: printable(text, 100) });
    }
}

/// A text of at most so many characters, without those that XML forbids.
pub(super) fn printable(text: &str, most: usize) -> String {
    let is_cut = text.chars().nth(most).is_some();
    let replace =
        |letter: char| if letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}') { ' ' } else { letter };
    text.chars().take(most - usize::from(is_cut)).map(replace).chain(is_cut.then_some('…')).collect()
}

/// A count with commas between the thousands.
pub(super) fn grouped(count: usize) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1000), count % 1000) }
}
