//! METIS (Karypis, manual of version 5, section 4.1.1): a header `NODES EDGES [FMT [NCON]]`, then a line for each node.
//!
//! The three digits of `FMT` say whether a line starts with the node's size, whether `NCON` node weights follow, and
//! whether each neighbour comes with an edge weight. An empty line is a node without neighbours.

use rayon::prelude::*;

use super::WeightRule;
use super::listing::{Edges, Listing, check_node_count, check_promise, numbered_node};
use crate::error::{Fault, Parsed};
use crate::text::{chunks, line_end, lines, parse_chunks};

struct Layout {
    nodes: usize,
    edges: usize,
    /// The numbers on a line before its first neighbour.
    leading: usize,
    weighted: bool,
}

impl Layout {
    fn parse(line: &str) -> Option<Self> {
        let numbers = line.split_ascii_whitespace().map(|word| word.parse().ok()).collect::<Option<Vec<usize>>>()?;
        let (nodes, edges, format, node_weights) = match numbers[..] {
            [nodes, edges] => (nodes, edges, 0, 1),
            [nodes, edges, format] => (nodes, edges, format, 1),
            [nodes, edges, format, node_weights] => (nodes, edges, format, node_weights.max(1)),
            _ => return None,
        };
        [0, 1, 10, 11, 100, 101, 110, 111].contains(&format).then(|| {
            let leading = (format / 10 % 10 * node_weights).saturating_add(format / 100);
            Self { nodes, edges, leading, weighted: format % 10 == 1 }
        })
    }

    fn read_node(&self, node: usize, line: &str, rule: &WeightRule, edges: &mut Edges) -> Result<(), String> {
        let mut words = line.split_ascii_whitespace();
        if node >= self.nodes {
            let surplus = format!("the header promises {} nodes, and this is one more", self.nodes);
            return words.next().map_or(Ok(()), |_| Err(surplus));
        } else if words.by_ref().take(self.leading).count() < self.leading {
            return Err(format!("the header promises {} numbers before a node's neighbours", self.leading));
        }
        while let Some(word) = words.next() {
            edges.ends.push([node as u32, numbered_node(word, self.nodes)?]);
            if self.weighted {
                edges.weights.push(rule.parse(words.next().ok_or("the last neighbour has no weight")?)?);
            }
        }
        Ok(())
    }
}

pub(super) fn read(text: &str, rule: &WeightRule) -> Parsed<Listing> {
    let data_lines = |range| lines(text, range).filter(|(_, line)| !line.trim_ascii_start().starts_with('%'));
    let fault =
        |at, message: &str| Fault::at(at, format_args!("{message} (if this is no METIS file, pass --format edges)"));
    let header = data_lines(0..text.len()).find(|(_, line)| !line.trim().is_empty());
    let (header_at, header) = header.ok_or_else(|| Fault::new("the file holds no data"))?;
    let layout =
        Layout::parse(header).ok_or_else(|| fault(header_at, "the header must be NODES EDGES [FMT [NCON]]"))?;
    check_node_count(layout.nodes).map_err(|message| fault(header_at, &message))?;

    let chunks = chunks(text, line_end(text.as_bytes(), header_at).1);
    let line_counts: Vec<_> = chunks.par_iter().map(|chunk| data_lines(chunk.clone()).count()).collect();
    let parts = parse_chunks(chunks.clone(), |chunk| {
        let first_node = line_counts[..chunks.partition_point(|earlier| earlier.start < chunk.start)].iter().sum();
        let mut edges = Edges::default();
        for (node, (at, line)) in (first_node..).zip(data_lines(chunk)) {
            layout.read_node(node, line, rule, &mut edges).map_err(|message| fault(at, &message))?;
        }
        Ok(edges)
    })?;

    let edges = Edges::join(parts);
    check_promise(header_at, layout.edges.saturating_mul(2), edges.ends.len(), "neighbours (two for each edge)")?;
    let mut listing = Listing { mirrored: true, ..Listing::numbered(1, layout.nodes, edges) };
    if layout.leading > 0 {
        listing.changes.push("node sizes and node weights are ignored".into());
    }
    Ok(listing)
}
