//! Reads cl.xml.

mod definitions;
mod origins;
mod requirements;
mod schema;
mod tree;

use crate::Diagnostic;
use crate::diagnostic::Report;
use crate::limits::check_size;
use crate::model::Registry;
use crate::resolve::{Draft, resolve};

/// A registry, and what was wrong with its file. Both lists are in order of line.
#[derive(Debug)]
pub struct Reading {
    pub registry: Registry,
    /// Unknown markup, faults in what nothing requires, and the entries that were skipped because of a defect.
    pub warnings: Vec<Diagnostic>,
    /// Faults that are confined to one entry. The registry lacks that entry, and those that depend on it.
    pub defects: Vec<Diagnostic>,
}

/// Reads a cl.xml. `name` is for messages. It fails if the file as a whole is not an OpenCL registry.
pub fn read_xml(name: &str, bytes: &[u8]) -> Result<Reading, Diagnostic> {
    check_size(name, bytes.len())?;
    let text = str::from_utf8(bytes).map_err(|error| {
        Diagnostic::at_offset(name, bytes, error.valid_up_to(), "this is not UTF-8 text, which cl.xml is")
    })?;
    let (mut draft, mut report) = (Draft::default(), Report::new(name));
    let root = tree::parse(text.trim_start_matches('\u{feff}'), &mut report)?;
    let origins = origins::read(&root, &mut draft, &mut report)?;
    let hints = definitions::read(&root, &mut draft);
    requirements::apply(&origins, &hints, &mut draft, &mut report);
    let registry = resolve(draft, &mut report);
    let Report { mut warnings, mut defects, .. } = report;
    warnings.sort();
    defects.sort();
    Ok(Reading { registry, warnings, defects })
}
