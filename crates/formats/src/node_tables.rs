//! Tables about the nodes of a graph: a value for each node (a partition, a truth, seeds), and pairs of nodes.

use foldhash::{HashMap, HashSet};

use crate::error::{Fault, shown};
use crate::ids::{composed, lookalikes, natural_order};
use crate::text::{Rows, integer_id};
use crate::{Error, Header, NodeIds, Source};

const NODE_NAMES: [&str; 5] = ["node", "nodeid", "id", "vertex", "name"];
const VALUE_NAMES: [&str; 7] = ["cluster", "label", "class", "community", "group", "target", "value"];

/// The values that a table gives to nodes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NodeValues {
    /// For each node, the place of its value in `names`, or `None` if the table lacks the node.
    pub values: Vec<Option<u32>>,
    /// The distinct values: integers ascending, then other text.
    pub names: Vec<String>,
    /// The number of rows whose id is not a node.
    pub unknown_nodes: usize,
    /// The error for the first such row, for callers that refuse them.
    pub first_unknown: Option<Error>,
}

/// Reads a table of `node, value` rows, with or without a header, or a single column with a value for every node.
///
/// With more columns, those named `node` or `id` and `cluster`, `label` or `class` are taken, and else the first two.
///
/// ```
/// use formats::{NodeIds, Source, read_node_values};
///
/// let source = Source::from_bytes("seeds.csv", b"node,label\n2,cat\n0,dog\n".to_vec())?;
/// let seeds = read_node_values(&source, &NodeIds::rows(3))?;
/// assert_eq!(seeds.names, ["cat", "dog"]);
/// assert_eq!(seeds.values, [Some(1), None, Some(0)]);
/// # Ok::<(), formats::Error>(())
/// ```
pub fn read_node_values(source: &Source, ids: &NodeIds) -> Result<NodeValues, Error> {
    source.parse_table(|mut sheet| {
        let find = ids.finder();
        let in_order = sheet.width() == 1;
        let is_count = |name: &str| name.strip_prefix('k').is_some_and(|count| count.parse::<u32>().is_ok());
        if sheet.first.iter().skip(1).filter(|name| is_count(name)).count() > 1 {
            let message =
                "the table holds several partitions; rename the wanted column to cluster, and drop the others";
            return Err(Fault::at(sheet.first_span.start, message));
        }
        let first_is_data = match in_order {
            true => count_rows(sheet.rows())? != ids.len() + 1,
            false => find(&sheet.first[0]).is_some(),
        };
        sheet.take_header(Header::Auto, !first_is_data && sheet.starts_with_words());
        if sheet.may_split_words() && sheet.first.iter().skip(2).any(|cell| sheet.number(cell).is_none()) {
            let remedy = "put a label of several words in double quotes, or separate the cells by commas or tabs";
            return Err(Fault::at(sheet.first_span.start, format_args!("more words follow the label; {remedy}")));
        }
        let named_value = sheet.columns().find(&VALUE_NAMES);
        let first = usize::from(sheet.has_row_names());
        let node_column = sheet.columns().find(&NODE_NAMES).unwrap_or(first + usize::from(named_value == Some(first)));
        let value_column = if in_order { 0 } else { named_value.unwrap_or(first + usize::from(node_column == first)) };
        if in_order && count_rows(sheet.rows())? != ids.len() {
            let remedy = format!("give rows of node and value, or one value for each of the {} nodes", ids.len());
            return Err(Fault::at(sheet.first_span.start, format_args!("the first row has one cell; {remedy}")));
        }

        let mut found =
            NodeValues { values: vec![None; ids.len()], names: Vec::new(), unknown_nodes: 0, first_unknown: None };
        let (mut rows, mut places, mut row) = (sheet.rows(), HashMap::default(), 0);
        while sheet.advance(&mut rows)? {
            let node = if in_order { Some(row) } else { find(&rows.cells[node_column]) };
            row += 1;
            let Some(node) = node else {
                found.unknown_nodes += 1;
                found.first_unknown.get_or_insert_with(|| source.locate(sheet.text, unknown(&rows, node_column)));
                continue;
            };
            let value = &rows.cells[value_column];
            if value.is_empty() || value.contains(char::REPLACEMENT_CHARACTER) {
                return Err(rows.fault(format_args!("{} is empty or not UTF-8", sheet.describe(value_column))));
            }
            let next = places.len() as u32;
            let place = *places.entry(value.clone()).or_insert(next);
            if found.values[node as usize].replace(place).is_some_and(|earlier| earlier != place) {
                let id = shown(&ids.get(node as usize).to_string());
                return Err(rows.fault(format_args!("node {id} has another value on an earlier line; keep one")));
            }
        }
        if places.is_empty() {
            return Err(Fault::at(sheet.first_span.start, "no row names a node of the graph"));
        }
        found.set_names(places.into_iter().map(|(name, place)| (name.into_owned(), place)).collect());
        Ok(found)
    })
}

impl NodeValues {
    /// How many of the names differ from another only in letter case, width or a final period, as typing slips do.
    pub fn lookalikes(&self) -> usize {
        lookalikes(self.names.iter().map(String::as_str))
    }

    /// Sorts the names, which come with their provisional places. Where all are integers, 3.0 is 3.
    fn set_names(&mut self, mut names: Vec<(String, u32)>) {
        if let Some(integers) = names.iter().map(|name| integer_id(&name.0)).collect::<Option<Vec<_>>>() {
            names.iter_mut().zip(integers).for_each(|(name, integer)| name.0 = integer.to_string());
        }
        let spellings: HashSet<_> = names.iter().map(|name| name.0.clone()).collect();
        for (name, _) in &mut names {
            if let Some(twin) = composed(name).filter(|twin| spellings.contains(twin)) {
                *name = twin;
            }
        }
        names.sort_unstable_by(|a, b| natural_order(&a.0, &b.0));
        let mut ranks = vec![0; names.len()];
        for (name, place) in names {
            if self.names.last() != Some(&name) {
                self.names.push(name);
            }
            ranks[place as usize] = self.names.len() as u32 - 1;
        }
        self.values.iter_mut().flatten().for_each(|place| *place = ranks[*place as usize]);
    }
}

/// Reads the first two columns of a table, with or without a header, as pairs of nodes in the order of the file.
pub fn read_node_pairs(source: &Source, ids: &NodeIds) -> Result<Vec<[u32; 2]>, Error> {
    source.parse_table(|mut sheet| {
        let find = ids.finder();
        if sheet.width() < 2 {
            return Err(Fault::at(sheet.first_span.start, "the first row has one cell, and a pair needs two ids"));
        }
        sheet.take_header(Header::Auto, sheet.starts_with_words() && sheet.first.iter().all(|id| find(id).is_none()));
        let first = usize::from(sheet.has_row_names());
        let columns = [(first, ["source", "u", "from"]), (first + 1, ["target", "v", "to"])];
        let columns = columns.map(|(column, names)| sheet.columns().find(&names).unwrap_or(column));
        let (mut rows, mut pairs) = (sheet.rows(), Vec::new());
        while sheet.advance(&mut rows)? {
            let [u, v] = columns.map(|column| find(&rows.cells[column]).ok_or_else(|| unknown(&rows, column)));
            pairs.push([u?, v?]);
        }
        Ok(pairs)
    })
}

/// Reads the column named `node` or `id`, or else the first, as a list of nodes in the order of the file.
pub fn read_node_list(source: &Source, ids: &NodeIds) -> Result<Vec<u32>, Error> {
    source.parse_table(|mut sheet| {
        let find = ids.finder();
        sheet.take_header(Header::Auto, sheet.starts_with_words() && find(&sheet.first[0]).is_none());
        let column = sheet.columns().find(&NODE_NAMES).unwrap_or(usize::from(sheet.has_row_names()));
        let (mut rows, mut nodes) = (sheet.rows(), Vec::new());
        while sheet.advance(&mut rows)? {
            nodes.push(find(&rows.cells[column]).ok_or_else(|| unknown(&rows, column))?);
        }
        if nodes.is_empty() {
            Err(Fault::at(sheet.first_span.start, "no row names a node of the graph"))
        } else {
            Ok(nodes)
        }
    })
}

fn unknown(rows: &Rows, column: usize) -> Fault {
    rows.fault(format_args!("{} is not a node of the graph", shown(&rows.cells[column])))
}

fn count_rows(mut rows: Rows) -> Result<usize, Fault> {
    let mut count = 0;
    while rows.advance()? {
        count += 1;
    }
    Ok(count)
}
