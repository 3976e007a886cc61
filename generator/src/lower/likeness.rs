//! When one C type can stand for another.

use clad_registry::c::{CType, Primitive};
use clad_registry::model::Type;

use super::catalog::{Catalog, member_types};
use super::classes::{Class, Classes};
use super::{Result, invalid, raw};

impl Catalog<'_> {
    /// Whether Rust takes the two for one type.
    pub(super) fn same_type(&self, first: &CType, second: &CType) -> bool {
        let [first, second] =
            [first, second].map(|ty| if let CType::Named(name) = ty { self.c_type(name) } else { ty.clone() });
        match (self.resolved(&first), self.resolved(&second)) {
            (CType::Primitive(Primitive::Char), other) | (other, CType::Primitive(Primitive::Char)) => {
                *other == CType::Primitive(Primitive::Char)
            }
            (CType::Primitive(first), CType::Primitive(second)) => raw::number(*first) == raw::number(*second),
            (CType::Pointer { to, to_const }, CType::Pointer { to: other, to_const: other_const }) => {
                to_const == other_const && self.same_type(to, other)
            }
            (CType::Array { of, length: Some(length) }, CType::Array { of: other, length: Some(other_length) }) => {
                self.array_length(length) == self.array_length(other_length) && self.same_type(of, other)
            }
            (first, second) => first == second,
        }
    }

    /// As [`Self::same_type`], but a struct is also like its copy.
    pub(super) fn same_layout(&self, first: &CType, second: &CType) -> bool {
        let members = |ty| match self.types.get(self.resolved(ty).to_string().as_str()) {
            Some(Type::Struct(members)) => Some(Vec::from_iter(member_types(members))),
            _ => None,
        };
        let are_copies = members(first).zip(members(second)).is_some_and(|(first, second)| {
            first.len() == second.len() && first.iter().zip(second).all(|(one, other)| self.same_type(one, other))
        });
        are_copies || self.same_type(first, second)
    }
}

impl Classes<'_> {
    /// A typed struct converts to and from its own C struct, and not a copy of that.
    pub(super) fn check_passable(&self, ty: &CType) -> Result<()> {
        match (self.class_of(ty), &self.annotation(&ty.to_string()).same_as) {
            (Some((Class::Struct, _)), Some(own)) if !self.catalog.same_type(ty, &CType::Named(own.clone())) => {
                invalid(format!("`{ty}` is a copy of `{own}`, so only a query can give it"))
            }
            _ => Ok(()),
        }
    }
}
