//! `cargo xtask gen`: brings the generated files up to date, or checks that they are.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::thread;

use anyhow::{Context, Result, bail};
use clad_generator::{OWNED_FOLDERS, Scope};
use clad_registry::model::Registry;
use clad_registry::{Pin, Reading, Tag};
use toml::de::DeTable;

use crate::changes::{self, Change};
use crate::download;
use crate::inputs::{self, ANNOTATIONS, API_JSON, PIN};
use crate::workspace::root;

const MANIFEST: &str = "generated/Cargo.toml";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Read this cl.xml, or download this Khronos tag, and update registry/api.json and registry/pin.toml from it
    #[arg(long, value_name = "FILE|TAG")]
    registry: Option<PathBuf>,
    /// The release that FILE comes from, such as v3.1.1, if it is not the pinned one
    #[arg(long, value_name = "NAME", requires = "registry")]
    tag: Option<Tag>,
    /// Write nothing, and fail if a generated file is changed, missing or extra
    #[arg(long)]
    check: bool,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let annotations = thread::spawn(inputs::annotations);
    let mut files = BTreeMap::new();
    let (registry, pin) = match &args.registry {
        Some(path) => {
            let (registry, pin) = match download::tag_in(path) {
                Some(tag) => read_release(&download::release(&tag)?, Some(&tag))?,
                None => read_release(path, args.tag.as_ref())?,
            };
            files.extend([(API_JSON.into(), registry.to_json()), (PIN.into(), pin.to_toml())]);
            (registry, pin)
        }
        None => (inputs::committed_registry()?, inputs::pin()?),
    };
    let annotations = annotations.join().expect("bad annotations are an error, not a panic")?;
    let source = args.registry.as_deref().unwrap_or(Path::new(API_JSON));
    println!("read {} ({}: {}) and {ANNOTATIONS}", source.display(), pin.tag, summary(&registry));

    let generated = clad_generator::generate(&registry, &annotations, Scope::Full);
    inputs::reject(&generated.problems, "the annotations do not fit the registry; nothing was written")?;
    files.extend(generated.files);
    files.insert(MANIFEST.into(), tagged_manifest(&pin.tag)?);

    let total = files.len();
    let changes = changes::find(root(), files, OWNED_FOLDERS)?;
    if changes.is_empty() {
        println!("all {total} files are up to date");
        Ok(())
    } else if args.check {
        changes.iter().for_each(|change| print!("{}", change.describe()));
        bail!("the generated files are out of date; run `{}`", args.fixing_command())
    } else {
        write(&changes, total)
    }
}

fn read_release(path: &Path, tag: Option<&Tag>) -> Result<(Registry, Pin)> {
    let (Reading { registry, warnings, defects }, sha256) = inputs::xml(path)?;
    inputs::reject(&defects, &format!("{} has defects; nothing was written", path.display()))?;
    warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    let tag = match tag {
        Some(tag) => tag.clone(),
        None => pinned_tag(&registry, &sha256)
            .with_context(|| format!("name the release of {} with `--tag NAME`", path.display()))?,
    };
    Ok((registry, Pin { tag, sha256 }))
}

/// A copy of the pinned file keeps its tag, even if it was saved with other line ends or indentation.
fn pinned_tag(registry: &Registry, sha256: &str) -> Result<Tag> {
    let pin = inputs::pin()?;
    if pin.sha256 != sha256 && inputs::committed_registry()? != *registry {
        bail!("it is not the pinned {}", pin.tag);
    }
    Ok(pin.tag)
}

fn summary(Registry { versions, extensions, types, constants, macros, commands }: &Registry) -> String {
    format!(
        "{} versions, {} extensions, {} commands, {} types, {} constants, {} macros",
        versions.len(),
        extensions.len(),
        commands.len(),
        types.len(),
        constants.len(),
        macros.len()
    )
}

/// The crate's manifest, with the tag as the build metadata of its version and every other byte as it is.
fn tagged_manifest(tag: &Tag) -> Result<String> {
    let mut text = inputs::read(MANIFEST)?;
    let manifest = DeTable::parse(&text).with_context(|| format!("cannot parse {MANIFEST}"))?.into_inner();
    let version = manifest.get("package").and_then(|package| package.get_ref().get("version"));
    let (span, number) = version
        .and_then(|version| Some((version.span(), version.get_ref().as_str()?.split('+').next()?)))
        .with_context(|| format!("{MANIFEST} has no `package.version`"))?;
    let tagged = format!("\"{number}+{tag}\"");
    text.replace_range(span, &tagged);
    Ok(text)
}

fn write(changes: &[Change], total: usize) -> Result<()> {
    changes::apply(root(), changes)?;
    for change in changes {
        println!("{} {}", if change.wanted.is_some() { "wrote" } else { "removed" }, change.path);
    }
    let written = changes.iter().filter(|change| change.wanted.is_some()).count();
    println!("{written} written, {} removed, {} unchanged", changes.len() - written, total - written);
    Ok(())
}

impl Args {
    fn fixing_command(&self) -> String {
        let registry = self.registry.as_ref().map(|path| match path.to_string_lossy() {
            path if path.contains(' ') => format!(" --registry \"{path}\""),
            path => format!(" --registry {path}"),
        });
        let tag = self.tag.as_ref().map(|tag| format!(" --tag {tag}"));
        format!("cargo xtask gen{}{}", registry.unwrap_or_default(), tag.unwrap_or_default())
    }
}
