//! Enums, flags and structs.

use clad_registry::c::{CType, Primitive};
use clad_registry::model::{Member, Type};

use super::classes::{Class, Classes};
use super::names::{self, Namespace};
use super::{Result, constants, invalid, raw};
use crate::plan::{About, Name, Newtype, Struct, StructField, TypedConstant};

pub(super) fn newtypes(classes: &Classes) -> Vec<Newtype> {
    let catalog = classes.catalog;
    let newtypes = classes.all().filter(|(class, _)| matches!(class, Class::Enum | Class::Flags));
    let lower = |(class, about): (Class, About)| {
        let mut namespace = Namespace::default();
        let mut members = classes.members(&about.c_name).to_vec();
        // Of two that would share a name, the older keeps it.
        members.sort_by_cached_key(|name| catalog.origins_of(&catalog.registry.constants[*name])[0].index);
        let members = members.iter().filter_map(|name| {
            catalog.report("types", &about.c_name, constant(classes, &about, name, &mut namespace)).flatten()
        });
        let mut constants: Vec<_> = members.collect();
        let is_kept = |about: &About| catalog.annotations.kept.contains_key(&about.c_name);
        constants.sort_by_key(|constant| (is_kept(&constant.about), constant.about.origin.index, constant.value.abs()));
        let raw = raw::ty(catalog, &catalog.c_type(&about.c_name));
        Newtype { about, raw, flags: class == Class::Flags, constants }
    };
    newtypes.map(lower).collect()
}

/// A constant that its type cannot hold stays in `sys`.
fn constant(classes: &Classes, ty: &About, c_name: &str, namespace: &mut Namespace) -> Result<Option<TypedConstant>> {
    let catalog = classes.catalog;
    let primitive = catalog.primitive(&catalog.c_type(&ty.c_name));
    let fits = |value: &i128| primitive.is_some_and(|primitive| constants::holds(primitive, *value));
    let Some(value) = catalog.integer(c_name).ok().filter(fits) else { return Ok(None) };
    let name = names::constant(c_name, &classes.annotation(&ty.c_name).prefixes);
    namespace.claim(&name, c_name)?;
    let about = catalog.about(c_name, catalog.constant(c_name)?).typed(name, None).member_of(ty);
    Ok(Some(TypedConstant { about, value }))
}

pub(super) fn structs(classes: &Classes) -> Vec<Struct> {
    let structs = classes.all().filter(|(class, _)| *class == Class::Struct);
    structs.filter_map(|(_, about)| Some(Struct { fields: fields(classes, &about.c_name).ok()?, about })).collect()
}

pub(super) fn fields(classes: &Classes, c_name: &str) -> Result<Vec<StructField>> {
    let Type::Struct(members) = classes.catalog.named_type(c_name)? else { return invalid("not a struct") };
    let mut namespace = Namespace::default();
    let lower = |member| {
        let field = field(classes, member, &classes.annotation(c_name).prefixes)?;
        namespace.claim(&field.name, field.c_name.as_str()).map(|()| field)
    };
    members.iter().map(lower).collect()
}

/// Whether a typed struct holds text, and so can only come from the driver.
pub(super) fn holds_text(classes: &Classes, ty: &CType) -> bool {
    let fields = || fields(classes, &ty.to_string()).unwrap_or_default();
    matches!(classes.class_of(ty), Some((Class::Struct, _))) && fields().iter().any(|field| field.mapped.is_none())
}

fn field(classes: &Classes, member: &Member, prefixes: &[String]) -> Result<StructField> {
    let Member::Field(field) = member else { return invalid("a struct with a union has no typed twin") };
    let mapped = match &field.ty {
        CType::Array { of, .. } if **of == CType::Primitive(Primitive::Char) => None,
        other => Some(classes.map(other)?),
    };
    let element = if let CType::Array { of, .. } = &field.ty { of } else { &field.ty };
    let is_integer = |primitive: Primitive| primitive.is_integer() && primitive != Primitive::Char;
    if mapped.is_some() && !classes.catalog.primitive(element).is_some_and(is_integer) {
        return invalid(format!("`{field}` is not plain data (integers or text), so the struct has no typed twin"));
    }
    Ok(StructField {
        name: Name::new(names::unprefixed(&field.name, prefixes)),
        c_name: Name::new(&field.name),
        mapped,
    })
}

pub(super) fn raw_structs(classes: &Classes) -> Vec<About> {
    let catalog = classes.catalog;
    let is_raw_struct = |name: &String| {
        let ty = CType::Named(name.clone());
        let is_struct = matches!(catalog.types[name.as_str()], Type::Struct(_));
        is_struct && classes.class_of(&ty).is_none() && catalog.check_sized(&ty).is_ok()
    };
    let structs = catalog.registry.types.iter().filter(|(name, _)| is_raw_struct(name));
    structs.map(|(name, item)| catalog.about(name, item)).collect()
}
