//! Finds the communities of a graph file, such as one of SNAP's edge lists.
//!
//! ```text
//! cargo run --release --example communities -- datasets/examples/communities.txt 4
//! ```

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [path, count] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("usage: communities GRAPH COUNT".into());
    };
    let input = eigencut::read_graph(path)?;
    let found = eigencut::cluster(&input.graph, count.parse()?)?;
    let partition = &found.partitions[0];
    println!("modularity {:.3}", partition.scores.modularity);
    for (cluster, size) in (0..).zip(&partition.sizes) {
        let members = (0..input.ids.len()).filter(|&node| partition.labels[node] == cluster);
        let hub = members.max_by_key(|&node| input.graph.neighbors(node).len()).ok_or("a cluster is empty")?;
        println!("cluster {cluster}: {size} nodes around {}", input.ids.get(hub));
    }
    Ok(())
}
