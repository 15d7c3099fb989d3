//! Graphs in text: edge lists, METIS, DIMACS, Matrix Market, GraphML, GML and NetworkX's dictionaries.

#![no_main]

libfuzzer_sys::fuzz_target!(init: eigencut_fuzz::use_one_thread(), |input: &[u8]| {
    let [content @ .., choices] = input else { return };
    // METIS alone is told by its extension.
    let name = if *choices >= 128 { "input.graph" } else { "input" };
    if let Ok(source) = formats::Source::from_bytes(name, content.to_vec()) {
        eigencut_fuzz::read_graph(&source, *choices);
    }
});
