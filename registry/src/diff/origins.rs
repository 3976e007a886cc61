//! Compares versions and extensions, and where an item stands in them.

use super::{Change, Detail, Facts, Kind, Pair};
use crate::model::{Deprecation, Extension, Item, Registry, Version};

impl Pair<'_> {
    pub(super) fn versions(&self) -> Vec<Change> {
        self.section(
            Kind::Version,
            (&self.old.versions, &self.new.versions),
            |name, version| Facts { origin: Some(name), value: Some(title(*version)) },
            |old, new| {
                let text = format!("is {}, was {}", title(*new), title(*old));
                (old != new).then(|| Detail::new(true, text)).into_iter().collect()
            },
        )
    }

    pub(super) fn extensions(&self) -> Vec<Change> {
        // Old releases state no revision at all, which says nothing of any one extension.
        let has_revisions =
            [self.old, self.new].iter().all(|it| it.extensions.values().any(|it| it.revision.is_some()));
        self.section(
            Kind::Extension,
            (&self.old.extensions, &self.new.extensions),
            |name, extension| Facts {
                origin: Some(name),
                value: extension.revision.map(|it| format!("revision {it}")),
            },
            |old, new| extension_differences(old, new, has_revisions),
        )
    }

    /// Deprecations, promotions and other moves between versions and extensions.
    pub(super) fn standing<T>(&self, kind: Kind, old: &Item<T>, new: &Item<T>) -> Vec<Detail> {
        // A type follows the items that use it, so its moves are news only between core, stable and experimental.
        let count = match (kind, old.origins.first().zip(new.origins.first())) {
            (Kind::Type, homes) => homes.is_some_and(|(old, new)| tier(self.old, old) != tier(self.new, new)).into(),
            _ => usize::MAX,
        };
        let before: Vec<_> = old.origins.iter().take(count).map(|origin| self.renames.current(origin)).collect();
        let after: Vec<_> = new.origins.iter().take(count).map(String::as_str).collect();
        let joined: Vec<_> = after.iter().copied().filter(|origin| !before.contains(origin)).collect();
        let stays = |origin: &&str| new.origins.iter().any(|it| it == origin);
        let left: Vec<_> = before.iter().copied().filter(|origin| !stays(origin)).collect();
        let is_core = |origin: &&str| self.new.versions.contains_key(*origin);
        let verb = if joined.iter().any(is_core) && !before.iter().any(is_core) { "promoted to" } else { "now in" };
        let moves = [(verb, &joined), ("no longer in", &left)].into_iter().filter(|(_, origins)| !origins.is_empty());
        let moves: Vec<_> = moves.map(|(verb, origins)| format!("{verb} {}", origins.join(" and "))).collect();
        // A command is looked up through its origin. The other items are there whichever has them.
        let breaking = kind == Kind::Command && !left.is_empty();
        let mut details = Vec::from_iter((!moves.is_empty()).then(|| Detail::new(breaking, moves.join(", "))));
        // An extension that changes its own stability says so once for all that it has.
        if !details.is_empty() {
            let experimental =
                |registry, item: &Item<T>| item.origins.first().is_some_and(|it| is_experimental(registry, it));
            details.extend(stability(experimental(self.old, old), experimental(self.new, new)));
        }
        details.extend(Detail::of_property("deprecated by", old.deprecation.map(by), new.deprecation.map(by)));
        details
    }
}

fn extension_differences(old: &Extension, new: &Extension, has_revisions: bool) -> Vec<Detail> {
    let depends = |extension: &Extension| extension.depends.as_ref().map(|text| text.replace(char::is_whitespace, ""));
    let details = [
        stability(old.experimental, new.experimental),
        Detail::of_property("at revision", old.revision, new.revision).filter(|_| has_revisions),
        Detail::of_property("depends on", depends(old), depends(new)),
        Detail::of_property("promoted to", old.promoted_to.as_ref(), new.promoted_to.as_ref()),
        Detail::of_property("obsoleted by", old.obsoleted_by.as_ref(), new.obsoleted_by.as_ref()),
    ];
    details.into_iter().flatten().collect()
}

fn stability(was_experimental: bool, experimental: bool) -> Option<Detail> {
    let text = if experimental { "becomes experimental" } else { "no longer experimental" };
    (was_experimental != experimental).then(|| Detail::new(experimental, text))
}

fn by(deprecation: Deprecation) -> String {
    match deprecation {
        Deprecation::Since(version) => title(version),
        Deprecation::Unversioned => "its extension".into(),
    }
}

pub(super) fn title(version: Version) -> String {
    format!("OpenCL {}.{}", version.major, version.minor)
}

fn tier(registry: &Registry, origin: &str) -> (bool, bool) {
    (registry.versions.contains_key(origin), is_experimental(registry, origin))
}

pub(super) fn is_experimental(registry: &Registry, origin: &str) -> bool {
    registry.extensions.get(origin).is_some_and(|extension| extension.experimental)
}
