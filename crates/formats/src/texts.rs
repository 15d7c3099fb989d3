//! Many short strings, such as ids and labels.

use std::collections::BTreeMap;

/// A list of strings in one allocation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Texts {
    joined: String,
    ends: Vec<usize>,
}

impl Texts {
    /// The number of strings.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// One string.
    #[inline]
    pub fn get(&self, index: usize) -> &str {
        &self.joined[index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]]
    }

    /// All strings in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.len()).map(|index| self.get(index))
    }

    /// The place of each string among the distinct ones, and those in order.
    pub fn numbered(&self) -> (Vec<u32>, Vec<String>) {
        let mut places: BTreeMap<&str, u32> = self.iter().map(|text| (text, 0)).collect();
        places.values_mut().zip(0..).for_each(|(slot, place)| *slot = place);
        (self.iter().map(|text| places[text]).collect(), places.into_keys().map(String::from).collect())
    }

    /// The strings that end at these places in `joined`, if all lie between its characters.
    pub(crate) fn from_parts(joined: String, ends: Vec<usize>) -> Option<Self> {
        (ends.is_sorted() && ends.iter().all(|&end| joined.is_char_boundary(end))).then_some(Self { joined, ends })
    }

    pub(crate) fn parts(&self) -> (&str, &[usize]) {
        (&self.joined, &self.ends)
    }

    pub(crate) fn push(&mut self, text: &str) {
        self.joined.push_str(text);
        self.ends.push(self.joined.len());
    }
}

impl<S: AsRef<str>> FromIterator<S> for Texts {
    fn from_iter<I: IntoIterator<Item = S>>(texts: I) -> Self {
        let mut all = Self::default();
        texts.into_iter().for_each(|text| all.push(text.as_ref()));
        all
    }
}
