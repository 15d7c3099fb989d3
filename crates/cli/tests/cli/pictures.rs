//! `--plot` and `--image`.

use pictures::Image;

use crate::points::{circles, same_groups};
use crate::support::{Folder, cycle};

fn open(folder: &Folder, name: &str) -> Image {
    Image::decode(&std::fs::read(folder.0.join(name)).unwrap()).unwrap()
}

#[test]
fn every_kind_of_plot_is_drawn() {
    let (folder, _) = circles();
    for (kind, words) in [
        ("points", "principal component 1"),
        ("spectrum", "gap after 3"),
        ("embedding", "eigenvector 2"),
        ("adjacency", "1,800 nodes ordered by group"),
    ] {
        folder.run(&format!("cluster --points old.csv -k 3 --plot p.svg --plot-kind {kind}")).table();
        assert!(folder.text("p.svg").contains(words), "{kind}");
    }
    folder.run("eigs --points old.csv -k 6 --plot p.png").table();
    assert_eq!(open(&folder, "p.png").width(), 900);
}

#[test]
fn a_plot_that_cannot_be_made_leaves_no_file() {
    let folder = Folder::new().with("g.txt", cycle(9));
    folder.run("eigs g.txt -k 3 --plot p.pdf").assert_refused(2, ".png or .svg");
    folder.run("eigs g.txt -k 3 -o p.png").assert_refused(2, "p.png");
    folder.run("eigs g.txt -k 3 --plot p.png --plot-kind points -o e.tsv").assert_refused(2, "needs --points");
    folder.run("eigs g.txt -k 30 --plot p.png").assert_refused(1, "9 nodes");
    assert_eq!(folder.files(), ["g.txt"]);
}

#[test]
fn discs_on_a_noisy_slope_come_out_as_discs() {
    let disc = |at: usize| {
        [40, 110, 180].iter().position(|&x| (at % 220).abs_diff(x).pow(2) + (at / 220).abs_diff(60).pow(2) < 700)
    };
    let shade = |at: usize| {
        let noise = ((at as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32).pow(2) >> 20 & 15;
        [(20 + at % 220 / 3 + disc(at).map_or(0, |_| 100) + noise as usize) as u8; 3]
    };
    let image = Image::new(220, (0..220 * 120).map(shade).collect()).unwrap();
    let (folder, truth) = (Folder::new().with("i.png", image.to_png()), (0..220 * 120).map(disc).collect::<Vec<_>>());
    assert!(same_groups(&folder.run("cluster --image i.png -k 4").column::<i64>("cluster"), &truth));
    folder.run("cluster --image i.png -k 4 -o labels.png --plot overlay.png").table();
    assert!(same_groups(open(&folder, "labels.png").pixels(), &truth));
    assert_eq!(open(&folder, "overlay.png").height(), 120);
    assert!(folder.run("info --image i.png").table().contains(&vec!["nodes", "26400"]));
    folder.with("i.png", "text").run("cluster --image i.png -k 2").assert_refused(1, "neither a PNG nor a JPEG");
}
