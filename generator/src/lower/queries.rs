//! Query constants, which carry the type of their result.

use clad_registry::annotations::{self, Sharing};
use clad_registry::c::{CType, Primitive};

use super::classes::{Class, Classes};
use super::names::{self, Namespace};
use super::{Result, invalid, raw};
use crate::plan::{About, Query, QueryType, Ty};

pub(super) fn lower(classes: &Classes) -> Vec<QueryType> {
    let catalog = classes.catalog;
    for c_name in catalog.annotations.queries.keys() {
        let is_key = matches!(classes.class_of(&CType::Named(c_name.clone())), Some((Class::Query { .. }, _)));
        let checked = if is_key { Ok(()) } else { invalid("no getter takes this type as its key") };
        catalog.report("queries", c_name, catalog.named_type(c_name).and(checked));
    }
    let lower = |(class, about): (Class, About)| {
        let Class::Query { has_input } = class else { return None };
        let mut namespace = Namespace::reserving("ALL");
        let annotated = catalog.annotations.queries.get(&about.c_name).into_iter().flatten();
        let queries = annotated.filter_map(|(c_name, annotation)| {
            let lowered = query(classes, &about, has_input, c_name, annotation)
                .and_then(|query| namespace.claim(&query.about.name, c_name).map(|()| query));
            catalog.report("queries", &about.c_name, lowered)
        });
        let mut queries: Vec<_> = queries.collect();
        queries.sort_by_key(|query| (query.about.origin.index, query.id));
        Some(QueryType { about, has_input, queries })
    };
    classes.all().filter_map(lower).collect()
}

fn query(
    classes: &Classes,
    owner: &About,
    has_input: bool,
    c_name: &str,
    annotation: &annotations::Query,
) -> Result<Query> {
    let catalog = classes.catalog;
    let name = names::constant(c_name, &classes.annotation(&owner.c_name).prefixes);
    let about = catalog.about(c_name, catalog.constant(c_name)?).typed(name, None).member_of(owner);
    if !catalog.is_experimental(&owner.c_name) {
        annotation.input.iter().chain([&annotation.ty]).try_for_each(|ty| classes.check_reach(c_name, ty))?;
    }
    let mut generics = vec![result(classes, c_name, annotation)?];
    match &annotation.input {
        Some(_) if !has_input => return invalid(format!("`{c_name}` has an input, but its getter takes none")),
        Some(CType::Array { of, length: None }) => generics.push(classes.map(of)?.ty.slice()),
        Some(input) => generics.push(classes.map(input)?.ty),
        None => {}
    }
    let id = |name| u32::try_from(catalog.integer(name)?).or_else(|_| invalid(format!("`{name}` is no query")));
    let sizes = annotation.sizes.as_deref().map(id).transpose()?;
    let ty = Ty::Named(owner.name.clone(), generics);
    Ok(Query { about, ty, id: id(c_name)?, needs_input: annotation.input.is_some(), sizes })
}

fn result(classes: &Classes, c_name: &str, annotation: &annotations::Query) -> Result<Ty> {
    let is_char = |ty: &CType| *ty == CType::Primitive(Primitive::Char);
    let CType::Array { of, length: None } = &annotation.ty else {
        return match (classes.object(&annotation.ty), annotation.nullable) {
            (None, true) => invalid(format!("`{c_name}` is `nullable`, but gives no object")),
            (object, nullable) => {
                Ok(element(classes, &annotation.ty)?.optional_if(nullable && object.is_some_and(is_shared)))
            }
        };
    };
    Ok(match &**of {
        text if is_char(text) => Ty::named("String"),
        CType::Pointer { .. } if annotation.sizes.is_some() => Ty::named("u8").inside("Vec").inside("Vec"),
        _ if annotation.sizes.is_some() => return invalid(format!("`{c_name}` has `sizes`, but gives no pointers")),
        CType::Pointer { to, to_const: true } if is_char(to) => Ty::named("String").inside("Vec"),
        other => element(classes, other)?.inside("Vec"),
    })
}

/// An object that must have one owner, or that lives only as long as another, comes back as its raw handle.
fn element(classes: &Classes, ty: &CType) -> Result<Ty> {
    match classes.object(ty) {
        Some(object) if !is_shared(object) => Ok(raw::ty(classes.catalog, ty)),
        _ => classes.map_result(ty),
    }
}

fn is_shared(object: &annotations::Object) -> bool {
    object.sharing == Sharing::Shared
}
