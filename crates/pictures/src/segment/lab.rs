//! CIELAB colours, between which the Euclidean distance follows what the eye sees.

use rayon::prelude::*;

use crate::Color;

pub(super) type Lab = [f32; 3];

/// From linear sRGB to XYZ, relative to the white of D65.
const TO_XYZ: [[f32; 3]; 3] = [[0.43395, 0.37621, 0.18984], [0.21267, 0.71515, 0.07218], [0.01776, 0.10947, 0.87277]];

pub(super) fn to_lab(colors: &[Color]) -> Vec<Lab> {
    let linear: [f32; 256] = std::array::from_fn(|level| match level as f32 / 255.0 {
        share @ ..0.04045 => share / 12.92,
        share => ((share + 0.055) / 1.055).powf(2.4),
    });
    let perceived = |share: f32| if share > 0.008856 { share.cbrt() } else { 7.787 * share + 16.0 / 116.0 };
    let convert = |color: &Color| {
        let [red, green, blue] = color.map(|level| linear[usize::from(level)]);
        let [x, y, z] = TO_XYZ.map(|row| perceived(row[0] * red + row[1] * green + row[2] * blue));
        [116.0 * y - 16.0, 500.0 * (x - y), 200.0 * (y - z)]
    };
    colors.par_iter().with_min_len(4096).map(convert).collect()
}

#[inline]
pub(super) fn squared<const N: usize>(a: [f32; N], b: [f32; N]) -> f32 {
    (0..N).map(|axis| (a[axis] - b[axis]).powi(2)).sum()
}
