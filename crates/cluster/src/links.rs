//! The weight from one node to each of the groups around it.

/// A sparse sum that is cheap to refill.
#[derive(Clone)]
pub(crate) struct Links {
    weights: Vec<f64>,
    /// The first `count` entries are the groups with a weight. One slot is spare, which saves a branch.
    groups: Vec<u32>,
    count: usize,
}

impl Links {
    pub fn new(groups: usize) -> Self {
        Self { weights: vec![0.0; groups], groups: vec![0; groups + 1], count: 0 }
    }

    /// Replaces the sums by those of these groups and positive weights.
    #[inline]
    pub fn gather(&mut self, edges: impl Iterator<Item = (u32, f64)>) {
        self.groups[..self.count].iter().for_each(|&group| self.weights[group as usize] = 0.0);
        let mut count = 0;
        for (group, weight) in edges {
            let sum = &mut self.weights[group as usize];
            self.groups[count] = group;
            count += usize::from(*sum == 0.0);
            *sum += weight;
        }
        self.count = count;
    }

    #[inline]
    pub fn to(&self, group: u32) -> f64 {
        self.weights[group as usize]
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (u32, f64)> + '_ {
        self.groups[..self.count].iter().map(|&group| (group, self.to(group)))
    }
}
