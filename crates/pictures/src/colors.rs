//! The colours of groups and of values.

use graph_core::NO_GROUP;

/// Red, green and blue in sRGB.
pub type Color = [u8; 3];

pub(crate) const WHITE: Color = [255; 3];
pub(crate) const INK: Color = [40, 44, 52];
pub(crate) const GREY: Color = [176, 180, 186];

/// Tableau's ten colours, with a navy in place of their grey.
const FIRST_GROUPS: [u32; 10] =
    [0x1f77b4, 0xff7f0e, 0x2ca02c, 0xd62728, 0x9467bd, 0x8c564b, 0xe377c2, 0x17becf, 0xbcbd22, 0x1a2a6c];
/// Evenly spaced colours of van der Walt and Smith's viridis.
const RAMP: [u32; 9] = [0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725];

fn from_hex(hex: u32) -> Color {
    let [_, red, green, blue] = hex.to_be_bytes();
    [red, green, blue]
}

/// The colour of a group. After the first ten, low-discrepancy sequences of hue, saturation and brightness keep close
/// numbers far apart.
pub(crate) fn of_group(group: u32) -> Color {
    if let Some(&hex) = FIRST_GROUPS.get(group as usize) {
        return from_hex(hex);
    } else if group == NO_GROUP {
        return GREY;
    }
    let [hue, saturation, brightness] = [0.618_034, 0.414_214, 0.732_051].map(|step| (f64::from(group) * step).fract());
    [5.0, 3.0, 1.0].map(|channel| {
        let sector = (channel + 6.0 * hue) % 6.0;
        let dimming = (0.55 + 0.45 * saturation) * sector.min(4.0 - sector).clamp(0.0, 1.0);
        ((140.0 + 115.0 * brightness) * (1.0 - dimming)) as u8
    })
}

/// The colour of a share from 0 to 1, from dark to light.
pub(crate) fn of_share(share: f64) -> Color {
    let place = share.clamp(0.0, 1.0) * (RAMP.len() - 1) as f64;
    let below = (place as usize).min(RAMP.len() - 2);
    blend(from_hex(RAMP[below]), from_hex(RAMP[below + 1]), place - below as f64)
}

/// One colour under another of some opacity.
pub(crate) fn blend(under: Color, over: Color, opacity: f64) -> Color {
    [0, 1, 2].map(|at| (f64::from(under[at]) * (1.0 - opacity) + f64::from(over[at]) * opacity + 0.5) as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Programs that expand a label image's palette must still tell its clusters apart.
    #[test]
    fn the_groups_of_a_palette_differ() {
        let colors: std::collections::HashSet<Color> = (0..255).chain([NO_GROUP]).map(of_group).collect();
        assert_eq!(colors.len(), 256);
    }
}
