//! Point sets, their standardisation and their principal components.

use graph_core::neighbors::Metric;
use graph_core::points::{Points, PointsError, Transform, principal_components, standardize};

use crate::support::*;

fn column(points: &Points, column: usize) -> Vec<f64> {
    rows(points).iter().map(|row| row[column]).collect()
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

#[test]
fn bad_data_is_refused_with_its_place() {
    let error = Points::dense(vec![0.0, 1.0, 2.0, f32::INFINITY], 2).unwrap_err();
    assert_eq!(error, PointsError::NotFinite { row: 1, column: 1, value: f64::INFINITY });
    assert_eq!(Points::dense(vec![0u8; 3], 2).unwrap_err(), PointsError::Ragged { values: 3, columns: 2 });
    let unsorted = Points::sparse(vec![0, 2], vec![1, 0], vec![1.0, 1.0], 2);
    assert_eq!(unsorted.unwrap_err(), PointsError::BadIndices { row: 0, columns: 2 });
}

#[test]
fn owned_points_outlive_what_they_borrowed() {
    let (offsets, indices, values) = (vec![0, 1, 3], vec![2, 0, 1], vec![7u8, 8, 9]);
    let sparse = Points::sparse(&offsets[..], &indices[..], &values[..], 3).unwrap();
    assert_eq!(sparse.view().try_into_static(), None);
    let owned = sparse.into_owned();
    drop((offsets, indices, values));
    assert_eq!(owned, Points::sparse(vec![0, 1, 3], vec![2, 0, 1], vec![7u8, 8, 9], 3).unwrap());
    assert_eq!(owned.clone().try_into_static(), Some(owned));
}

#[test]
fn standardized_columns_have_mean_0_and_deviation_1() {
    let values: Vec<f64> = uniform(700, 1).into_iter().flat_map(|x| [1e9 + x, 1e200 * x * x, 0.1]).collect();
    let found = standardize(&Points::dense(values, 3).unwrap()).unwrap();
    for values in [column(&found, 0), column(&found, 1)] {
        assert_close(&[mean(values.iter().copied()), mean(values.iter().map(|x| x * x))], &[0.0, 1.0], 1e-6);
    }
    assert_eq!(column(&found, 2), [0.0; 700]);
}

#[test]
fn sparse_rows_standardize_to_the_same_distances() {
    let points = lattice(50, 6, 0.3, 2);
    let [dense, sparse] = [&points, &to_sparse(&points)].map(|points| {
        let rows = rows(&standardize(points).unwrap());
        rows.iter().map(|row| distance(row, &rows[0], Metric::Euclidean)).collect::<Vec<_>>()
    });
    assert_close(&sparse, &dense, 1e-12);
}

/// The wide sets take the randomised path.
#[test]
fn principal_components_recover_a_flat_set() {
    for (dimensions, sparse) in [(10, false), (10, true), (1100, false), (1100, true)] {
        let (latent, axes) = (rows(&cloud(60, 3, 1)), rows(&lattice(dimensions, 3, 0.5, 2)));
        let mix = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let values: Vec<f64> = latent.iter().flat_map(|row| axes.iter().map(|axis| mix(row, axis))).collect();
        let points = Points::dense(values, dimensions).unwrap();
        let found = principal_components(&if sparse { to_sparse(&points) } else { points.view() }, 3, 0).unwrap();
        let [before, after] = [&points, &found.points].map(|points| {
            rows(points).iter().map(|row| distance(row, &points.row(0), Metric::Euclidean)).collect::<Vec<_>>()
        });
        assert_close(&after, &before, 1e-9);
        let [a, b, c] = [0, 1, 2].map(|at| column(&found.points, at));
        assert_close(&[found.variance_kept, mix(&a, &b), mix(&b, &c)], &[1.0, 0.0, 0.0], 1e-8);
        assert!(mix(&a, &a) > mix(&b, &b) && mix(&b, &b) > mix(&c, &c));
    }
}

#[test]
fn a_transform_takes_some_points_where_it_took_all() {
    let (points, mut transform) = (lattice(300, 8, 0.5, 3), Transform::default());
    let standard = transform.standardize(&points).unwrap();
    let (projected, _) = transform.project(&standard, 3, 0).unwrap();
    let some = points.select(&[7, 299]);
    for some in [to_sparse(&some), some] {
        let found = rows(&transform.apply(&some).unwrap()).concat();
        assert_close(&found, &rows(&projected.select(&[7, 299])).concat(), 1e-12);
    }
    assert_eq!(transform.input_dimensions(3), Some(8));
    assert_eq!(transform.apply(&cloud(2, 3, 0)).unwrap_err(), PointsError::WrongDimensions { found: 3, expected: 8 });
}
