//! eigencut's own graph file, `.ecg`: an uncompressed zip archive of the arrays that a [`Graph`] holds in memory.
//!
//! `docs/formats.md` lists the members. Opening one is a checksum, a copy and a check of the rows.

use graph_core::Graph;
use graph_core::points::Values;

use super::{GraphFormat, GraphOptions, LoadedGraph};
use crate::arrays::{Archive, Array, damaged};
use crate::error::{Fault, Parsed};
use crate::{NodeIds, Texts, require_memory};

/// The member that marks the format and holds its version.
pub(crate) const VERSION_MEMBER: &str = "eigencut_graph";
pub(crate) const VERSION: u32 = 1;

pub(super) fn read(archive: &Archive, options: &GraphOptions) -> Parsed<LoadedGraph> {
    let version = Array::from_npy(&archive.member(VERSION_MEMBER)?)?.to_vec(|version| version);
    if version != [f64::from(VERSION)] {
        let found = version.first().copied().unwrap_or_default();
        return Err(Fault::new(format_args!(
            "the file has format {found}, and this eigencut reads format {VERSION}; update it, or convert the original \
             graph again"
        )));
    } else if options.lengths || options.bipartite {
        return Err(Fault::new("--lengths and --bipartite apply when the original graph is converted, and not again"));
    }
    let (offsets, targets) = (archive.member("offsets")?, archive.member("targets")?);
    let weights = (archive.has("weights") && !options.unweighted).then(|| archive.member("weights")).transpose()?;
    let bytes = offsets.len() + targets.len() + weights.as_ref().map_or(0, |weights| weights.len());
    require_memory(bytes as f64, "the graph")?;
    let weights = weights.map(|member| Array::from_npy(&member).map(|array| array.to_vec(|weight| weight)));
    let (offsets, targets) = (Array::from_npy(&offsets)?.to_offsets(), Array::from_npy(&targets)?.to_indices());
    let built = Graph::from_symmetric_parts(offsets, targets, weights.transpose()?);
    let (graph, _) = built.filter(|built| built.0.node_count() > 0).ok_or_else(|| damaged("the rows are no graph"))?;
    let ids = read_ids(archive, graph.node_count())?.unwrap_or_else(|| NodeIds::rows(graph.node_count()));
    Ok(LoadedGraph { graph, ids, format: GraphFormat::Stored, changes: Vec::new() })
}

/// The ids in an archive that eigencut wrote: integers in `id_numbers`, or UTF-8 in `id_text` that is cut at `id_ends`.
pub(super) fn read_ids(archive: &Archive, nodes: usize) -> Parsed<Option<NodeIds>> {
    let ids = if archive.has("id_text") {
        let ends = Array::from_npy(&archive.member("id_ends")?)?.to_offsets();
        let joined = String::from_utf8(Array::from_npy(&archive.member("id_text")?)?.to_vec(|byte| byte as u8)).ok();
        joined.and_then(|joined| Texts::from_parts(joined, ends)).map(NodeIds::Texts)
    } else if archive.has("id_numbers") {
        match Array::from_npy(&archive.member("id_numbers")?)?.to_values() {
            Values::I64(ids) => Some(NodeIds::Integers(ids.into_owned())),
            _ => None,
        }
    } else {
        return Ok(None);
    };
    ids.filter(|ids| ids.len() == nodes).map(Some).ok_or_else(|| damaged("the ids do not fit the nodes"))
}
