//! Support code for the tests of `clad`.

#[rustfmt::skip]
mod auto;
pub mod fake;
