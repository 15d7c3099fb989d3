//! From the number that a file gives an edge to its weight.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use strum::{Display, EnumString, VariantNames};

use super::GraphOptions;
use crate::error::shown;
use crate::text::number;

/// What becomes of a negative weight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, Display, EnumString, VariantNames)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", parse_err_ty = String, parse_err_fn = crate::error::unknown_name::<Self>)]
pub enum NegativeWeights {
    /// It is an error.
    #[default]
    Refuse,
    /// The edge is left out.
    Drop,
    /// The sign is ignored.
    Absolute,
}

impl NegativeWeights {
    /// The names that `FromStr` reads.
    pub const NAMES: &[&str] = Self::VARIANTS;
}

/// The options, and a count of the negative weights that they dealt with.
pub(super) struct WeightRule<'a> {
    pub options: &'a GraphOptions,
    negatives: AtomicUsize,
}

impl<'a> WeightRule<'a> {
    pub fn new(options: &'a GraphOptions) -> Self {
        Self { options, negatives: AtomicUsize::new(0) }
    }

    /// The weight for a number, or why there is none. An edge of weight zero is left out later.
    #[inline]
    pub fn weight(&self, value: f64) -> Result<f64, String> {
        if self.options.unweighted {
            return Ok(1.0);
        } else if !value.is_finite() {
            return Err(format!("the weight {value} is not a finite number; correct it, or pass --unweighted"));
        } else if value < 0.0 {
            self.negatives.fetch_add(1, Relaxed);
            match self.options.negative_weights {
                NegativeWeights::Absolute => {}
                NegativeWeights::Drop => return Ok(0.0),
                NegativeWeights::Refuse => {
                    return Err(format!(
                        "the weight {value} is negative; pass --negative-weights drop to leave such edges out, \
                         --negative-weights absolute to ignore signs (as for a Laplacian), or --unweighted"
                    ));
                }
            }
        }
        let weight = if self.options.lengths { value.abs().recip() } else { value.abs() };
        if weight.is_finite() { Ok(weight) } else { Err(format!("the length {value} has no finite inverse")) }
    }

    /// The weight for a number that is still text.
    #[inline]
    pub fn parse(&self, word: &str) -> Result<f64, String> {
        self.weight(number(word).ok_or_else(|| format!("the weight {} is not a number", shown(word)))?)
    }

    /// The number of negative weights since the last call.
    pub fn take_negatives(&self) -> usize {
        self.negatives.swap(0, Relaxed)
    }
}
