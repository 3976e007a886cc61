//! Puts back what Khronos has removed or renamed, before anything else looks at the registry.

use std::collections::BTreeMap;

use clad_registry::annotations::{self, Annotations, Kept};
use clad_registry::c::{self, CType};
use clad_registry::model::{Item, Registry, Type};

use super::{Result, invalid};
use crate::Problem;
use crate::problem::Fault;

/// Afterwards `annotations.kept` holds only the entries that took effect.
pub(super) fn restore(registry: &mut Registry, annotations: &mut Annotations) -> Vec<Problem> {
    let mut waiting: Vec<_> = std::mem::take(&mut annotations.kept).into_iter().collect();
    // An entry can need another, so each goes in when it can, which also keeps cycles out.
    while let Some(ready) = waiting.iter().position(|(name, kept)| check(registry, name, kept).is_ok()) {
        let (name, kept) = waiting.remove(ready);
        match kept.clone() {
            Kept::RenamedTo(new) => rename(registry, annotations, &name, &new),
            Kept::Constant(item) => _ = registry.constants.insert(name.clone(), item),
            Kept::Type(item) => _ = registry.types.insert(name.clone(), item),
            Kept::Extension(extension) => _ = registry.extensions.insert(name.clone(), extension),
        }
        annotations.kept.insert(name, kept);
    }
    let problem = |(name, kept): &(String, Kept)| {
        check(registry, name, kept).err().map(|fault| Problem::new(annotations, "kept", name, fault))
    };
    waiting.iter().filter_map(problem).collect()
}

fn check(registry: &Registry, name: &str, kept: &Kept) -> Result<()> {
    let Registry { versions, extensions, types, constants, macros, commands } = registry;
    let is_origin = |name: &str| versions.contains_key(name) || extensions.contains_key(name);
    let is_item = |name: &str| types.contains_key(name) || constants.contains_key(name);
    if is_origin(name) || is_item(name) || macros.contains_key(name) || commands.contains_key(name) {
        return Err(Fault::NoSuch("need of this entry, since it defines the name".into()));
    }
    if !c::is_identifier(name) {
        return invalid("this is not a name that C allows");
    }
    let (origins, items): (&[String], Vec<&str>) = match kept {
        Kept::RenamedTo(new) if !extensions.contains_key(new) => (&[], vec![new]),
        Kept::RenamedTo(_) | Kept::Extension(_) => (&[], vec![]),
        Kept::Constant(item) => (&item.origins, item.definition.types.iter().map(String::as_str).collect()),
        Kept::Type(item) => (&item.origins, item.definition.references()),
    };
    if let Some(origin) = origins.iter().find(|origin| !is_origin(origin)) {
        return Err(Fault::NoSuch(format!("version or extension `{origin}`")));
    }
    if let Some(item) = items.iter().find(|item| !is_item(item)) {
        return Err(Fault::NoSuch(format!("type or constant `{item}`")));
    }
    let Kept::Type(item) = kept else { return Ok(()) };
    registry.check_type(&item.definition).or_else(invalid)
}

/// The old name becomes a twin of the new one, and what is annotated under one name holds for both.
fn rename(registry: &mut Registry, annotations: &mut Annotations, old: &str, new: &str) {
    if let Some(constant) = registry.constants.get(new).cloned() {
        registry.constants.insert(old.to_owned(), constant);
        annotations.queries.values_mut().for_each(|queries| _ = share(queries, old, new));
        for copy in annotations.properties.values_mut().filter_map(|keys| share(keys, old, new)) {
            copy.rename = None;
        }
    } else if let Some(item) = registry.types.get(new) {
        let definition = Type::Alias(CType::Named(new.to_owned()));
        registry.types.insert(old.to_owned(), Item { definition, origins: item.origins.clone(), deprecation: None });
        retype(annotations, old, new);
    } else if let Some(extension) = registry.extensions.get(new).cloned() {
        registry.extensions.insert(old.to_owned(), extension);
        share(&mut annotations.extensions, old, new);
        // This keeps the extension's table, and drivers that report the old name keep their commands.
        for command in registry.commands.values_mut().filter(|command| command.origins.iter().any(|it| it == new)) {
            command.origins.push(old.to_owned());
        }
    }
}

/// Copies the entry of one name to the other, if that has none.
fn share<'a, T: Clone>(entries: &'a mut BTreeMap<String, T>, old: &str, new: &str) -> Option<&'a mut T> {
    let (entry, bare) = match (entries.get(old), entries.get(new)) {
        (Some(entry), None) => (entry.clone(), new),
        (None, Some(entry)) => (entry.clone(), old),
        _ => return None,
    };
    Some(entries.entry(bare.to_owned()).or_insert(entry))
}

/// Moves the old type's annotations to the new one, which the typed API then uses in its place.
fn retype(annotations: &mut Annotations, old: &str, new: &str) {
    fn hand_over<T>(entries: &mut BTreeMap<String, T>, old: &str, new: &str) {
        if let Some(entry) = entries.remove(old) {
            entries.entry(new.to_owned()).or_insert(entry);
        }
    }
    let Annotations { definitions, objects, types, properties, queries, .. } = annotations;
    let rename = objects.get(old).map_or_else(|| types.get(old)?.rename.clone(), |object| object.rename.clone());
    hand_over(definitions, old, new);
    hand_over(objects, old, new);
    hand_over(types, old, new);
    hand_over(properties, old, new);
    hand_over(queries, old, new);
    let same_as = types.get(new).and_then(|ty| ty.same_as.clone()).or(Some(new.to_owned()));
    types.values_mut().filter(|ty| ty.same_as.as_deref() == Some(old)).for_each(|ty| ty.same_as = same_as.clone());
    types.insert(old.to_owned(), annotations::Type { same_as, rename, ..Default::default() });
}
