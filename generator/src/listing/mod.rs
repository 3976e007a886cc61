//! Reads `api.txt` back, and compares two of them as a Rust user would see them.

mod compatibility;

use std::collections::{BTreeMap, BTreeSet};

use self::compatibility::{Verdict, judge};

/// What follows the declaration of a [`Change`] on the one side where it is deprecated.
pub const DEPRECATED: &str = " (deprecated)";

/// The items of an `api.txt`, by Rust path.
#[derive(Clone, Debug, Default)]
pub struct Listing(BTreeMap<String, Line>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Line {
    declaration: String,
    c_name: String,
    origin: String,
    experimental: bool,
    deprecated: bool,
}

/// What happened to one Rust path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub path: String,
    /// The C item that it comes from, and the version or extension of that.
    pub c_name: String,
    pub origin: String,
    /// The declaration on each side that has the item, marked if it is experimental or deprecated on that side alone.
    pub old: Option<String>,
    pub new: Option<String>,
    pub breaking: bool,
    /// Whether it needs the `experimental` feature: on the old side, unless it is new.
    pub experimental: bool,
}

impl Listing {
    /// Reads the text of an `api.txt`. `name` is for messages.
    pub fn parse(name: &str, text: &str) -> Result<Self, String> {
        let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines().map(str::trim));
        let items = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#')).map(|(number, line)| {
            Line::parse(line).ok_or_else(|| format!("{name}:{number}: expected `path | declaration | C name | origin`"))
        });
        items.collect::<Result<_, _>>().map(Self)
    }

    /// The C names that the items come from.
    pub fn c_names(&self) -> BTreeSet<&str> {
        self.0.values().map(|line| line.c_name.as_str()).collect()
    }

    /// Every difference that a program could notice, in order of path.
    pub fn compare(&self, new: &Self) -> Vec<Change> {
        let old = self.under_new_names(new);
        let paths: BTreeSet<_> = old.0.keys().chain(new.0.keys()).collect();
        paths.into_iter().filter_map(|path| old.change(new, path)).collect()
    }

    /// A type of the typed API that has become an alias of another is that other type, with all of its members.
    fn under_new_names(&self, new: &Self) -> Self {
        let renames = new.0.iter().filter(|(path, _)| !path.starts_with("sys::")).filter_map(|(path, line)| {
            let target = line.declaration.strip_prefix("type = ").filter(|target| !target.contains("::"))?;
            self.0.get(path).filter(|old| !old.declaration.starts_with("type = "))?;
            Some((path.rsplit("::").next()?, target))
        });
        let renames: BTreeMap<_, _> = renames.collect();
        let rename = |text: &str| -> String {
            let parts = text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_');
            let words = parts.flat_map(|part| {
                let (word, rest) =
                    part.split_at(part.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '_').len());
                [renames.get(word).copied().unwrap_or(word), rest]
            });
            words.collect()
        };
        let lines = self
            .0
            .iter()
            .map(|(path, line)| (rename(path), Line { declaration: rename(&line.declaration), ..line.clone() }));
        Self(lines.collect())
    }

    fn change(&self, listing: &Self, path: &str) -> Option<Change> {
        let (old, new) = (self.0.get(path), listing.0.get(path));
        let (earliest, latest) = (old.or(new)?, new.or(old)?);
        // An extension that changes its stability says so on its own lines, for all that it has.
        let is_news = earliest.origin != latest.origin || latest.c_name == latest.origin;
        let stability_changes = earliest.experimental != latest.experimental && is_news;
        let deprecation_changes = earliest.deprecated != latest.deprecated;
        let verdict = match (old, new) {
            (Some(_), Some(new)) if stability_changes && new.experimental => Verdict::Breaking,
            (Some(old), Some(new)) => judge(&old.declaration, &new.declaration, [self, listing]),
            (Some(_), None) => Verdict::Breaking,
            (None, _) => Verdict::Compatible,
        };
        let describe = |line: &Line| {
            let experimental = if stability_changes && line.experimental { " (experimental)" } else { "" };
            let deprecated = if deprecation_changes && line.deprecated { DEPRECATED } else { "" };
            format!("{}{experimental}{deprecated}", line.declaration)
        };
        (verdict != Verdict::Same || stability_changes || deprecation_changes).then(|| Change {
            path: path.to_owned(),
            c_name: latest.c_name.clone(),
            origin: earliest.origin.clone(),
            old: old.map(describe),
            new: new.map(describe),
            breaking: verdict == Verdict::Breaking,
            experimental: earliest.experimental,
        })
    }
}

impl Line {
    fn parse(line: &str) -> Option<(String, Self)> {
        let (path, rest) = line.split_once(" | ")?;
        // From the right, since a macro's body can hold the separator.
        let (rest, standing) = rest.rsplit_once(" | ")?;
        let (declaration, c_name) = rest.rsplit_once(" | ")?;
        let has = |marker| standing.split(' ').skip(1).any(|word| word == marker);
        let line = Self {
            declaration: declaration.to_owned(),
            c_name: c_name.to_owned(),
            origin: standing.split(' ').next()?.to_owned(),
            experimental: has("experimental"),
            deprecated: has("deprecated"),
        };
        Some((path.to_owned(), line))
    }
}
