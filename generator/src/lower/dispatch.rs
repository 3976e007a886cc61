//! What a driver must report before a command is loaded.

use clad_registry::annotations::{self, Lookup};

use super::catalog::Catalog;
use crate::plan::{About, ExtensionRule, Name, Requirement};
use crate::problem::Fault;

pub(super) fn capabilities(catalog: &Catalog) -> Vec<About> {
    let origins = catalog.origins.iter();
    origins.map(|origin| About::of_origin(origin, Name::new(&origin.module.as_str().to_uppercase()), "")).collect()
}

pub(super) fn requirements(catalog: &Catalog) -> Vec<Requirement> {
    let of_each_command = catalog.commands.iter().flat_map(|(name, command)| {
        catalog.origins_of(command).into_iter().map(|origin| Requirement {
            command: (*name).to_owned(),
            version: origin.core_version.or(command.definition.needs_version),
            extension: origin.core_version.is_none().then(|| origin.c_name.clone()),
        })
    });
    of_each_command.collect()
}

pub(super) fn extension_rules(catalog: &Catalog) -> Vec<ExtensionRule> {
    let (extensions, annotated) = (&catalog.registry.extensions, &catalog.annotations.extensions);
    for name in annotated.keys().filter(|name| !extensions.contains_key(*name)) {
        catalog.report::<()>("extensions", name, Err(Fault::NoSuch(format!("extension `{name}`"))));
    }
    let unannotated = annotations::Extension::default();
    let rules = extensions.iter().map(|(name, extension)| {
        let annotation = annotated.get(name).unwrap_or(&unannotated);
        let mut revisions = annotation.compatible_revisions.clone().unwrap_or_default();
        // Nobody has compared the list with a newer revision, whose signatures may differ.
        if extension.revision.is_some_and(|revision| !revisions.contains(&revision)) {
            revisions.clear();
        }
        let has_commands = || catalog.commands.values().any(|command| command.origins.contains(name));
        if annotation.compatible_revisions.is_some() || (extension.experimental && has_commands()) {
            revisions.extend(extension.revision);
        }
        revisions.sort();
        revisions.dedup();
        let reported_as = annotation.reported_as.clone();
        ExtensionRule { extension: name.clone(), reported_as, revisions, lookup: annotation.lookup }
    });
    let is_usual = |rule: &ExtensionRule| {
        rule.reported_as.is_empty() && rule.revisions.is_empty() && rule.lookup == Lookup::Platform
    };
    rules.filter(|rule| !is_usual(rule)).collect()
}
