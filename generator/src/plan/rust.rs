//! Rust names and types.

use std::fmt;

/// A valid identifier, which may be a keyword.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Name(String);

impl Name {
    /// Makes the nearest valid identifier.
    pub(crate) fn new(text: &str) -> Self {
        let name = text.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        Self(match name.as_str() {
            // These have no raw form.
            "" | "_" | "crate" | "self" | "Self" | "super" => name + "__",
            _ if name.starts_with(|c: char| c.is_ascii_digit()) => format!("_{name}"),
            _ => name,
        })
    }

    /// The local that holds the handles of this list of objects.
    pub(crate) fn buffer(&self) -> Self {
        Self(format!("{self}_buffer"))
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Ty {
    /// A type in scope, with its generic arguments.
    Named(Name, Vec<Ty>),
    /// A type in `clad::sys`.
    Sys(Name),
    /// A type in `core::ffi`.
    Ffi(Name),
    Ref {
        to: Box<Ty>,
        mutable: bool,
    },
    Pointer {
        to: Box<Ty>,
        mutable: bool,
    },
    Slice(Box<Ty>),
    Array(Box<Ty>, usize),
    Tuple(Vec<Ty>),
    Function {
        parameters: Vec<(Option<Name>, Ty)>,
        returns: Box<Ty>,
    },
}

impl Ty {
    pub(crate) const UNIT: Self = Self::Tuple(Vec::new());

    pub(crate) fn named(name: &str) -> Self {
        Self::Named(Name::new(name), Vec::new())
    }

    /// `wrapper<self>`.
    pub(crate) fn inside(self, wrapper: &str) -> Self {
        Self::Named(Name::new(wrapper), vec![self])
    }

    pub(crate) fn optional_if(self, optional: bool) -> Self {
        if optional { self.inside("Option") } else { self }
    }

    pub(crate) fn borrowed(self) -> Self {
        Self::Ref { to: Box::new(self), mutable: false }
    }

    pub(crate) fn slice(self) -> Self {
        Self::Slice(Box::new(self))
    }
}

impl From<Name> for Ty {
    fn from(name: Name) -> Self {
        Self::Named(name, Vec::new())
    }
}
