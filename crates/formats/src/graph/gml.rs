//! GML (Himsolt 1997): pairs of a key and a value, which is a number, a string in quotes or a `[ list ]` of pairs.
//!
//! The graph is `graph [ node [ id 0 label "a" ] edge [ source 0 target 1 ] ]`.

use super::WeightRule;
use super::declared::{Declared, Edge, Text};
use super::listing::Listing;
use crate::error::{Fault, Parsed, shown};
use crate::text::line_end;

/// Whether `graph [` comes within the first few pairs, which may name the creator and the version.
pub(super) fn has_graph(text: &str) -> bool {
    let words: Vec<_> = tokens(text).take(8).map(|token| token.1).collect();
    words.chunks(2).any(|pair| pair == ["graph", "["])
}

/// Brackets, words and strings with their quotes, each with its offset.
fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_ascii_start();
        while rest.starts_with('#') {
            rest = rest[line_end(rest.as_bytes(), 0).1..].trim_ascii_start();
        }
        let length = match rest.bytes().next()? {
            b'[' | b']' => Some(1),
            b'"' => rest[1..].find('"').map(|inside| inside + 2),
            _ => rest.bytes().position(|byte| byte.is_ascii_whitespace() || b"[]\"".contains(&byte)),
        };
        let (at, token);
        (at, (token, rest)) = (text.len() - rest.len(), rest.split_at(length.unwrap_or(rest.len())));
        Some((at, token))
    })
}

/// A value without its quotes. Strings hold other characters as XML does, but a bare ampersand is common.
fn plain(value: &str) -> Text<'_> {
    let inside = value.trim_matches('"');
    quick_xml::escape::unescape(inside).unwrap_or(inside.into())
}

pub(super) fn read(text: &str, rule: &WeightRule) -> Parsed<Listing> {
    let weight_names = rule.options.weight_column.as_deref().map_or(vec!["weight", "value"], |name| vec![name]);
    let (mut declared, mut graphs) = (Declared::default(), 0);
    // The keys of the open lists, and the start and the pairs of the open node or edge.
    let (mut path, mut start, mut pairs) = (Vec::new(), 0, Vec::<(&str, &str)>::new());
    let mut tokens = tokens(text);
    while let Some((at, key)) = tokens.next() {
        if key == "]" {
            let first_of = |names: &[&str]| {
                let value = |name: &&str| pairs.iter().find(|pair| pair.0.eq_ignore_ascii_case(name));
                names.iter().find_map(value).map(|pair| plain(pair.1))
            };
            let required = |name| first_of(&[name]).ok_or_else(|| Fault::at(start, format_args!("{name} is missing")));
            match path[..] {
                ["graph", "node"] => declared.add_node(start, required("id")?, first_of(&["label", "name"]))?,
                ["graph", "edge"] => {
                    let ends = [required("source")?, required("target")?];
                    declared.edges.push(Edge { at: start, ends, weight: first_of(&weight_names) });
                }
                _ => {}
            }
            path.pop().ok_or_else(|| Fault::at(at, "this bracket closes no list"))?;
            continue;
        }
        let value = tokens.next().map(|token| token.1);
        let value =
            value.filter(|&value| value != "]" && key.starts_with(|first: char| first.is_alphabetic() || first == '_'));
        let malformed =
            || Fault::at(at, format_args!("{} is no key with a value; the file is truncated or damaged", shown(key)));
        match (value.ok_or_else(malformed)?, &path[..]) {
            ("[", outer) => {
                graphs += usize::from(outer.is_empty() && key == "graph");
                if graphs > 1 {
                    return Err(Fault::at(at, "this is a second graph; save each in a file of its own"));
                } else if outer.len() == 1 {
                    start = at;
                    pairs.clear();
                }
                path.push(key);
            }
            (value, ["graph"]) => declared.directed |= key == "directed" && value == "1",
            (value, [_, _]) => pairs.push((key, value)),
            _ => {}
        }
    }
    if !path.is_empty() {
        return Err(Fault::at(text.len(), "the file ends inside a list; it is truncated"));
    }
    declared.into_listing(rule)
}
