//! EXIF's orientation, by which a camera tells how to turn and mirror the pixels that it stored.

use super::Image;

const ORIENTATION_TAG: usize = 0x0112;

/// The image as a viewer shows it. Damaged EXIF data leaves it as it is.
pub(super) fn upright(stored: Image, exif: &[u8]) -> Image {
    let Some(code @ 2..=8) = orientation(exif) else { return stored };
    let (is_transposed, from_right, from_bottom) =
        (code >= 5, matches!(code, 2 | 3 | 7 | 8), matches!(code, 3 | 4 | 6 | 7));
    let width = if is_transposed { stored.height() } else { stored.width };
    let (last_x, last_y) = (stored.width - 1, stored.height() - 1);
    let pixel = |at: usize| {
        let (x, y) = if is_transposed { (at / width, at % width) } else { (at % width, at / width) };
        let (x, y) = (if from_right { last_x - x } else { x }, if from_bottom { last_y - y } else { y });
        stored.pixels[y * stored.width + x]
    };
    Image { width, pixels: (0..stored.pixels.len()).map(pixel).collect() }
}

/// EXIF data is a TIFF file: the byte order, the offset of a directory, and there a count and entries of 12 bytes.
fn orientation(exif: &[u8]) -> Option<usize> {
    let number = |at: usize, length: usize| {
        let (bytes, append) = (exif.get(at..)?.get(..length)?.iter(), |value, &byte| value << 8 | usize::from(byte));
        Some(if exif.starts_with(b"MM") { bytes.fold(0, append) } else { bytes.rfold(0, append) })
    };
    let directory = number(4, 4)?;
    let mut entries = (0..number(directory, 2)?).map(|entry| directory + 2 + 12 * entry);
    number(entries.find(|&entry| number(entry, 2) == Some(ORIENTATION_TAG))? + 8, 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_orientation_is_undone() {
        let stored = Image::new(3, b"abcdef".map(|letter| [letter; 3]).to_vec()).unwrap();
        let shown = ["abcdef", "cbafed", "fedcba", "defabc", "adbecf", "daebfc", "fcebda", "cfbead"];
        for (code, letters) in (1..).zip(shown) {
            let exif = [&b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0"[..], &[code, 0]].concat();
            let image = upright(stored.clone(), &exif);
            assert_eq!(image.pixels.iter().map(|pixel| char::from(pixel[0])).collect::<String>(), letters);
            assert_eq!(image.width, if code < 5 { 3 } else { 2 });
            assert!((0..exif.len()).all(|end| upright(stored.clone(), &exif[..end]) == stored));
        }
    }
}
