//! A figure as pixels, with text in the embedded DejaVu Sans.

use ab_glyph::{Font, FontRef, ScaleFont, point};

use super::figure::{Anchor, Figure, Mark};
use crate::colors::{INK, blend};
use crate::{Color, Image};

impl Figure {
    /// The content of a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        self.to_image().to_png()
    }

    /// The pixels.
    pub fn to_image(&self) -> Image {
        let font = FontRef::try_from_slice(dejavu::sans::regular()).expect("the font is embedded");
        let mut canvas = Image::blank(self.size[0], self.size[1]);
        for mark in &self.marks {
            match mark {
                Mark::Box(area, color) => {
                    for row in canvas.pixels.chunks_mut(self.size[0]).skip(area.top).take(area.height) {
                        row.iter_mut().skip(area.left).take(area.width).for_each(|pixel| *pixel = *color);
                    }
                }
                Mark::Disc { centre, radius, color } => draw_disc(&mut canvas, *centre, *radius, *color),
                Mark::Text { position, size, anchor, text } => {
                    draw_text(&mut canvas, &font, *position, *size, *anchor, text)
                }
                Mark::Image { corner: [left, top], image } => {
                    let rows = canvas.pixels.chunks_mut(self.size[0]).skip(*top);
                    for (row, pixels) in rows.zip(image.pixels.chunks(image.width())) {
                        row[*left..][..pixels.len()].copy_from_slice(pixels);
                    }
                }
            }
        }
        canvas
    }
}

/// Colours a part of a pixel, unless it lies outside.
fn paint(canvas: &mut Image, [x, y]: [i64; 2], color: Color, coverage: f64) {
    let width = canvas.width();
    if (0..width as i64).contains(&x) && (0..canvas.height() as i64).contains(&y) {
        let pixel = &mut canvas.pixels[y as usize * width + x as usize];
        *pixel = blend(*pixel, color, coverage.clamp(0.0, 1.0));
    }
}

fn draw_disc(canvas: &mut Image, centre: [f64; 2], radius: f64, color: Color) {
    let around = |middle: f64| (middle - radius - 1.0) as i64..=(middle + radius + 1.0) as i64;
    for (x, y) in around(centre[1]).flat_map(|y| around(centre[0]).map(move |x| (x, y))) {
        let distance = (x as f64 + 0.5 - centre[0]).hypot(y as f64 + 0.5 - centre[1]);
        paint(canvas, [x, y], color, radius + 0.5 - distance);
    }
}

fn draw_text(canvas: &mut Image, font: &FontRef, position: [f64; 2], size: f64, anchor: Anchor, text: &str) {
    // A size is that of the em square, as in SVG, whereas ab_glyph scales from descent to ascent.
    let font = font.as_scaled(size as f32 * font.height_unscaled() / font.units_per_em().unwrap_or(2048.0));
    let length: f32 = text.chars().map(|letter| font.h_advance(font.glyph_id(letter))).sum();
    let mut pen = match anchor {
        Anchor::Start => 0.0,
        Anchor::Middle | Anchor::Upright => -length / 2.0,
        Anchor::End => -length,
    };
    let [x, y] = position.map(|at| at.round() as i64);
    for letter in text.chars() {
        let mut glyph = font.scaled_glyph(letter);
        glyph.position = point(pen, 0.0);
        pen += font.h_advance(glyph.id);
        let Some(outline) = font.outline_glyph(glyph) else { continue };
        let corner = outline.px_bounds().min;
        outline.draw(|along, down, coverage| {
            let (along, down) = (corner.x as i64 + i64::from(along), corner.y as i64 + i64::from(down));
            let pixel = if anchor == Anchor::Upright { [x + down, y - along] } else { [x + along, y + down] };
            paint(canvas, pixel, INK, coverage.into());
        });
    }
}
