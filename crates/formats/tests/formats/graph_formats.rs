//! METIS, DIMACS, Matrix Market and NumPy files, each with its traps.

use formats::NegativeWeights;

use crate::support::{archive, assert_refused, npy, npz, read, read_with, spelled};

#[test]
fn metis_has_blank_nodes_and_leading_numbers() {
    assert_eq!(spelled(read("g.graph", "% note\n4 1\n3\n\n% note\n1\n\n\n")), "1-3 2 4");
    assert_eq!(spelled(read("g.GRAPH", "2 1 111 2\r\n9 8 7 2 5\r\n9 8 7 1 5\r\n")), "1-2*5");
    assert_eq!(spelled(read("g.graph", "2 1 10\n9 2\n9 1\n")), "1-2");
    assert_refused(read("g.graph", "3 2\n2\n1 3\n"), Some(1), "truncated");
    assert_refused(read("g.graph", "2 1\n2\n0\n"), Some(3), "from 1 to 2");
    assert_refused(read("g.graph", "2 1 1\n2 5\n1\n"), Some(3), "no weight");
}

#[test]
fn metis_counts_nodes_across_chunks() {
    let nodes = 120_000;
    let rows: String =
        (0..nodes).map(|node| format!("{} {}\n", (node + 1) % nodes + 1, (node + nodes - 1) % nodes + 1)).collect();
    let loaded = read("g.graph", format!("{nodes} {nodes}\n{rows}")).unwrap();
    assert_eq!((loaded.graph.neighbors(100_000), loaded.changes), (&[99_999, 100_001][..], vec![]));
}

#[test]
fn dimacs_arcs_are_lengths() {
    let roads = "c \"roads\np sp 3 2\nc it's \"open\na 1 2 4\na 2 1 4\n";
    assert_eq!(spelled(read("g", roads)), "1-2 3");
    assert_eq!(spelled(read_with(roads, |options| options.lengths = true)), "1-2*0.25 3");
    assert_eq!(spelled(read("g", "p tw 3 2\n1 2\n2 3\n")), "1-2 2-3");
    assert_eq!(spelled(read("g", "p edge 2 1\ne 1 2\n")), "1-2");
    assert_refused(read("g", "p tw 3 3\n1 2\n2 3\n"), Some(1), "truncated");
    assert_refused(read("g", "p tw 3 2\n0 2\n2 3\nc the end of the file\n"), Some(2), "from 1 to 3");
}

#[test]
fn matrix_market_in_every_layout() {
    let read_as = |kind: &str, body: &str| read("g", format!("%%MatrixMarket matrix {kind}\n% note\n{body}"));
    assert_eq!(spelled(read_as("coordinate pattern symmetric", "3 3 2\n2 1\n3 3\n")), "1-2 3");
    assert_eq!(spelled(read_as("Coordinate Real General", "2 2 3\n1 2 1\n1 2 2\n2 1 2.5\n")), "1-2*3");
    assert_eq!(spelled(read_as("coordinate integer general", "1 2 2\n1 1 2\n1 2 3\n")), "row:1-col:1*2 row:1-col:2*3");
    assert_eq!(spelled(read_as("array real symmetric", "3 3\n0\n2\n0\n0\n4\n0\n")), "1-2*2 2-3*4");
    assert_eq!(spelled(read_as("array real general", "2 1\n0\n2\n")), "row:1 row:2-col:1*2");
    assert_refused(read_as("coordinate real general", "2 2 2\n1 2 1\n"), Some(3), "truncated");
    assert_refused(read_as("coordinate complex general", "2 2 0\n"), Some(1), "complex");
    let laplacian = "%%MatrixMarket matrix coordinate real symmetric\n2 2 3\n1 1 2\n2 1 -2\n2 2 2\n";
    assert_refused(read("g", laplacian), Some(4), "Laplacian");
    assert_eq!(spelled(read_with(laplacian, |options| options.negative_weights = NegativeWeights::Absolute)), "1-2*2");
}

#[test]
fn a_header_that_promises_too_much_is_refused_at_once() {
    assert_refused(read("g", "p tw 5000000000 0\n"), Some(1), "limit of 4294967294");
    assert_refused(read("g.graph", "2 9000000000000\n"), Some(1), "promises");
    assert_refused(read("g", "%%MatrixMarket matrix array real general\n90000 90000\n1\n"), Some(2), "8100000000");
    assert_refused(read("g", npy("<f8", false, "(99999999999, 99999999999)", &[])), None, "truncated");
    assert!(formats::require_memory(1e15, "the job").unwrap_err().to_string().contains("1000000.0 GB"));
}

#[test]
fn scipy_matrices_in_every_layout() {
    for deflate in [false, true] {
        let read_as = |layout, shape, first: &[_], second: &[_], values: &[_]| {
            read("g", npz(layout, shape, first, second, values, deflate))
        };
        // Symmetric with an unsorted row and a diagonal, then with one direction missing, then with duplicates.
        assert_eq!(
            spelled(read_as("csr", [3, 3], &[0, 3, 4, 5], &[2, 1, 0, 0, 0], &[3., 2., 9., 2., 3.])),
            "0-1*2 0-2*3"
        );
        assert_eq!(spelled(read_as("csr", [3, 3], &[0, 1, 1, 2], &[1, 0], &[1., 1.])), "0-1 0-2");
        assert_eq!(spelled(read_as("csr", [2, 2], &[0, 1, 2], &[1, 0], &[1., 5.])), "0-1*5");
        assert_eq!(spelled(read_as("coo", [2, 2], &[0, 1, 0], &[1, 0, 1], &[1., 2., 2.])), "0-1*3");
        assert_eq!(spelled(read_as("csc", [1, 2], &[0, 0, 1], &[0], &[2.])), "row:0-col:1*2 col:0");
        assert_refused(read_as("csr", [2, 2], &[0, 1, 2], &[1, 0], &[-1., -1.]), None, "Laplacian");
        assert_refused(read_as("csr", [2, 2], &[0, 1, 2], &[1, -1], &[1., 1.]), None, "outside");
        assert_refused(read_as("csr", [2, 2], &[0, 3, 2], &[1, 0], &[1., 1.]), None, "indptr");
        assert_refused(read_as("dia", [2, 2], &[], &[], &[]), None, "tocsr");
    }
}

#[test]
fn a_changed_byte_in_an_archive_is_noticed() {
    let mut archive = npz("csr", [2, 2], &[0, 1, 2], &[1, 0], &[1.5, 1.5], false);
    let value = archive.windows(8).position(|bytes| bytes == 1.5f64.to_le_bytes()).unwrap();
    archive[value] ^= 1;
    assert_refused(read("g", &archive), None, "checksum");
    assert_refused(read("g", &archive[..value]), None, "truncated");
}

#[test]
fn a_dense_array_is_an_adjacency_matrix() {
    assert_eq!(spelled(read("g", npy("|b1", false, "(2, 2)", &[0, 1, 1, 0]))), "0-1");
    assert_refused(read("g", npy("|u1", false, "(1, 2)", &[0, 1])), None, "--points");
}

#[test]
fn graphml_has_keys_defaults_and_igraphs_names() {
    let text = r#"<?xml version="1.0"?>
        <graphml xmlns="http://graphml.graphdrawing.org/xmlns">
          <key id="d0" for="node" attr.name="weight"/><key id="v_name" for="node" attr.name="name"/>
          <key id="d1" for="edge" attr.name="Weight"><default>2</default></key>
          <graph edgedefault="directed">
            <edge source="a&amp;b" target="c"><data key="d1"> 1.5 </data></edge>
            <node id="c"><data key="d0">9</data><data key="v_name">x</data></node>
            <node id="a&amp;b"><data key="v_name">y</data></node><node id="d"><data key="v_name">x</data></node>
            <edge source="d" target="c"/>
          </graph>
        </graphml>"#;
    assert_eq!(spelled(read("g", text)), "a&b-c*1.5 c-d*2");
    assert_eq!(spelled(read("g", text.replacen(">x<", ">&lt;<", 1))), "<-x*2 <-y*1.5");
    assert_refused(read("g", text.replace("source=\"d\"", "source=\"e\"")), Some(9), "'e' is not declared");
    assert_refused(read("g", text.replace("1.5", "-1")), Some(6), "negative");
    assert_refused(read("g", text.replace("</graphml>", "")), Some(11), "truncated");
    assert_refused(read_with(text, |options| options.weight_column = Some("flow".into())), None, "'flow'");
    assert_refused(read("g", "<?xml version=\"1.0\"?><gexf/>"), Some(1), "not GraphML");
}

#[test]
fn gml_has_labels_and_nested_lists() {
    let text = "Creator \"me [x]\"\n# note\ngraph\n[\n node [ id 0 label \"caf&#233;\" graphics [ id 7 ] ]\n\
                node [id 1 label \"A&M\"] node [ id 2 label \"z\" ]\n edge [ source 0 target 1 value 2.5 ]\n]";
    assert_eq!(spelled(read("g", text)), "A&M-café*2.5 z");
    assert_eq!(spelled(read("g", text.replace("\"z\"", "\"A&M\""))), "0-1*2.5 2");
    assert_refused(read("g", text.replace("id 2", "id 1")), Some(6), "second time");
    assert_refused(read("g", text.replace("target 1", "")), Some(7), "target is missing");
    assert_refused(read("g", &text[..text.len() - 1]), Some(7), "truncated");
}

#[test]
fn networkx_writes_attributes_as_dictionaries() {
    let text = "0 1 {'color': 'red', 'weight': 4}\n1 2 {}\n2 10 {'weight': np.float64(0.5)}\n";
    assert_eq!(spelled(read("g", text)), "0-1*4 1-2 2-10*0.5");
    assert_refused(read("g", format!("{text}3 4 {{'wei")), Some(4), "ID ID");
}

#[test]
fn a_stored_graph_of_format_1_opens_and_a_newer_or_damaged_one_does_not() {
    let list = |values: &[u8]| npy("|u1", false, &format!("({},)", values.len()), values);
    let file = |version, targets: [u8; 2]| {
        let members = [
            ("eigencut_graph", list(&[version])),
            ("offsets", list(&[0, 1, 2, 2])),
            ("targets", list(&targets)),
            ("weights", list(&[3, 3])),
            ("id_text", list(b"annbobcy")),
            ("id_ends", list(&[3, 6, 8])),
        ];
        archive(&members, false)
    };
    assert_eq!(spelled(read("g", file(1, [1, 0]))), "ann-bob*3 cy");
    assert_refused(read("g", file(2, [1, 0])), None, "format 2");
    assert_refused(read("g", file(1, [1, 2])), None, "no graph");
    let mut flipped = file(1, [1, 0]);
    let letter = flipped.windows(3).position(|word| word == b"bob").unwrap();
    flipped[letter] = b'r';
    assert_refused(read("g", flipped), None, "checksum");
}
