//! Edge lists as people save them.

use std::io::Read;

use formats::{Header, NegativeWeights, NodeIds, Source};
use graph_core::Repeats;

use crate::support::{assert_refused, read, read_with, spelled};

#[test]
fn every_spelling_of_one_list_gives_one_graph() {
    let utf16: Vec<u8> = "\u{feff}1\t2\t1.5\r\n2\t10\t1\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(spelled(read("g", utf16)), "1-2*1.5 2-10");
    for text in [
        "1 2 1.5\n2 10 1",
        "# Nodes: 99 Edges: 99\n% note\n  10\t2  1\n\n \n1 2\t15e-1 # note\n",
        "\u{feff}1,2,1.5\r\n2,10,1\r\n",
        "1,2,1.5\r2,10,1\r",
        "\"1\", \"2\", \"1.5\",\n2 , 10 , 1,\n,,,\n",
        "sep=;\nfrom;to;strength\n1;2;1,5\n2;10;1\n",
        "1 2 1,5\n2 10 1\n",
        "Weight,Type,Target,Source\n1.5,Directed,2,1\n1,Directed,10,2\n",
        ",a,b,c\n0,1,2,1.5\n1,2,10,1\n",
        "1.000000e+00 2.000000e+00 1.5\n2 1.000000e+01 1\n",
        "Report,,\n,,\nGroup,,\nsource,target,weight\n-,-,(kg)\n1,2,1.5\n2,10,1\n",
        "Who knows whom in town\n\n1 2 1.5\n2 10 1\n",
        "```csv\n1,2,1.5\n2,10,1\n```\n",
        "\"a\" \"b\" \"c\"\n\"1\" 1 2 1.5\n\"2\" 2 10 1\n",
        "1 2 1.5\n2 1e+01 1\n",
        "1|2|1.5\n2|10|1\n",
        "1 2 1.5 1082040961\n2 10 1 1082040962\n",
    ] {
        assert_eq!(spelled(read("g", text)), "1-2*1.5 2-10", "{text:?}");
    }
}

#[test]
fn ids_of_any_kind_are_kept_and_ordered() {
    let huge = read("g", "1099511627781 5\n-3 5\n").unwrap().ids;
    assert_eq!(huge, NodeIds::Integers(vec![-3, 5, 1099511627781]));
    assert_eq!(spelled(read("g", "100000000000000000000 9\n7 007\n")), "7-007 9-100000000000000000000");
    assert_eq!(spelled(read("g", "New York\tSão Paulo\nRome\tNew York\n")), "New York-Rome New York-São Paulo");
    assert_eq!(spelled(read("g", "\"a,\"\"b\"\"\",\"c\nd\"\n")), "a,\"b\"-c\nd");
}

#[test]
fn many_ids_of_every_length_are_told_apart_and_sorted() {
    let id = |node: usize| format!("{}{node}", &"abcdefghijklmnopqrst"[..node % 20]);
    let text: String = (0..50_000).map(|node| format!("{},{}\n", id(node), id((node + 1) % 50_000))).collect();
    let loaded = read("g", text).unwrap();
    let mut wanted: Vec<_> = (0..50_000).map(id).collect();
    wanted.sort_by_key(|id| (id.parse().unwrap_or(usize::MAX), id.clone()));
    assert_eq!(loaded.ids, NodeIds::Texts(wanted.into_iter().collect()));
    assert!(loaded.graph.degrees().iter().all(|&degree| degree == 2.0));
}

#[test]
fn two_spellings_of_an_accent_are_one_node_and_one_spelling_is_kept() {
    assert_eq!(spelled(read("g", "a Zoe\u{308}\nZoë z\n")), "Zoë-a Zoë-z");
    let alone = read("g", "a Zoe\u{308}\n").unwrap().ids;
    assert_eq!((&alone.get(0).to_string()[..], alone.finder()("Zoë")), ("Zoe\u{308}", Some(0)));
}

#[test]
fn thousands_are_read_where_one_cell_settles_the_marks() {
    for text in ["1\t2\t1,234.5\n2\t3\t2,000\n", "1;2;1.234,5\n2;3;2.000\n", "1;2;1\u{a0}234,5\n2;3;2\u{202f}000\n"] {
        assert_eq!(spelled(read("g", text)), "1-2*1234.5 2-3*2000", "{text:?}");
    }
}

#[test]
fn words_above_words_are_a_header_only_if_they_are_usual_names_and_no_ids() {
    assert_eq!(spelled(read("g", "source,target\na,b\n")), "a-b");
    assert_eq!(spelled(read("g", "protein1 protein2\na b\n")), "a-b");
    assert_eq!(spelled(read("g", "node1 node2\nnode2 node3\n")), "node1-node2 node2-node3");
    let doubtful = read("g", "boss,aide\na,b\n").unwrap();
    assert!(doubtful.ids.len() == 4 && doubtful.changes[0].contains("--header yes"));
    assert_eq!(spelled(read_with("boss,aide\na,b\n", |options| options.header = Header::Yes)), "a-b");
}

#[test]
fn columns_are_chosen_by_name_or_number() {
    let text = "when,to,amount,by\nMay,a,2,b\n";
    let chosen = read_with(text, |options| {
        [options.source_column, options.target_column, options.weight_column] =
            ["-1", "TO", "3"].map(|name| Some(name.into()));
    });
    assert_eq!(spelled(chosen), "a-b*2");
    assert_refused(read_with(text, |options| options.weight_column = Some("sum".into())), Some(1), "'amount'");
}

#[test]
fn loops_zeros_and_repeats_are_counted() {
    let text = "1 2 1\n2 1 3\n3 3 1\n2 4 0\n";
    assert_eq!(spelled(read("g", text)), "1-2*3 3 4");
    let changes = read("g", text).unwrap().changes;
    assert_eq!(changes.iter().filter(|change| change.ends_with(": 1")).count(), 4, "{changes:?}");
    assert_eq!(spelled(read_with(text, |options| options.repeats = Repeats::Sum)), "1-2*4 3 4");
}

#[test]
fn a_third_column_that_is_no_affinity_needs_a_decision() {
    let signed = "1 2 2\n2 3 -4\n";
    assert_refused(read("g", signed), Some(2), "--negative-weights");
    assert_eq!(spelled(read_with(signed, |options| options.negative_weights = NegativeWeights::Drop)), "1-2*2 3");
    assert_eq!(
        spelled(read_with(signed, |options| options.negative_weights = NegativeWeights::Absolute)),
        "1-2*2 2-3*4"
    );
    let timed = "1 2 1082040961\n2 3 1082155839\n";
    assert_refused(read("g", timed), Some(1), "--unweighted");
    assert_eq!(spelled(read_with(timed, |options| options.unweighted = true)), "1-2 2-3");
    assert_eq!(spelled(read("g", "u v time\n1 2 5\n")), "1-2");
    assert_refused(read("g", "u v distance\n1 2 4\n"), Some(1), "--lengths");
    assert_eq!(spelled(read_with("u v distance\n1 2 4\n", |options| options.lengths = true)), "1-2*0.25");
}

#[test]
fn konect_declares_its_sides_and_its_columns() {
    assert_eq!(spelled(read("out.x", "% bip unweighted\n1 1 1 99\n2 1 1 98\n")), "row:1-col:1 row:2-col:1");
    assert_eq!(spelled(read("out.x", "% sym posweighted\n% 1 2 2\n1 2\t3 99\n")), "1-2*3");
    assert_eq!(spelled(read_with("a a\n", |options| options.bipartite = true)), "row:a-col:a");
}

#[test]
fn damage_is_refused_with_its_line() {
    let path: String = (0..100_000).map(|node| format!("{node} {}\r\n", node + 1)).collect();
    assert_refused(read("g", format!("{path}7")), Some(100_001), "number of cells is 1");
    assert_refused(read("g", format!("{path}source target\n{path}")), Some(100_001), "--text-ids");
    assert_refused(read("g", "1 2\n3 4\n5 6\n7 8\nNaN 1\n"), Some(5), "among numbers");
    assert_refused(read("g", "1 2 nan\n2 3 1\n"), Some(1), "finite");
    assert_refused(read("g", "1\t2\t1,234\n"), Some(1), "thousands");
    assert_refused(read("g", "a,b\n,c\n"), Some(2), "no id");
    assert_refused(read("g", "a,b\n\"c,d\n"), Some(2), "never closed");
    assert_refused(read("g", "a,b\n#rust,c\n"), Some(2), "comment or a row");
    assert_refused(read("g", b"a b\nb caf\xe9\n"), Some(2), "UTF-8");
    assert_refused(read("g", "7\n1 2\n"), Some(1), "one cell");
    assert_refused(read("g", "# nothing\n"), None, "no data");
    assert_refused(read("g", "source,target\n"), None, "no nodes");
}

#[test]
fn line_breaks_in_quotes_survive_parallel_parsing() {
    let text: String = (0..60_000).map(|node| format!("\"{node}\n\n\n\n\nx\",hub\n")).collect();
    let graph = read("g", text).unwrap().graph;
    assert_eq!((graph.node_count(), graph.edge_count()), (60_001, 60_000));
}

#[test]
fn compressed_members_are_joined_and_truncation_is_an_error() {
    let line = &b"1 2\n"[..];
    let all = |mut encoder: Box<dyn Read>| {
        let mut bytes = Vec::new();
        encoder.read_to_end(&mut bytes).map(|_| bytes).unwrap()
    };
    let members = [
        all(Box::new(flate2::read::GzEncoder::new(line, Default::default()))),
        all(Box::new(bzip2::read::BzEncoder::new(line, Default::default()))),
        zstd::encode_all(line, 1).unwrap(),
        b"\xfd\x37\x7a\x58\x5a\x00\x00\x01\x69\x22\xde\x36\x02\x00\x21\x01\x16\x00\x00\x00\x74\x2f\xe5\xa3\
          \x01\x00\x03\x31\x20\x32\x0a\x00\x57\xbb\x3b\x5c\x00\x01\x18\x04\x6b\xe9\xf0\xa5\x90\x42\x99\x0d\
          \x01\x00\x00\x00\x00\x01\x59\x5a"
            .to_vec(),
    ];
    for member in members {
        let twice = member.repeat(2);
        assert_eq!(spelled(read_with(&twice, |options| options.repeats = Repeats::Sum)), "1-2*2");
        for end in member.len() + 1..twice.len() {
            assert_refused(Source::from_bytes("g", twice[..end].to_vec()).map(drop), None, "truncated");
        }
    }
}

#[test]
fn matrices_points_and_tuples_are_no_edge_lists() {
    assert_refused(read("g", ",a,b,c\na,0,1,0\nb,1,0,1\nc,0,1,0\n"), Some(1), "adjacency matrix");
    assert_refused(read("g", "0,1,0,1\n1,0,1,0\n0,1,0,1\n1,0,1,0\n"), Some(1), "adjacency matrix");
    assert_eq!(spelled(read("g", "0 1 2\n1 2 1\n2 0 1\n")), "0-1*2 0-2 1-2");
    assert_refused(read("g", "x,y\n-1.5,0.25\n0.75,2.5\n"), Some(1), "--points");
    assert_eq!(spelled(read("g", "1.1 1.10\n1.10 1.2\n")), "1.1-1.10 1.10-1.2");
    assert_refused(read("g", "(1, 2)\n(2, 3)\n"), Some(1), "tuples");
    assert_refused(read("g", "1,2\n2,NaN\n"), Some(2), "among numbers");
}

#[test]
fn a_column_that_is_named_as_weights_is_not_taken_for_times() {
    for name in ["weight", "weights"] {
        assert!(read("g", format!("u,v,{name}\n1,2,1000000000\n2,3,2000000000\n")).is_ok(), "{name}");
    }
}
