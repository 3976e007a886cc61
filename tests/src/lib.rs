//! Support code for the tests of `clad`.
