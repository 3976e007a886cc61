//! The plan of the typed API.

use clad_registry::annotations::{Capabilities, Lookup, Sharing};
use clad_registry::model::Version;

use super::{About, Method, Name, Slot, Ty};

pub(crate) struct Typed {
    pub objects: Vec<Object>,
    pub newtypes: Vec<Newtype>,
    pub structs: Vec<Struct>,
    /// The structs of `sys` that have no typed twin, and are returned as they are.
    pub raw_structs: Vec<About>,
    pub query_types: Vec<QueryType>,
    pub property_lists: Vec<PropertyList>,
    pub aliases: Vec<Alias>,
    pub methods: Vec<Method>,
    /// The constant of `Version` or `Extension` for each origin.
    pub capabilities: Vec<About>,
    /// Sorted by command.
    pub requirements: Vec<Requirement>,
    pub extension_rules: Vec<ExtensionRule>,
}

/// A Rust type, and how a value of it becomes its C twin.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Mapped {
    pub ty: Ty,
    pub conversion: Conversion,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Conversion {
    None,
    Bool,
    Newtype,
    Struct,
    Object,
}

pub(crate) struct Object {
    pub about: About,
    pub raw: Ty,
    /// The commands to try, in order.
    pub retain: Vec<Slot>,
    pub release: Vec<Slot>,
    pub sharing: Sharing,
    pub capabilities: Capabilities,
    /// Whether some of its commands take a wait list and give an event.
    pub enqueues: bool,
}

/// The former name of a type.
pub(crate) struct Alias {
    pub about: About,
    pub target: Name,
    /// How many generic parameters the type has.
    pub generics: usize,
}

/// An open enum, or flags.
pub(crate) struct Newtype {
    pub about: About,
    pub raw: Ty,
    pub flags: bool,
    /// In the order in which `Debug` prefers their names.
    pub constants: Vec<TypedConstant>,
}

pub(crate) struct TypedConstant {
    pub about: About,
    pub value: i128,
}

pub(crate) struct Struct {
    pub about: About,
    pub fields: Vec<StructField>,
}

pub(crate) struct StructField {
    pub name: Name,
    pub c_name: Name,
    /// `None` for text in a `char` array.
    pub mapped: Option<Mapped>,
}

impl StructField {
    pub(crate) fn ty(&self) -> Ty {
        self.mapped.as_ref().map_or_else(|| Ty::named("String"), |mapped| mapped.ty.clone())
    }
}

pub(crate) struct QueryType {
    pub about: About,
    /// Whether its getter takes an input.
    pub has_input: bool,
    pub queries: Vec<Query>,
}

pub(crate) struct Query {
    pub about: About,
    /// The query type with its result and input.
    pub ty: Ty,
    pub id: u32,
    pub needs_input: bool,
    /// The query that gives the sizes of the buffers to fill.
    pub sizes: Option<u32>,
}

pub(crate) struct PropertyList {
    pub about: About,
    pub setters: Vec<Setter>,
}

pub(crate) struct Setter {
    pub about: About,
    pub safe: bool,
    pub input: Ty,
    pub word: Word,
    /// For a list of values: the constant that closes it.
    pub end: Option<Name>,
}

/// How a value becomes one word of a property list.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Word {
    Cast,
    Newtype,
    Address,
    FloatBits,
    Device,
}

/// One way for a driver to offer a command.
pub(crate) struct Requirement {
    pub command: String,
    pub version: Option<Version>,
    pub extension: Option<String>,
}

/// How an extension departs from the usual way of finding one.
pub(crate) struct ExtensionRule {
    pub extension: String,
    pub reported_as: Vec<String>,
    /// Empty when any revision will do.
    pub revisions: Vec<Version>,
    pub lookup: Lookup,
}
