//! Turns the registry model and its annotations into Rust source.
