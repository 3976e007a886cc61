//! Which commands get methods, and under which names.

use std::collections::BTreeMap;

use clad_registry::annotations;

use super::classes::Classes;
use super::names::Namespace;
use super::wrapper::{Wrapped, wrap};
use crate::plan::{Method, Receiver};

/// The hand-written methods of every object.
const RESERVED: &str = "after as_raw clone enqueue from_raw into_raw supports tables try_clone with_event";

/// The methods, and a skeleton for each command that needs an annotation to get one.
pub(super) fn lower(classes: &Classes) -> (Vec<Method>, Vec<String>) {
    let catalog = classes.catalog;
    for name in catalog.annotations.commands.keys().filter(|name| !catalog.registry.commands.contains_key(*name)) {
        catalog.report("commands", name, catalog.command(name));
    }
    let (mut methods, mut skeletons) = (Vec::new(), Vec::new());
    let mut namespaces = BTreeMap::new();
    let unannotated = annotations::Command::default();
    let mut commands = Vec::from_iter(&catalog.commands);
    // Of two that would share a name, the older keeps it.
    commands.sort_by_cached_key(|(_, item)| catalog.origins_of(item)[0].index);
    for (&c_name, &item) in commands {
        let annotation = catalog.annotations.commands.get(c_name);
        let wrapped = match wrap(classes, c_name, item, annotation.unwrap_or(&unannotated)) {
            // That the conventions do not explain a command is nobody's mistake.
            Err(fault) if annotation.is_none() => Ok(Wrapped::Lacking(vec![format!("# {fault}")])),
            other => other,
        };
        match catalog.report("commands", c_name, wrapped) {
            Some(Wrapped::Lacking(lines)) => {
                skeletons.push(format!("[commands.{c_name}]\ndoc = \"\"\n{}\n", lines.join("\n")));
            }
            Some(Wrapped::Methods(wrappers)) => methods.extend(wrappers.into_iter().filter_map(|method| {
                let scope = (method.owner.clone(), method.receiver == Receiver::Enqueue);
                let namespace = namespaces.entry(scope).or_insert_with(|| Namespace::reserving(RESERVED));
                catalog.report("commands", c_name, namespace.claim(&method.about.name, c_name).map(|()| method))
            })),
            None => {}
        }
    }
    (methods, skeletons)
}
