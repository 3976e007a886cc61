//! Reads what generation starts from.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use clad_registry::annotations::Annotations;
use clad_registry::limits::MAX_FILE_BYTES;
use clad_registry::model::Registry;
use clad_registry::{Pin, Reading};
use sha2::{Digest, Sha256};
use toml::de::DeTable;

use crate::workspace::root;

pub(crate) const API_JSON: &str = "registry/api.json";
pub(crate) const PIN: &str = "registry/pin.toml";
pub(crate) const MANIFEST: &str = "generated/Cargo.toml";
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

/// The crate's manifest, with `release` as the build metadata of its version and every other byte as it is.
pub(crate) fn tagged_manifest(release: &str) -> Result<String> {
    let mut text = read(MANIFEST)?;
    let manifest = DeTable::parse(&text).with_context(|| format!("cannot parse {MANIFEST}"))?.into_inner();
    let version = manifest.get("package").and_then(|package| package.get_ref().get("version"));
    let (span, number) = version
        .and_then(|version| Some((version.span(), version.get_ref().as_str()?.split('+').next()?)))
        .with_context(|| format!("{MANIFEST} has no `package.version`"))?;
    let tagged = format!("\"{number}+{release}\"");
    text.replace_range(span, &tagged);
    Ok(text)
}

/// clad's own annotations.
pub(crate) fn annotations() -> Result<Annotations> {
    let mut annotations = Annotations::default();
    merge_folder(&mut annotations, &root().join(ANNOTATIONS), ANNOTATIONS)?;
    Ok(annotations)
}

/// Adds a user's annotations.
pub(crate) fn add_annotations(annotations: &mut Annotations, folder: &Path) -> Result<()> {
    let files = merge_folder(annotations, folder, folder.to_string_lossy().trim_end_matches('/'))?;
    ensure!(files > 0, "{} holds no annotations, which are `*.toml` files", folder.display());
    Ok(())
}

/// Merges all `*.toml` files of a folder in order of name, and counts them. `label` is for messages.
fn merge_folder(annotations: &mut Annotations, folder: &Path, label: &str) -> Result<usize> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let entries = entries.with_context(|| format!("cannot read {label}"))?;
    let mut names: Vec<_> = entries.iter().map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    // Editors and macOS leave hidden companions beside a file.
    names.retain(|name| name.ends_with(".toml") && !name.starts_with('.'));
    names.sort();
    for name in &names {
        let path = format!("{label}/{name}");
        let text = fs::read_to_string(folder.join(name)).with_context(|| format!("cannot read {path}"))?;
        annotations.merge_file(&path, &text)?;
    }
    Ok(names.len())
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
