//! The OpenCL registry as data: the model that cl.xml resolves to, and the annotations that supply what it lacks.
//!
//! This crate knows OpenCL and C, and nothing of Rust output.

pub mod annotations;
pub mod c;
mod diagnostic;
mod format;
pub mod limits;
pub mod model;
mod text;
mod version;

pub use diagnostic::Diagnostic;
