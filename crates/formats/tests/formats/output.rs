//! Result tables and their files.

use std::fs;
use std::io::{Cursor, Read, Write};
use std::path::Path;

use formats::{NodeIds, OutputFile, OutputFormat, Table};

use crate::support::written;

#[test]
fn text_stays_text_in_every_format() {
    let ids = NodeIds::Texts(["=1+1", "a\t\"b\"", "-5", "x,y"].into_iter().collect());
    let table = Table::of_nodes(&ids).column("score", |row| [-0.1, 1e-300, f64::INFINITY, 2.0][row]);
    let text = |format| String::from_utf8(written(&table, format)).unwrap();
    assert_eq!(text(OutputFormat::Tsv), "node\tscore\n=1+1\t-0.1\n\"a\t\"\"b\"\"\"\t1e-300\n-5\tinf\nx,y\t2.0\n");
    assert_eq!(text(OutputFormat::Csv), "node,score\n'=1+1,-0.1\n\"a\t\"\"b\"\"\",1e-300\n-5,inf\n\"x,y\",2.0\n");
    assert_eq!(table.write(OutputFormat::Csv, &mut Vec::new()).unwrap().escaped_formulas, 1);
    let json: serde_json::Value = serde_json::from_str(&text(OutputFormat::Json)).unwrap();
    assert_eq!((&json[1]["node"], &json[2]["score"]), (&"a\t\"b\"".into(), &"inf".into()));
}

#[test]
fn long_tables_keep_their_order() {
    let text = String::from_utf8(written(&Table::new(2_200_000).column("row", |row| row), OutputFormat::Tsv)).unwrap();
    assert!(text.lines().skip(1).map(|line| line.parse::<usize>().unwrap()).eq(0..2_200_000));
}

#[test]
fn archives_hold_the_arrays_as_numpy_specifies() {
    let ids = NodeIds::Texts(["é", "ab"].into_iter().collect());
    let table = Table::of_nodes(&ids).id_array(&ids).array("vectors", &[2, 1], &[0.5f64, 2.0][..]);
    let mut archive = zip::ZipArchive::new(Cursor::new(written(&table, OutputFormat::Npz))).unwrap();
    let mut member = |name| {
        let mut bytes = Vec::new();
        archive.by_name(name).unwrap().read_to_end(&mut bytes).unwrap();
        let data = bytes.split_off(10 + usize::from(bytes[8]));
        assert!(bytes.len() % 64 == 0 && bytes.ends_with(b"\n"));
        (String::from_utf8_lossy(&bytes[10..]).trim().to_string(), data)
    };
    let letters = [0xe9u32, 0, 0x61, 0x62].map(u32::to_le_bytes).concat();
    assert_eq!(member("ids.npy"), ("{'descr': '<U2', 'fortran_order': False, 'shape': (2, ), }".into(), letters));
    assert_eq!(member("vectors.npy").1, [0.5, 2.0].map(f64::to_le_bytes).concat());
}

#[test]
fn a_file_appears_whole_or_not_at_all() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("whole-or-not");
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    let path = folder.join("result.tsv");
    fs::write(&path, "old").unwrap();
    for (commit, content) in [(false, "old"), (true, "new")] {
        let mut file = OutputFile::create(&path).unwrap();
        file.write_all(b"new").and_then(|()| file.flush()).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        if commit {
            file.commit().unwrap()
        } else {
            drop(file)
        }
        assert_eq!((&fs::read_to_string(&path).unwrap()[..], fs::read_dir(&folder).unwrap().count()), (content, 1));
    }
}
