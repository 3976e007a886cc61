//! What each C type is in the typed API.

use std::collections::BTreeMap;

use clad_registry::annotations::{self, Kind, Role};
use clad_registry::c::{CType, Primitive};
use clad_registry::model::Type;

use super::catalog::Catalog;
use super::names::{self, Namespace};
use super::{Result, invalid, raw, roles};
use crate::plan::{About, Conversion, Mapped, Name, Ty};

/// The typedef that marks a type as flags.
const BITFIELD: &str = "cl_bitfield";

/// The hand-written names that generated files import.
const RESERVED: &[&str] = &["Answer", "Call", "Enqueue", "Error", "Extension", "Library", "Object", "Version"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Object,
    Enum,
    Flags,
    Struct,
    Query { has_input: bool },
    PropertyList,
    Bool,
    Version,
}

pub(super) struct Classes<'a> {
    pub catalog: &'a Catalog<'a>,
    /// The types that are more than a plain number or a raw struct, by C name.
    types: BTreeMap<&'a str, (Class, Name)>,
    /// The constants of each type, those of its twins included.
    members: BTreeMap<&'a str, Vec<&'a str>>,
    unannotated: annotations::Type,
}

impl<'a> Classes<'a> {
    pub(super) fn new(catalog: &'a Catalog<'a>) -> Self {
        let mut classes =
            Self { catalog, types: BTreeMap::new(), members: BTreeMap::new(), unannotated: Default::default() };
        for (constant, types) in &catalog.constant_types {
            for ty in types {
                let members = classes.members.entry(classes.original(ty)).or_default();
                if members.last() != Some(constant) {
                    members.push(constant);
                }
            }
        }
        let query_keys = query_keys(catalog);
        let groups = catalog.annotations.types.iter().filter(|(_, ty)| ty.group_of.is_some());
        let mut namespace = Namespace::reserving(RESERVED);
        for c_name in catalog.types.keys().copied().chain(groups.map(|(name, _)| name.as_str())) {
            let classified = classes.classify(c_name, &query_keys, &mut namespace);
            classes.types.extend(catalog.report("types", c_name, classified).flatten().map(|found| (c_name, found)));
        }
        classes
    }

    fn classify(
        &self,
        c_name: &str,
        query_keys: &BTreeMap<&str, bool>,
        namespace: &mut Namespace,
    ) -> Result<Option<(Class, Name)>> {
        let (catalog, annotation) = (self.catalog, self.annotation(c_name));
        let (c_type, object) = (catalog.c_type(c_name), catalog.annotations.objects.get(c_name));
        let is_integer = catalog.primitive(&c_type).is_some_and(|primitive| super::constants::holds(primitive, 0));
        let is_bitfield = catalog.typedef_chain(&c_type).skip(1).any(|ty| *ty == CType::Named(BITFIELD.to_owned()));
        let class = match (annotation.kind, catalog.types.get(c_name)) {
            _ if self.original(c_name) != c_name => return Ok(None),
            (None, Some(Type::Handle { .. })) if object.is_some() => Class::Object,
            (None, Some(Type::Struct(_))) if catalog.annotations.types.contains_key(c_name) => Class::Struct,
            (None, _) if !is_integer => return Ok(None),
            (Some(_), _) if !is_integer => return invalid("only an integer type has a `kind`"),
            (Some(Kind::Integer), _) => return Ok(None),
            (Some(Kind::Bool), _) => return Ok(Some((Class::Bool, Name::new("bool")))),
            (Some(Kind::Version), _) => return Ok(Some((Class::Version, Name::new("Version")))),
            (Some(Kind::Enum | Kind::Status), _) => Class::Enum,
            (Some(Kind::Flags), _) => Class::Flags,
            (None, _) if query_keys.contains_key(c_name) => Class::Query { has_input: query_keys[c_name] },
            (None, _) if catalog.annotations.properties.contains_key(c_name) => Class::PropertyList,
            (None, _) if is_bitfield => Class::Flags,
            (None, _) if annotation.group_of.is_some() => Class::Enum,
            // `cl_uint` and its like are plain numbers, whatever is filed under them.
            (None, _) if self.members.contains_key(c_name) && catalog.typedef_chain(&c_type).count() > 2 => Class::Enum,
            (None, _) => return Ok(None),
        };
        let rename = object.map_or(&annotation.rename, |object| &object.rename);
        let name = names::type_name(c_name, rename.as_ref());
        namespace.claim(&name, c_name)?;
        Ok(Some((class, name)))
    }

    /// The type that stands for this one in the typed API: itself, unless it is another's twin.
    fn original<'n>(&self, c_name: &'n str) -> &'n str
    where
        'a: 'n,
    {
        let twin_of = self.catalog.annotations.types.get(c_name).and_then(|ty| ty.same_as.as_deref());
        twin_of.filter(|original| self.catalog.types.contains_key(original)).unwrap_or(c_name)
    }

    pub(super) fn annotation(&self, c_name: &str) -> &annotations::Type {
        self.catalog.annotations.types.get(c_name).unwrap_or(&self.unannotated)
    }

    pub(super) fn members(&self, c_name: &str) -> &[&'a str] {
        self.members.get(c_name).map_or(&[], Vec::as_slice)
    }

    pub(super) fn class_of(&self, ty: &CType) -> Option<(Class, Name)> {
        let CType::Named(name) = ty else { return None };
        self.types.get(self.original(name)).cloned()
    }

    /// The annotation of a handle that has an owning type.
    pub(super) fn object(&self, ty: &CType) -> Option<&'a annotations::Object> {
        let (Some((Class::Object, _)), CType::Named(name)) = (self.class_of(ty), ty) else { return None };
        self.catalog.annotations.objects.get(name)
    }

    /// Every type that has a class, with its typed name and docs.
    pub(super) fn all(&self) -> impl Iterator<Item = (Class, About)> {
        self.types.iter().map(|(&c_name, (class, name))| {
            let object = self.catalog.annotations.objects.get(c_name);
            let summary = object.map_or(&self.annotation(c_name).doc, |object| &object.doc);
            (*class, self.about(c_name).typed(name.clone(), summary.as_ref()))
        })
    }

    /// A group has no item in the registry, so it comes from where its oldest constant does.
    fn about(&self, c_name: &str) -> About {
        let catalog = self.catalog;
        if let Some(item) = catalog.registry.types.get(c_name) {
            return catalog.about(c_name, item);
        }
        let origins = self.members(c_name).iter().map(|name| catalog.origins_of(&catalog.registry.constants[*name])[0]);
        let origin = origins.min_by_key(|origin| (origin.experimental, origin.index)).unwrap_or(&catalog.origins[0]);
        let lead = format!("A `{}` in ", catalog.c_type(c_name));
        About { c_name: c_name.to_owned(), ..About::of_origin(origin, Name::new(c_name), &lead) }
    }

    /// What a value of this C type is in the typed API.
    pub(super) fn map(&self, c_type: &CType) -> Result<Mapped> {
        let unconverted = |ty| Ok(Mapped { ty, conversion: Conversion::None });
        let conversion = match self.class_of(c_type) {
            Some((Class::Object, name)) => Some((Conversion::Object, name)),
            Some((Class::Enum | Class::Flags | Class::Version, name)) => Some((Conversion::Newtype, name)),
            Some((Class::Struct, name)) => Some((Conversion::Struct, name)),
            Some((Class::Bool, name)) => Some((Conversion::Bool, name)),
            Some((Class::Query { .. } | Class::PropertyList, _)) | None => None,
        };
        if let Some((conversion, name)) = conversion {
            return Ok(Mapped { ty: name.into(), conversion });
        }
        self.catalog.check_sized(c_type)?;
        match (self.catalog.primitive(c_type), c_type) {
            (Some(Primitive::Void), _) => unconverted(Ty::named("u8")),
            (Some(primitive), _) => unconverted(raw::number(primitive)),
            (None, CType::Array { of, length: Some(length) }) => match self.map(of)? {
                Mapped { ty, conversion: Conversion::None } => {
                    unconverted(Ty::Array(Box::new(ty), self.catalog.array_length(length)?))
                }
                _ => invalid(format!("`{c_type}`: an array of fixed length must hold plain numbers")),
            },
            (None, _) => unconverted(raw::ty(self.catalog, c_type)),
        }
    }
}

/// The types that getters take as their key, each with whether the getter takes an input too.
fn query_keys<'a>(catalog: &Catalog<'a>) -> BTreeMap<&'a str, bool> {
    let mut keys = BTreeMap::new();
    for (name, command) in &catalog.commands {
        let annotation = catalog.annotations.commands.get(*name);
        if annotation.is_some_and(|annotation| annotation.exclude.is_some()) {
            continue;
        }
        let parameters = &command.definition.signature.parameters;
        let roles = || parameters.iter().filter_map(|parameter| roles::declared(catalog, annotation, parameter));
        for role in roles() {
            let Role::Query { key, .. } = role else { continue };
            if let Some(CType::Named(ty)) = parameters.iter().find(|p| p.name == *key).map(|p| &p.ty) {
                keys.insert(ty.as_str(), roles().any(|role| matches!(role, Role::QueryInput { .. })));
            }
        }
    }
    keys
}
