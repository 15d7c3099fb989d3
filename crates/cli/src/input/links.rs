//! Changing any graph by pairs of nodes that are known to belong together or apart.

use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use graph_core::affinity::{LinkError, Links};

use super::Input;
use crate::session::Session;

#[derive(clap::Args, serde::Serialize)]
#[command(next_help_heading = "Prior knowledge")]
pub struct LinkArgs {
    /// Pairs of nodes that belong together: each gets a heavy edge
    #[arg(long, value_name = "FILE")]
    must_link: Option<PathBuf>,
    /// Pairs of nodes that belong apart: each loses its edge
    #[arg(long, value_name = "FILE")]
    cannot_link: Option<PathBuf>,
}

impl LinkArgs {
    /// Reads the links, and changes the graph by them.
    pub fn apply(&self, mut input: Input, session: &Session) -> Result<Input> {
        let read = |path: &Option<PathBuf>| -> Result<_> {
            let Some(path) = path else { return Ok(Vec::new()) };
            let source = session.open(path)?;
            let pairs = match &input.picture {
                Some(picture) => {
                    let pixels = formats::read_node_pairs(&source, &picture.ids())?;
                    pixels.iter().map(|pair| pair.map(|pixel| picture.nodes.of_pixels[pixel as usize])).collect()
                }
                None => formats::read_node_pairs(&source, &input.ids)?,
            };
            ensure!(!pairs.is_empty(), "{}: the file holds no pairs", source.name());
            Ok(pairs)
        };
        let links = Links { must: read(&self.must_link)?, cannot: read(&self.cannot_link)? };
        if links == Links::default() {
            return Ok(input);
        }
        input.graph = links.apply(input.graph).map_err(|error| match (error, &self.cannot_link) {
            (LinkError::Contradiction { place }, Some(file)) => {
                let [a, b] = links.cannot[place].map(|node| input.ids.get(node as usize));
                anyhow!("{}: {a} and {b} cannot be apart: they are one node, or must-links join them", file.display())
            }
            (error, _) => error.into(),
        })?;
        input.changes.push(format!("must-links: {}, cannot-links: {}", links.must.len(), links.cannot.len()));
        Ok(Input { links, ..input })
    }
}
