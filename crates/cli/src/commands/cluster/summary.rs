//! What the summary and the report say about a clustering.

use cluster::{Agreement, Basis, Candidate, Clustering, Partition};
use formats::Cell;
use serde_json::json;

use crate::input::Input;
use crate::session::Session;

/// The candidate counts and the partitions that the summary shows. The report has all.
const SHOWN: usize = 5;

pub fn describe(found: &Clustering, input: &Input, session: &Session) {
    if found.fragments > 0 {
        let fate = if found.partitions[0].scores.unclustered > 0 { "set aside" } else { "added to a cluster" };
        session.say(format_args!("loose fragments {fate}: {}, with {} nodes", found.fragments, found.fragment_nodes));
    }
    if !found.candidates.is_empty() {
        let shown: Vec<_> = found.candidates.iter().take(SHOWN).map(describe_candidate).collect();
        session.say(format_args!("counts by their evidence: {}", shown.join(", ")));
    }
    for partition in &found.partitions[found.partitions.len().saturating_sub(SHOWN)..] {
        describe_partition(partition, !found.candidates.is_empty(), session);
    }
    if let Some(last) = found.partitions.last() {
        compare_with_classes(last, input, session);
        compare_with_links(last, input, session);
        describe_co_clusters(last, input, session);
    }
    session.record_spectrum(&found.eigenvalues, &found.residuals, &found.solves);
    session.record("laplacian", found.laplacian);
    session.record("fragments", json!({ "components": found.fragments, "nodes": found.fragment_nodes }));
    session.record("candidates", &found.candidates);
    session.record("splits", &found.splits);
    session.record("partitions", &found.partitions);
}

fn describe_candidate(Candidate { count, score, basis }: &Candidate) -> String {
    let measure = match basis {
        Basis::Eigengap(_) => "separation",
        Basis::Rotation => "rotation",
        Basis::Modularity { .. } => "modularity",
        Basis::Walk { .. } => "plausibility",
    };
    format!("{count} ({measure} {})", short(*score))
}

fn describe_partition(Partition { sizes, scores, evidence, .. }: &Partition, was_chosen: bool, session: &Session) {
    let count = sizes.len();
    if count == 1 {
        return session.say(if was_chosen { "1 cluster: the data show no clear clusters" } else { "1 cluster" });
    }
    let (least, most, ncut, modularity) = (sizes[count - 1], sizes[0], short(scores.ncut), scores.modularity);
    session.say(format_args!("{count} clusters of {least} to {most} nodes: Ncut {ncut}, modularity {modularity:.4}"));
    session.say_count("  nodes in no cluster, written as -1", scores.unclustered);
    let (value, bound) = (short(evidence.objective.value), short(evidence.objective.lower_bound));
    let against = match evidence.objective.lower_bound == 0.0 && evidence.objective.value > 0.0 {
        true => {
            "with no lower bound: the graph falls apart, or its eigenvalues are rough (--solver sharpens them)".into()
        }
        false => format!("against a spectral lower bound of {bound}"),
    };
    session.say(format_args!("  {} {value}, {against}", evidence.objective_name));
    if let Some(fit) = evidence.fit {
        let reading = if fit.is_clear() {
            "the clusters are clear".into()
        } else if fit.is_stable() {
            "the clusters overlap, but the spectrum singles them out".into()
        } else {
            format!("the data show no clear division into {count}; other partitions may be as good")
        };
        session.say(format_args!(
            "  eigengap {}, separation {}: {reading}",
            short(fit.eigengap),
            short(fit.separation)
        ));
    }
}

fn compare_with_classes(Partition { labels, .. }: &Partition, input: &Input, session: &Session) {
    if let Some(classes) = &input.labels {
        let agreement = Agreement::new(labels, &classes.numbered().0);
        session.say(format_args!("  against the label column: NMI {:.3}, ARI {:.3}", agreement.nmi, agreement.ari));
        session.record("agreement", agreement);
    }
}

fn compare_with_links(Partition { labels, .. }: &Partition, input: &Input, session: &Session) {
    let links = &input.links;
    if !links.must.is_empty() || !links.cannot.is_empty() {
        let broken = links.broken(labels);
        let lists = [("must", &links.must, broken.must), ("cannot", &links.cannot, broken.cannot)];
        for (kind, pairs, broken) in lists.into_iter().filter(|list| !list.1.is_empty()) {
            session.say(format_args!("  {kind}-links that hold: {} of {}", pairs.len() - broken.len(), pairs.len()));
            let ends = |&place: &usize| pairs[place].map(|node| input.ids.get(node as usize).to_string());
            session.record(&format!("broken_{kind}_links"), broken.iter().map(ends).collect::<Vec<_>>());
        }
    }
}

/// How many nodes of each side of a bipartite graph a cluster has.
fn describe_co_clusters(Partition { labels, sizes, .. }: &Partition, input: &Input, session: &Session) {
    let count_side = |prefix| {
        let is_on_side = |&node: &usize| matches!(input.ids.get(node), Cell::Text(id) if id.starts_with(prefix));
        let mut counts = vec![0; sizes.len()];
        (0..labels.len())
            .filter(is_on_side)
            .for_each(|node| counts.get_mut(labels[node] as usize).into_iter().for_each(|count| *count += 1));
        counts
    };
    if matches!(input.ids.get(0), Cell::Text(id) if id.starts_with("row:")) {
        let (rows, columns): (Vec<usize>, _) = (count_side("row:"), count_side("col:"));
        let shown: Vec<_> =
            rows.iter().zip(&columns).take(SHOWN).map(|(rows, columns)| format!("{rows} × {columns}")).collect();
        session.say(format_args!("  rows × columns of the largest co-clusters: {}", shown.join(", ")));
        session.record("co_clusters", json!({ "rows": rows, "columns": columns }));
    }
}

/// A number in about three digits.
fn short(value: f64) -> String {
    if value == 0.0 || (0.1..1e3).contains(&value) { format!("{value:.3}") } else { format!("{value:.2e}") }
}
