//! `cargo xtask coverage`: how much of the registry the typed API covers.

use anyhow::{Result, ensure};
use clad_generator::Scope;

use crate::inputs::{self, ANNOTATIONS};

pub(crate) fn run() -> Result<()> {
    let generated = clad_generator::generate(&inputs::committed_registry()?, &inputs::annotations()?, Scope::Full);
    generated.problems.iter().for_each(|problem| eprintln!("warning: {problem}"));
    print!("{}", generated.coverage);
    let skeletons = generated.coverage.skeletons();
    skeletons.iter().for_each(|skeleton| println!("\n{}", skeleton.trim_end()));
    ensure!(skeletons.is_empty(), "some commands are raw only; complete the entries above in {ANNOTATIONS}");
    Ok(())
}
