//! The types that own handles.

use clad_registry::annotations::{self, Sharing};
use clad_registry::c::CType;

use super::classes::{Class, Classes};
use super::{Result, invalid};
use crate::plan::{About, Method, Name, Object, Receiver, Slot, Ty};

pub(super) fn lower(classes: &Classes, methods: &[Method]) -> Vec<Object> {
    let catalog = classes.catalog;
    for c_name in catalog.annotations.objects.keys() {
        let is_object = classes.object(&CType::Named(c_name.clone())).is_some();
        let checked = catalog.named_type(c_name).and_then(|_| if is_object { Ok(()) } else { invalid("not a handle") });
        catalog.report("objects", c_name, checked);
    }
    let objects = classes.all().filter(|(class, _)| *class == Class::Object);
    objects.map(|(_, about)| object(classes, &catalog.annotations.objects[&about.c_name], about, methods)).collect()
}

fn object(classes: &Classes, annotation: &annotations::Object, mut about: About, methods: &[Method]) -> Object {
    let slots = |commands: &[String]| {
        let slots = commands.iter().map(|command| counting_slot(classes, command, &about.c_name));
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

fn counting_slot(classes: &Classes, command: &str, handle: &str) -> Result<Slot> {
    let item = classes.catalog.command(command)?;
    match item.definition.signature.parameters.as_slice() {
        [only] if only.ty == CType::Named(handle.to_owned()) => {
            Ok(Slot { table: classes.catalog.origins_of(item)[0].module.clone(), command: Name::new(command) })
        }
        _ => invalid(format!("`{command}` must take the handle and nothing else")),
    }
}
