//! What the tests need for every command: an entry point of the fake driver, and a call of each wrapper.

pub(super) mod entry_points;
pub(super) mod wrapper_calls;

use crate::plan::{Ty, Typed};

/// The name of the object that a type is, or refers to, or lists.
fn object_in<'a>(typed: &Typed, ty: &'a Ty) -> Option<&'a str> {
    match ty {
        Ty::Named(name, _) if typed.objects.iter().any(|object| object.about.name == *name) => Some(name.as_str()),
        Ty::Named(_, generics) => object_in(typed, generics.first()?),
        Ty::Ref { to: inner, .. } | Ty::Slice(inner) => object_in(typed, inner),
        _ => None,
    }
}
