//! Neighbour lists of one length.

use rayon::prelude::*;

use super::{SearchError, check_size};

/// The same number of neighbours for each point, nearest first, with their distances.
#[derive(Clone, Debug, PartialEq)]
pub struct Neighbors {
    points: usize,
    count: usize,
    indices: Vec<u32>,
    distances: Vec<f64>,
}

impl Neighbors {
    /// Lists from another program: a row of `count` indices and distances for each point, in any order.
    ///
    /// Many programs list a point as its own neighbour. If any row does, every row loses one entry: the point itself,
    /// or else its farthest neighbour.
    pub fn new(indices: &[u32], distances: &[f64], count: usize) -> Result<Self, SearchError> {
        if count == 0 || indices.len() != distances.len() || !indices.len().is_multiple_of(count) {
            return Err(SearchError::BadShape { indices: indices.len(), distances: distances.len(), count });
        }
        let points = indices.len() / count;
        check_size(points, count)?;
        if let Some(at) = indices.iter().position(|&index| index as usize >= points) {
            return Err(SearchError::BadIndex { point: at / count, neighbor: indices[at], points });
        }
        // Programs that work in f32 return small negative cosine distances between copies.
        if let Some(at) = distances.iter().position(|distance| !(-1e-5..f64::INFINITY).contains(distance)) {
            return Err(SearchError::BadDistance { point: at / count, distance: distances[at] });
        }
        let lists_itself = (0..).zip(indices.chunks(count)).any(|(point, row)| row.contains(&point));
        let kept = count - usize::from(lists_itself);
        if kept == 0 {
            return Err(SearchError::BadCount { count: kept, points });
        }
        Ok(Self::from_fn(points, kept, |point, row| {
            let others = (point * count..(point + 1) * count).filter(|&at| indices[at] as usize != point);
            row.extend(others.map(|at| (distances[at].max(0.0), indices[at])));
            row.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            // A row that names its point twice comes out short.
            row.resize(kept, row.last().copied().unwrap_or((0.0, point as u32)));
        }))
    }

    /// Lists whose rows `fill` writes as (distance, index), nearest first. Entries past `count` are left out.
    pub(crate) fn from_fn(points: usize, count: usize, fill: impl Fn(usize, &mut Vec<(f64, u32)>) + Sync) -> Self {
        let (mut indices, mut distances) = (vec![0; points * count], vec![0.0; points * count]);
        let rows = indices.par_chunks_mut(count.max(1)).zip(distances.par_chunks_mut(count.max(1)));
        rows.enumerate().with_min_len(1024).for_each_init(Vec::new, |row, (point, (indices, distances))| {
            row.clear();
            fill(point, row);
            for ((distance, index), entry) in distances.iter_mut().zip(indices).zip(&row[..count]) {
                (*distance, *index) = *entry;
            }
        });
        Self { points, count, indices, distances }
    }

    /// At most the `count` nearest of each list.
    pub(crate) fn truncated(&self, count: usize) -> Self {
        Self::from_fn(self.points, count.min(self.count), |point, row| {
            row.extend(self.distances_of(point).iter().copied().zip(self.indices_of(point).iter().copied()));
        })
    }

    /// The number of points.
    pub fn point_count(&self) -> usize {
        self.points
    }

    /// The number of neighbours of each point.
    pub fn count(&self) -> usize {
        self.count
    }

    /// All rows of neighbours, one after the other.
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    /// The distance of each entry of [`indices`](Self::indices).
    pub fn distances(&self) -> &[f64] {
        &self.distances
    }

    /// The neighbours of one point.
    #[inline]
    pub fn indices_of(&self, point: usize) -> &[u32] {
        &self.indices[point * self.count..][..self.count]
    }

    /// The distances to the neighbours of one point, ascending.
    #[inline]
    pub fn distances_of(&self, point: usize) -> &[f64] {
        &self.distances[point * self.count..][..self.count]
    }
}
