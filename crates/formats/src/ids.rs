//! The names that an input gives its nodes.

use std::cmp::Ordering;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::text::integer_id;
use crate::{Cell, Texts};

type Finder<'a> = Box<dyn Fn(&str) -> Option<u32> + Sync + 'a>;

/// The id of each node.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NodeIds {
    /// Consecutive integers.
    Range(std::ops::Range<i64>),
    /// Any integers.
    Integers(Vec<i64>),
    /// Text, or integers that are too long for 64 bits or have leading zeros.
    Texts(Texts),
}

impl NodeIds {
    /// The ids `0..count`.
    pub fn rows(count: usize) -> Self {
        Self::Range(0..count as i64)
    }

    /// Integer ids where every text is the plain spelling of one, and else the texts.
    pub(crate) fn from_texts(texts: Texts) -> Self {
        let plain = |text: &str| if text.contains(['.', '+']) { None } else { integer_id(text) };
        texts.iter().map(plain).collect::<Option<_>>().map_or_else(|| Self::Texts(texts), Self::Integers)
    }

    /// The number of nodes.
    pub fn len(&self) -> usize {
        match self {
            Self::Range(range) => (range.end - range.start) as usize,
            Self::Integers(ids) => ids.len(),
            Self::Texts(ids) => ids.len(),
        }
    }

    /// Whether there are no nodes.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The id of one node.
    #[inline]
    pub fn get(&self, node: usize) -> Cell<'_> {
        match self {
            Self::Range(range) => Cell::Integer(range.start + node as i64),
            Self::Integers(ids) => Cell::Integer(ids[node]),
            Self::Texts(ids) => Cell::Text(ids.get(node)),
        }
    }

    /// The ids of a subgraph on these nodes.
    pub fn select(&self, nodes: &[u32]) -> Self {
        match self {
            Self::Range(range) => Self::Integers(nodes.iter().map(|&node| range.start + i64::from(node)).collect()),
            Self::Integers(ids) => Self::Integers(nodes.iter().map(|&node| ids[node as usize]).collect()),
            Self::Texts(ids) => Self::Texts(nodes.iter().map(|&node| ids.get(node as usize)).collect()),
        }
    }

    /// A function from an id, as a file spells it, to its node.
    pub fn finder(&self) -> Finder<'_> {
        match self {
            Self::Range(range) => {
                Box::new(|id| integer_id(id).filter(|id| range.contains(id)).map(|id| (id - range.start) as u32))
            }
            Self::Integers(ids) => {
                let nodes: foldhash::HashMap<_, _> = ids.iter().copied().zip(0..).collect();
                Box::new(move |id| nodes.get(&integer_id(id)?).copied())
            }
            Self::Texts(ids) => {
                let nodes: foldhash::HashMap<_, _> = ids.iter().zip(0..).collect();
                let respelled: foldhash::HashMap<_, _> =
                    ids.iter().zip(0..).filter_map(|(id, node)| Some((composed(id)?, node))).collect();
                let find = move |id: &str| nodes.get(id).or_else(|| respelled.get(id)).copied();
                // CSV output puts an apostrophe before an id that looks like a formula.
                Box::new(move |id| find(id).or_else(|| find(&composed(id)?)).or_else(|| find(id.strip_prefix('\'')?)))
            }
        }
    }
}

/// The text in Unicode's composed form (NFC), if that differs. macOS stores accents as separate characters.
pub(crate) fn composed(text: &str) -> Option<String> {
    (!text.is_ascii() && !is_nfc(text)).then(|| text.nfc().collect())
}

/// How many texts equal another but for letter case, a final period, or forms such as full-width letters.
pub(crate) fn lookalikes<'a>(texts: impl ExactSizeIterator<Item = &'a str>) -> usize {
    let folded =
        |id: &str| if id.is_ascii() { id.to_ascii_lowercase() } else { id.nfkc().collect::<String>().to_lowercase() };
    texts.len() - texts.map(|text| folded(text.trim_end_matches('.'))).collect::<foldhash::HashSet<_>>().len()
}

/// The order of nodes: integers of any length by value, and then other text by its bytes.
pub(crate) fn natural_order(a: &str, b: &str) -> Ordering {
    let class = |id: &str| {
        let digits = id.strip_prefix('-').unwrap_or(id);
        if !digits.bytes().all(|byte| byte.is_ascii_digit()) { 2 } else { u8::from(digits.len() == id.len()) }
    };
    match (class(a), class(b)) {
        (0, 0) => (b.len(), b).cmp(&(a.len(), a)),
        (1, 1) => (a.len(), a).cmp(&(b.len(), b)),
        (first, second) => (first, a).cmp(&(second, b)),
    }
}
