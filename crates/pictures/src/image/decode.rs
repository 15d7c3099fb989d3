//! Reading PNG and JPEG files.

use std::io::Cursor;

use png::{BitDepth, Transformations};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::{Image, check_size, orientation};
use crate::Error;
use crate::colors::{WHITE, blend};

impl Image {
    /// Reads a PNG or a JPEG. What is transparent lies on white, 16-bit samples are stretched to 8 bits, and a JPEG is
    /// turned as its EXIF orientation says.
    pub fn decode(bytes: &[u8]) -> Result<Self, Error> {
        match bytes {
            [0x89, b'P', b'N', b'G', ..] => decode_png(bytes),
            [0xff, 0xd8, ..] => decode_jpeg(bytes),
            _ => Err(Error::UnknownFormat),
        }
    }
}

fn damaged(cause: impl ToString) -> Error {
    Error::Damaged(cause.to_string().trim().into())
}

fn decode_png(bytes: &[u8]) -> Result<Image, Error> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::EXPAND);
    let header = decoder.read_header_info().map_err(damaged)?;
    check_size(header.width as usize, header.height as usize)?;
    let mut reader = decoder.read_info().map_err(damaged)?;
    let mut samples = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let frame = reader.next_frame(&mut samples).map_err(damaged)?;
    samples.truncate(frame.buffer_size());
    let channels = frame.color_type.samples();
    if frame.bit_depth == BitDepth::Sixteen {
        samples = stretch(samples.as_chunks().0, channels);
    }
    let pixels = samples.chunks_exact(channels).map(|pixel| match *pixel {
        [grey, alpha] => blend(WHITE, [grey; 3], f64::from(alpha) / 255.0),
        [red, green, blue] => [red, green, blue],
        [red, green, blue, alpha] => blend(WHITE, [red, green, blue], f64::from(alpha) / 255.0),
        _ => [pixel[0]; 3],
    });
    Image::new(frame.width as usize, pixels.collect())
}

/// Maps the range that the colours use to 8 bits, since instruments often fill only a little of 16.
fn stretch(samples: &[[u8; 2]], channels: usize) -> Vec<u8> {
    let is_color = |at: usize| channels % 2 == 1 || at % channels != channels - 1;
    let values = || samples.iter().map(|&sample| u32::from(u16::from_be_bytes(sample))).enumerate();
    let colors = values().filter(|&(at, _)| is_color(at));
    let (low, high) = colors.fold((u32::MAX, 0), |(low, high), (_, value)| (low.min(value), high.max(value)));
    let narrow =
        |(at, value): (usize, u32)| if is_color(at) { (value - low) * 255 / (high - low).max(1) } else { value >> 8 };
    values().map(|sample| narrow(sample) as u8).collect()
}

fn decode_jpeg(bytes: &[u8]) -> Result<Image, Error> {
    let options = DecoderOptions::default().jpeg_set_out_colorspace(ColorSpace::RGB).set_strict_mode(true);
    let options = options.set_max_width(u16::MAX.into()).set_max_height(u16::MAX.into());
    let mut decoder = JpegDecoder::new_with_options(Cursor::new(bytes), options);
    decoder.decode_headers().map_err(damaged)?;
    let (width, height) = decoder.dimensions().unwrap_or_default();
    check_size(width, height)?;
    let stored = Image::new(width, decoder.decode().map_err(damaged)?.as_chunks().0.to_vec())?;
    Ok(orientation::upright(stored, decoder.exif().map_or(&[], Vec::as_slice)))
}
