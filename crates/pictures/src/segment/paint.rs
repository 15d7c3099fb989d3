//! The clusters of an image's pixels as pictures.

use graph_core::NO_GROUP;
use png::{BitDepth, ColorType};

use crate::colors::{WHITE, blend, of_group};
use crate::{Error, Image};

const TINT: f64 = 0.4;

/// A PNG file whose samples are the clusters of the pixels: indices into a palette if all are below 255, and otherwise
/// 16-bit grey. [`NO_GROUP`] becomes the highest sample.
pub fn label_image(image: &Image, clusters: &[u32]) -> Result<Vec<u8>, Error> {
    assert_eq!(clusters.len(), image.pixels.len(), "a cluster for each pixel");
    match clusters.iter().filter(|&&cluster| cluster != NO_GROUP).max() {
        Some(0xffff..) => Err(Error::TooManyClusters),
        Some(0xff..) => {
            let samples: Vec<u8> = clusters.iter().flat_map(|&cluster| (cluster as u16).to_be_bytes()).collect();
            Ok(image.encode(&samples, |encoder| encoder.set_depth(BitDepth::Sixteen)))
        }
        _ => Ok(image.encode(&clusters.iter().map(|&cluster| cluster as u8).collect::<Vec<_>>(), |encoder| {
            encoder.set_color(ColorType::Indexed);
            encoder.set_palette((0..0xff).chain([NO_GROUP]).flat_map(of_group).collect::<Vec<_>>());
        })),
    }
}

/// The image with each cluster tinted and outlined.
pub fn overlay(image: &Image, clusters: &[u32]) -> Image {
    assert_eq!(clusters.len(), image.pixels.len(), "a cluster for each pixel");
    let (width, mut tinted) = (image.width(), image.clone());
    let thickness = 1 + width.min(image.height()) / 700;
    for (at, pixel) in tinted.pixels.iter_mut().enumerate() {
        let differs = |step: usize| clusters.get(at + step).is_some_and(|&other| other != clusters[at]);
        let is_border = differs(thickness * width) || (at % width + thickness < width && differs(thickness));
        *pixel = if is_border { WHITE } else { blend(*pixel, of_group(clusters[at]), TINT) };
    }
    tinted
}
