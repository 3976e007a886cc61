//! C types. They are stored, in `api.json` and in annotations, as C text.

/// A C type. `const` is kept only where it matters to a caller: on what a pointer points to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum CType {
    /// A type that C itself provides.
    Primitive(Primitive),
    /// A type that the registry or an annotation defines.
    Named(String),
    /// `T*`, or `const T*`.
    Pointer { to: Box<CType>, to_const: bool },
    /// `T[N]`, or `T[]`. A parameter is never an array: the reader turns it into a pointer, as C does.
    Array { of: Box<CType>, length: Option<ArrayLength> },
    /// A pointer to a function.
    Callback(Box<Signature>),
}

/// The length of an array.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ArrayLength {
    Literal(u64),
    Constant(String),
}

/// A type with a name: a parameter or a struct member. An unnamed parameter has an empty name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Declaration {
    pub name: String,
    pub ty: CType,
}

/// What a function takes and returns.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Signature {
    pub returns: CType,
    pub parameters: Vec<Declaration>,
}

/// The types of C and of `<stdint.h>` that the registry builds on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Primitive {
    Void,
    Char,
    UnsignedChar,
    Int,
    UnsignedInt,
    Int8,
    Int16,
    Int32,
    Int64,
    Uint8,
    Uint16,
    Uint32,
    Uint64,
    Intptr,
    Size,
    Float,
    Double,
}
