//! Which types each constant belongs to.

use std::collections::BTreeMap;

use clad_registry::annotations::Kind;
use clad_registry::c::{self, CType, Primitive};
use clad_registry::model::{Constant, Item, Value};

use super::catalog::Catalog;
use super::{Result, invalid};
use crate::problem::Fault;

/// Applies the annotations to the registry's filing. Each constant's first type is its C type.
pub(super) fn types<'a>(catalog: &Catalog<'a>) -> BTreeMap<&'a str, Vec<&'a str>> {
    let annotated = catalog
        .annotations
        .types
        .iter()
        .filter(|(name, _)| catalog.report("types", name, catalog.check_annotated(name)).is_some());
    let annotated: Vec<_> = annotated.collect();
    let status = annotated.iter().find(|(_, ty)| ty.kind == Some(Kind::Status)).map(|(name, _)| name.as_str());
    let filed = |constant: &'a Constant| match status {
        Some(status) if constant.status => vec![status],
        _ => constant.types.iter().map(String::as_str).collect(),
    };
    let mut types: BTreeMap<_, _> =
        catalog.registry.constants.iter().map(|(name, item)| (name.as_str(), filed(&item.definition))).collect();

    let matching = |ty: &str, patterns: &[String]| -> Vec<&'a str> {
        patterns.iter().filter_map(|pattern| catalog.report("types", ty, matches(catalog, pattern))).flatten().collect()
    };
    let mut moved = BTreeMap::<&str, Vec<&str>>::new();
    for (ty, annotation) in &annotated {
        matching(ty, &annotation.constants).into_iter().for_each(|name| moved.entry(name).or_default().push(ty));
    }
    types.extend(moved);
    for (ty, annotation) in &annotated {
        matching(ty, &annotation.also).into_iter().for_each(|name| types.entry(name).or_default().push(ty));
    }
    types
}

fn matches<'a>(catalog: &Catalog<'a>, pattern: &str) -> Result<Vec<&'a str>> {
    let pattern_matcher = wildmatch::WildMatch::new(pattern);
    let start = pattern.split(['*', '?']).next().unwrap_or_default();
    let candidates = catalog.registry.constants.range(start.to_owned()..).map(|(name, _)| name.as_str());
    let found: Vec<_> =
        candidates.take_while(|name| name.starts_with(start)).filter(|name| pattern_matcher.matches(name)).collect();
    if found.is_empty() { Err(Fault::NoSuch(format!("constant `{pattern}`"))) } else { Ok(found) }
}

impl Catalog<'_> {
    /// An entry of `types` names a type of the registry, or makes up the name of a group.
    fn check_annotated(&self, name: &str) -> Result<()> {
        let Some(integer) = &self.annotations.types[name].group_of else { return self.named_type(name).map(drop) };
        self.check_sized(integer)?;
        if self.types.contains_key(name) || !c::is_identifier(name) {
            invalid("a group needs a name that C allows and that no type has")
        } else if !self.primitive(integer).is_some_and(Primitive::is_integer) {
            invalid(format!("`{integer}` is no integer type"))
        } else {
            self.check_reach(name, integer.references())
        }
    }

    pub(super) fn is_group(&self, name: &str) -> bool {
        self.annotations.types.get(name).is_some_and(|ty| ty.group_of.is_some()) && self.check_annotated(name).is_ok()
    }

    /// The C type of a constant: the first of its types that can hold it, or else the type of its expression.
    pub(super) fn constant_c_type(&self, name: &str, item: &Item<Constant>) -> CType {
        let own = match item.definition.value {
            Value::Integer(value, own) => {
                let types = self.constant_types[name].iter().map(|ty| self.c_type(ty));
                let mut types = types.filter(|ty| self.check_reach(name, ty.references()).is_ok());
                match types.find(|ty| self.primitive(ty).is_some_and(|primitive| holds(primitive, value))) {
                    Some(ty) => return ty,
                    None => own,
                }
            }
            Value::PerPointerWidth { ty, .. } => ty,
            Value::Float(_) => Primitive::Float,
            Value::Double(_) => Primitive::Double,
        };
        CType::Primitive(own)
    }
}

/// Whether the type holds the value on every target.
pub(super) fn holds(ty: Primitive, value: i128) -> bool {
    use Primitive::*;
    match ty {
        Char => (0..=127).contains(&value),
        Int8 => i8::try_from(value).is_ok(),
        Int16 => i16::try_from(value).is_ok(),
        Int | Int32 | Intptr => i32::try_from(value).is_ok(),
        Int64 => i64::try_from(value).is_ok(),
        UnsignedChar | Uint8 => u8::try_from(value).is_ok(),
        Uint16 => u16::try_from(value).is_ok(),
        UnsignedInt | Uint32 | Size => u32::try_from(value).is_ok(),
        Uint64 => u64::try_from(value).is_ok(),
        Void | Float | Double => false,
    }
}
