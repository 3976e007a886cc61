//! The registry, completed by annotations, with the look-ups that all of lowering shares.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use clad_registry::annotations::{Annotations, Definition};
use clad_registry::c::{ArrayLength, CType, Primitive, Signature};
use clad_registry::model::{Command, Constant, Item, Member, Registry, Type, Value};

use super::{Result, about, constants, invalid};
use crate::Problem;
use crate::plan::Origin;
use crate::problem::Fault;

pub(super) struct Catalog<'a> {
    pub registry: &'a Registry,
    pub annotations: &'a Annotations,
    pub origins: Vec<Arc<Origin>>,
    /// The registry's types, with the definitions that annotations supply.
    pub types: BTreeMap<&'a str, Type>,
    /// The commands whose signatures can be written down.
    pub commands: BTreeMap<&'a str, &'a Item<Command>>,
    /// The types of each constant, best first.
    pub constant_types: BTreeMap<&'a str, Vec<&'a str>>,
    problems: RefCell<Vec<Problem>>,
}

impl<'a> Catalog<'a> {
    pub(super) fn new(registry: &'a Registry, annotations: &'a Annotations) -> Self {
        let mut catalog = Self {
            registry,
            annotations,
            origins: about::origins(registry, annotations),
            types: registry.types.iter().map(|(name, item)| (name.as_str(), item.definition.clone())).collect(),
            commands: BTreeMap::new(),
            constant_types: BTreeMap::new(),
            problems: RefCell::default(),
        };
        catalog.add_definitions();
        for (name, command) in &registry.commands {
            if catalog.report("commands", name, catalog.check_signature(&command.definition.signature)).is_some() {
                catalog.commands.insert(name, command);
            }
        }
        catalog.constant_types = constants::types(&catalog);
        catalog
    }

    /// Adds each definition once all that it holds is defined, which also keeps cycles out.
    fn add_definitions(&mut self) {
        let mut waiting: Vec<_> = self.annotations.definitions.iter().collect();
        while let Some(ready) = waiting.iter().position(|(name, definition)| self.define(name, definition).is_ok()) {
            let (name, definition) = waiting.remove(ready);
            self.types.extend(self.define(name, definition).map(|ty| (name.as_str(), ty)));
        }
        for (name, definition) in waiting {
            self.report("definitions", name, self.define(name, definition));
        }
    }

    fn define(&self, name: &str, definition: &Definition) -> Result<Type> {
        if !matches!(self.named_type(name)?, Type::Foreign | Type::Opaque) {
            return invalid("the registry defines it already");
        }
        let ty = match definition {
            Definition::Opaque => Type::Opaque,
            Definition::Slots(commands) => {
                match commands.iter().find(|it| commands.iter().filter(|other| other == it).count() > 1) {
                    Some(command) => return invalid(format!("`{command}` has two slots")),
                    None => Type::Opaque,
                }
            }
            Definition::Alias(ty) => self.check_sized(ty).map(|()| Type::Alias(ty.clone()))?,
            Definition::Members(members) => {
                members.iter().try_for_each(|member| self.check_sized(&member.ty))?;
                Type::Struct(members.iter().cloned().map(Member::Field).collect())
            }
        };
        self.registry.check_type(&ty).or_else(invalid)?;
        self.check_reach(name, ty.references())?;
        if self.leads_to(&ty, name) { invalid("its definition is a cycle") } else { Ok(ty) }
    }

    fn leads_to(&self, ty: &Type, name: &str) -> bool {
        let is_or_leads = |part: &str| part == name || self.types.get(part).is_some_and(|ty| self.leads_to(ty, name));
        ty.references().into_iter().any(is_or_leads)
    }

    /// Passes a success on, and records a failure against the entry `name` of an annotation table.
    pub(super) fn report<T>(&self, table: &str, name: &str, result: Result<T>) -> Option<T> {
        result.map_err(|fault| self.problems.borrow_mut().push(Problem::new(self.annotations, table, name, fault))).ok()
    }

    pub(super) fn into_problems(self) -> Vec<Problem> {
        self.problems.into_inner()
    }

    pub(super) fn named_type(&self, name: &str) -> Result<&Type> {
        self.types.get(name).ok_or_else(|| Fault::NoSuch(format!("type `{name}`")))
    }

    pub(super) fn constant(&self, name: &str) -> Result<&'a Item<Constant>> {
        self.registry.constants.get(name).ok_or_else(|| Fault::NoSuch(format!("constant `{name}`")))
    }

    pub(super) fn command(&self, name: &str) -> Result<&'a Item<Command>> {
        self.commands.get(name).copied().ok_or_else(|| Fault::NoSuch(format!("command `{name}`")))
    }

    pub(super) fn integer(&self, constant: &str) -> Result<i128> {
        match self.constant(constant)?.definition.value {
            Value::Integer(value, _) => Ok(value),
            _ => invalid(format!("`{constant}` is not a plain integer")),
        }
    }

    pub(super) fn array_length(&self, length: &ArrayLength) -> Result<usize> {
        let length = match length {
            ArrayLength::Literal(length) => i128::from(*length),
            ArrayLength::Constant(name) => self.integer(name)?,
        };
        let length =
            u16::try_from(length).or_else(|_| invalid(format!("{length} is no array length up to {}", u16::MAX)))?;
        Ok(length.into())
    }

    /// The type, followed by what it is a typedef of, and so on.
    pub(super) fn typedef_chain<'t>(&'t self, ty: &'t CType) -> impl Iterator<Item = &'t CType> {
        std::iter::successors(Some(ty), |ty| match ty {
            CType::Named(name) => match self.types.get(name.as_str()) {
                Some(Type::Alias(target)) => Some(target),
                _ => None,
            },
            _ => None,
        })
    }

    /// The end of the chain of typedefs.
    pub(super) fn resolved<'t>(&'t self, ty: &'t CType) -> &'t CType {
        self.typedef_chain(ty).last().unwrap_or(ty)
    }

    /// The C type behind a name: the typedef itself, or the integer type of a group that annotations name.
    pub(super) fn c_type(&self, name: &str) -> CType {
        let group = self.annotations.types.get(name).and_then(|annotation| annotation.group_of.clone());
        group.filter(|_| !self.types.contains_key(name)).unwrap_or_else(|| CType::Named(name.to_owned()))
    }

    pub(super) fn primitive(&self, ty: &CType) -> Option<Primitive> {
        match self.resolved(ty) {
            CType::Primitive(primitive) => Some(*primitive),
            _ => None,
        }
    }

    /// Whether a value of this type can refer to memory or to an object.
    pub(super) fn holds_pointers(&self, ty: &CType) -> bool {
        match ty {
            CType::Primitive(_) => false,
            CType::Pointer { .. } | CType::Callback(_) => true,
            CType::Array { of, .. } => self.holds_pointers(of),
            CType::Named(name) => match self.types.get(name.as_str()) {
                Some(Type::Alias(target)) => self.holds_pointers(target),
                Some(Type::Struct(members)) => member_types(members).any(|ty| self.holds_pointers(ty)),
                Some(Type::Handle { .. } | Type::Opaque | Type::Foreign) => true,
                None => false,
            },
        }
    }

    /// Checks that the type exists and that its size is known, so that it can be passed by value.
    pub(super) fn check_sized(&self, ty: &CType) -> Result<()> {
        match ty {
            CType::Primitive(_) => Ok(()),
            CType::Pointer { to, .. } => match &**to {
                CType::Named(name) => self.named_type(name).map(drop),
                other => self.check_sized(other),
            },
            CType::Array { of, length: Some(length) } => self.array_length(length).and_then(|_| self.check_sized(of)),
            CType::Array { length: None, .. } => invalid(format!("`{ty}` has no length")),
            CType::Callback(signature) => self.check_signature(signature),
            CType::Named(name) => match self.named_type(name)? {
                Type::Alias(target) => self.check_sized(target),
                Type::Handle { .. } => Ok(()),
                Type::Struct(members) => member_types(members).try_for_each(|ty| self.check_sized(ty)),
                Type::Opaque | Type::Foreign => invalid(format!("`{name}` needs an entry in `definitions`")),
            },
        }
    }

    fn check_signature(&self, signature: &Signature) -> Result<()> {
        self.check_sized(&signature.returns)?;
        signature.parameters.iter().try_for_each(|parameter| match self.resolved(&parameter.ty) {
            CType::Array { .. } => {
                invalid(format!("`{parameter}` is an array by a typedef, which C passes as a pointer"))
            }
            _ => self.check_sized(&parameter.ty),
        })
    }
}

pub(super) fn member_types(members: &[Member]) -> impl Iterator<Item = &CType> {
    members.iter().flat_map(Member::fields).map(|field| &field.ty)
}
