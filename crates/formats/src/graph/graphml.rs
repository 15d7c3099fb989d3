//! GraphML: `<key>` declares an attribute, and `<node id>` and `<edge source target>` carry it as `<data key>`.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::WeightRule;
use super::declared::{Declared, Edge, Text};
use super::listing::Listing;
use crate::error::{Fault, Parsed};

pub(super) fn is_xml(text: &str) -> bool {
    ["<?xml", "<graphml", "<!"].iter().any(|start| text.trim_start().starts_with(start))
}

/// An element that is open, as far as its children need to know it.
enum Parent {
    WeightKey,
    Node(Text<'static>),
    Edge(usize),
    Graph,
    Other,
}

#[derive(Default)]
struct Document {
    declared: Declared<'static>,
    /// The ids of the keys for an edge's weight and for a node's name. NetworkX writes a key for each number type.
    weight_keys: Vec<Text<'static>>,
    name_key: Option<Text<'static>>,
    default_weight: Option<Text<'static>>,
    graphs: usize,
}

pub(super) fn read(text: &str, rule: &WeightRule) -> Parsed<Listing> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let weight_name = rule.options.weight_column.as_deref().unwrap_or("weight");
    let (mut document, mut open) = (Document::default(), Vec::new());
    loop {
        let at = reader.buffer_position() as usize;
        let here = |fault: Fault| Fault::at(at, fault.message);
        match reader.read_event().map_err(|error| Fault::at(at, error))? {
            Event::Start(tag) if matches!(tag.local_name().as_ref(), "data" | "default") => {
                let content = reader.read_text(tag.name()).map_err(|error| Fault::at(at, error))?;
                document.add_value(&tag, &content, open.last()).map_err(here)?;
            }
            Event::Start(tag) => open.push(document.open(at, &tag, &open, weight_name).map_err(here)?),
            Event::End(_) => drop(open.pop()),
            Event::Eof if open.is_empty() => return document.declared.into_listing(rule),
            Event::Eof => return Err(Fault::at(at, "the file ends inside an element; it is truncated")),
            _ => {}
        }
    }
}

impl Document {
    fn open(&mut self, at: usize, tag: &BytesStart, open: &[Parent], weight_name: &str) -> Parsed<Parent> {
        let required = |name| attribute(tag, name)?.ok_or_else(|| Fault::new(format_args!("{name} is missing")));
        match (tag.local_name().as_ref(), open.last()) {
            ("graphml", None) => {}
            (_, None) => return Err(Fault::new("this XML is not GraphML; export the graph as GraphML")),
            ("key", _) => {
                let (id, owner) = (required("id")?, attribute(tag, "for")?.unwrap_or("all".into()));
                let name = attribute(tag, "attr.name")?.unwrap_or(id.clone());
                if name.eq_ignore_ascii_case(weight_name) && matches!(&*owner, "edge" | "all") {
                    self.weight_keys.push(id);
                    return Ok(Parent::WeightKey);
                } else if id == "v_name" {
                    // igraph numbers its nodes, and keeps the user's ids here.
                    self.name_key = Some(id);
                }
            }
            ("graph", _) => {
                self.graphs += usize::from(open.len() == 1);
                self.declared.directed |= attribute(tag, "edgedefault")?.is_some_and(|kind| kind == "directed");
                let several = Fault::new("this is a second graph; save each in a file of its own");
                return if self.graphs > 1 { Err(several) } else { Ok(Parent::Graph) };
            }
            ("node", Some(Parent::Graph)) => {
                self.declared.add_node(at, required("id")?, None)?;
                return Ok(Parent::Node(required("id")?));
            }
            ("edge", Some(Parent::Graph)) => {
                let ends = [required("source")?, required("target")?];
                self.declared.edges.push(Edge { at, ends, weight: self.default_weight.clone() });
                return Ok(Parent::Edge(self.declared.edges.len() - 1));
            }
            ("hyperedge", _) => return Err(Fault::new("hyperedges are not read; replace them by edges")),
            _ => {}
        }
        Ok(Parent::Other)
    }

    fn add_value(&mut self, tag: &BytesStart, content: &str, parent: Option<&Parent>) -> Parsed<()> {
        let value = || quick_xml::escape::unescape(content).map(|value| Some(value.into_owned().into()));
        match (parent, attribute(tag, "key")?) {
            (Some(Parent::WeightKey), _) => self.default_weight = value()?,
            (Some(&Parent::Edge(edge)), Some(key)) if self.weight_keys.contains(&key) => {
                self.declared.edges[edge].weight = value()?;
            }
            (Some(Parent::Node(id)), key @ Some(_)) if key == self.name_key => {
                self.declared.nodes.insert(id.clone(), value()?);
            }
            _ => {}
        }
        Ok(())
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Parsed<Option<Text<'static>>> {
    let Some(found) = tag.try_get_attribute(name)? else { return Ok(None) };
    Ok(Some(found.normalized_value(XmlVersion::Implicit1_0)?.into_owned().into()))
}
