//! `clad::sys`: the C API under its C names.

use std::collections::BTreeSet;

use clad_registry::annotations::Definition;
use clad_registry::c::{CType, Declaration, Primitive, Signature};
use clad_registry::model::{Member, Type};

use super::catalog::Catalog;
use super::{Result, invalid, macros, names};
use crate::plan::{About, Field, Name, Raw, RawConstant, RawType, Shape, Table, Ty};

pub(super) fn lower(catalog: &Catalog) -> Raw {
    let registry = catalog.registry;
    let mut types = Vec::new();
    let mut tags = BTreeSet::new();
    let mut named: Vec<_> = registry.types.iter().map(|(name, item)| catalog.about(name, item)).collect();
    // Handles can share a target, which then goes with a stable one.
    named.sort_by_key(|about| about.origin.experimental);
    for about in named {
        types.extend(named_type(catalog, about, &mut tags));
    }
    for (element, lanes) in &catalog.annotations.vectors {
        types.extend(catalog.report("vectors", element, vectors(catalog, element, lanes)).into_iter().flatten());
    }
    types.extend(catalog.commands.iter().map(|(name, item)| RawType {
        about: About { name: names::function_type(name), ..catalog.about(name, item) },
        shape: Shape::Alias(function(catalog, &item.definition.signature)),
    }));

    let constants = registry.constants.iter().map(|(name, item)| {
        let ty = ty(catalog, &catalog.constant_c_type(name, item));
        RawConstant { about: catalog.about(name, item), ty, value: item.definition.value }
    });
    Raw { types, constants: constants.collect(), macros: macros::lower(catalog), tables: tables(catalog) }
}

/// The Rust twin of a C type.
pub(super) fn ty(catalog: &Catalog, c_type: &CType) -> Ty {
    match c_type {
        CType::Primitive(primitive) => match primitive {
            Primitive::Char => Ty::Ffi(Name::new("c_char")),
            Primitive::Int => Ty::Ffi(Name::new("c_int")),
            Primitive::UnsignedInt => Ty::Ffi(Name::new("c_uint")),
            other => number(*other),
        },
        CType::Named(name) => Ty::Sys(Name::new(name)),
        CType::Pointer { to, to_const } => Ty::Pointer { to: Box::new(ty(catalog, to)), mutable: !to_const },
        CType::Array { of, length } => {
            let length = length.as_ref().and_then(|length| catalog.array_length(length).ok());
            Ty::Array(Box::new(ty(catalog, of)), length.unwrap_or(0))
        }
        CType::Callback(signature) => function(catalog, signature).inside("Option"),
    }
}

/// The plainest Rust name of a primitive.
pub(super) fn number(primitive: Primitive) -> Ty {
    Ty::named(match primitive {
        Primitive::Void => return Ty::Ffi(Name::new("c_void")),
        Primitive::Int8 => "i8",
        Primitive::Int16 => "i16",
        Primitive::Int | Primitive::Int32 => "i32",
        Primitive::Int64 => "i64",
        Primitive::Char | Primitive::UnsignedChar | Primitive::Uint8 => "u8",
        Primitive::Uint16 => "u16",
        Primitive::UnsignedInt | Primitive::Uint32 => "u32",
        Primitive::Uint64 => "u64",
        Primitive::Intptr => "isize",
        Primitive::Size => "usize",
        Primitive::Float => "f32",
        Primitive::Double => "f64",
    })
}

pub(super) fn function(catalog: &Catalog, signature: &Signature) -> Ty {
    let parameter = |c: &Declaration| ((!c.name.is_empty()).then(|| Name::new(&c.name)), ty(catalog, &c.ty));
    let returns = match &signature.returns {
        CType::Primitive(Primitive::Void) => Ty::UNIT,
        other => ty(catalog, other),
    };
    Ty::Function { parameters: signature.parameters.iter().map(parameter).collect(), returns: Box::new(returns) }
}

/// A type of the registry, after the types that only it needs: the target of a handle, or an anonymous union.
fn named_type(catalog: &Catalog, about: About, tags: &mut BTreeSet<String>) -> Vec<RawType> {
    let c_name = about.c_name.as_str();
    let mut types = Vec::new();
    let mut helper = |name: &str, doc: String, shape| {
        let name = Name::new(name);
        types.push(RawType { about: About { name: name.clone(), docs: vec![doc], ..about.clone() }, shape });
        Ty::Sys(name)
    };
    let field = |c: &Declaration| Field { name: Name::new(&c.name), ty: ty(catalog, &c.ty) };
    let shape = match (&catalog.types[c_name], catalog.annotations.definitions.get(c_name)) {
        (Type::Opaque, Some(Definition::Slots(commands))) => dispatch_struct(catalog, c_name, commands),
        (Type::Alias(target @ CType::Named(_)), _) => Shape::Alias(ty(catalog, target)),
        (Type::Alias(target), _) if is_sized(catalog, c_name) => Shape::Alias(ty(catalog, target)),
        (Type::Handle { tag }, _) => {
            let is_usable = match catalog.types.get(tag.as_str()) {
                Some(Type::Struct(_) | Type::Opaque) => catalog.check_reach(c_name, [tag.as_str()]).is_ok(),
                Some(_) => false,
                None => tag.starts_with('_'),
            };
            // C keeps tags apart from other names, and Rust does not.
            let tag = &if is_usable { tag.clone() } else { format!("_{c_name}") };
            let is_new = !catalog.types.contains_key(tag.as_str()) && tags.insert(tag.clone());
            let doc = format!("What a [`{c_name}`] points to.");
            let to = if is_new { helper(tag, doc, Shape::Opaque) } else { Ty::Sys(Name::new(tag)) };
            Shape::Alias(Ty::Pointer { to: Box::new(to), mutable: true })
        }
        (Type::Struct(members), _) if is_sized(catalog, c_name) => {
            let mut unions = names::unions();
            let fields = members.iter().map(|member| match member {
                Member::Field(declaration) => field(declaration),
                Member::AnonymousUnion(choices) => {
                    let name = unions.next().unwrap_or_default();
                    let doc = format!("The anonymous union in [`{c_name}`].");
                    let union = Shape::Union(choices.iter().map(field).collect());
                    Field { ty: helper(&format!("{c_name}_{name}"), doc, union), name: Name::new(&name) }
                }
            });
            Shape::Struct { fields: fields.collect(), align: None, grows: false }
        }
        _ => Shape::Opaque,
    };
    types.push(RawType { about, shape });
    types
}

fn is_sized(catalog: &Catalog, name: &str) -> bool {
    catalog.report("definitions", name, catalog.check_sized(&CType::Named(name.to_owned()))).is_some()
}

/// A slot whose command this registry lacks, or is experimental, keeps its place, as a plain pointer.
fn dispatch_struct(catalog: &Catalog, c_name: &str, commands: &[String]) -> Shape {
    let fields = commands.iter().map(|command| Field {
        name: Name::new(command),
        ty: match catalog.report("definitions", c_name, catalog.command(command)) {
            Some(_) if catalog.check_reach(c_name, [command.as_str()]).is_ok() => {
                Ty::Sys(names::function_type(command)).inside("Option")
            }
            _ => Ty::Pointer { to: Box::new(number(Primitive::Void)), mutable: true },
        },
    });
    Shape::Struct { fields: fields.collect(), align: None, grows: true }
}

/// A vector is aligned to its size, and one of three lanes is one of four.
fn vectors(catalog: &Catalog, element: &str, lane_counts: &[u8]) -> Result<Vec<RawType>> {
    use Primitive::*;
    catalog.named_type(element)?;
    let element_size = match catalog.primitive(&CType::Named(element.to_owned())) {
        Some(Int8 | Uint8) => 1,
        Some(Int16 | Uint16) => 2,
        Some(Int32 | Uint32 | Float) => 4,
        Some(Int64 | Uint64 | Double) => 8,
        _ => return invalid("a vector's element must be a number of fixed size"),
    };
    let about = catalog.about(element, &catalog.registry.types[element]);
    let vector = |&lanes: &u8| {
        let stored = lanes.checked_next_power_of_two().filter(|stored| lane_counts.contains(stored));
        let shape = match stored.map(usize::from) {
            None => return invalid(format!("{lanes} lanes need a vector of the next power of two")),
            Some(stored) if stored != usize::from(lanes) => {
                Shape::Alias(Ty::Sys(Name::new(&format!("{element}{stored}"))))
            }
            Some(stored) => {
                let ty = Ty::Array(Box::new(Ty::Sys(Name::new(element))), stored);
                let fields = vec![Field { name: Name::new("s"), ty }];
                Shape::Struct { fields, align: Some(element_size * stored), grows: false }
            }
        };
        let c_name = format!("{element}{lanes}");
        let docs = vec![format!("A vector of {lanes} [`{element}`](sys::{element})s.")];
        Ok(RawType { about: About { name: Name::new(&c_name), c_name, docs, ..about.clone() }, shape })
    };
    // The registry may come to define one itself.
    let is_wanted = |lanes: &u8| !catalog.types.contains_key(format!("{element}{lanes}").as_str());
    lane_counts.iter().copied().filter(is_wanted).collect::<BTreeSet<_>>().iter().map(vector).collect()
}

fn tables(catalog: &Catalog) -> Vec<Table> {
    let tables = catalog.origins.iter().map(|origin| {
        let commands = catalog.commands.iter().filter(|(_, command)| command.origins.contains(&origin.c_name));
        Table {
            about: About::of_origin(origin, names::table(origin), "The commands of "),
            slots: commands.map(|(name, item)| (catalog.about(name, item), names::function_type(name))).collect(),
        }
    });
    tables.filter(|table| !table.slots.is_empty()).collect()
}
