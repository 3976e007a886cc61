//! `cargo xtask gen`: brings the generated files up to date, or checks that they are.

use std::path::{Path, PathBuf};
use std::thread;

use anyhow::{Context, Result, bail};
use clad_generator::{Coverage, OWNED_FOLDERS, Scope};
use clad_registry::annotations::Annotations;
use clad_registry::model::Registry;
use clad_registry::{Pin, Reading, Tag};

use crate::changes::{self, Change};
use crate::inputs::{self, ANNOTATIONS, API_JSON, MANIFEST, PIN};
use crate::workspace::root;
use crate::{download, elsewhere, update};

/// Beyond this many, changed files are only counted.
const LISTED_FILES: usize = 20;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Generate from this cl.xml or Khronos tag. Without --out, registry/api.json and registry/pin.toml move to it
    #[arg(long, value_name = "FILE|TAG")]
    registry: Option<PathBuf>,
    /// The release that FILE comes from, such as v3.1.1, if it is not the pinned one
    #[arg(long, value_name = "NAME", requires = "registry")]
    tag: Option<Tag>,
    /// Write nothing, and fail if a generated file is changed, missing or extra
    #[arg(long)]
    check: bool,
    /// Move to the registry even if that breaks the API
    #[arg(long, requires = "registry", conflicts_with = "out")]
    allow_breaking: bool,
    /// Write a whole crate to this folder, and leave the checkout alone
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Add the annotations in this folder to clad's own
    #[arg(long, value_name = "DIR", requires = "out")]
    annotations: Vec<PathBuf>,
    /// Write only clad::sys and the loader
    #[arg(long, requires = "out")]
    raw: bool,
}

/// The registry to generate from.
struct Source {
    path: PathBuf,
    registry: Registry,
    /// `None` for a file whose release nobody has named.
    pin: Option<Pin>,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let annotations = thread::spawn(inputs::annotations);
    let source = match &args.registry {
        Some(argument) => read_xml(argument, args)?,
        None => Source { path: API_JSON.into(), registry: inputs::committed_registry()?, pin: Some(inputs::pin()?) },
    };
    let mut annotations = annotations.join().expect("bad annotations are an error, not a panic")?;
    for folder in &args.annotations {
        inputs::add_annotations(&mut annotations, folder)?;
    }
    println!("read {} ({}: {}) and {ANNOTATIONS}", source.path.display(), source.release(), summary(&source.registry));
    match &args.out {
        Some(folder) => write_elsewhere(folder, &source, &annotations, args),
        None => write_checkout(&source, &annotations, args),
    }
}

fn write_checkout(source: &Source, annotations: &Annotations, args: &Args) -> Result<()> {
    let Source { path, registry, pin } = source;
    let pin = pin.as_ref().with_context(|| format!("name the release of {} with `--tag NAME`", path.display()))?;
    let generated = clad_generator::generate(registry, annotations, Scope::Full);
    let old = if args.registry.is_some() && !args.check { source.replaced()? } else { None };
    let summary = old.as_ref().map(|old| update::review(old, registry, &generated, args.allow_breaking)).transpose()?;
    inputs::reject(&generated.problems, "the annotations do not fit the registry; nothing was written")?;

    let mut files = generated.files;
    files.insert(MANIFEST.into(), inputs::tagged_manifest(&source.release())?);
    if args.registry.is_some() {
        files.extend([(API_JSON.into(), registry.to_json()), (PIN.into(), pin.to_toml())]);
    }
    settle(root(), &changes::find(root(), files, OWNED_FOLDERS)?, args)?;
    if let Some((old, summary)) = old.zip(summary) {
        println!("\n{summary} `cargo xtask diff` lists them.");
        print_skeletons(&generated.coverage, &old);
    }
    Ok(())
}

fn write_elsewhere(folder: &Path, source: &Source, annotations: &Annotations, args: &Args) -> Result<()> {
    let committed = inputs::committed_registry()?;
    let scope = if args.raw { Scope::Raw } else { Scope::Full };
    let generated = clad_generator::generate(&source.registry, annotations, scope);
    settle(folder, &elsewhere::changes(folder, &generated, scope, &source.release())?, args)?;
    print_skeletons(&generated.coverage, &committed);
    Ok(())
}

fn print_skeletons(coverage: &Coverage, known: &Registry) {
    let skeletons = [coverage.skeletons(), coverage.skeletons_since(known)].concat();
    if !skeletons.is_empty() {
        print!(
            "\n# These are only in `sys` until they are annotated; see docs/annotations.md.\n{}",
            skeletons.join("\n")
        );
    }
}

impl Source {
    fn release(&self) -> String {
        self.pin.as_ref().map_or("custom".to_owned(), |pin| pin.tag.to_string())
    }

    /// The committed registry, if there is one and this is another.
    fn replaced(&self) -> Result<Option<Registry>> {
        if !root().join(API_JSON).exists() {
            return Ok(None);
        }
        let old = inputs::committed_registry().context("restore or delete the committed registry before an update")?;
        Ok(Some(old).filter(|old| *old != self.registry))
    }
}

fn read_xml(argument: &Path, args: &Args) -> Result<Source> {
    let downloaded = download::tag_in(argument);
    let path = downloaded.as_ref().map_or(Ok(argument.to_owned()), download::release)?;
    let (Reading { registry, warnings, defects }, sha256) = inputs::xml(&path)?;
    if args.out.is_none() {
        inputs::reject(&defects, &format!("{} has defects; nothing was written", path.display()))?;
    }
    defects.iter().for_each(|defect| eprintln!("warning: skipped {defect}"));
    warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    let pin = match args.tag.clone().or(downloaded) {
        Some(tag) => Some(Pin { tag, sha256 }),
        // A copy of the pinned file is that release, even if it was saved with other line ends or indentation.
        None => Some(inputs::pin()?)
            .filter(|pin| pin.sha256 == sha256 || inputs::committed_registry().is_ok_and(|pinned| pinned == registry)),
    };
    Ok(Source { path, registry, pin })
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

/// Makes the changes, or with `--check` shows them.
fn settle(folder: &Path, changes: &[Change], args: &Args) -> Result<()> {
    if changes.is_empty() {
        println!("all files are up to date");
    } else if args.check {
        changes.iter().for_each(|change| print!("{}", change.describe()));
        bail!("the generated files are out of date; run `{}`", fixing_command());
    } else {
        changes::apply(folder, changes)?;
        for change in changes.iter().filter(|_| changes.len() <= LISTED_FILES) {
            println!("{} {}", if change.wanted.is_some() { "wrote" } else { "removed" }, change.path);
        }
        let written = changes.iter().filter(|change| change.wanted.is_some()).count();
        let place = args.out.as_ref().map(|out| format!(" in {}", out.display())).unwrap_or_default();
        println!("{written} written, {} removed{place}", changes.len() - written);
    }
    Ok(())
}

/// This command without `--check`.
fn fixing_command() -> String {
    let words = std::env::args_os().skip(1).filter(|word| word != "--check").map(|word| match word.to_string_lossy() {
        word if word.contains(' ') => format!(" \"{word}\""),
        word => format!(" {word}"),
    });
    format!("cargo xtask{}", String::from_iter(words))
}
