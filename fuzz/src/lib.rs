//! What the fuzz targets do with an input. The last byte of each input chooses the options.

use formats::{GraphOptions, Header, NegativeWeights, NodeIds, OutputFormat, PointOptions, Source, Table};
use graph_core::Repeats;

/// Keeps all work on the fuzzer's thread, which makes coverage repeatable.
pub fn use_one_thread() {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
}

/// Reads a graph. One that is accepted must come back unchanged from the binary file.
pub fn read_graph(source: &Source, choices: u8) {
    let chosen = |bit: u8| choices >> bit & 1 == 1;
    let options = GraphOptions {
        bipartite: chosen(0),
        lengths: chosen(1),
        unweighted: chosen(2),
        negative_weights: if chosen(3) { NegativeWeights::Drop } else { NegativeWeights::Refuse },
        repeats: if chosen(4) { Repeats::Sum } else { Repeats::Largest },
        weight_column: chosen(5).then(|| "-1".into()),
        format: chosen(6).then_some(formats::GraphFormat::EdgeList),
        ..GraphOptions::default()
    };
    let Ok(loaded) = formats::read_graph(source, &options) else { return };
    let mut file = Vec::new();
    Table::of_edges(&loaded.graph, &loaded.ids).write(OutputFormat::StoredGraph, &mut file).unwrap();
    let again = formats::read_graph(&Source::from_bytes("again", file).unwrap(), &GraphOptions::default()).unwrap();
    assert_eq!(again.graph, loaded.graph);
    assert!((0..loaded.ids.len()).all(|node| again.ids.get(node) == loaded.ids.get(node)));
}

/// Reads points, a value for each node, and pairs of nodes.
pub fn read_tables(source: &Source, choices: u8) {
    let chosen = |bit: u8| choices >> bit & 1 == 1;
    let options = PointOptions {
        header: if chosen(0) { Header::Yes } else { Header::Auto },
        id_column: chosen(1).then(|| "1".into()),
        label_column: chosen(2).then(|| "-1".into()),
        ..PointOptions::default()
    };
    if let Ok(loaded) = formats::read_points(source, &options) {
        assert_eq!(loaded.ids.len(), loaded.points.len());
    }
    let ids = if chosen(3) { NodeIds::Texts(["a", "b", "é"].into_iter().collect()) } else { NodeIds::rows(3) };
    if let Ok(found) = formats::read_node_values(source, &ids) {
        assert!(found.values.iter().flatten().all(|&place| (place as usize) < found.names.len()));
    }
    if let Ok(pairs) = formats::read_node_pairs(source, &ids) {
        assert!(pairs.as_flattened().iter().all(|&node| node < 3));
    }
}
