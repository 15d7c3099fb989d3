//! Seeded properties: what is written reads back, and neither line order nor names change a graph.

use formats::{Header, NodeIds, OutputFormat, Table, read_points};
use graph_core::Graph;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::{read, read_with, source, written};

const NODES: usize = 12;

fn parquet() -> Option<OutputFormat> {
    cfg!(feature = "parquet").then_some(OutputFormat::Parquet)
}

fn graphs() -> impl Strategy<Value = Graph> {
    let weight = prop_oneof![Just(1.0), 1e-300..1e-290, 0.1..1e6];
    prop::collection::vec(([0..NODES as u32, 0..NODES as u32], weight), 0..40).prop_map(|edges| {
        let (ends, weights): (Vec<_>, Vec<_>) = edges.into_iter().unzip();
        Graph::from_weighted_edges(NODES, &ends, &weights).unwrap()
    })
}

/// Distinct ids in any order: integers of one to nineteen digits, or awkward text.
fn ids() -> impl Strategy<Value = NodeIds> {
    let integers = prop::collection::btree_set((any::<i64>(), 0..64).prop_map(|(id, shift)| id >> shift), NODES);
    let small = prop::collection::btree_set(0..60_000i64, NODES);
    let texts = prop::collection::btree_set("[a-cé#%\", \n;|](abcd){0,4}[a\"', \t\n;]{0,3}", NODES);
    prop_oneof![
        prop_oneof![integers, small].prop_map(Vec::from_iter).prop_shuffle().prop_map(NodeIds::Integers),
        texts.prop_map(Vec::from_iter).prop_shuffle().prop_map(|ids| NodeIds::Texts(ids.into_iter().collect())),
    ]
}

/// Each edge with the text that `line` gives it.
fn listed(graph: &Graph, line: impl Fn(usize, usize, f64) -> String) -> Vec<String> {
    (0..NODES)
        .flat_map(|u| graph.edges(u).map(move |(v, weight)| (u, v, weight)))
        .map(|(u, v, w)| line(u, v, w))
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn edge_tables_read_back_under_any_names(graph in graphs(), ids in ids()) {
        for format in [OutputFormat::Tsv, OutputFormat::Csv, OutputFormat::Npz, OutputFormat::StoredGraph].into_iter().chain(parquet()) {
            let loaded = read("g", written(&Table::of_edges(&graph, &ids), format)).unwrap();
            let find = loaded.ids.finder();
            let order: Vec<_> = (0..NODES).map(|node| find(&ids.get(node).to_string()).unwrap()).collect();
            prop_assert_eq!((loaded.ids.len(), &loaded.graph.subgraph(&order)), (NODES, &graph));
        }
    }

    #[test]
    fn matrices_read_back(graph in graphs()) {
        let ids = NodeIds::rows(NODES);
        for format in [OutputFormat::Npz, OutputFormat::MatrixMarket] {
            prop_assert_eq!(&read("g", written(&Table::of_edges(&graph, &ids), format)).unwrap().graph, &graph);
        }
        prop_assert_eq!(Graph::from_sprs(graph.to_sprs().view()).unwrap().0, graph);
    }

    #[test]
    fn metis_and_dimacs_read_back(graph in graphs()) {
        let row = |node| graph.edges(node).map(|(target, weight)| format!("{} {weight:e} ", target + 1)).collect::<String>();
        let rows: Vec<_> = (0..NODES).map(row).collect();
        let metis = format!("{NODES} {} 001\n{}\n", graph.edge_count(), rows.join("\n"));
        prop_assert_eq!(&read("g.metis", metis).unwrap().graph, &graph);
        let arcs = listed(&graph, |u, v, weight| format!("a {} {} {weight:e}\n", u + 1, v + 1));
        let dimacs = format!("p sp {NODES} {}\n{}", arcs.len(), arcs.concat());
        prop_assert_eq!(read_with(dimacs, |options| options.weight_column = Some("4".into())).unwrap().graph, graph);
    }

    #[test]
    fn graphml_and_gml_read_back(graph in graphs()) {
        let nodes = |node: fn(usize) -> String| (0..NODES).map(node).collect::<String>();
        let edges = listed(&graph, |u, v, w| format!("<edge source='{u}' target='{v}'><data key='weight'>{w:e}</data></edge>"));
        let inside = nodes(|node| format!("<node id='{node}'/>")) + &edges.concat();
        let graphml = format!("<graphml><key id='weight'/><graph>{inside}</graph></graphml>");
        prop_assert_eq!(&read("g", graphml).unwrap().graph, &graph);
        let edges = listed(&graph, |u, v, w| format!("edge [ source {u} target {v} weight {w:e} ]\n"));
        let gml = format!("graph [ {} {} ]", nodes(|node| format!("node [ id {node} ]")), edges.concat());
        prop_assert_eq!(read("g", gml).unwrap().graph, graph);
    }

    #[test]
    fn the_order_of_lines_changes_nothing(
        (lines, shuffled) in prop::collection::vec("(1?[0-9]|[1-9][0-9]{0,10}|[a-c]) [1-9][0-9]{0,3}\n", 1..40)
            .prop_flat_map(|lines| (Just(lines.clone()), Just(lines).prop_shuffle()))
    ) {
        let read = |lines: &[String]| read_with(lines.concat(), |options| (options.header, options.text_ids) = (Header::No, true));
        let (first, second) = (read(&lines).unwrap(), read(&shuffled).unwrap());
        let find = first.ids.finder();
        for (u, v) in lines.iter().filter_map(|line| line.trim().split_once(' ')).filter(|(u, v)| u != v) {
            prop_assert!(first.graph.neighbors(find(u).unwrap() as usize).contains(&find(v).unwrap()));
        }
        prop_assert_eq!((&first.graph, &first.ids), (&second.graph, &second.ids));
    }

    #[test]
    fn points_read_back_exactly(rows in prop::collection::vec([prop::num::f64::NORMAL | prop::num::f64::SUBNORMAL; 2], 1..9)) {
        let table = Table::new(rows.len()).column("x", |row| rows[row][0]).column("y", |row| rows[row][1]);
        for format in [OutputFormat::Tsv, OutputFormat::Csv, OutputFormat::Npy].into_iter().chain(parquet()) {
            let source = source("p", written(&table, format));
            let points = read_points(&source, &Default::default()).unwrap().points;
            prop_assert_eq!(&(0..points.len()).map(|point| points.row(point)).collect::<Vec<_>>(), &rows);
        }
    }
}
