//! From the nodes of an image's graph back to its pixels.

use std::collections::HashSet;

/// How the nodes of an image's graph came out.
#[derive(Clone, Debug, PartialEq)]
pub struct ImageNodes {
    /// The node of each pixel.
    pub of_pixels: Vec<u32>,
    /// σ, as given or estimated.
    pub color_sigma: f64,
    pub(super) width: usize,
    /// About how many pixels a node has.
    pub(super) node_area: usize,
}

impl ImageNodes {
    /// The cluster of each pixel, from that of each node.
    ///
    /// A superpixel need not hang together, which leaves specks of one cluster in another. An island that is smaller
    /// than a superpixel therefore joins a cluster beside it, unless its own has no larger one.
    pub fn spread(&self, clusters: &[u32]) -> Vec<u32> {
        let mut spread: Vec<u32> = self.of_pixels.iter().map(|&node| clusters[node as usize]).collect();
        if self.node_area == 1 {
            return spread;
        }
        let (mut seen, mut island) = (vec![false; spread.len()], Vec::new());
        let (mut specks, mut have_mainland) = (Vec::new(), HashSet::new());
        for start in 0..spread.len() {
            if seen[start] {
                continue;
            }
            self.flood(start, &spread, &mut seen, &mut island);
            if island.len() < self.node_area {
                specks.push(island.clone());
            } else {
                have_mainland.insert(spread[start]);
            }
        }
        for speck in specks {
            let own = spread[speck[0] as usize];
            let shore = speck.iter().flat_map(|&pixel| self.beside(pixel as usize)).map(|pixel| spread[pixel]);
            let mut shore: Vec<u32> = shore.filter(|&cluster| cluster != own).collect();
            shore.sort_unstable();
            let longest = shore.chunk_by(|a, b| a == b).max_by_key(|same| same.len());
            if let Some(host) = longest.filter(|_| have_mainland.contains(&own)) {
                speck.iter().for_each(|&pixel| spread[pixel as usize] = host[0]);
            }
        }
        spread
    }

    /// Collects the pixels that hang together with one in its cluster.
    fn flood(&self, start: usize, clusters: &[u32], seen: &mut [bool], island: &mut Vec<u32>) {
        island.clear();
        island.push(start as u32);
        seen[start] = true;
        let mut next = 0;
        while let Some(&pixel) = island.get(next) {
            for other in self.beside(pixel as usize) {
                if !seen[other] && clusters[other] == clusters[start] {
                    seen[other] = true;
                    island.push(other as u32);
                }
            }
            next += 1;
        }
    }

    /// The pixels that share a side with one.
    fn beside(&self, pixel: usize) -> impl Iterator<Item = usize> {
        let column = pixel % self.width;
        let below = Some(pixel + self.width).filter(|&below| below < self.of_pixels.len());
        let (left, right) = ((column > 0).then(|| pixel - 1), (column + 1 < self.width).then_some(pixel + 1));
        [pixel.checked_sub(self.width), left, right, below].into_iter().flatten()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_speck_joins_its_surroundings_unless_it_is_all_of_its_cluster() {
        let of_pixels = vec![0, 0, 0, 1, 1, 0, 1, 0, 1, 1, 0, 0, 0, 1, 2];
        let nodes = ImageNodes { of_pixels, color_sigma: 1.0, width: 5, node_area: 4 };
        assert_eq!(nodes.spread(&[7, 8, 9]), [7, 7, 7, 8, 8, 7, 7, 7, 8, 8, 7, 7, 7, 8, 9]);
    }
}
