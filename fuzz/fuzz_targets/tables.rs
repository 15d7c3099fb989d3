//! Tables in text: points, ARFF, seeds, partitions and pairs.

#![no_main]

libfuzzer_sys::fuzz_target!(init: eigencut_fuzz::use_one_thread(), |input: &[u8]| {
    let [content @ .., choices] = input else { return };
    if let Ok(source) = formats::Source::from_bytes("input", content.to_vec()) {
        eigencut_fuzz::read_tables(&source, *choices);
    }
});
