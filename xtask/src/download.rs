//! Fetches releases of cl.xml from Khronos's repository.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use clad_registry::Tag;
use clad_registry::limits::MAX_FILE_BYTES;

use crate::{changes, inputs, rigs};

/// `CLAD_REGISTRY_URL` names a mirror.
const REPOSITORY: &str = "https://raw.githubusercontent.com/KhronosGroup/OpenCL-Docs";

/// The tag that an argument names, if it looks like one of Khronos's, such as `v3.1.1`, and is no file.
pub(crate) fn tag_in(argument: &Path) -> Option<Tag> {
    let text = argument.to_str()?;
    let is_release = text.strip_prefix(['v', 'V'])?.starts_with(|c: char| c.is_ascii_digit());
    text.parse()
        .ok()
        .filter(|_| is_release && !text.ends_with(".xml") && !text.ends_with(".json") && !argument.is_file())
}

/// The path of a release's cl.xml in the cache. Only a whole registry enters the cache.
pub(crate) fn release(tag: &Tag) -> Result<PathBuf> {
    let path = rigs::cache_folder()?.join(format!("releases/{tag}/cl.xml"));
    if fs::read(&path).is_ok_and(|bytes| verify(tag, &bytes).is_ok()) {
        return Ok(path);
    }
    let repository = env::var("CLAD_REGISTRY_URL").unwrap_or(REPOSITORY.to_owned());
    let url = format!("{}/{tag}/xml/cl.xml", repository.trim_end_matches('/'));
    eprintln!("downloading {url}");
    let bytes = fetch(&url).with_context(|| format!("cannot download {tag}"))?;
    verify(tag, &bytes).with_context(|| format!("the download of {tag} was discarded"))?;
    let stored = changes::stage(&path, &bytes).and_then(|staged| Ok(staged.persist(&path)?));
    stored.with_context(|| format!("cannot write {}", path.display()))?;
    Ok(path)
}

#[allow(deprecated, reason = "the provider that replaces ring takes minutes to build")]
fn fetch(url: &str) -> Result<Vec<u8>> {
    // This fails only for a second download, which finds the provider in place.
    _ = rustls::crypto::ring::default_provider().install_default();
    let mut response = match ureq::get(url).config().timeout_global(Some(Duration::from_secs(120))).build().call() {
        Err(ureq::Error::StatusCode(404)) => bail!("there is no such tag, or it has no xml/cl.xml"),
        response => response?,
    };
    let body = response.body_mut().with_config().limit(MAX_FILE_BYTES as u64);
    body.read_to_vec().context("the transfer broke off")
}

fn verify(tag: &Tag, bytes: &[u8]) -> Result<()> {
    let (pin, sha256) = (inputs::pin()?, inputs::sha256(bytes));
    ensure!(pin.tag != *tag || pin.sha256 == sha256, "its SHA-256 is {sha256}, but {} has {}", inputs::PIN, pin.sha256);
    clad_registry::read_xml("cl.xml", bytes)?;
    Ok(())
}
