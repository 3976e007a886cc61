//! What clad-bindgen makes of its fixtures. Its own tests keep these files up to date.
//!
//! They are public items of a library so that clippy, rustdoc and the doctests treat them as they do a user's.
#![deny(missing_docs, clippy::pedantic)]

/// Kernels that every driver can run.
#[path = "auto/everyday.rs"]
pub mod everyday;

/// Kernels that need `cl_khr_fp16`.
#[path = "auto/halves.rs"]
pub mod halves;

/// Kernels that need `--std CL2.0`. They come through `include!`, as from a build script.
pub mod version_2 {
    include!("auto/version_2.rs");
}
