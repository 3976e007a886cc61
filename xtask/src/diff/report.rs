//! Joins the changes in the registry and those in the listing, by C name.

use std::collections::BTreeMap;

use clad_generator::listing;
use clad_registry::diff::{self, Action, Detail, Kind};
use clad_registry::model::Registry;
use serde::Serialize;

use super::Side;

/// What changed between two sides. It prints as plain text.
pub(crate) struct Report {
    pub(super) old: String,
    pub(super) new: String,
    /// In order of section, origin, kind and name.
    pub(super) entries: Vec<Entry>,
}

/// What happened to one C name, in C and in Rust.
pub(crate) struct Entry {
    pub(crate) name: String,
    pub(super) kind: Kind,
    pub(super) action: Action,
    pub(super) counterpart: Option<String>,
    pub(super) origin: Option<String>,
    pub(super) value: Option<String>,
    pub(super) details: Vec<Detail>,
    pub(super) rust: Vec<listing::Change>,
    /// Whether the registry's change is a break, if the registry changed.
    pub(super) breaks_c: Option<bool>,
    pub(super) breaking: bool,
    pub(super) experimental: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Section {
    Breaking,
    ExperimentalBreaking,
    Changed,
    Added,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Bump {
    None,
    Patch,
    Minor,
    Major,
}

impl Report {
    pub(crate) fn between(old: &Side, new: &Side) -> Self {
        let mut rust = BTreeMap::<_, Vec<_>>::new();
        for change in old.listing.compare(&new.listing) {
            rust.entry(change.c_name.clone()).or_default().push(change);
        }
        let (old_names, new_names) = (old.listing.c_names(), new.listing.c_names());
        let mut entries = Vec::new();
        for change in diff::compare(&old.registry, &new.registry) {
            let is_kept = change.action == Action::Removed && new_names.contains(&*change.name);
            let lines = rust.remove(&change.name).unwrap_or_default();
            entries.push(Entry::of_registry(change, is_kept).with_rust(lines));
        }
        for (name, lines) in rust {
            let kind = kind_of(&name, &new.registry).or(kind_of(&name, &old.registry));
            let action = match (old_names.contains(&*name), new_names.contains(&*name)) {
                (false, _) if kind.is_none() => Action::Added,
                (_, false) if kind.is_none() => Action::Removed,
                _ => Action::Changed,
            };
            entries.push(Entry::of_listing(name, kind, action, &lines[0]).with_rust(lines));
        }
        entries.sort_by_cached_key(|entry| (entry.section(), entry.origin.clone(), entry.kind, entry.name.clone()));
        Self { old: old.label.clone(), new: new.label.clone(), entries }
    }

    /// The breaking changes outside experimental extensions.
    pub(crate) fn breaks(&self) -> Vec<&Entry> {
        self.section(Section::Breaking).collect()
    }

    /// The counts and the semver bump, on one line.
    pub(crate) fn summary(&self) -> String {
        let [breaking, experimental, changed, added] = Section::ALL.map(|section| self.section(section).count());
        let bump = match self.bump() {
            Bump::None => return "No changes. Semver bump: none.".into(),
            Bump::Patch => "patch",
            Bump::Minor => "minor",
            Bump::Major => "major",
        };
        format!(
            "{breaking} breaking, {experimental} breaking in experimental extensions, \
             {changed} changed, {added} added. Semver bump: {bump}."
        )
    }

    pub(super) fn bump(&self) -> Bump {
        let is_visible = |entry: &Entry| entry.breaking || entry.action != Action::Changed || !entry.rust.is_empty();
        if !self.breaks().is_empty() {
            Bump::Major
        } else if self.entries.iter().any(is_visible) {
            Bump::Minor
        } else if self.entries.is_empty() {
            Bump::None
        } else {
            Bump::Patch
        }
    }

    pub(super) fn section(&self, section: Section) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(move |entry| entry.section() == section)
    }
}

impl Section {
    pub(super) const ALL: [Self; 4] = [Self::Breaking, Self::ExperimentalBreaking, Self::Changed, Self::Added];
}

impl Entry {
    /// A removal breaks nobody if an annotation keeps the item in the crate.
    fn of_registry(change: diff::Change, is_kept: bool) -> Self {
        let breaking = change.is_breaking() && !is_kept;
        let diff::Change { name, kind, action, counterpart, origin, experimental, value, mut details } = change;
        details.extend(is_kept.then(|| Detail { text: "the crate keeps it".into(), breaking: false }));
        let (rust, breaks_c) = (vec![], Some(breaking));
        Self { name, kind, action, counterpart, origin, value, details, rust, breaks_c, breaking, experimental }
    }

    /// A change that comes from the annotations or the generator. It has no kind if only annotations define it.
    fn of_listing(name: String, kind: Option<Kind>, action: Action, line: &listing::Change) -> Self {
        let is_constant = line.old.iter().chain(&line.new).any(|declaration| declaration.starts_with("const:"));
        Self {
            name,
            kind: kind.unwrap_or(if is_constant { Kind::Constant } else { Kind::Type }),
            action,
            counterpart: None,
            origin: Some(line.origin.clone()),
            value: None,
            details: vec![],
            rust: vec![],
            breaks_c: None,
            breaking: false,
            experimental: line.experimental,
        }
    }

    /// An entry that breaks is experimental only if all that it breaks is.
    fn with_rust(mut self, rust: Vec<listing::Change>) -> Self {
        for line in rust.iter().filter(|line| line.breaking) {
            self.experimental = line.experimental && (self.experimental || !self.breaking);
            self.breaking = true;
        }
        Self { rust, ..self }
    }

    fn section(&self) -> Section {
        match self.action {
            _ if self.breaking && self.experimental => Section::ExperimentalBreaking,
            _ if self.breaking => Section::Breaking,
            Action::Added => Section::Added,
            Action::Removed | Action::Changed => Section::Changed,
        }
    }
}

fn kind_of(name: &str, registry: &Registry) -> Option<Kind> {
    let kinds = [
        (Kind::Version, registry.versions.contains_key(name)),
        (Kind::Extension, registry.extensions.contains_key(name)),
        (Kind::Command, registry.commands.contains_key(name)),
        (Kind::Type, registry.types.contains_key(name)),
        (Kind::Constant, registry.constants.contains_key(name)),
        (Kind::Macro, registry.macros.contains_key(name)),
    ];
    kinds.into_iter().find_map(|(kind, has)| has.then_some(kind))
}
