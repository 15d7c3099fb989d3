//! Predictions against closed forms, and the file format.

use std::f64::consts::TAU;

use graph_core::Graph;
use graph_core::NO_GROUP;
use graph_core::affinity::{Connection, GraphOptions, Weighting, graph_and_kernel};
use graph_core::generate::{Cloud, Shape};
use graph_core::points::{Points, Transform};
use model::{Error, Model, Outcome, Prediction};
use monitor::Silent;

/// Written by `eigencut cluster -k 2 --standardize --pca 2 --neighbors 3 --save-model` from the twelve points
/// (i, 100 (i mod 2), 5) for i from 0 to 5 and from 50 to 55. It must open for as long as format 1 is read.
const STORED: &[u8] = include_bytes!("format-1.model");

fn fit(points: Points<'static>, options: &GraphOptions, outcome: impl FnOnce(&Graph) -> Outcome) -> Model<'static> {
    let (graph, _, kernel) = graph_and_kernel(&points, options, &Silent).unwrap();
    Model::new(Transform::default(), points, kernel, outcome(&graph)).unwrap()
}

fn predict(model: &Model, points: &Points) -> Prediction {
    model.predict(points, &Silent).unwrap().0
}

fn circle(count: u32, phase: f64) -> Vec<f64> {
    (0..count).map(|at| TAU * (f64::from(at) + phase) / f64::from(count)).flat_map(|a| [a.cos(), a.sin()]).collect()
}

#[test]
fn new_points_on_circles_get_their_circle() {
    let cloud = |seed| Cloud { shape: Shape::Circles, points: 900, groups: 3, seed, ..Cloud::default() }.generate();
    let ((points, truth), (new, new_truth)) = (cloud(0).unwrap(), cloud(1).unwrap());
    let model = fit(points, &GraphOptions::default(), |_| Outcome::Clusters(vec![truth]));
    assert_eq!(predict(&model, &new), Prediction::Clusters(vec![new_truth]));
}

/// On a circle, cosine and sine are eigenvectors. Their plain mean over a step would lie well inside it.
#[test]
fn an_eigenvector_extends_to_its_eigenfunction() {
    let weighting = Weighting::Gaussian { sigma: Some(0.8) };
    let options = GraphOptions { connection: Connection::Full, weighting, ..GraphOptions::default() };
    let points = Points::dense(circle(400, 0.0), 2).unwrap();
    let model =
        fit(points, &options, |graph| Outcome::embedding(graph, vec!["a".into(), "b".into()], circle(400, 0.0)));
    let new = Points::dense(circle(7, 0.3), 2).unwrap();
    let Prediction::Embedding(found) = predict(&model, &new) else { panic!("not an embedding") };
    assert!(found.iter().zip(circle(7, 0.3)).all(|(found, expected)| (found - expected).abs() < 3e-3), "{found:?}");
    let mean = model.average(&new, &circle(400, 0.0), &Silent).unwrap();
    assert!(mean[0].hypot(mean[1]) < 0.9);
    assert_eq!(predict(&model, &Points::dense(circle(400, 0.0), 2).unwrap()), Prediction::Embedding(circle(400, 0.0)));
}

#[test]
fn labels_are_weighed_by_their_scores_and_may_stay_unknown() {
    let points = Points::dense(vec![0.0, 2.0, 100.0, 102.0], 1).unwrap();
    let options = GraphOptions {
        connection: Connection::Ball { radius: 3.0 },
        weighting: Weighting::Binary,
        ..Default::default()
    };
    let (names, classes) = (vec!["a".into(), "b".into()], vec![0, 1, NO_GROUP, NO_GROUP]);
    let model = fit(points, &options, |_| Outcome::Labels { names, classes, scores: vec![0.5, 1.0, 0.0, 0.0] });
    let found = predict(&model, &Points::dense(vec![1.0, -30.0, 101.0], 1).unwrap());
    assert_eq!(found, Prediction::Labels { classes: vec![1, 0, NO_GROUP], scores: vec![0.5, 0.5, 0.0] });
}

#[test]
fn the_stored_model_of_format_1_opens_and_predicts() {
    let model = Model::from_bytes(STORED).unwrap();
    assert_eq!((model.point_count(), model.dimensions()), (12, 3));
    let Outcome::Clusters(fitted) = model.outcome() else { panic!("not clusters") };
    let new = Points::dense(vec![2u8, 0, 5, 53, 1, 5, 51, 99, 5], 3).unwrap();
    assert_eq!(predict(&model, &new), Prediction::Clusters(vec![[2, 8, 7].map(|old| fitted[0][old]).to_vec()]));
    assert_eq!(model.to_bytes(), STORED);
    let flat = Points::dense(vec![0.0; 2], 2).unwrap();
    assert_eq!(model.predict(&flat, &Silent).unwrap_err(), Error::WrongDimensions { found: 2, expected: 3 });
}

#[test]
fn columns_must_have_the_fitted_names_if_both_sides_have_any() {
    let names = |list: [&str; 3]| list.map(String::from).to_vec();
    let unnamed = Model::from_bytes(STORED).unwrap();
    let named = Model::from_bytes(&unnamed.clone().with_columns(names(["x", "y", "z"])).to_bytes()).unwrap();
    let swapped = names(["y", "x", "z"]);
    assert_eq!(named.check_columns(&swapped), Err(Error::WrongColumn { found: "y".into(), expected: "x".into() }));
    assert_eq!(named.check_columns(&names(["x", "y", "z"])), Ok(()));
    assert_eq!((named.check_columns(&[]), unnamed.check_columns(&swapped)), (Ok(()), Ok(())));
}

#[test]
fn damaged_short_newer_and_foreign_files_are_refused() {
    for at in 0..STORED.len() {
        let mut changed = STORED.to_vec();
        changed[at] ^= 1;
        assert!(Model::from_bytes(&changed).is_err() && Model::from_bytes(&STORED[..at]).is_err(), "byte {at}");
    }
    let mut newer = STORED.to_vec();
    newer[8] = 2;
    assert_eq!(Model::from_bytes(&newer).unwrap_err(), Error::Newer(2));
    assert_eq!(Model::from_bytes(b"0 1\n1 2\n").unwrap_err(), Error::NotAModel);
}

#[test]
fn changed_content_under_a_right_checksum_never_panics() {
    let new = Points::dense(vec![1.0, 2.0, 3.0], 3).unwrap();
    let mut refused = 0;
    for (at, byte) in (12..STORED.len() - 4).flat_map(|at| [(at, 0), (at, 0x7f), (at, 0xff)]) {
        let mut changed = STORED[..STORED.len() - 4].to_vec();
        changed[at] = byte;
        changed.extend(crc32fast::hash(&changed).to_le_bytes());
        refused += usize::from(Model::from_bytes(&changed).and_then(|model| model.predict(&new, &Silent)).is_err());
    }
    assert!(refused > 0);
}
