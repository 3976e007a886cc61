//! The report for programs. `docs/maintaining.md` is its reference; fields may be added, but none changed.

use clad_generator::listing;
use clad_registry::diff::Action;
use serde_json::{Value, json};

use super::report::{Entry, Report};

impl Report {
    pub(super) fn json(&self) -> String {
        let changes: Vec<_> = self.entries.iter().map(entry).collect();
        format!(
            "{:#}\n",
            json!({ "format": 1, "old": self.old, "new": self.new, "bump": self.bump(), "changes": changes })
        )
    }
}

fn entry(entry: &Entry) -> Value {
    let counterpart = |action| entry.counterpart.as_ref().filter(|_| entry.action == action);
    json!({
        "name": entry.name,
        "change": entry.action,
        "breaking": entry.breaking,
        "experimental": entry.experimental,
        "kind": entry.kind,
        "origin": entry.origin,
        "renamed_from": counterpart(Action::Added),
        "renamed_to": counterpart(Action::Removed),
        "details": entry.details,
        "rust": entry.rust.iter().map(rust).collect::<Vec<_>>(),
    })
}

fn rust(line: &listing::Change) -> Value {
    json!({ "path": line.path, "old": line.old, "new": line.new, "breaking": line.breaking })
}
