//! The types that own handles.

use clad_registry::annotations::{self, Capabilities, Sharing};
use clad_registry::c::{CType, Primitive, Signature};
use clad_registry::model::Type;

use super::catalog::Catalog;
use super::classes::{Class, Classes};
use super::{Result, invalid};
use crate::plan::{About, Method, Name, Object, Receiver, Slot, Ty};

pub(super) fn lower(classes: &Classes, methods: &[Method]) -> Vec<Object> {
    let catalog = classes.catalog;
    for c_name in catalog.annotations.objects.keys() {
        let checked = catalog.named_type(c_name).and_then(|ty| match ty {
            Type::Handle { .. } => Ok(()),
            _ => invalid("not a handle"),
        });
        catalog.report("objects", c_name, checked);
    }
    let objects = classes.all().filter(|(class, _)| *class == Class::Object);
    objects.map(|(_, about)| object(classes, &catalog.annotations.objects[&about.c_name], about, methods)).collect()
}

/// Checks what the runtime relies on when it clones, drops or probes an object.
pub(super) fn check(catalog: &Catalog, c_name: &str) -> Result<()> {
    let objects = &catalog.annotations.objects;
    let annotations::Object { retain, release, sharing, capabilities, .. } = &objects[c_name];
    let counts = |commands: &[String]| commands.iter().any(|command| counting_slot(catalog, command, c_name).is_ok());
    let probed = objects.keys().filter(|other| objects[*other].capabilities == *capabilities);
    let oldest =
        probed.filter_map(|other| Some((catalog.origins_of(catalog.registry.types.get(other)?)[0].index, other))).min();
    if *sharing == Sharing::Shared && counts(release) && !counts(retain) {
        invalid("a shared object that has a `release` needs a `retain`")
    } else if let Some((_, other)) =
        oldest.filter(|(_, other)| *capabilities != Capabilities::Inherited && *other != c_name)
    {
        invalid(format!("only `{other}` can have these `capabilities`"))
    } else {
        Ok(())
    }
}

fn object(classes: &Classes, annotation: &annotations::Object, mut about: About, methods: &[Method]) -> Object {
    let slots = |commands: &[String]| {
        let slots = commands.iter().map(|command| counting_slot(classes.catalog, command, &about.c_name));
        slots.filter_map(|slot| classes.catalog.report("objects", &about.c_name, slot)).collect()
    };
    let (retain, release) = (slots(&annotation.retain), slots(&annotation.release));
    about.docs.extend(match annotation.sharing {
        Sharing::Shared if annotation.retain.is_empty() => None,
        Sharing::Shared => Some("Cloning it retains the object, and dropping it releases the object.".into()),
        Sharing::Exclusive => Some(
            "Some of its commands are not thread-safe, so it has one owner: it is `Send`, but neither `Sync` nor \
             `Clone`. Dropping it releases the object."
                .into(),
        ),
        Sharing::Dependent => Some("It does not keep the object alive, so its methods are unsafe.".into()),
    });
    Object {
        raw: Ty::Sys(Name::new(&about.c_name)),
        retain,
        release,
        sharing: annotation.sharing,
        capabilities: annotation.capabilities,
        enqueues: methods.iter().any(|method| method.receiver == Receiver::Enqueue && method.owner == about.name),
        about,
    }
}

fn counting_slot(catalog: &Catalog, command: &str, handle: &str) -> Result<Slot> {
    let item = catalog.command(command)?;
    catalog.check_reach(handle, [command])?;
    let Signature { returns, parameters } = &item.definition.signature;
    match (parameters.as_slice(), catalog.primitive(returns)) {
        ([only], Some(Primitive::Int32)) if catalog.same_type(&only.ty, &CType::Named(handle.to_owned())) => {
            Ok(Slot { table: catalog.origins_of(item)[0].module.clone(), command: Name::new(command) })
        }
        _ => invalid(format!("`{command}` must take the handle and nothing else, and return a status")),
    }
}
