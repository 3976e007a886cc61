//! `cargo xtask gen --out`: a whole crate in another folder, from any registry.

mod needs;
mod record;

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clad_generator::{Generated, LISTING, OWNED_FOLDERS, Problem, Scope};
use toml::{Table, Value};

use crate::changes::{self, Change};
use crate::inputs::{self, ANNOTATIONS, MANIFEST};
use crate::workspace::root;

/// The text of each file, by its path with `/`.
type Files = BTreeMap<String, String>;

const CRATE: &str = "generated/";
pub(crate) const LICENCES: [&str; 3] = ["LICENSE-APACHE", "LICENSE-MIT", "NOTICE"];
const SOURCE_FOLDERS: [&str; 6] = ["docs", "generated", "generator", "registry", "tests", "xtask"];

/// What would make `folder` the crate. `release` becomes the build metadata of its version.
pub(crate) fn changes(folder: &Path, generated: &Generated, scope: Scope, release: &str) -> Result<Vec<Change>> {
    let is_in_checkout = check_place(folder)?;
    warn(&generated.problems);
    let mut files = hand_written(scope)?;
    if scope == Scope::Full {
        needs::check(&files, &generated.files[LISTING])?;
    }
    let of_the_crate = |(path, text): (&String, &String)| Some((path.strip_prefix(CRATE)?.to_owned(), text.clone()));
    files.extend(generated.files.iter().filter_map(of_the_crate));
    for licence in LICENCES {
        files.insert(licence.to_owned(), inputs::read(licence)?);
    }
    let mut manifest = inputs::tagged_manifest(release)?;
    if scope == Scope::Raw {
        manifest = raw_manifest(&manifest).with_context(|| format!("cannot parse {MANIFEST}"))?;
    }
    if is_in_checkout {
        manifest += "\n# It is no member of the workspace around it.\n[workspace]\n";
    }
    files.insert("Cargo.toml".to_owned(), manifest);
    record::changes(folder, files)
}

/// Refuses the checkout's own folders, and says whether this is another in it.
fn check_place(folder: &Path) -> Result<bool> {
    let place = resolved(folder).with_context(|| format!("cannot find {}", folder.display()))?;
    ensure!(!place.is_file(), "{} is a file, and `--out` takes a folder", folder.display());
    let Ok(inside) = place.strip_prefix(root().canonicalize()?) else { return Ok(false) };
    let is_own = |top: &str| top.starts_with('.') || SOURCE_FOLDERS.contains(&top);
    ensure!(
        inside.iter().next().is_some_and(|top| !is_own(&top.to_string_lossy())),
        "{} is among clad's own sources; name another folder, or leave `--out` out to update the checkout",
        folder.display()
    );
    Ok(true)
}

/// The path without links or `..`, although its end may not exist yet.
fn resolved(path: &Path) -> std::io::Result<PathBuf> {
    let mut resolved = PathBuf::new();
    for component in std::path::absolute(path)?.components() {
        match component {
            Component::ParentDir => _ = resolved.pop(),
            other => resolved.push(other),
        }
        resolved = resolved.canonicalize().unwrap_or(resolved);
    }
    Ok(resolved)
}

/// Many of clad's own annotations match nothing in an older registry, so those get one line.
fn warn(problems: &[Problem]) {
    let is_own = |problem: &Problem| problem.file().is_some_and(|file| file.starts_with(ANNOTATIONS));
    let (unused, others): (Vec<_>, Vec<_>) = problems.iter().partition(|it| it.is_unused_annotation() && is_own(it));
    others.iter().for_each(|problem| eprintln!("warning: skipped {problem}"));
    if let Some(first) = unused.first() {
        eprintln!("warning: skipped {} of clad's annotations that match nothing, such as {first}", unused.len());
    }
}

fn hand_written(scope: Scope) -> Result<Files> {
    let folder = if scope == Scope::Raw { "generated/src/loader" } else { "generated" };
    let paths = changes::files_under(root(), folder).with_context(|| format!("cannot read {folder}"))?;
    let is_left_out = |path: &str| {
        let mut others = OWNED_FOLDERS.iter().chain(&["generated/target"]);
        path.contains("/.") || path == LISTING || others.any(|folder| Path::new(path).starts_with(folder))
    };
    let mut files = Files::new();
    for path in paths.iter().filter(|path| !is_left_out(path)) {
        files.insert(path[CRATE.len()..].to_owned(), inputs::read(path)?);
    }
    if scope == Scope::Raw {
        files.insert("src/lib.rs".to_owned(), include_str!("raw_lib.rs").to_owned());
    }
    Ok(files)
}

/// The manifest without what only the typed API and its examples need.
fn raw_manifest(full: &str) -> Result<String> {
    let mut manifest: Table = full.parse()?;
    manifest.retain(|key, _| ["package", "features", "lints", "dependencies"].contains(&key));
    for (name, table) in manifest.iter_mut().filter_map(|(name, value)| Some((name.as_str(), value.as_table_mut()?))) {
        match name {
            "package" => _ = table.remove("readme"),
            "features" => _ = table.insert("std".to_owned(), Value::Array(Vec::new())),
            "dependencies" => table.retain(|dependency, _| dependency == "libloading"),
            _ => {}
        }
    }
    Ok(manifest.to_string())
}
