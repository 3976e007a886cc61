//! Finds out, without a compiler, whether a registry lacks something that the hand-written code names.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use clad_generator::LISTING;

use super::Files;
use crate::inputs;

/// Looks in the sources for the items that the committed listing has and `listing` lacks.
pub(super) fn check(sources: &Files, listing: &str) -> Result<()> {
    // Without the committed listing, the compiler will tell.
    let committed = inputs::read(LISTING).unwrap_or_default();
    let present = spellings(listing);
    let sources = sources.iter().filter(|(path, _)| path.starts_with("src/"));
    let code: Vec<_> = sources.flat_map(|(_, text)| text.lines().filter_map(|line| line.split("//").next())).collect();
    let code = code.join("\n");
    let is_named = |spelling: &&String| {
        let mut uses = code.match_indices(*spelling).map(|(start, _)| &code[start + spelling.len()..]);
        uses.any(|rest| !rest.starts_with(|c: char| c.is_alphanumeric() || c == '_'))
    };
    let missing: Vec<_> = spellings(&committed).difference(&present).filter(is_named).take(5).cloned().collect();
    ensure!(
        missing.is_empty(),
        "the typed API needs more than this registry gives, such as `{}`; `--raw` writes the C API alone",
        missing.join("`, `")
    );
    Ok(())
}

/// How code spells each item: `.finish`, `DeviceInfo::NAME`, or `::NAME` after a type that an import renames.
fn spellings(listing: &str) -> BTreeSet<String> {
    let spelling = |line: &str| {
        let (path, declaration) = line.split_once(" | ")?;
        let mut segments = path.rsplit("::");
        let (name, owner) = (segments.next()?, segments.next()?);
        let is_method = declaration.contains("(self") || declaration.contains("(&self");
        Some(if is_method { vec![format!(".{name}")] } else { vec![format!("{owner}::{name}"), format!("::{name}")] })
    };
    listing.lines().filter_map(spelling).flatten().collect()
}
