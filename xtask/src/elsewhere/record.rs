//! Remembers what was written to a folder, so that nothing else there is ever replaced or removed.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path};

use anyhow::{Context, Result};

use super::Files;
use crate::changes::{self, Change, if_present};
use crate::inputs;

/// A checksum and a path on each line, as `sha256sum` prints them.
const RECORD: &str = ".clad-files";

pub(super) fn changes(folder: &Path, files: Files) -> Result<Vec<Change>> {
    let written = read(folder)?;
    let record = files.iter().map(|(path, text)| format!("{}  {path}\n", checksum(text.as_bytes()))).collect();
    let mut wanted: BTreeMap<_, _> = written.keys().map(|path| (path.clone(), None)).collect();
    wanted.extend(files.into_iter().map(|(path, text)| (path, Some(text))));

    let is_ours = |change: &Change| {
        let Some(found) = change.found.as_deref().map(checksum) else { return true };
        let wanted = change.wanted.as_ref().map(|text| checksum(text.as_bytes()));
        written.get(&change.path) == Some(&found) || wanted == Some(found)
    };
    let (mut changes, foreign): (Vec<_>, Vec<_>) = changes::compare(folder, wanted)?.into_iter().partition(is_ours);
    let in_the_way = foreign.iter().filter(|change| change.wanted.is_some()).map(|Change { path, .. }| {
        let cause = if written.contains_key(path) { "was edited since it was generated" } else { "was not generated" };
        format!("{} {cause}", folder.join(path).display())
    });
    inputs::reject(&Vec::from_iter(in_the_way), "nothing was written; move those files, or name another folder")?;
    changes.extend(changes::compare(folder, [(RECORD.to_owned(), Some(record))].into())?);
    Ok(changes)
}

/// The checksum of each file that an earlier run wrote.
fn read(folder: &Path) -> Result<BTreeMap<String, String>> {
    let record = folder.join(RECORD);
    let text = if_present(fs::read_to_string(&record)).with_context(|| format!("cannot read {}", record.display()))?;
    let is_inside = |path: &str| Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
    let entry = |(number, line): (usize, &str)| {
        let entry = line.split_once("  ").filter(|(checksum, path)| checksum.len() == 64 && is_inside(path));
        let (checksum, path) = entry
            .with_context(|| format!("{}:{number}: expected a checksum and a path in that folder", record.display()))?;
        Ok((path.to_owned(), checksum.to_owned()))
    };
    let lines = text.as_deref().unwrap_or_default().trim_start_matches('\u{feff}').lines();
    (1..).zip(lines).filter(|(_, line)| !line.is_empty()).map(entry).collect()
}

/// Git may have changed the line ends, which is no edit.
fn checksum(bytes: &[u8]) -> String {
    inputs::sha256(&bytes.iter().copied().filter(|&byte| byte != b'\r').collect::<Vec<_>>())
}
