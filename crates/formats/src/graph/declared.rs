//! Collecting a graph from a format that names its nodes and gives its edges attributes.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use super::WeightRule;
use super::interner::Interner;
use super::listing::{Edges, Listing, count};
use super::numbering::split_sides;
use crate::NodeIds;
use crate::error::{Fault, Parsed, shown};

pub(super) type Text<'a> = Cow<'a, str>;

/// An edge, with the offset where it stands and the text of its weight.
pub(super) struct Edge<'a> {
    pub at: usize,
    pub ends: [Text<'a>; 2],
    pub weight: Option<Text<'a>>,
}

#[derive(Default)]
pub(super) struct Declared<'a> {
    /// The key by which edges refer to each node, and its label.
    pub nodes: HashMap<Text<'a>, Option<Text<'a>>>,
    pub edges: Vec<Edge<'a>>,
    pub directed: bool,
}

impl<'a> Declared<'a> {
    pub fn add_node(&mut self, at: usize, key: Text<'a>, label: Option<Text<'a>>) -> Parsed<()> {
        match self.nodes.insert(key.clone(), label) {
            Some(_) => Err(Fault::at(at, format_args!("node {} is declared a second time", shown(&key)))),
            None => Ok(()),
        }
    }

    /// Names the nodes by their labels, if each has its own, and else by their keys.
    pub fn into_listing(self, rule: &WeightRule) -> Parsed<Listing> {
        let Self { nodes, edges, directed } = self;
        let labelled = nodes.values().flatten().collect::<HashSet<_>>().len() == nodes.len();
        let name = |key: &str| {
            let (key, label) = nodes.get_key_value(key)?;
            Some(Cow::from(&label.as_ref().filter(|_| labelled).unwrap_or(key)[..]))
        };
        let (mut names, mut weights) = (Vec::new(), Vec::new());
        for Edge { at, ends, weight } in &edges {
            for end in ends {
                names.push(
                    name(end).ok_or_else(|| Fault::at(*at, format_args!("node {} is not declared", shown(end))))?,
                );
            }
            let weight = weight.as_ref().filter(|_| !rule.options.unweighted);
            weights.push(
                weight.map_or(Ok(1.0), |text| rule.parse(text.trim())).map_err(|message| Fault::at(*at, message))?,
            );
        }
        names.extend(nodes.keys().filter_map(|key| name(key)));
        if let Some(name) = names.iter().find(|name| name.contains(char::REPLACEMENT_CHARACTER)) {
            return Err(Fault::new(format_args!("the id {} is not UTF-8; save the file as UTF-8", shown(name))));
        }
        let (interner, mut numbers) = (Interner::new(), vec![0; names.len()]);
        interner.intern(&names, &mut numbers)?;
        let mut ids = NodeIds::from_texts(interner.finish(&mut numbers));
        let mut ends = numbers.as_chunks().0[..edges.len()].to_vec();
        if rule.options.bipartite {
            ids = split_sides(&mut ends, &ids);
        }

        let mut changes = Vec::new();
        count(&mut changes, "nodes named by their labels", if labelled { nodes.len() } else { 0 });
        count(&mut changes, "directed edges made undirected", if directed { edges.len() } else { 0 });
        let bare = edges.iter().filter(|edge| edge.weight.is_none()).count();
        match &rule.options.weight_column {
            Some(wanted) if bare == edges.len() => {
                return Err(Fault::new(format_args!("no edge has the attribute {}", shown(wanted))));
            }
            _ if bare < edges.len() => count(&mut changes, "edges without a weight, given weight 1", bare),
            _ => {}
        }
        Ok(Listing { ids, edges: Edges { ends, weights }, mirrored: false, changes })
    }
}
