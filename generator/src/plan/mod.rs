//! Everything that is to be printed, with every decision made.

mod method;
mod raw;
mod rust;
mod typed;

use std::sync::Arc;

use clad_registry::model::Version;

pub(crate) use self::{method::*, raw::*, rust::*, typed::*};

#[derive(Default)]
pub(crate) struct Plan {
    pub raw: Raw,
    pub typed: Option<Typed>,
}

/// A core version or an extension. Each gets its own files.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Origin {
    /// Its place among the core versions, oldest first, and then the extensions.
    pub index: usize,
    pub c_name: String,
    pub module: Name,
    /// How docs name it.
    pub title: String,
    pub link: String,
    pub core_version: Option<Version>,
    pub experimental: bool,
    pub deprecation: Option<String>,
}

/// What every public item has.
#[derive(Clone, Debug)]
pub(crate) struct About {
    pub name: Name,
    pub c_name: String,
    pub origin: Arc<Origin>,
    /// Paragraphs of Markdown.
    pub docs: Vec<String>,
    pub deprecation: Option<String>,
}
