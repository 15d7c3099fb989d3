//! Graph files in, result tables out.
