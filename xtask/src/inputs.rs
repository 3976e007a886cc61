//! Reads what generation starts from.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail};
use clad_registry::annotations::Annotations;
use clad_registry::limits::MAX_FILE_BYTES;
use clad_registry::model::Registry;
use clad_registry::{Pin, Reading};
use sha2::{Digest, Sha256};

use crate::workspace::root;

pub(crate) const API_JSON: &str = "registry/api.json";
pub(crate) const PIN: &str = "registry/pin.toml";
pub(crate) const ANNOTATIONS: &str = "registry/annotations";

/// The text of a file, by its path from the workspace root.
pub(crate) fn read(path: &str) -> Result<String> {
    fs::read_to_string(root().join(path)).with_context(|| format!("cannot read {path}"))
}

pub(crate) fn committed_registry() -> Result<Registry> {
    Ok(Registry::from_json(API_JSON, &read(API_JSON)?)?)
}

pub(crate) fn pin() -> Result<Pin> {
    Ok(Pin::from_toml(PIN, &read(PIN)?)?)
}

/// All `*.toml` files of the annotations folder, merged in order of name.
pub(crate) fn annotations() -> Result<Annotations> {
    let entries = fs::read_dir(root().join(ANNOTATIONS)).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let entries = entries.with_context(|| format!("cannot read {ANNOTATIONS}"))?;
    let mut names: Vec<_> = entries.iter().map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    names.sort();
    let mut annotations = Annotations::default();
    // Editors and macOS leave hidden companions beside a file.
    for name in names.iter().filter(|name| name.ends_with(".toml") && !name.starts_with('.')) {
        let path = format!("{ANNOTATIONS}/{name}");
        annotations.merge_file(&path, &read(&path)?)?;
    }
    Ok(annotations)
}

/// Reads a cl.xml, and returns its SHA-256 too.
pub(crate) fn xml(path: &Path) -> Result<(Reading, String)> {
    let mut bytes = Vec::new();
    // One byte past the limit is enough for the reader to refuse the file.
    let read = File::open(path).and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes));
    read.with_context(|| format!("cannot read {}", path.display()))?;
    let reading = clad_registry::read_xml(&path.to_string_lossy(), &bytes)?;
    Ok((reading, sha256(&bytes)))
}

pub(crate) fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Prints each fault, and fails if there is one.
pub(crate) fn reject(faults: &[impl std::fmt::Display], consequence: &str) -> Result<()> {
    for fault in faults {
        eprintln!("error: {fault}");
    }
    if !faults.is_empty() {
        bail!("{consequence}");
    }
    Ok(())
}
