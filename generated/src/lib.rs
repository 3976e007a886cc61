//! OpenCL for Rust, generated from the Khronos registry.
#![cfg_attr(not(feature = "std"), no_std)]

/// The C API under its C names: constants, types, function-pointer types and tables.
///
/// It needs only `core`. Each version and extension has a table of commands, such as [`sys::Version1_2`], which loads
/// from any resolver; [`sys::Tables`] holds them all.
#[rustfmt::skip]
pub mod sys;

#[cfg(feature = "std")]
#[rustfmt::skip]
mod auto;
#[cfg(feature = "std")]
mod callback;
#[cfg(feature = "std")]
mod capability;
#[cfg(feature = "std")]
mod enqueue;
#[cfg(feature = "std")]
mod error;
#[cfg(feature = "std")]
pub mod event;
#[cfg(feature = "std")]
mod glue;
#[cfg(feature = "std")]
pub mod image;
#[cfg(feature = "std")]
pub mod kernel;
#[cfg(feature = "std")]
mod loader;
#[cfg(feature = "std")]
pub mod memory;
#[cfg(feature = "std")]
pub mod program;
#[cfg(feature = "std")]
pub mod setup;
#[cfg(feature = "std")]
pub mod sharing;
#[cfg(feature = "std")]
pub mod vector;

#[cfg(feature = "std")]
pub use {
    auto::objects::*,
    enqueue::{Completion, Enqueue},
    error::{BuildLog, Error, ErrorKind, Result},
    image::object::Image,
    kernel::typed::TypedKernel,
    loader::{Library, LoadError},
    memory::buffer::Buffer,
};

/// The objects that extensions add.
#[cfg(feature = "std")]
pub mod ext {
    pub use crate::auto::ext::*;
}

/// What can be asked of each object. A query carries the type of its result.
#[cfg(feature = "std")]
pub mod info {
    pub use crate::auto::info::*;
    pub use crate::glue::query::{Answer, QueryResult};
}

/// Builders for the zero-terminated property lists that creation commands take.
#[cfg(feature = "std")]
pub mod properties {
    pub use crate::auto::properties::*;
}

/// Enums, flags and plain structs.
///
/// Enums and flags are open: they keep values that the registry does not list, and print them as numbers.
#[cfg(feature = "std")]
pub mod types {
    pub use crate::auto::types::*;
    pub use crate::capability::{Capability, Extension, Version};
    pub use crate::glue::flags::FlagsIter;
}
