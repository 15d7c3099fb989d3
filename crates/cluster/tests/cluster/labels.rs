//! Labels from a few seeds.

use cluster::labels::{LabelMethod, LabelOptions, Labeling, UNKNOWN, label};
use faer::Mat;
use graph_core::Graph;
use graph_core::affinity::{GraphOptions, graph_from_points};
use graph_core::points::Points;
use monitor::Silent;
use rand::RngExt;

use crate::dense::{Dense, assert_near, assert_same_on_any_threads, inverse, shapes, union};
use crate::support::{all_partitions, clique_chain, edges_of, grid, normal, planted, random, random_graph};

fn by(method: LabelMethod) -> LabelOptions {
    LabelOptions { method, ..LabelOptions::default() }
}

fn run(graph: &Graph, seeds: &[Option<u32>], options: &LabelOptions) -> Labeling {
    label(graph, seeds, options, &Silent).unwrap()
}

fn methods() -> impl Iterator<Item = LabelMethod> {
    LabelMethod::NAMES.iter().map(|name| name.parse().unwrap())
}

/// The first `count` nodes of each class.
fn first_of_each(truth: &[u32], count: usize) -> Vec<Option<u32>> {
    let mut seen = vec![0; truth.len()];
    let seed = |&class: &u32| {
        seen[class as usize] += 1;
        (seen[class as usize] <= count).then_some(class)
    };
    truth.iter().map(seed).collect()
}

fn accuracy(found: &Labeling, truth: &[u32]) -> f64 {
    found.labels.iter().zip(truth).filter(|(a, b)| a == b).count() as f64 / truth.len() as f64
}

/// Y by the method's formula. A component without a seed gets a ground, which leaves its rows zero.
fn formula(dense: &Dense, seeds: &[Option<u32>], classes: usize, options: &LabelOptions) -> Mat<f64> {
    let nodes = dense.nodes;
    let sources = Mat::from_fn(nodes, classes, |node, class| f64::from(seeds[node] == Some(class as u32)));
    let seeds_around = |node| dense.mates(node).filter(|&other| seeds[other].is_some()).count() as f64;
    let (alpha, unreached) = (options.alpha.unwrap_or(0.99), |node| f64::from(seeds_around(node) == 0.0));
    match options.method {
        LabelMethod::Joachims => {
            let weight =
                |node: usize| sources.row(node).sum() * if options.degree_weights { dense.degrees[node] } else { 1.0 };
            let weighted = Mat::from_fn(nodes, classes, |node, class| weight(node) * sources[(node, class)]);
            inverse(dense.laplacian(|node| weight(node) + unreached(node))) * weighted
        }
        LabelMethod::Harmonic => {
            let laplacian = dense.laplacian(unreached);
            inverse(dense.matrix(|a, b| if seeds[a].is_some() { f64::from(a == b) } else { laplacian[(a, b)] }))
                * sources
        }
        LabelMethod::Zhou => {
            let normalised = |a: usize, b: usize| dense.weights[(a, b)] / (dense.degrees[a] * dense.degrees[b]).sqrt();
            (1.0 - alpha) * inverse(dense.matrix(|a, b| f64::from(a == b) - alpha * normalised(a, b))) * sources
        }
        LabelMethod::ZhouWalk => {
            let gamma = (1.0 - alpha) / alpha;
            gamma * inverse(dense.laplacian(|node| gamma * dense.degrees[node])) * sources
        }
        _ => {
            let centred = Mat::from_fn(nodes, classes, |node, class| {
                let mean = || dense.mates(node).map(|other| sources[(other, class)]).sum::<f64>() / seeds_around(node);
                seeds[node].map_or(0.0, |_| sources[(node, class)] - mean())
            });
            let solution = dense.green() * centred;
            Mat::from_fn(nodes, classes, |node, class| {
                let sum: f64 = dense.mates(node).map(|other| dense.degrees[other] * solution[(other, class)]).sum();
                solution[(node, class)] - sum / dense.volume_around(node)
            })
        }
    }
}

#[test]
fn each_linear_method_equals_its_formula() {
    let plain =
        [LabelMethod::Joachims, LabelMethod::Harmonic, LabelMethod::Zhou, LabelMethod::ZhouWalk, LabelMethod::Poisson];
    let varied = [
        LabelOptions { degree_weights: true, ..by(LabelMethod::Joachims) },
        LabelOptions { alpha: Some(0.6), ..by(LabelMethod::Zhou) },
    ];
    for (graph, classes) in shapes().into_iter().zip([2, 19, 3, 4]) {
        let dense = Dense::new(&graph);
        let seeds: Vec<_> =
            (0..dense.nodes as u32).map(|node| (node % 11 == 0 && node < 260).then_some(node / 11 % classes)).collect();
        for options in plain.map(by).iter().chain(&varied) {
            let (found, exact) = (run(&graph, &seeds, options), formula(&dense, &seeds, classes as usize, options));
            assert!((found.scores.view() - &exact).norm_max() < 1e-7 * exact.norm_max(), "{options:?}");
            for (node, &label) in found.labels.iter().enumerate() {
                assert_eq!(label == UNKNOWN, dense.mates(node).all(|other| seeds[other].is_none()));
                if label != UNKNOWN {
                    assert_near(exact[(node, label as usize)], exact.row(node).max().unwrap(), 1e-4, 1e-15);
                }
            }
        }
    }
}

#[test]
fn class_mass_normalisation_gives_each_class_its_share() {
    let graph = random_graph(80, 0.1, 1);
    let seeds: Vec<_> = (0..80).map(|node| (node < 4).then_some(node / 3)).collect();
    for (class_sizes, share) in [(None, 0.75), (Some(vec![1.0, 4.0]), 0.2)] {
        let found = run(&graph, &seeds, &LabelOptions { class_mass: true, class_sizes, ..by(LabelMethod::Harmonic) });
        let plain = formula(&Dense::new(&graph), &seeds, 2, &by(LabelMethod::Harmonic));
        let mass = plain.get(4.., 0).sum();
        (4..80)
            .for_each(|node| assert_near(found.scores.row(node)[0], plain[(node, 0)] / mass * share * 76.0, 1e-7, 0.0));
    }
}

#[test]
fn mincut_finds_the_lightest_cut_of_two_classes_and_half_of_that_of_three() {
    for (seed, classes) in (0..12).zip([2, 3].into_iter().cycle()) {
        let graph = union(&[random_graph(8, 0.7, seed)], seed);
        let cut = |labels: &[u32]| {
            let crossing = edges_of(&graph).into_iter().filter(|&[a, b]| labels[a as usize] != labels[b as usize]);
            crossing.map(|[a, b]| graph.weight_between(a as usize, b as usize).unwrap()).sum::<f64>()
        };
        let keeps_seeds = |labels: &Vec<u32>| (0..classes).all(|class| labels[class as usize] == class);
        let least = all_partitions(8, classes).filter(keeps_seeds).map(|labels| cut(&labels)).fold(f64::MAX, f64::min);
        let seeds: Vec<_> = (0..8).map(|node| (node < classes).then_some(node)).collect();
        let found = run(&graph, &seeds, &by(LabelMethod::Mincut)).labels;
        assert!(keeps_seeds(&found) && cut(&found) <= (2.0 - 2.0 / f64::from(classes)) * least + 1e-12);
    }
}

#[test]
fn scores_that_fade_with_distance_still_give_the_nearer_seed() {
    // A thick bar is solved iteratively. On the path, the scores of the middle underflow.
    let (length, section) = (150, 100);
    let along = (section..length * section).map(|node| [node - section, node]);
    let across = (0..length)
        .flat_map(|slice| edges_of(&grid(10, 10)).into_iter().map(move |edge| edge.map(|at| at + slice * section)));
    let bar = Graph::from_edges((length * section) as usize, &along.chain(across).collect::<Vec<_>>()).unwrap();
    for (graph, faded) in [(bar, false), (grid(1, 3000), true)] {
        let nodes = graph.node_count();
        let seeds: Vec<_> = (0..nodes)
            .map(|node| [0, nodes - 1].iter().position(|&end| end == node).map(|class| class as u32))
            .collect();
        let found = run(&graph, &seeds, &LabelOptions { alpha: Some(0.8), ..by(LabelMethod::Zhou) });
        // The seeds stand in opposite corners, so the middle slices are divided.
        assert!(
            (0..nodes)
                .filter(|node| faded || node.abs_diff(nodes / 2) > 200)
                .all(|node| found.labels[node] == u32::from(2 * node >= nodes))
        );
        assert_eq!(found.record.faded > 0, faded);
    }
}

#[test]
fn every_method_keeps_to_the_classes_of_each_component() {
    let graph = union(&[clique_chain(&[9, 9]).0, grid(3, 3), grid(1, 2), grid(1, 1), grid(1, 1)], 1);
    let mut seeds = vec![None; 31];
    (seeds[0], seeds[17], seeds[20], seeds[29]) = (Some(1), Some(2), Some(4), Some(0));
    let wanted = [vec![1; 9], vec![2; 9], vec![4; 9], vec![UNKNOWN, UNKNOWN, 0, UNKNOWN]].concat();
    for method in methods() {
        let found = run(&graph, &seeds, &by(method));
        assert_eq!(found.labels, wanted, "{method}");
        assert!(found.scores.as_slice().iter().all(|score| score.is_finite()) && found.score(30) == 0.0);
        let alone = run(&Graph::from_edges(2, &[]).unwrap(), &[None, Some(0)], &by(method));
        assert_eq!(alone.labels, [UNKNOWN, 0]);
        assert_eq!(run(&grid(1, 2), &[Some(1), Some(0)], &by(method)).labels, [1, 0]);
    }
}

#[test]
fn poisson_mbo_holds_the_classes_to_their_sizes() {
    let (graph, mut seeds) = (grid(10, 100), vec![None; 1000]);
    (seeds[500], seeds[599]) = (Some(0), Some(1));
    let found = run(&graph, &seeds, &LabelOptions { class_sizes: Some(vec![3.0, 7.0]), ..by(LabelMethod::PoissonMbo) });
    assert!(accuracy(&found, &(0..1000).map(|node| u32::from(node % 100 >= 30)).collect::<Vec<_>>()) > 0.985);
}

#[test]
fn the_default_beats_poisson_from_one_seed_a_class_whether_or_not_classes_are_alike() {
    let mut random = random(1);
    let truth: Vec<u32> =
        [2400, 300, 900, 150].into_iter().zip(0..).flat_map(|(size, class)| vec![class; size]).collect();
    let mut coordinate = |class: u32, axis: u32| normal(&mut random) + 3.8 * f64::from(class == axis);
    let values: Vec<_> = (0..truth.len() * 6).map(|at| coordinate(truth[at / 6], at as u32 % 6)).collect();
    let blobs = graph_from_points(&Points::dense(values, 6).unwrap(), &GraphOptions::default(), &Silent).unwrap().0;
    for (graph, truth) in [planted(3000, 6, 0.2), (blobs, truth)] {
        let seeds = first_of_each(&truth, 1);
        let [default, poisson] =
            [LabelMethod::Auto, LabelMethod::Poisson].map(|method| run(&graph, &seeds, &by(method)));
        let accuracies = [&default, &poisson].map(|found| accuracy(found, &truth));
        assert!(accuracies[0] > 0.97 && accuracies[0] >= accuracies[1], "{accuracies:?}");
        assert!(seeds.iter().zip(&default.labels).all(|(seed, &label)| seed.is_none_or(|seed| seed == label)));
        (0..truth.len()).for_each(|node| assert_near(default.scores.row(node).iter().sum(), 1.0, 1e-12, 0.0));
    }
}

#[test]
fn bad_seeds_and_options_are_refused() {
    let refusal =
        |seeds: &[Option<u32>], options| label(&grid(1, 2), seeds, &options, &Silent).unwrap_err().to_string();
    assert!(refusal(&[None, None], by(LabelMethod::Auto)).contains("no node"));
    assert!(refusal(&[Some(0)], by(LabelMethod::Auto)).contains("2 nodes"));
    assert!(refusal(&[Some(u32::MAX), None], by(LabelMethod::Auto)).contains("classes"));
    assert!(refusal(&[Some(0), None], LabelOptions { alpha: Some(1.0), ..by(LabelMethod::Zhou) }).contains("between"));
    assert!(refusal(&[Some(0), None], LabelOptions { class_mass: true, ..by(LabelMethod::Zhou) }).contains("harmonic"));
}

#[test]
fn labels_are_the_same_on_any_threads() {
    let ((graph, truth), mut random) = (planted(9000, 3, 0.1), random(2));
    let seeds: Vec<_> = truth.iter().map(|&class| random.random_bool(0.002).then_some(class)).collect();
    for method in [LabelMethod::Auto, LabelMethod::PoissonMbo, LabelMethod::Mincut] {
        assert_same_on_any_threads(|| run(&graph, &seeds, &by(method)).scores);
    }
}

#[test]
fn a_small_class_does_not_spill_through_its_bottleneck_at_any_size() {
    for (sides, spread) in [([32, 10, 6], 0.0), ([450, 20, 10], 0.0), ([100, 20, 10], 3.0)] {
        let firsts = [0, sides[0] * sides[0], sides[0] * sides[0] + sides[1] * sides[1]];
        let (mut edges, mut truth) = (vec![[0, firsts[1]], [sides[0] - 1, firsts[2]]], Vec::new());
        let mut seeds = vec![None; (firsts[2] + sides[2] * sides[2]) as usize];
        for (class, (side, first)) in (0..).zip(sides.into_iter().zip(firsts)) {
            edges.extend(edges_of(&grid(side, side)).into_iter().map(|ends| ends.map(|end| first + end)));
            truth.extend(vec![class; (side * side) as usize]);
            seeds[(first + side * side / 2 + side / 2) as usize] = Some(class);
        }
        let mut random = random(0);
        let mut weights: Vec<_> = edges.iter().map(|_| 10_f64.powf(spread * random.random_range(-1.0..1.0))).collect();
        weights[..2].fill(10_f64.powf(-spread));
        let found =
            run(&Graph::from_weighted_edges(truth.len(), &edges, &weights).unwrap(), &seeds, &LabelOptions::default());
        assert!(found.labels.iter().zip(&truth).filter(|(found, truth)| found != truth).count() <= 30, "{sides:?}");
    }
}

#[test]
fn a_hub_with_very_many_leaves_passes_its_harmonic_score_to_all() {
    // The seeds are 0 and 2 on the path 0, 1, hub, 2.
    let (hub, nodes) = (3, 400_000);
    let edges: Vec<_> = (1..nodes).filter(|&node| node != hub).map(|node| [hub, node]).chain([[0, 1]]).collect();
    let mut seeds = vec![None; nodes as usize];
    (seeds[0], seeds[2]) = (Some(0), Some(1));
    let found = run(&Graph::from_edges(seeds.len(), &edges).unwrap(), &seeds, &by(LabelMethod::Harmonic));
    (3..seeds.len()).for_each(|node| assert_near(found.scores.row(node)[1], 2.0 / 3.0, 1e-6, 0.0));
}
