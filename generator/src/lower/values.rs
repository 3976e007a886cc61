//! Enums, flags and structs.

use clad_registry::c::{CType, Primitive};
use clad_registry::model::{Member, Type};

use super::classes::{Class, Classes};
use super::names::{self, Namespace};
use super::{Result, constants, invalid, raw};
use crate::plan::{About, Conversion, Name, Newtype, Struct, StructField, TypedConstant};

pub(super) fn newtypes(classes: &Classes) -> Vec<Newtype> {
    let catalog = classes.catalog;
    let newtypes = classes.all().filter(|(class, _)| matches!(class, Class::Enum | Class::Flags));
    let lower = |(class, about): (Class, About)| {
        let mut namespace = Namespace::default();
        let members = classes.members(&about.c_name).iter().filter_map(|name| {
            catalog.report("types", &about.c_name, constant(classes, &about, name, &mut namespace)).flatten()
        });
        let mut constants: Vec<_> = members.collect();
        constants.sort_by_key(|constant| (constant.about.origin.index, constant.value.abs()));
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
    let lower = |about: About| {
        let Type::Struct(members) = &classes.catalog.types[about.c_name.as_str()] else { return None };
        let prefixes = &classes.annotation(&about.c_name).prefixes;
        let fields = members.iter().map(|member| field(classes, member, prefixes)).collect();
        Some(Struct { fields: classes.catalog.report("types", &about.c_name, fields)?, about })
    };
    classes.all().filter(|(class, _)| *class == Class::Struct).filter_map(|(_, about)| lower(about)).collect()
}

fn field(classes: &Classes, member: &Member, prefixes: &[String]) -> Result<StructField> {
    let Member::Field(field) = member else { return invalid("a struct with a union has no typed twin") };
    let mapped = match &field.ty {
        CType::Array { of, .. } if **of == CType::Primitive(Primitive::Char) => None,
        other => Some(classes.map(other)?),
    };
    let is_nested = mapped.as_ref().is_some_and(|mapped| mapped.conversion == Conversion::Struct);
    if is_nested || classes.catalog.holds_pointers(&field.ty) {
        return invalid(format!("`{field}` is not plain data, so the struct has no typed twin"));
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
