//! Tests on real drivers. `cargo xtask test` runs them once on each; see docs/testing.md.

mod events;
mod kernels;
mod memory;
mod programs;
mod rig;
mod setup;
