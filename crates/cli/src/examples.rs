//! The examples at the end of each command's help. A test runs them all, in this order.

const EXAMPLES: &[(&str, &[&str])] = &[
    (
        "generate",
        &[
            "planted-partition --nodes 1000 -k 4 -o graph.txt --truth truth.tsv",
            "point-cloud --shape moons -o points.csv",
        ],
    ),
    ("info", &["graph.txt"]),
    ("graph", &["graph.txt -o graph.ecg", "--points points.csv --neighbors 15 -o neighbors.mtx"]),
    ("eigs", &["graph.txt -k 16 -o pairs.npz", "graph.txt -k 4 --laplacian combinatorial --plot spectrum.svg"]),
    (
        "cluster",
        &[
            "graph.txt -k 4 -o clusters.tsv",
            "graph.txt -k 2,4,8 --method ncut",
            "--points points.csv -k auto --plot clusters.png --save-model clusters.model",
        ],
    ),
    ("predict", &["clusters.model --points new.csv"]),
    ("score", &["graph.txt --clusters clusters.tsv --truth truth.tsv"]),
    ("knn", &["--points points.csv --neighbors 15 -o neighbors.npz"]),
    ("embed", &["graph.txt --dims 3 -o coordinates.csv", "--points points.csv --root 0"]),
    ("distance", &["graph.txt --pairs pairs.csv --kind resistance", "graph.txt --from 7 --kind diffusion --time 4"]),
    ("label", &["graph.txt --seeds seeds.csv -o labels.csv"]),
    ("local", &["graph.txt --seeds nodes.txt"]),
    ("completions", &["bash > ~/.local/share/bash-completion/completions/eigencut", "zsh > ~/.zfunc/_eigencut"]),
];

/// Adds the examples to the help of the commands.
pub fn added_to(program: clap::Command) -> clap::Command {
    EXAMPLES.iter().fold(program, |program, (name, examples)| {
        let lines: String = examples.iter().map(|arguments| format!("\n  eigencut {name} {arguments}")).collect();
        let heading = *program.get_styles().get_header();
        program.mut_subcommand(name, |command| command.after_help(format!("{heading}Examples:{heading:#}{lines}")))
    })
}
