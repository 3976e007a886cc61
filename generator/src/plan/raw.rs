//! The plan of `clad::sys`.

use clad_registry::c::BinaryOperator;
use clad_registry::model::Value;

use super::{About, Name, Ty};

#[derive(Default)]
pub(crate) struct Raw {
    pub types: Vec<RawType>,
    pub constants: Vec<RawConstant>,
    pub macros: Vec<Macro>,
    pub tables: Vec<Table>,
}

pub(crate) struct RawType {
    pub about: About,
    pub shape: Shape,
}

pub(crate) enum Shape {
    Alias(Ty),
    Opaque,
    Struct { fields: Vec<Field>, align: Option<usize>, grows: bool },
    Union(Vec<Field>),
}

pub(crate) struct Field {
    pub name: Name,
    pub ty: Ty,
}

pub(crate) struct RawConstant {
    pub about: About,
    pub ty: Ty,
    pub value: Value,
}

/// A `const fn` over `u32`.
pub(crate) struct Macro {
    pub about: About,
    pub parameters: Vec<Name>,
    pub body: Arithmetic,
}

pub(crate) enum Arithmetic {
    Literal(u32),
    Parameter(Name),
    Constant(Name),
    Complement(Box<Arithmetic>),
    Binary(Box<Arithmetic>, BinaryOperator, Box<Arithmetic>),
}

/// The commands of one version or extension.
pub(crate) struct Table {
    pub about: About,
    /// Each command, and the name of its function-pointer type.
    pub slots: Vec<(About, Name)>,
}
