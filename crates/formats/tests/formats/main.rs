//! Files in and out. Every test builds its own input.

mod edge_lists;
mod graph_formats;
mod node_tables;
mod output;
mod points;
mod round_trips;
mod support;
