//! A figure as SVG.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::figure::{Anchor, Area, Figure, Mark};
use crate::Color;
use crate::colors::INK;

impl Figure {
    /// The content of an SVG file.
    pub fn to_svg(&self) -> String {
        let [width, height] = self.size;
        let marks: String = self.marks.iter().map(|mark| element(mark) + "\n").collect();
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" width=\"{width}\" \
             height=\"{height}\" viewBox=\"0 0 {width} {height}\" font-family=\"DejaVu Sans, Verdana, sans-serif\" \
             fill=\"{}\">\n<rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n{marks}</svg>\n",
            hex(INK)
        )
    }
}

fn element(mark: &Mark) -> String {
    match mark {
        Mark::Box(Area { left, top, width, height }, color) => {
            format!(r#"<rect x="{left}" y="{top}" width="{width}" height="{height}" fill="{}"/>"#, hex(*color))
        }
        Mark::Disc { centre: [x, y], radius, color } => {
            format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" fill="{}"/>"#, hex(*color))
        }
        Mark::Text { position: [x, y], size, anchor, text } => {
            let placement = match anchor {
                Anchor::Start => String::new(),
                Anchor::Middle => r#" text-anchor="middle""#.into(),
                Anchor::End => r#" text-anchor="end""#.into(),
                Anchor::Upright => format!(r#" text-anchor="middle" transform="rotate(-90 {x:.1} {y:.1})""#),
            };
            let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
            format!(r#"<text x="{x:.1}" y="{y:.1}" font-size="{size}"{placement}>{text}</text>"#)
        }
        Mark::Image { corner: [x, y], image } => format!(
            r#"<image x="{x}" y="{y}" width="{}" height="{}" xlink:href="data:image/png;base64,{}"/>"#,
            image.width(),
            image.height(),
            BASE64_STANDARD.encode(image.to_png())
        ),
    }
}

fn hex([red, green, blue]: Color) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
