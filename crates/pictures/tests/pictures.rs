//! Plots by their pixels and their text, and images from file to graph.

use graph_core::Graph;
use graph_core::NO_GROUP;
use pictures::plot::{self, Coloring, Plane};
use pictures::segment::{ImageOptions, graph_from_image, label_image};
use pictures::{Color, Error, Image};

const WHITE: Color = [255; 3];

fn plane(positions: Vec<[f64; 2]>) -> Plane {
    Plane { positions, names: ["x".into(), "y".into()], is_isometric: false }
}

fn groups<'a>(groups: &'a [u32], names: &'a [String]) -> Coloring<'a> {
    Coloring::Groups { title: "cluster", groups, names }
}

fn pixel(image: &Image, x: usize, y: usize) -> Color {
    image.pixels()[y * image.width() + x]
}

fn png(size: [u32; 2], color: png::ColorType, depth: png::BitDepth, samples: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size[0], size[1]);
    encoder.set_color(color);
    encoder.set_depth(depth);
    encoder.write_header().unwrap().write_image_data(samples).unwrap();
    bytes
}

#[test]
fn a_spectrum_marks_the_largest_or_the_given_gap() {
    let values = [0.0, 0.3, 0.31, 0.32, 0.5, 0.51];
    assert!(plot::spectrum("", &values, None).to_svg().contains("gap after 4: 1.80e-1"));
    assert!(plot::spectrum("", &values, Some(2)).to_svg().contains("gap after 2: 1.00e-2"));
}

#[test]
fn many_points_keep_their_colours_in_a_small_file() {
    let positions: Vec<_> = (0..250_000).map(|at| [f64::from(at % 500), f64::from(at / 500)]).collect();
    let halves: Vec<u32> = positions.iter().map(|at| u32::from(at[0] >= 250.0)).collect();
    let figure = plot::scatter("", &plane(positions), groups(&halves, &[]));
    let image = figure.to_image();
    let mean =
        |left: usize, channel: usize| (0..50).map(|x| u32::from(pixel(&image, left + x, 300)[channel])).sum::<u32>();
    assert!(mean(200, 2) > mean(200, 0) && mean(550, 0) > mean(550, 2), "blue on the left, orange on the right");
    let svg = figure.to_svg();
    assert!(svg.len() < 300_000 && svg.contains("1 (125,000)"));
}

#[test]
fn a_far_outlier_is_left_out_and_counted() {
    let positions = (0..200).map(|at| [f64::from(at), 1.0 + f64::from(at % 7)]).chain([[1e12, 0.0]]).collect();
    let svg = plot::scatter("", &plane(positions), Coloring::Plain).to_svg();
    assert_eq!(svg.matches("<circle").count(), 200);
    assert!(svg.contains("points beyond the axes: 1"));
}

#[test]
fn names_stay_text() {
    let names = ["<b>&\u{0}".to_string()];
    let svg = plot::scatter("</text>", &plane(vec![[0.0; 2], [1.0; 2]]), groups(&[0, NO_GROUP], &names)).to_svg();
    assert!(svg.contains(">&lt;b&gt;&amp;  (1)<") && svg.contains(">&lt;/text&gt;<") && svg.contains(">none (1)<"));
}

#[test]
fn degenerate_values_still_make_a_figure() {
    for values in [vec![], vec![0.0], vec![5.0; 3], vec![1e-310, 2e-310], vec![-1e300, 1e300], vec![1e15, 1e15 + 1.0]] {
        let flat = plane(values.iter().map(|&value| [value, value]).collect());
        let coloring = Coloring::Values { title: "", values: &values };
        for figure in [plot::spectrum("", &values, None), plot::scatter("", &flat, coloring)] {
            assert!(!figure.to_svg().contains("NaN"), "{values:?}");
            assert_eq!(Image::decode(&figure.to_png()).unwrap(), figure.to_image());
        }
    }
}

#[test]
fn groups_become_blocks_on_the_diagonal() {
    let pairs = (0..40).flat_map(|a| (0..a).map(move |b| [a, b]));
    let graph = Graph::from_edges(40, &pairs.filter(|[a, b]| a % 2 == b % 2).collect::<Vec<_>>()).unwrap();
    let image = plot::adjacency("", &graph, groups(&[0, 1].repeat(20), &[])).to_image();
    let inked = |left: usize, top: usize| (0..200).filter(|x| pixel(&image, left + x, top) != WHITE).count();
    assert!(inked(150, 200) > 150 && inked(450, 500) > 150);
    assert_eq!((inked(450, 200), inked(150, 500)), (0, 0));
}

#[test]
fn grey_transparent_and_16_bit_images_are_read() {
    use png::{BitDepth, ColorType};
    let read =
        |color, depth, samples: &[u8]| Image::decode(&png([2, 1], color, depth, samples)).unwrap().pixels().to_vec();
    assert_eq!(read(ColorType::Grayscale, BitDepth::One, &[0x40]), [[0; 3], WHITE]);
    assert_eq!(read(ColorType::Rgba, BitDepth::Eight, &[1, 2, 3, 255, 9, 9, 9, 0]), [[1, 2, 3], WHITE]);
    assert_eq!(read(ColorType::Grayscale, BitDepth::Sixteen, &[0, 10, 0, 90]), [[0; 3], WHITE]);
}

/// A 16 × 8 JPEG, black on the left and red on the right.
#[test]
fn a_jpeg_is_read_and_bad_files_are_refused() {
    let jpeg = include_bytes!("halves.jpg");
    let image = Image::decode(jpeg).unwrap();
    assert_eq!((image.width(), image.height()), (16, 8));
    assert!(pixel(&image, 1, 1)[0] < 10 && pixel(&image, 14, 1)[0] > 240 && pixel(&image, 14, 1)[1] < 10);
    let whole = image.to_png();
    for cut in [&whole[..whole.len() / 2], &jpeg[..jpeg.len() - 12]] {
        assert!(matches!(Image::decode(cut), Err(Error::Damaged(_))));
    }
    assert_eq!(Image::decode(b"GIF89a").unwrap_err(), Error::UnknownFormat);
}

#[test]
fn a_jpeg_is_turned_as_its_exif_data_says() {
    let (start, rest) = include_bytes!("halves.jpg").split_at(2);
    let clockwise = b"\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let image = Image::decode(&[start, clockwise, rest].concat()).unwrap();
    assert_eq!((image.width(), image.height()), (8, 16));
    assert!(pixel(&image, 1, 1)[0] < 10 && pixel(&image, 1, 14)[0] > 240);
}

#[test]
fn pixel_weights_follow_the_formula() {
    let image = Image::new(2, vec![[0; 3], [0; 3], [0; 3], WHITE]).unwrap();
    let options = ImageOptions { superpixels: None, radius: 2.0, color_sigma: Some(100.0) };
    let weights: Vec<f64> = graph_from_image(&image, &options).unwrap().0.edges(0).map(|edge| edge.1).collect();
    let expected =
        [(1.0, 0.25), (1.0, 0.25), ((-1.0f64).exp(), 0.5f64)].map(|(like, far)| (like + 5e-4) * (-far).exp());
    assert!(weights.len() == 3 && weights.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5), "{weights:?}");
}

#[test]
fn superpixels_keep_to_an_edge_and_make_a_symmetric_graph() {
    let is_inside = |at: usize| (at % 203).abs_diff(90).pow(2) + (at / 203).abs_diff(70).pow(2) < 2500;
    let image = Image::new(203, (0..203 * 151).map(|at| if is_inside(at) { [200, 30, 30] } else { [20; 3] }).collect());
    let options = ImageOptions { superpixels: Some(300), ..ImageOptions::default() };
    let (graph, nodes) = graph_from_image(&image.unwrap(), &options).unwrap();
    let mut sides = vec![None; graph.node_count()];
    for (at, &node) in nodes.of_pixels.iter().enumerate() {
        assert_eq!(*sides[node as usize].get_or_insert(is_inside(at)), is_inside(at));
    }
    assert!((250..400).contains(&sides.len()) && graph.components().sizes.len() == 1);
    assert!((0..sides.len()).all(|a| graph.edges(a).all(|(b, weight)| graph.edges(b).any(|edge| edge == (a, weight)))));
}

#[test]
fn a_label_image_holds_the_cluster_numbers() {
    let image = Image::new(2, vec![WHITE; 2]).unwrap();
    for (clusters, expected) in [([3, NO_GROUP], &[3, 255][..]), ([1, 258], &[0, 1, 1, 2])] {
        let file = std::io::Cursor::new(label_image(&image, &clusters).unwrap());
        let mut samples = vec![0; expected.len()];
        png::Decoder::new(file).read_info().unwrap().next_frame(&mut samples).unwrap();
        assert_eq!(samples, expected);
    }
}
