//! `--save-model`: keeping a result for `eigencut predict`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use model::{Model, Outcome};

use crate::input::Input;
use crate::session::Session;

#[derive(clap::Args, serde::Serialize)]
#[command(next_help_heading = "Model")]
pub struct ModelArgs {
    /// Save the points with their result, for `eigencut predict`
    #[arg(long, value_name = "FILE", conflicts_with_all = ["graph", "neighbor_lists", "image"])]
    save_model: Option<PathBuf>,
}

impl ModelArgs {
    /// Makes sure before any work that the model can be written.
    pub fn reserve(&self, session: &Session) -> Result<()> {
        self.save_model.as_deref().map_or(Ok(()), |path| session.reserve(path))
    }

    /// Makes the model, if one was asked for. It is written with the result.
    pub fn save(&self, input: &Input, outcome: impl FnOnce() -> Outcome, session: &Session) -> Result<()> {
        let Some(path) = &self.save_model else { return Ok(()) };
        session.monitor().phase("model");
        let (points, (transform, kernel)) =
            input.points.as_ref().zip(input.recipe.clone()).context("--save-model needs --points")?;
        let model = Model::new(transform, points.view(), kernel, outcome())?.with_columns(input.columns.clone());
        session.attach(path, model.to_bytes());
        Ok(())
    }
}
