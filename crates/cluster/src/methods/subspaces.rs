//! The shape interaction graph of Costeira and Kanade (1995).
//!
//! With V the top singular vectors of the points, (VVᵀ)ᵢⱼ is zero for two points in independent linear subspaces,
//! such as the trajectories of features on two rigid bodies. The graph keeps the largest squared entries of each row.

use faer::{Mat, Side};
use graph_core::Graph;
use graph_core::neighbors::{SearchOptions, nearest_neighbors};
use graph_core::points::Points;
use monitor::Monitor;
use rayon::prelude::*;

use crate::{ClusterOptions, Error};

/// The Gram matrix of the coordinates is dense.
const MOST_DIMENSIONS: usize = 4096;
/// The automatic rank keeps singular values above this share of the largest.
const NOISE_LEVEL: f64 = 0.01;
const MOST_AUTOMATIC_RANK: usize = 64;
/// The entries that are kept of each row.
const NEIGHBORS: usize = 15;
const ROWS_PER_TASK: usize = 1024;

/// Joins each point to the others with the largest (VVᵀ)ᵢⱼ², with V's rows scaled to unit length.
pub(crate) fn shape_graph(points: &Points, options: &ClusterOptions, monitor: &dyn Monitor) -> Result<Graph, Error> {
    let ClusterOptions { rank, seed, .. } = *options;
    let (count, dimensions) = (points.len(), points.dimensions());
    if dimensions > MOST_DIMENSIONS {
        return Err(Error::TooLarge(format!(
            "costeira-kanade takes at most {MOST_DIMENSIONS} coordinates, not {dimensions}; use the default method"
        )));
    } else if count == 0 || rank.is_some_and(|rank| !(1..=dimensions).contains(&rank)) {
        return Err(Error::InvalidOption(format!("costeira-kanade needs a point, and a rank from 1 to {dimensions}")));
    }
    monitor.phase("subspaces");
    let largest =
        (0..points.values().len()).fold(f64::MIN_POSITIVE, |most, at| points.values().get(at).abs().max(most));
    let block = |start: usize| {
        let rows: Vec<_> = (start..count.min(start + ROWS_PER_TASK)).map(|point| points.row(point)).collect();
        Mat::from_fn(rows.len(), dimensions, |row, column| rows[row][column] / largest)
    };
    let starts: Vec<usize> = (0..count).step_by(ROWS_PER_TASK).collect();
    let mut gram = Mat::<f64>::zeros(dimensions, dimensions);
    for batch in starts.chunks(4) {
        let terms = batch.par_iter().map(|&start| block(start)).map(|block| block.transpose() * &block);
        terms.collect::<Vec<_>>().into_iter().for_each(|term| gram += term);
    }
    let eigen = gram.self_adjoint_eigen(Side::Lower).map_err(|_| laplacian::Error::OutOfRange)?;
    let singular: Vec<f64> = eigen.S().column_vector().iter().rev().map(|value| value.max(0.0).sqrt()).collect();
    let above = |share: f64| singular.iter().filter(|&&value| value > share * singular[0]).count();
    let rank = rank.unwrap_or(above(NOISE_LEVEL).min(MOST_AUTOMATIC_RANK)).min(above(1e-7)).max(1);
    let whitening = Mat::from_fn(dimensions, rank, |i, j| eigen.U()[(i, dimensions - 1 - j)] / singular[j].max(1e-100));

    // Each unit row and its opposite, so that the nearest are those with the largest squared product.
    let mut both_ways = vec![0.0; 2 * count * rank];
    both_ways.par_chunks_mut(2 * ROWS_PER_TASK * rank).zip(&starts).for_each(|(slots, &start)| {
        for (slots, row) in slots.chunks_exact_mut(2 * rank).zip((block(start) * &whitening).row_iter()) {
            let length = row.norm_l2().max(f64::MIN_POSITIVE);
            (0..rank)
                .for_each(|at| (slots[at], slots[rank + at]) = ((row[at] / length) as f32, (-row[at] / length) as f32));
        }
    });
    let doubled = Points::dense(both_ways, rank).map_err(|_| laplacian::Error::OutOfRange)?;
    let search = SearchOptions { seed, ..SearchOptions::default() };
    let (nearest, _) = nearest_neighbors(&doubled, NEIGHBORS.min(count - 1).max(1), &search, monitor)?;
    let (mut edges, mut weights) = (Vec::new(), Vec::new());
    for point in 0..count {
        for (other, distance) in nearest.indices_of(2 * point).iter().zip(nearest.distances_of(2 * point)) {
            edges.push([point as u32, other / 2]);
            weights.push((1.0 - distance * distance / 2.0).powi(2));
        }
    }
    Ok(Graph::from_weighted_edges(count, &edges, &weights).expect("the edges are valid"))
}
