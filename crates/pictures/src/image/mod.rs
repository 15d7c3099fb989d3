//! Images in memory, and as PNG files.

mod decode;
mod orientation;

use png::ColorType;

use crate::colors::WHITE;
use crate::{Color, Error};

/// The most pixels of an image.
pub(crate) const MAX_PIXELS: usize = 100_000_000;

/// Pixels in rows from the top left.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    width: usize,
    pub(crate) pixels: Vec<Color>,
}

impl Image {
    /// An image of whole rows of `width` pixels.
    pub fn new(width: usize, pixels: Vec<Color>) -> Result<Self, Error> {
        check_size(width, pixels.len().checked_div(width).unwrap_or(0))?;
        match pixels.len().is_multiple_of(width) {
            true => Ok(Self { width, pixels }),
            false => Err(Error::InvalidOption("the pixels must make whole rows")),
        }
    }

    pub(crate) fn blank(width: usize, height: usize) -> Self {
        Self { width, pixels: vec![WHITE; width * height] }
    }

    /// The pixels in a row.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The rows.
    pub fn height(&self) -> usize {
        self.pixels.len() / self.width
    }

    /// All pixels.
    pub fn pixels(&self) -> &[Color] {
        &self.pixels
    }

    /// The content of a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        self.encode(self.pixels.as_flattened(), |encoder| encoder.set_color(ColorType::Rgb))
    }

    /// A PNG file of this size with other samples, whose form `describe` sets.
    pub(crate) fn encode(&self, samples: &[u8], describe: impl FnOnce(&mut png::Encoder<&mut Vec<u8>>)) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width as u32, self.height() as u32);
        describe(&mut encoder);
        let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(samples));
        written.expect("the samples have the image's size, and a vector takes any length");
        bytes
    }
}

fn check_size(width: usize, height: usize) -> Result<(), Error> {
    let fits = (1..=MAX_PIXELS).contains(&width.saturating_mul(height));
    if fits { Ok(()) } else { Err(Error::BadSize { width, height }) }
}
