//! Neither the order of the lines, the names of the nodes nor the format changes a result.

use crate::support::Folder;

#[test]
fn shuffled_renamed_and_converted_graphs_have_the_same_eigenvalues() {
    let folder = Folder::new();
    for seed in 0..3 {
        let text = folder.run(&format!("generate planted-partition --nodes 400 --degree 6 --seed {seed}")).stdout;
        let mut edges: Vec<_> = text.lines().skip(1).map(|line| line.split_once('\t').unwrap()).zip(0usize..).collect();
        edges.sort_by_key(|(_, row)| (row + seed) * 7919 % 1009);
        let name = |id: &str| format!("\"{}, Jr\"", id.chars().rev().collect::<String>());
        let renamed: String = edges.iter().map(|((u, v), _)| format!("{},{}\n", name(v), name(u))).collect();
        let values =
            |input: &str, file: &str| folder.pipe(input, &format!("eigs {file} -k 10")).column::<f64>("eigenvalue");
        let wanted = values(&text, "-");
        for file in ["g.csv", "g.json", "g.mtx", "g.npz", "g.ecg"] {
            assert_eq!(folder.pipe(&renamed, &format!("graph - -o {file}")).status, 0);
            let found = values("", file);
            assert!(found.len() == 10 && found.iter().zip(&wanted).all(|(a, b)| (a - b).abs() < 1e-12), "{file}");
        }
    }
}
