//! DIMACS and PACE: `c` comments, a line `p PROBLEM NODES EDGES`, and then `U V`, `e U V` or `a U V LENGTH`.

use super::WeightRule;
use super::listing::{Edges, Listing, check_node_count, check_promise, checked_node, numbered_node};
use crate::error::{Fault, Parsed};
use crate::text::{Rows, Separator, chunks, line_end, lines, parse_chunks};

pub(super) fn has_problem_line(text: &str) -> bool {
    problem_line(text).is_some()
}

/// The offset of the `p` line, and its counts of nodes and edges.
fn problem_line(text: &str) -> Option<(usize, usize, usize)> {
    let is_comment = |line: &str| line.trim().is_empty() || line.starts_with('c');
    let (at, line) = lines(text, 0..text.len()).find(|(_, line)| !is_comment(line))?;
    match line.split_ascii_whitespace().take(5).collect::<Vec<_>>()[..] {
        ["p", _, nodes, edges] => Some((at, nodes.parse().ok()?, edges.parse().ok()?)),
        _ => None,
    }
}

pub(super) fn read(text: &str, rule: &WeightRule) -> Parsed<Listing> {
    let missing = || Fault::new("the first line after the comments must be \"p PROBLEM NODES EDGES\"");
    let (header_at, nodes, promised) = problem_line(text).ok_or_else(missing)?;
    check_node_count(nodes).map_err(|message| Fault::at(header_at, message))?;
    let weighted = rule.options.lengths || rule.options.weight_column.is_some();

    let parts = parse_chunks(chunks(text, line_end(text.as_bytes(), header_at).1), |chunk| {
        let mut rows = Rows::new(text, chunk, Separator::Blanks);
        let (mut edges, mut has_lengths) = (Edges::with_capacity(rows.lines_left(), weighted), false);
        // Comments may hold any quotes.
        rows.quote = b'\0';
        loop {
            while !weighted && let Some(pair) = rows.take_integer_pair() {
                let [u, v] = pair.map(|id| checked_node(id, nodes).map_err(|message| rows.fault(message)));
                edges.ends.push([u?, v?]);
            }
            if !rows.advance()? {
                return Ok((edges, has_lengths));
            }
            let cells = match &*rows.cells[0] {
                // Comments, and the terminals or node weights of flow and colouring problems.
                "c" | "n" => continue,
                "a" | "e" => &rows.cells[1..],
                _ => &rows.cells[..],
            };
            has_lengths |= cells.len() == 3;
            let mut push = || {
                if !(2 + usize::from(weighted)..=3).contains(&cells.len()) {
                    return Err(format!("an edge needs two nodes{}", if weighted { " and a length" } else { "" }));
                }
                edges.ends.push([numbered_node(&cells[0], nodes)?, numbered_node(&cells[1], nodes)?]);
                edges.weights.extend(weighted.then(|| rule.parse(&cells[2])).transpose()?);
                Ok(())
            };
            push().map_err(|message| rows.fault(message))?;
        }
    })?;

    let has_lengths = parts.iter().any(|part| part.1);
    let edges = Edges::join(parts.into_iter().map(|part| part.0).collect());
    check_promise(header_at, promised, edges.ends.len(), "edges")?;
    let mut listing = Listing::numbered(1, nodes, edges);
    if has_lengths && !weighted {
        listing.changes.push("arc lengths are ignored; --lengths gives weights of 1/length".into());
    }
    Ok(listing)
}
