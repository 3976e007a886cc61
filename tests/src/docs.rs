//! Compiles the snippets of the manual.

#[doc = include_str!("../../docs/sharing.md")]
struct Sharing;
