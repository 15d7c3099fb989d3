//! The kernels that eigencut spends its time in. Run them with `cargo bench -p eigencut-benches [FILTER]`.

use cluster::rounding::{Embedding, KmeansOptions, kmeans};
use criterion::{BatchSize, Criterion, Throughput};
use formats::{GraphOptions, NodeIds, OutputFormat, Source, Table, read_graph};
use graph_core::Graph;
use graph_core::generate::{Grid, PlantedPartition};
use lanczos::{Block, Operator, SymmetricMatrix};
use laplacian::{LinearSystem, Preconditioning};

const NODES: usize = 250_000;

/// Like a social graph: hubs, and no locality.
fn power_law() -> Graph {
    PlantedPartition { nodes: NODES, exponent: Some(2.5), ..Default::default() }.generate().unwrap().0
}

/// Like a road network: planar, with small separators.
fn grid() -> Graph {
    Grid { sides: vec![NODES.isqrt(); 2], torus: false }.generate().unwrap().0
}

/// A sparse matrix times a block of vectors, in multiplications a second.
fn products(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("product");
    for (name, graph) in [("power-law", power_law()), ("grid", grid())] {
        let matrix = graph.to_sprs();
        let operator = SymmetricMatrix::new(matrix.view()).unwrap();
        for columns in [1, 8, 24] {
            let (vectors, mut product) = (Block::random(NODES, columns, 0), Block::zeros(NODES, columns));
            group.throughput(Throughput::Elements((matrix.nnz() * columns) as u64));
            group.bench_function(format!("{name}/{columns}"), |timer| {
                timer.iter(|| operator.apply(&vectors, &mut product))
            });
        }
    }
}

/// Eight new vectors against a basis, in bytes of the basis a second.
fn orthogonalisation(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("orthogonalisation");
    for columns in [16, 64] {
        let mut basis = Block::random(NODES, columns, 0);
        lanczos::orthonormalize_block(&mut basis, None).unwrap();
        let new = Block::random(NODES, 8, 1 << 32);
        group.throughput(Throughput::Bytes((8 * NODES * columns) as u64));
        group.bench_function(columns.to_string(), |timer| {
            let orthonormalize = |block: &mut Block| lanczos::orthonormalize_block(block, Some(&basis)).unwrap();
            timer.iter_batched_ref(|| new.clone(), orthonormalize, BatchSize::PerIteration);
        });
    }
}

/// From the bytes of a file to a graph.
fn parsing(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("parsing");
    let (graph, numbers) = (power_law(), NodeIds::rows(NODES));
    let names = NodeIds::Texts((0..NODES).map(|node| format!("user_{node}")).collect());
    for (name, ids, format) in [
        ("integer-ids", &numbers, OutputFormat::Tsv),
        ("text-ids", &names, OutputFormat::Tsv),
        ("mtx", &numbers, OutputFormat::MatrixMarket),
        ("npz", &numbers, OutputFormat::Npz),
        ("ecg", &numbers, OutputFormat::StoredGraph),
    ] {
        let mut file = Vec::new();
        Table::of_edges(&graph, ids).write(format, &mut file).unwrap();
        group.throughput(Throughput::BytesDecimal(file.len() as u64));
        let source = Source::from_bytes(name, file).unwrap();
        group.bench_function(name, |timer| timer.iter(|| read_graph(&source, &GraphOptions::default()).unwrap()));
    }
}

/// Ordering and sparse Cholesky on a grid, and the multigrid set-up that replaces them where the fill is large.
fn factorisation(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("factorisation");
    for (name, graph) in [("grid", grid()), ("power-law", power_law())] {
        let prepare = || LinearSystem::new(&graph, None).unwrap();
        let kind = if prepare().preconditioning() == Preconditioning::Factor { "cholesky" } else { "multigrid" };
        group.bench_function(format!("{name}/{kind}"), |timer| timer.iter(prepare));
    }
}

/// As many clusters as dimensions, each around an axis, as in a spectral embedding.
fn k_means(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("k-means");
    for count in [16, 128] {
        let noise = Block::<f32>::random(NODES, count, 0);
        let points = Embedding::from_fn(NODES, count, |node, row| {
            row.copy_from_slice(noise.row(node));
            row[node % count] += 4.0;
        });
        group.throughput(Throughput::Elements(NODES as u64));
        group.bench_function(count.to_string(), |timer| {
            timer.iter(|| kmeans(&points, count, &KmeansOptions::default()))
        });
    }
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    for kernel in [products, orthogonalisation, parsing, factorisation, k_means] {
        kernel(&mut criterion);
    }
    criterion.final_summary();
}
