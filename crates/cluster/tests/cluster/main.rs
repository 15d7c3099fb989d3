//! The crate against brute force, closed forms and the examples of the papers.

mod counts;
mod defaults;
mod dense;
mod distance;
mod embed;
mod evidence;
mod flow;
mod labels;
mod local;
mod methods;
mod refinement;
mod rounding;
mod scores;
mod support;
