//! Support code for the tests of `clad`.

#[rustfmt::skip]
mod auto;
#[cfg(doctest)]
mod docs;
pub mod fake;
