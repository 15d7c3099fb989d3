//! Partitions, seeds and pairs.

use formats::{NodeIds, OutputFormat, Table, read_node_pairs, read_node_values};

use crate::support::{archive, assert_refused, npy, source, written};

fn ids() -> NodeIds {
    NodeIds::Integers(vec![5, 7, 9])
}

#[test]
fn values_are_matched_to_nodes_in_any_layout() {
    for text in [
        "7 b\n5 a\n9 b\n",
        "who,what\n5,a\n7,b\n9,b\n7,b\n",
        "split;Label;id\nx;a;5\nx;b;7\nx;b;9\n",
        "a\nb\nb\n",
        "class\na\nb\nb",
    ] {
        let found = read_node_values(&source("t", text), &ids()).unwrap();
        assert_eq!(
            (found.values, found.names),
            (vec![Some(0), Some(1), Some(1)], vec!["a".into(), "b".into()]),
            "{text:?}"
        );
    }
}

#[test]
fn integer_values_ascend_and_strangers_are_counted() {
    let found = read_node_values(&source("t", "5 10.0\n6 3\n7 -1\n8 1\n"), &ids()).unwrap();
    assert_eq!((found.values, found.names), (vec![Some(1), Some(0), None], vec!["-1".into(), "10".into()]));
    assert_eq!((found.unknown_nodes, found.first_unknown.unwrap().line), (2, Some(2)));
}

#[test]
fn doubtful_values_are_refused() {
    let read = |text| read_node_values(&source("t", text), &ids());
    assert_refused(read("5 a\n5 b\n"), Some(2), "another value");
    assert_refused(read("5,a\n7,\n"), Some(2), "empty");
    assert_refused(read("5 big cat\n7 big dog\n"), Some(1), "double quotes");
    assert_refused(read("1 a\n"), Some(1), "no row names a node");
    assert_refused(read("1\n2\n"), Some(1), "3 nodes");
}

#[test]
fn pairs_keep_their_order() {
    assert_eq!(read_node_pairs(&source("t", "u\tv\n9\t5\n7\t7\n"), &ids()).unwrap(), [[2, 0], [1, 1]]);
    assert_refused(read_node_pairs(&source("t", "5 7\n5 8\n"), &ids()), Some(2), "'8' is not a node");
}

#[test]
fn arrays_are_tables_too() {
    let labels = source("labels", [0, 0, 8, 1, 0, 0, 0, 3, 4, 2, 4]);
    assert_eq!(read_node_values(&labels, &ids()).unwrap().values, [Some(1), Some(0), Some(1)]);
    let pairs = |cells: &[u8]| read_node_pairs(&source("t", npy("|u1", false, "(2, 2)", cells)), &ids());
    assert_eq!(pairs(&[9, 5, 7, 7]).unwrap(), [[2, 0], [1, 1]]);
    assert_refused(pairs(&[9, 5, 7, 8]), None, "row 2: '8'");
}

#[test]
fn labels_that_look_alike_stay_apart_and_are_counted() {
    let found = read_node_values(&source("t", "5 cat\n7 Cat.\n9 ｃａｔ\n"), &ids()).unwrap();
    assert_eq!((found.names.len(), found.lookalikes()), (3, 2));
}

#[test]
fn several_partitions_in_one_table_are_refused() {
    let table = source("t", "node\tk2\tk3\n5\t0\t0\n7\t0\t1\n9\t1\t2\n");
    assert_refused(read_node_values(&table, &ids()), Some(1), "several partitions");
}

#[test]
fn archives_and_json_read_back() {
    for ids in [ids(), NodeIds::Texts(["a\tb", "é", "say \"hi\""].into_iter().collect())] {
        for format in [OutputFormat::Npz, OutputFormat::Json] {
            let read = |table: Table| read_node_values(&source("t", written(&table, format)), &ids);
            let found = read(Table::of_nodes(&ids).column("cluster", |node| [1, -1, 1][node])).unwrap();
            assert_eq!((found.values, found.names), (vec![Some(1), Some(0), Some(1)], vec!["-1".into(), "1".into()]));
            assert_refused(read(Table::of_nodes(&ids).column("k2", |_| 0).column("k3", |_| 0)), None, "several");
        }
    }
}

#[test]
fn archives_and_json_that_are_no_tables_are_refused() {
    let read = |content: &[u8]| read_node_values(&source("t", content), &ids());
    let list = |cells: &[u8]| npy("|u1", false, &format!("({},)", cells.len()), cells);
    assert_refused(read(&archive(&[("node", list(&[5, 7])), ("cluster", list(&[0]))], true)), None, "one length");
    assert_refused(read(&archive(&[("node", npy("<U2", false, "(3,)", &[0; 8]))], false)), None, "truncated");
    assert_refused(read(&archive(&[("format", npy("<U1", false, "()", b"c\0\0\0"))], false)), None, "each column");
    assert_refused(read(br#"[{"node": 5, "cluster": 0}, {"node": 7"#), None, "damaged");
    assert_refused(read(br#"[{"node": 5, "cluster": [0]}]"#), None, "holds lists");
    assert_refused(read(br#"[{"node": 5, "cluster": 0}, {"node": 7}]"#), None, "row 2");
    assert_refused(read(b"[{}]"), None, "no data");
}
