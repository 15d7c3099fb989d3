//! The crate against brute force, closed forms and the examples of the papers.

mod counts;
mod defaults;
mod evidence;
mod flow;
mod methods;
mod refinement;
mod rounding;
mod scores;
mod dense;
mod distance;
mod embed;
mod labels;
mod local;
mod support;
