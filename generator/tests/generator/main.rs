//! The generator, on an invented registry that is small enough to read.

mod coverage;
mod listing;
mod mutations;
mod output;
mod problems;

use clad_generator::{Generated, Scope};
use clad_registry::annotations::Annotations;

const REGISTRY: &str = include_str!("../fixture/registry.xml");
const ANNOTATIONS: &str = include_str!("../fixture/annotations.toml");

fn generate(xml: &str, toml: &str, scope: Scope) -> Generated {
    let reading = clad_registry::read_xml("registry.xml", xml.as_bytes()).unwrap();
    assert!(reading.defects.is_empty(), "{:?}", reading.defects);
    let mut annotations = Annotations::default();
    annotations.merge_file("annotations.toml", toml).unwrap();
    clad_generator::generate(&reading.registry, &annotations, scope)
}

/// Generates from the fixture after these replacements, each of text that occurs once in its two files.
fn edited(edits: &[(&str, &str)]) -> Generated {
    let mut files = [REGISTRY, ANNOTATIONS].map(|text| text.replace("\r\n", "\n"));
    for (old, new) in edits {
        assert_eq!(files.iter().map(|text| text.matches(old).count()).sum::<usize>(), 1, "occurrences of {old}");
        files = files.map(|text| text.replace(old, new));
    }
    generate(&files[0], &files[1], Scope::Full)
}

/// Whether the typed API has a method for this command.
fn wraps(generated: &Generated, command: &str) -> bool {
    let lines = generated.files["generated/api.txt"].lines();
    lines.filter(|line| !line.starts_with("sys::")).any(|line| line.split(" | ").any(|field| field == command))
}
