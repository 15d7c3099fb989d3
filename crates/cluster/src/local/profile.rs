//! The conductance of each head of a ranking of a few nodes, in time that follows their volume.

use foldhash::HashSet;

use super::{Community, LocalSearch};
use crate::Tally;

/// A valley is clear if the conductance rises by some share before it falls lower (Yang and Leskovec 2012). The share
/// is `RISE` + `NOISE` / √size, since one node moves a small set's conductance more.
const RISE: f64 = 0.04;
const NOISE: f64 = 0.25;
/// No set of higher conductance is a valley.
const HIGHEST_VALLEY: f64 = 0.7;
const POLISHING_ROUNDS: usize = 3;
/// Polishing moves the nodes in so many times the length of a head.
const POLISHED_HEADS: usize = 4;
/// It may change the volume of a set by this factor.
const POLISHING_ROOM: f64 = 1.5;

/// What all sweeps around some seeds share.
pub(super) struct Profile<'a> {
    search: &'a LocalSearch<'a>,
    /// Ascending.
    pub seeds: &'a [u32],
    pub seed_volume: f64,
    /// The seeds' components that have an edge, with their volume and node count.
    homes: HashSet<u32>,
    pub reachable_volume: f64,
    reachable_count: usize,
    max_size: usize,
}

/// A ranking, seeds first, with the conductance, the volume and the cut of each head.
pub(super) struct Sweep {
    ranking: Vec<(u32, f64)>,
    heads: Vec<[f64; 3]>,
    smallest: usize,
}

impl<'a> Profile<'a> {
    pub fn new(search: &'a LocalSearch<'a>, seeds: &'a [u32], max_size: Option<usize>) -> Self {
        let (mut homes, mut seed_volume, mut reachable_volume, mut reachable_count) = (HashSet::default(), 0.0, 0.0, 0);
        for &seed in seeds.iter().filter(|&&seed| search.degrees[seed as usize] > 0.0) {
            let home = search.components.labels[seed as usize];
            seed_volume += search.degrees[seed as usize];
            if homes.insert(home) {
                reachable_volume += search.component_volumes[home as usize];
                reachable_count += search.components.sizes[home as usize];
            }
        }
        let max_size = max_size.unwrap_or(usize::MAX);
        Self { search, seeds, seed_volume, homes, reachable_volume, reachable_count, max_size }
    }

    pub fn can_reach(&self, node: u32) -> bool {
        self.homes.contains(&self.search.components.labels[node as usize])
    }

    /// Whether the seeds can reach a node that is not one of them.
    pub fn leaves_a_choice(&self) -> bool {
        self.seeds.iter().filter(|&&seed| self.can_reach(seed)).count() < self.reachable_count
    }

    /// Ranks nodes by falling score, and measures the heads until one exceeds `max_volume`.
    pub fn sweep(&self, scores: impl Iterator<Item = (u32, f64)>, max_volume: f64) -> Sweep {
        let LocalSearch { graph, degrees, .. } = self.search;
        let mut ranking: Vec<_> = self.seeds.iter().map(|&seed| (seed, 0.0)).collect();
        for (node, score) in scores {
            match self.seeds.binary_search(&node) {
                Ok(place) => ranking[place].1 = score,
                Err(_) => ranking.push((node, score)),
            }
        }
        let (seeds, others) = ranking.split_at_mut(self.seeds.len());
        for part in [seeds, others] {
            part.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        }
        ranking.truncate(self.max_size);

        let mut inside = HashSet::with_capacity_and_hasher(ranking.len(), Default::default());
        let (mut set, mut heads) = (Tally::default(), Vec::with_capacity(ranking.len()));
        for &(node, _) in &ranking {
            let degree = degrees[node as usize];
            if heads.len() >= self.seeds.len() && set.volume + degree > max_volume {
                break;
            }
            let links = graph.edges(node as usize).filter(|&(other, _)| inside.contains(&(other as u32)));
            if degree > 0.0 {
                set = set.with(Tally::node(degree), links.map(|edge| edge.1).sum());
            }
            inside.insert(node);
            heads.push([self.conductance(set), set.volume, set.cut]);
        }
        Sweep { ranking, heads, smallest: self.seeds.len() }
    }

    /// `set` counts only nodes that have an edge.
    fn conductance(&self, set: Tally) -> f64 {
        // A small component is a perfect community. The one that is most of the graph is the world to cut.
        let is_world = self.reachable_volume > 0.5 * self.search.volume * (1.0 + 1e-9);
        let world = if is_world { self.reachable_volume } else { self.search.volume };
        let smaller = set.volume.min(world - set.volume);
        match set.size == self.reachable_count {
            true => f64::from(is_world),
            // The rest of the world may be lost in rounding.
            false if smaller <= 1e-9 * set.volume => 1.0,
            false => (set.cut / smaller).min(1.0),
        }
    }

    /// A head of a sweep, with the nodes moved in and out that its ranking misplaced, as far as that lowers conductance.
    pub fn polish(&self, sweep: &Sweep, size: usize, visited: usize) -> Community {
        let (LocalSearch { graph, degrees, .. }, head) = (self.search, sweep.community(size, visited));
        let mut inside: HashSet<u32> = head.nodes.iter().copied().collect();
        let linked = head.nodes.iter().filter(|&&node| degrees[node as usize] > 0.0).count();
        let link = |inside: &HashSet<u32>, node: u32, within: bool| -> f64 {
            graph
                .edges(node as usize)
                .filter(|edge| inside.contains(&(edge.0 as u32)) == within)
                .map(|edge| edge.1)
                .sum()
        };
        let cut = head.nodes.iter().map(|&node| link(&inside, node, false)).sum();
        let mut set = Tally { cut, volume: head.volume, size: linked };
        let movable = &sweep.ranking[self.seeds.len()..sweep.ranking.len().min(POLISHED_HEADS * size)];
        for &(node, _) in movable.iter().cycle().take(POLISHING_ROUNDS * movable.len()) {
            let (own, link, is_in) =
                (Tally::node(degrees[node as usize]), link(&inside, node, true), inside.contains(&node));
            let moved = if is_in { set.without(own, link) } else { set.with(own, link) };
            let fits = (POLISHING_ROOM.recip()..POLISHING_ROOM).contains(&(moved.volume / head.volume));
            if fits && self.conductance(moved) < self.conductance(set) {
                set = moved;
                let _ = if is_in { inside.remove(&node) } else { inside.insert(node) };
            }
        }
        let (nodes, scores) = sweep.ranking.iter().copied().filter(|entry| inside.contains(&entry.0)).unzip();
        Community { nodes, scores, conductance: self.conductance(set), volume: set.volume, ..head }
    }
}

impl Sweep {
    fn conductance(&self, size: usize) -> f64 {
        self.heads[size - 1][0]
    }

    pub fn volume(&self, size: usize) -> f64 {
        self.heads[size - 1][1]
    }

    /// The size of the head of least conductance.
    pub fn lowest(&self) -> usize {
        let sizes = self.smallest..=self.heads.len();
        sizes.min_by(|&a, &b| self.conductance(a).total_cmp(&self.conductance(b))).unwrap_or(self.smallest)
    }

    /// The size of the first head that is a clear valley.
    pub fn first_valley(&self) -> Option<usize> {
        // Conductance itself turns up at half of the graph, whether or not anything ends there.
        let leak = |size: usize| self.heads[size - 1][2] / self.volume(size);
        let mut lowest = self.smallest;
        for size in self.smallest..=self.heads.len() {
            let clear = (1.0 + RISE + NOISE / (lowest as f64).sqrt()) * leak(lowest);
            if self.conductance(size) == 0.0 {
                return Some(size);
            } else if leak(size) < leak(lowest) {
                lowest = size;
            } else if self.conductance(lowest) <= HIGHEST_VALLEY && leak(size) >= clear {
                return Some(lowest);
            }
        }
        None
    }

    pub fn community(&self, size: usize, visited: usize) -> Community {
        let ((nodes, scores), [conductance, volume, _]) =
            (self.ranking[..size].iter().copied().unzip(), self.heads[size - 1]);
        Community { nodes, scores, conductance, volume, visited, epsilon: None, gamma: None }
    }
}
