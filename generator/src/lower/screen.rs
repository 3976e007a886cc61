//! Takes out of the registry what C allows and `clad::sys` cannot hold, so that what is left compiles.

use std::collections::{BTreeMap, BTreeSet};

use clad_registry::annotations::Annotations;
use clad_registry::model::{Item, Member, Registry, Type};

use super::names::{self, Namespace};
use super::{Result, about, invalid};
use crate::Problem;
use crate::plan::Name;
use crate::problem::Fault;

/// What the files of `sys` use besides the registry's names, and the modules that stand beside an extension's.
const RESERVED: &str = "Default None Option Some Tables address core f f32 f64 ffi i128 i16 i32 i64 i8 isize resolve \
    slot sys u16 u32 u64 u8 usize capabilities ext info mod names objects prelude properties query_lists types";

/// How many names a type may be made of, counting those inside them. The largest real one has a few dozen.
const MAX_PARTS: usize = 1000;

pub(super) fn screen(registry: &mut Registry, annotations: &Annotations) -> Vec<Problem> {
    let mut faults = collisions_and_excesses(registry, annotations);
    add_dependents(registry, &mut faults);
    let is_sound = |name: &String| !faults.contains_key(name);
    registry.versions.retain(|name, _| is_sound(name));
    registry.extensions.retain(|name, _| is_sound(name));
    retain(&mut registry.types, is_sound);
    retain(&mut registry.constants, is_sound);
    retain(&mut registry.macros, is_sound);
    retain(&mut registry.commands, is_sound);
    stabilise(registry);
    faults.into_iter().map(|(entry, fault)| Problem { file: None, entry, fault }).collect()
}

fn collisions_and_excesses(registry: &Registry, annotations: &Annotations) -> BTreeMap<String, Fault> {
    let mut namespace = Namespace::reserving(RESERVED);
    let mut faults = BTreeMap::new();
    let mut claim = |c_name: &str, names: Result<Vec<Name>>| {
        let claimed = names.and_then(|names| names.iter().try_for_each(|name| namespace.claim(name, c_name)));
        faults.extend(claimed.err().map(|fault| (c_name.to_owned(), fault)));
    };
    for origin in about::origins(registry, annotations) {
        claim(&origin.c_name, Ok(vec![origin.module.clone(), names::table(&origin)]));
    }
    for name in registry.commands.keys() {
        claim(name, Ok(vec![Name::new(name), names::function_type(name)]));
    }
    for (name, item) in &registry.types {
        claim(name, check_parts(registry, name).and_then(|()| type_names(name, &item.definition)));
    }
    registry.constants.keys().chain(registry.macros.keys()).for_each(|name| claim(name, Ok(vec![Name::new(name)])));
    faults
}

/// The name of a type, and those of its anonymous unions.
fn type_names(c_name: &str, definition: &Type) -> Result<Vec<Name>> {
    let members = if let Type::Struct(members) = definition { members.as_slice() } else { &[] };
    let unions = members.iter().filter(|member| matches!(member, Member::AnonymousUnion(_)));
    let unions: Vec<_> = names::unions().take(unions.count()).collect();
    let mut fields = Namespace::default();
    let mut names = members.iter().flat_map(Member::fields).map(|field| &field.name).chain(&unions);
    names.try_for_each(|name| fields.claim(&Name::new(name), name))?;
    Ok(unions.iter().map(|union| Name::new(&format!("{c_name}_{union}"))).chain([Name::new(c_name)]).collect())
}

/// Lowering walks types by recursion, and so does the compiler.
fn check_parts(registry: &Registry, name: &str) -> Result<()> {
    let mut parts = vec![name];
    for _ in 0..MAX_PARTS {
        let Some(part) = parts.pop() else { return Ok(()) };
        parts.extend(registry.references(part));
    }
    invalid(format!("it is made of more than {MAX_PARTS} types"))
}

/// The name and the origins of every item.
fn items(registry: &Registry) -> impl Iterator<Item = (&String, &Vec<String>)> {
    fn of<T>(items: &BTreeMap<String, Item<T>>) -> impl Iterator<Item = (&String, &Vec<String>)> {
        items.iter().map(|(name, item)| (name, &item.origins))
    }
    of(&registry.types).chain(of(&registry.constants)).chain(of(&registry.macros)).chain(of(&registry.commands))
}

fn add_dependents(registry: &Registry, faults: &mut BTreeMap<String, Fault>) {
    let mut known = 0;
    while known < faults.len() {
        known = faults.len();
        for (name, origins) in items(registry) {
            let is_orphan = origins.iter().all(|origin| faults.contains_key(origin));
            let mut needed = origins.first().filter(|_| is_orphan).map(String::as_str).into_iter();
            let cause = needed.next().or(registry.references(name).into_iter().find(|it| faults.contains_key(*it)));
            if let Some(cause) = cause {
                faults.entry(name.clone()).or_insert(Fault::Invalid(format!("it depends on `{cause}`")));
            }
        }
    }
}

fn retain<T>(items: &mut BTreeMap<String, Item<T>>, is_sound: impl Fn(&String) -> bool) {
    items.retain(|name, _| is_sound(name));
    items.values_mut().for_each(|item| item.origins.retain(&is_sound));
}

/// What a stable item is written in terms of must exist without the `experimental` feature, so it joins that item.
fn stabilise(registry: &mut Registry) {
    let is_experimental = |origin: &String| registry.extensions.get(origin).is_some_and(|it| it.experimental);
    let (gated, stable): (Vec<_>, Vec<_>) =
        items(registry).partition(|(_, origins)| origins.first().is_some_and(is_experimental));
    let mut gated: BTreeSet<_> = gated.into_iter().map(|(name, _)| name.as_str()).collect();
    let mut users: Vec<_> = stable.into_iter().map(|(name, origins)| (name.as_str(), origins.first())).collect();
    let mut moved = Vec::new();
    while let Some((user, origin)) = users.pop() {
        for used in registry.references(user).into_iter().filter(|used| gated.remove(used)) {
            users.push((used, origin));
            moved.push((used.to_owned(), origin.or(registry.versions.keys().next()).cloned()));
        }
    }
    for (name, origin) in moved {
        let of_constant = registry.constants.get_mut(&name).map(|item| &mut item.origins);
        if let Some(origins) = registry.types.get_mut(&name).map(|item| &mut item.origins).or(of_constant) {
            origins.splice(..0, origin);
        }
    }
}
