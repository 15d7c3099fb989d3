//! Tables of points.

use formats::{Error, Header, NodeIds, PointOptions, read_points};
use graph_core::points::Values;

use crate::support::{assert_refused, npy, npz, source};

const ROWS: [[f64; 2]; 3] = [[1.0, 2.0], [3.0, -4.0], [0.5, 6.0]];

fn rows(name: &str, content: impl AsRef<[u8]>, options: &PointOptions) -> Result<Vec<Vec<f64>>, Error> {
    let source = source(name, content);
    let points = read_points(&source, options)?.points;
    Ok((0..points.len()).map(|point| points.row(point)).collect())
}

fn plain(content: impl AsRef<[u8]>) -> Result<Vec<Vec<f64>>, Error> {
    rows("points", content, &PointOptions::default())
}

#[test]
fn every_spelling_of_one_table_gives_the_same_points() {
    for text in [
        "1,2\n3,-4\n0.5,6\n",
        "# x y\n  1  2\n3\t-4\n5e-1 +6\n",
        "x,  y\r\n1, 2\r\n3, -4\r\n.5, 6\r\n",
        "Länge;Breite\n1;2\n3;-4\n0,5;6\n",
        "x,y\n1,2\n3,(4)\n0.5,6\n",
        "1,0\t2,0\n3\t-4\n0,5\t6\n",
        "A,1,2\nB,3,−4\nC,0.5,6\n",
        "id,x,y,note,class\n7,1,2,,0\n8,3,-4,new,1\n9,0.5,6,old,0\n",
        ",0,1\n0,1,2\n1,3,-4\n2,0.5,6\n",
        "% note\n@RELATION r\n@attribute 'x 1' REAL\n@ATTRIBUTE y numeric\n@attribute c{a,'b,c'}\n@data\n1,2,a\n3,-4,'b,c'\n0.5,6,a\n",
    ] {
        assert_eq!(plain(text).unwrap(), ROWS, "{text:?}");
    }
}

#[test]
fn id_and_label_columns_are_no_coordinates() {
    let source = source("t", "kind,x,y,name\ncat,1,2,p\ndog,3,-4,q\n");
    let options = PointOptions { id_column: Some("name".into()), label_column: Some("1".into()), ..Default::default() };
    let loaded = read_points(&source, &options).unwrap();
    assert_eq!(loaded.points.row(1), ROWS[1]);
    assert_eq!(loaded.ids, NodeIds::Texts(["p", "q"].into_iter().collect()));
    assert_eq!(loaded.labels, Some(["cat", "dog"].into_iter().collect()));
    assert_refused(rows("t", "kind,x,name\ncat,1,p\ndog,3,p\n", &options), Some(3), "used before");
}

#[test]
fn bad_cells_are_refused_with_line_and_column() {
    assert_refused(plain("1,2\n3,nan\n"), Some(2), "column 2");
    assert_refused(plain("x,y\n1,2\n3,cat\n"), Some(3), "column 2 ('y')");
    assert_refused(plain("5 kg,1,2\n6 kg,3,4\n"), Some(1), "--label-column");
    assert_refused(plain("1,2\n3,4,5\n"), Some(2), "number of cells");
    assert_refused(plain("#DIV/0!,2\n3,4\n"), Some(1), "'#DIV/0!'");
    assert_refused(plain("1,5;2\n1.234;2\n"), Some(2), "decimal mark");
    assert_refused(plain("x,y\n"), None, "no points");
    let numbered = "0,1\n1.0,2.0\n3.0,-4.0\n0.5,6.0\n";
    assert_refused(plain(numbered), Some(1), "--header");
    assert_eq!(rows("t", numbered, &PointOptions { header: Header::Yes, ..Default::default() }).unwrap(), ROWS);
}

#[test]
fn binary_files_in_any_order_and_number_type() {
    let flat = ROWS.as_flattened();
    let singles = |encode: fn(f32) -> [u8; 4]| flat.iter().flat_map(|&value| encode(value as f32)).collect::<Vec<_>>();
    let by_columns: Vec<_> = [0, 2, 4, 1, 3, 5].into_iter().flat_map(|at| flat[at].to_be_bytes()).collect();
    let halves: Vec<_> =
        [0x3c00u16, 0x4000, 0x4200, 0xc400, 0x3800, 0x4600].into_iter().flat_map(u16::to_le_bytes).collect();
    for file in [
        npy("<f4", false, "(3, 2)", &singles(f32::to_le_bytes)),
        npy(">f8", true, "(3, 2)", &by_columns),
        npy("<f2", false, "(3, 1, 2)", &halves),
        [&[0, 0, 0x0d, 2, 0, 0, 0, 3, 0, 0, 0, 2], &singles(f32::to_be_bytes)[..]].concat(),
        npz("csc", [3, 2], &[0, 3, 6], &[0, 1, 2, 0, 1, 2], &[1., 3., 0.5, 2., -4., 6.], true),
    ] {
        assert_eq!(plain(&file).unwrap(), ROWS);
        assert_refused(plain(&file[..file.len() - 4]), None, "truncated");
    }
    let fvecs: Vec<_> = singles(f32::to_le_bytes).chunks(8).flat_map(|point| [&[2, 0, 0, 0], point].concat()).collect();
    assert_eq!(rows("p.fvecs", &fvecs, &Default::default()).unwrap(), ROWS);
    assert_refused(rows("p.fvecs", &fvecs[..32], &Default::default()), None, "point 2");
    assert_refused(plain(npy("<f2", false, "(1, 1)", &[0, 0x7c])), None, "inf");
    assert_refused(plain(npy("|O", false, "(1, 1)", &[0])), None, "dtype");
}

#[test]
fn bytes_are_not_copied() {
    let source = source("images", [0, 0, 8, 3, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 1, 7, 9]);
    let loaded = read_points(&source, &Default::default()).unwrap();
    assert!(matches!(loaded.points.values(), Values::U8(std::borrow::Cow::Borrowed([7, 9]))));
}
