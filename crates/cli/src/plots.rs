//! `--plot`: choosing a picture of a result.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use formats::Texts;
use graph_core::Graph;
use graph_core::points::Points;
use pictures::plot::{self, Coloring, Figure, Plane};

use crate::files::has_extension;
use crate::input::{Input, Picture};
use crate::session::Session;
use crate::status::Usage;

#[derive(clap::Args, serde::Serialize)]
#[command(next_help_heading = "Plot")]
pub struct PlotArgs {
    /// Draw the result in a .png or .svg file
    #[arg(long, global = true, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// What to draw [default: by the command and its input]
    #[arg(long, global = true, value_name = "KIND", requires = "plot")]
    plot_kind: Option<Kind>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// The smallest eigenvalues, with their gap
    Spectrum,
    /// The points, or their first two principal components
    Points,
    /// The nodes by two eigenvectors
    Embedding,
    /// The adjacency matrix, ordered by cluster or label
    Adjacency,
    /// The image with its clusters or labels
    Overlay,
}

/// What a command has that can be drawn.
#[derive(Default)]
pub struct Subject<'a> {
    pub name: &'a str,
    pub graph: Option<&'a Graph>,
    pub points: Option<&'a Points<'a>>,
    pub picture: Option<&'a Picture>,
    pub coloring: Coloring<'a>,
    /// The label column, which colours the nodes if nothing else does.
    pub labels: Option<&'a Texts>,
    pub eigenvalues: &'a [f64],
    /// The number of eigenvalues before the gap that matters.
    pub gap: Option<usize>,
    /// A row for each node, and the names of the columns.
    pub coordinates: Option<(&'a [f64], &'a [String])>,
    /// The default, if the input is not to decide it.
    pub kind: Option<Kind>,
}

impl<'a> Subject<'a> {
    pub fn of(input: &'a Input) -> Self {
        let Input { name, graph, points, picture, labels, .. } = input;
        let (points, picture, labels) = (points.as_ref(), picture.as_ref(), labels.as_ref());
        Self { name, graph: Some(graph), points, picture, labels, ..Self::default() }
    }

    pub fn grouped(self, title: &'a str, groups: &'a [u32], names: &'a [String]) -> Self {
        Self { coloring: Coloring::Groups { title, groups, names }, ..self }
    }

    fn default_kind(&self) -> Kind {
        match self.coloring {
            Coloring::Groups { .. } if self.picture.is_some() => Kind::Overlay,
            _ if self.points.is_some() => Kind::Points,
            Coloring::Values { .. } => Kind::Embedding,
            _ => Kind::Adjacency,
        }
    }

    fn figure(&self, kind: Kind, seed: u64) -> Result<Figure> {
        let (classes, names) = self.labels.map(Texts::numbered).unwrap_or_default();
        let coloring = match self.coloring {
            Coloring::Plain if !names.is_empty() => {
                Coloring::Groups { title: "label", groups: &classes, names: &names }
            }
            coloring => coloring,
        };
        let title = Path::new(self.name).file_name().unwrap_or_default().to_string_lossy();
        if let (Kind::Embedding, Some((values, names))) = (kind, self.coordinates) {
            return Ok(plot::scatter(&title, &Plane::of_columns(values, names), coloring));
        }
        Ok(match (kind, self.graph, self.points, self.picture, coloring) {
            (Kind::Spectrum, Some(graph), ..) if self.eigenvalues.is_empty() => {
                plot::graph_spectrum(&title, graph, self.gap, seed)?
            }
            (Kind::Spectrum, Some(_), ..) => plot::spectrum(&title, self.eigenvalues, self.gap),
            (Kind::Embedding, Some(graph), ..) => plot::scatter(&title, &Plane::of_graph(graph, seed)?, coloring),
            (Kind::Adjacency, Some(graph), ..) => plot::adjacency(&title, graph, coloring),
            (Kind::Points, _, Some(points), ..) => plot::scatter(&title, &Plane::of_points(points, seed)?, coloring),
            (Kind::Overlay, _, _, Some(picture), Coloring::Groups { groups, .. }) => picture.overlay(groups).into(),
            (Kind::Overlay, ..) => bail!(Usage("an overlay needs --image, and clusters or labels".into())),
            (Kind::Points, ..) => bail!(Usage("a plot of points needs --points".into())),
            _ => bail!(Usage("without a graph, only points and coordinates can be drawn".into())),
        })
    }
}

impl PlotArgs {
    /// Makes sure before any work that the plot can be written.
    pub fn reserve(&self, session: &Session) -> Result<()> {
        let Some(path) = &self.plot else { return Ok(()) };
        let is_picture = has_extension(path, "png") || has_extension(path, "svg");
        ensure!(is_picture, Usage(format!("--plot {}: give a name that ends in .png or .svg", path.display())));
        session.reserve(path)
    }

    /// Draws the plot, if one was asked for. It is written with the result.
    pub fn draw(&self, subject: Subject, session: &Session) -> Result<()> {
        let Some(path) = &self.plot else { return Ok(()) };
        session.monitor().phase("plot");
        let kind = self.plot_kind.or(subject.kind).unwrap_or_else(|| subject.default_kind());
        let figure = subject.figure(kind, session.common.seed).context("--plot")?;
        session.attach(path, if has_extension(path, "svg") { figure.to_svg().into_bytes() } else { figure.to_png() });
        Ok(())
    }
}
