//! Points as input: `knn`, `graph`, `generate`, and saved models.

use crate::support::Folder;

const LINE: &str = "name,x,y,kind\na,0,0,low\nb,1,0,low\nc,3,0,high\nd,7,0,high\n";

/// Whether two labellings make the same groups.
pub fn same_groups<A: PartialEq, B: PartialEq>(a: &[A], b: &[B]) -> bool {
    let first_like = |at: usize| (a.iter().position(|it| *it == a[at]), b.iter().position(|it| *it == b[at]));
    a.len() == b.len() && (0..a.len()).map(first_like).all(|(in_a, in_b)| in_a == in_b)
}

/// A folder with two sets of 1800 points on the same three circles, which take turns.
pub fn circles() -> (Folder, Vec<usize>) {
    let folder = Folder::new();
    for (seed, file) in ["old.csv", "new.npy"].into_iter().enumerate() {
        folder
            .run(&format!(
                "generate point-cloud --shape circles -n 1800 -k 3 --noise 0.03 --dims 3 --seed {seed} -o {file}"
            ))
            .table();
    }
    (folder, (0..1800).map(|point| point % 3).collect())
}

#[test]
fn knn_lists_neighbours_by_their_ids() {
    let folder = Folder::new().with("p.csv", LINE);
    let found = folder.run("knn --points p.csv --neighbors 2 --id-column name --label-column kind");
    assert_eq!(found.column::<String>("target"), ["b", "c", "a", "c", "b", "a", "c", "b"]);
    assert_eq!(found.column::<f64>("distance"), [1.0, 3.0, 1.0, 2.0, 2.0, 3.0, 4.0, 6.0]);
    folder.run("knn --points p.csv --neighbors 4").assert_refused(1, "among 4 points");
}

#[test]
fn written_lists_make_the_graph_of_their_points() {
    let (folder, _) = circles();
    let direct = folder.run("graph --points old.csv");
    for file in ["lists.npz", "lists.tsv"] {
        folder.run(&format!("knn --points old.csv --neighbors 12 -o {file}")).table();
        assert_eq!(folder.run(&format!("graph --neighbor-lists {file}")).table(), direct.table());
    }
}

#[test]
fn a_graph_that_falls_apart_is_reported_and_can_be_joined() {
    let folder = Folder::new().with("p.txt", "0\n1\n2\n50\n51\n52\n");
    assert!(folder.run("graph --points p.txt --neighbors 2").stderr.contains("falls into 2 components"));
    assert!(folder.run("info --points p.txt --neighbors 2 --connect").table().contains(&vec!["components", "1"]));
}

#[test]
fn bad_points_and_options_are_refused() {
    let folder = Folder::new().with("nan.csv", "1,2\n3,nan\n").with("ragged.csv", "1,2\n3,4\n5\n").with("p.csv", LINE);
    folder.run("knn --points nan.csv --neighbors 1").assert_refused(1, "line 2");
    folder.run("eigs --points ragged.csv -k 1").assert_refused(1, "line 3");
    folder.run("graph --points p.csv --fully-connected --max-edges 5").assert_refused(1, "--max-edges");
    folder.run("graph --points p.csv --weights cosine").assert_refused(2, "cosine metric");
    folder.run("graph --points p.csv --pca 3").assert_refused(1, "principal components");
    folder.run("graph p.csv --standardize").assert_refused(2, "cannot be used with");
}

#[test]
fn a_generated_partition_is_found_again() {
    let folder = Folder::new();
    folder.run("generate planted-partition -n 300 -k 3 --mixing 0.03 -o g.tsv --truth t.tsv").table();
    folder.run("cluster g.tsv -k 3 -o c.tsv").table();
    let scores = folder.run("score g.tsv --clusters c.tsv --truth t.tsv");
    assert_eq!(scores.column::<f64>("value").last(), Some(&1.0));
}

#[test]
fn a_model_gives_new_points_the_clusters_of_the_old() {
    let (folder, truth) = circles();
    let fitted = folder.run("cluster --points old.csv -k 3 --neighbors 20 --pca 2 --save-model m");
    assert!(same_groups(&fitted.column::<i64>("cluster"), &truth));
    assert_eq!(folder.run("predict m --points new.npy").table(), fitted.table());
    let several = folder.run("cluster --points old.csv -k 3,5 --standardize --save-model m");
    assert_eq!(folder.run("predict m --points old.csv").table(), several.table());
}

#[test]
fn models_keep_labels_coordinates_and_pseudotime() {
    let (folder, truth) = circles();
    let folder = folder.with("seeds.csv", "node,label\n0,inner\n1,middle\n2,outer\n");
    for command in ["embed --dims 3", "embed --root 0", "label --seeds seeds.csv"] {
        let fitted = folder.run(&format!("{command} --points old.csv --neighbors 20 --save-model m --plot p.svg"));
        assert_eq!(folder.run("predict m --points old.csv --plot p.svg").table(), fitted.table());
    }
    let labels = folder.run("predict m --points new.npy").column::<String>("label");
    assert!(same_groups(&labels, &truth) && labels[1] == "middle");
}

#[test]
fn wrong_models_and_points_are_refused() {
    let folder =
        circles().0.with("flat.csv", "1,2\n").with("g.txt", "0 1\n").with("swapped.csv", "x1,x0,x2\n1,2,3\n4,5,6\n");
    folder.run("cluster --points old.csv -k 3 --save-model m").table();
    folder.run("predict m --points flat.csv").assert_refused(1, "fitted on points with 3");
    folder.run("predict m --points swapped.csv").assert_refused(1, "stands where the model has \"x0\"");
    folder.run("predict old.csv --points new.npy").assert_refused(1, "not an eigencut model");
    folder.run("cluster g.txt -k 2 --save-model m").assert_refused(2, "cannot be used with");
    folder.run("cluster --points old.csv -k 2 --save-model old.csv").assert_refused(2, "both read and written");
    let model = std::fs::read(folder.0.join("m")).unwrap();
    folder.with("m", &model[..model.len() - 9]).run("predict m --points new.npy").assert_refused(1, "damaged");
}

#[test]
fn archived_points_and_their_lists_give_the_same_clusters() {
    let folder = Folder::new();
    folder.run("generate point-cloud --shape moons -n 900 -k 2 --noise 0.06 -o moons.npz").table();
    folder.run("knn --points moons.npz --neighbors 12 -o lists.npz").table();
    let direct = folder.run("cluster --points moons.npz -k 5");
    assert_eq!(folder.run("cluster --neighbor-lists lists.npz -k 5").table(), direct.table());
}

#[test]
fn a_radius_that_joins_nothing_is_refused() {
    let folder = Folder::new().with("p.csv", LINE);
    folder.run("cluster --points p.csv -k 2 --radius 0.1").assert_refused(1, "no two points are joined");
}

#[test]
fn a_small_class_does_not_spill_into_a_large_one() {
    let large = (0..1024).map(|point| format!("{},{}\n", point % 32, point / 32));
    let small = (0..100).map(|point| format!("{},{}\n", 45 + point % 10, point / 10));
    let points: String = large.chain(small).collect();
    let folder = Folder::new().with("p.csv", &points).with("seeds.csv", "992,large\n1024,small\n");
    let labels = folder.run("label --points p.csv --seeds seeds.csv").column::<String>("label");
    assert!(labels.iter().enumerate().all(|(point, label)| (label == "large") == (point < 1024)));
}
