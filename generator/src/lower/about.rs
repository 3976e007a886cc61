//! Where each item comes from, and the docs that say so.

use std::sync::Arc;

use clad_registry::annotations::{Annotations, Kept};
use clad_registry::model::{Deprecation, Item, Registry, Version};

use super::catalog::Catalog;
use super::{Result, invalid};
use crate::plan::{About, Name, Origin};

const SPECIFICATION: &str = "https://registry.khronos.org/OpenCL/specs/3.0-unified/html/OpenCL_API.html";
const REFERENCE_PAGES: &str = "https://registry.khronos.org/OpenCL/sdk/3.0/docs/man/html";
const REGISTRY_INDEX: &str = "https://registry.khronos.org/OpenCL/";

pub(super) fn origins(registry: &Registry, annotations: &Annotations) -> Vec<Arc<Origin>> {
    let mut versions: Vec<_> = registry.versions.iter().collect();
    versions.sort_by_key(|(_, version)| **version);
    let versions = versions.into_iter().map(|(name, version)| Origin {
        index: 0,
        c_name: name.clone(),
        module: Name::new(&format!("v{}_{}", version.major, version.minor)),
        title: version_title(*version),
        link: SPECIFICATION.to_owned(),
        core_version: Some(*version),
        experimental: false,
        deprecation: None,
    });
    let extensions = registry.extensions.iter().map(|(name, extension)| {
        let annotated = annotations.extensions.get(name).and_then(|annotation| annotation.specification.clone());
        let usual = || if has_reference_pages(name) { reference_page(name) } else { REGISTRY_INDEX.to_owned() };
        Origin {
            index: 0,
            c_name: name.clone(),
            module: Name::new(&name.trim_start_matches("cl_").to_lowercase()),
            title: format!("`{name}`"),
            link: annotated.unwrap_or_else(usual),
            core_version: None,
            experimental: extension.experimental,
            deprecation: kept_note(annotations, name),
        }
    });
    versions.chain(extensions).enumerate().map(|(index, origin)| Arc::new(Origin { index, ..origin })).collect()
}

fn kept_note(annotations: &Annotations, c_name: &str) -> Option<String> {
    annotations.kept.get(c_name).map(|kept| match kept {
        Kept::RenamedTo(new) => format!("renamed to `{new}`"),
        _ => "removed from the registry".to_owned(),
    })
}

fn has_reference_pages(extension: &str) -> bool {
    extension.starts_with("cl_khr_") || extension.starts_with("cl_ext_")
}

fn reference_page(name: &str) -> String {
    format!("{REFERENCE_PAGES}/{name}.html")
}

pub(super) fn version_title(version: Version) -> String {
    format!("OpenCL {}.{}", version.major, version.minor)
}

impl Catalog<'_> {
    /// The origins of an item. One that nothing requires goes with the oldest version.
    pub(super) fn origins_of<T>(&self, item: &Item<T>) -> Vec<&Arc<Origin>> {
        let named = |name: &String| self.origins.iter().find(|origin| origin.c_name == *name);
        if item.origins.is_empty() { vec![&self.origins[0]] } else { item.origins.iter().filter_map(named).collect() }
    }

    /// Describes an item of the registry, under its C name.
    pub(super) fn about<T>(&self, c_name: &str, item: &Item<T>) -> About {
        let origins = self.origins_of(item);
        let origin = origins[0];
        let is_command = self.commands.contains_key(c_name);
        let link = match origin.core_version {
            Some(_) if is_command => reference_page(c_name),
            None if is_command && origin.c_name.starts_with("cl_khr_") => reference_page(c_name),
            Some(_) => format!("{SPECIFICATION}#{c_name}"),
            None => origin.link.clone(),
        };
        let titles: Vec<_> = origins.iter().map(|origin| origin.title.as_str()).collect();
        let deprecation = item.deprecation.map(|deprecation| match deprecation {
            Deprecation::Since(version) => format!("deprecated by {}", version_title(version)),
            Deprecation::Unversioned => format!("deprecated by {}", origin.c_name),
        });
        About {
            name: Name::new(c_name),
            c_name: c_name.to_owned(),
            origin: Arc::clone(origin),
            docs: vec![format!("[`{c_name}`]({link}), from {}.", titles.join(" or "))],
            deprecation: kept_note(self.annotations, c_name).or(deprecation),
        }
    }

    /// Whether the type, constant or command of this name exists only with the `experimental` feature.
    pub(super) fn is_experimental(&self, c_name: &str) -> bool {
        let Registry { types, constants, commands, extensions, .. } = self.registry;
        let origins = (types.get(c_name).map(|item| &item.origins))
            .or_else(|| constants.get(c_name).map(|item| &item.origins))
            .or_else(|| commands.get(c_name).map(|item| &item.origins));
        origins.and_then(|origins| extensions.get(origins.first()?)).is_some_and(|extension| extension.experimental)
    }

    /// Checks that an item can be written in terms of these names, which must exist wherever it does.
    pub(super) fn check_reach<'n>(&self, user: &str, used: impl IntoIterator<Item = &'n str>) -> Result<()> {
        match used.into_iter().find(|name| self.is_experimental(name) && !self.is_experimental(user)) {
            Some(name) => invalid(format!("`{name}` is experimental, and `{user}` is not")),
            None => Ok(()),
        }
    }
}

impl About {
    /// Describes an item that stands for a whole version or extension.
    pub(super) fn of_origin(origin: &Arc<Origin>, name: Name, lead: &str) -> Self {
        let docs = vec![format!("{lead}[{}]({}).", origin.title, origin.link)];
        Self {
            name,
            c_name: origin.c_name.clone(),
            origin: Arc::clone(origin),
            docs,
            deprecation: origin.deprecation.clone(),
        }
    }

    /// The same item under its name in the typed API, with a summary first.
    pub(super) fn typed(mut self, name: Name, summary: Option<&String>) -> Self {
        self.docs.splice(..0, summary.cloned());
        Self { name, ..self }
    }

    /// The same item as a member of `owner`. It cannot be stable if its owner is not.
    pub(super) fn member_of(self, owner: &About) -> Self {
        let follows_owner = owner.origin.experimental && !self.origin.experimental;
        if follows_owner { Self { origin: Arc::clone(&owner.origin), ..self } } else { self }
    }
}
