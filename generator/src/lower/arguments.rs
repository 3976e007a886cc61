//! Turns the part that a parameter plays into its Rust type and the way that it is passed.

use clad_registry::annotations::{Role, Sharing};
use clad_registry::c::{CType, Declaration, Primitive};

use super::classes::{Class, Classes};
use super::names::{self, Namespace};
use super::roles::{self, Part};
use super::{Result, invalid, raw, values};
use crate::plan::{Argument, Conversion, Elements, Mapped, Name, Passing, Ty};

/// The parameters of one command, each with its part.
pub(super) struct Parameters<'a> {
    pub classes: &'a Classes<'a>,
    pub parts: Vec<(&'a Declaration, Part<'a>)>,
    /// Whether optional callbacks are among the method's parameters, rather than null.
    pub with_callback: bool,
}

/// An argument without its name.
struct Lowered(Passing, Option<Ty>, Option<Ty>);

fn hidden(passing: Passing) -> Lowered {
    Lowered(passing, None, None)
}

fn input(passing: Passing, ty: Ty) -> Lowered {
    Lowered(passing, Some(ty), None)
}

fn output(passing: Passing, ty: Ty) -> Lowered {
    Lowered(passing, None, Some(ty))
}

impl<'a> Parameters<'a> {
    pub(super) fn roles(&self) -> impl Iterator<Item = (&'a Declaration, &'a Role)> {
        self.parts.iter().filter_map(|&(parameter, part)| match part {
            Part::Lead(role) => Some((parameter, role)),
            _ => None,
        })
    }

    pub(super) fn arguments(&self) -> Result<Vec<Argument>> {
        let lower = |&(parameter, part): &(&Declaration, Part)| {
            let Lowered(passing, input, output) = match part {
                Part::Lead(role) => self.lead(parameter, role)?,
                Part::Support { of, role } => self.support(parameter, of, role)?,
                Part::Unexplained => return invalid(format!("`{parameter}` has no role")),
            };
            Ok(Argument { name: names::parameter(&parameter.name), passing, input, output })
        };
        let arguments: Vec<_> = self.parts.iter().map(lower).collect::<Result<_>>()?;
        let mut namespace = Namespace::default();
        for (Argument { name, passing, .. }, (parameter, _)) in arguments.iter().zip(&self.parts) {
            namespace.claim(name, &parameter.name)?;
            if matches!(passing, Passing::WaitList | Passing::Slice { elements: Elements::Objects, .. }) {
                namespace.claim(&name.buffer(), &parameter.name)?;
            }
        }
        Ok(arguments)
    }

    /// What the caller must uphold for each parameter. A command that has any of these cannot be safe.
    pub(super) fn contracts(&self) -> Result<Vec<String>> {
        let mut contracts = Vec::new();
        for (parameter, role) in self.roles() {
            let (contract, needed, element) = match role {
                Role::Callback { optional: true, .. } if !self.with_callback => continue,
                Role::Pointer { contract } | Role::Callback { contract, .. } => (Some(contract), true, None),
                Role::Value { .. } => (None, false, Some(&parameter.ty)),
                Role::Ref { ty, contract, .. } => (contract.as_ref(), false, Some(pointee(parameter, ty)?)),
                Role::Slice { ty, outlives, contract, .. } => {
                    (contract.as_ref(), *outlives, Some(pointee(parameter, ty)?).filter(|ty| !is_bytes_pointer(ty)))
                }
                _ => continue,
            };
            let name = names::parameter(&parameter.name);
            let object = element.and_then(|ty| self.classes.object(ty));
            match contract {
                Some(contract) => contracts.push(format!("`{name}`: {contract}")),
                None if needed || element.is_some_and(|ty| !roles::is_plain(self.classes, ty)) => {
                    return invalid(format!(
                        "`{parameter}` holds pointers or outlives the call, so it needs a contract"
                    ));
                }
                None if object.is_some_and(|object| object.sharing == Sharing::Dependent) => {
                    contracts.push(format!("`{name}`: The object that it belongs to must still exist."));
                }
                None => {}
            }
        }
        Ok(contracts)
    }

    fn lead(&self, parameter: &Declaration, role: &Role) -> Result<Lowered> {
        let classes = self.classes;
        Ok(match role {
            Role::Value { ty, optional } => {
                let mapped = self.given(ty.as_ref().unwrap_or(&parameter.ty))?;
                match (mapped.conversion, optional) {
                    (Conversion::Object, false) => input(Passing::Value(Conversion::Object), mapped.ty.borrowed()),
                    (Conversion::Object, true) => input(Passing::OptionalObject, mapped.ty.borrowed().inside("Option")),
                    (conversion, false) => input(Passing::Value(conversion), mapped.ty),
                    (_, true) => return invalid(format!("`{parameter}` is no object, so it cannot be optional")),
                }
            }
            Role::Fixed { value } => {
                hidden(Passing::Constant(classes.catalog.constant(value).map(|_| Name::new(value))?))
            }
            Role::Null {} => pointee(parameter, &None).map(|_| hidden(Passing::Null))?,
            Role::Ref { ty, optional, .. } => self.reference(pointee(parameter, ty)?, *optional)?,
            Role::Slice { .. } => self.slice(parameter, role)?,
            Role::String { optional } => {
                input(Passing::Text { optional: *optional }, Ty::named("str").borrowed().optional_if(*optional))
            }
            Role::Properties { platform_key, null_if_empty } => {
                let Some((Class::PropertyList, list)) = classes.class_of(pointee(parameter, &None)?) else {
                    return invalid(format!("`{parameter}` needs an entry in `properties`"));
                };
                let platform_key =
                    platform_key.as_deref().map(|key| classes.catalog.constant(key).map(|_| Name::new(key)));
                let passing =
                    Passing::Properties { platform_key: platform_key.transpose()?, null_if_empty: *null_if_empty };
                input(passing, Ty::from(list).borrowed())
            }
            Role::Out { len, optional } => self.out(parameter, len.as_deref(), *optional)?,
            Role::Enumerate { owned: true, .. } if classes.object(pointee(parameter, &None)?).is_none() => {
                return invalid(format!("`{parameter}` lists no objects, so it cannot be `owned`"));
            }
            Role::Enumerate { .. } => output(Passing::Enumerated, self.element(parameter)?.inside("Vec")),
            Role::Query { .. } => output(Passing::Queried, Ty::named("T")),
            Role::QueryInput { .. } => input(Passing::QueryInput, Ty::named("I").borrowed()),
            Role::Callback { optional, .. } => match classes.catalog.resolved(&parameter.ty) {
                CType::Callback(_) if *optional && !self.with_callback => hidden(Passing::NoCallback),
                CType::Callback(signature) => input(Passing::Callback, raw::function(classes.catalog, signature)),
                _ => return invalid(format!("`{parameter}` is no function pointer")),
            },
            Role::WaitList { .. } => hidden(Passing::WaitList),
            Role::Event {} => output(Passing::Event, Ty::named("E")),
            Role::Status {} => hidden(Passing::Status),
            Role::Pointer { .. } => input(Passing::Value(Conversion::None), raw::ty(classes.catalog, &parameter.ty)),
        })
    }

    fn support(&self, parameter: &Declaration, of: &Declaration, role: &Role) -> Result<Lowered> {
        let lead = names::parameter(&of.name);
        Ok(match role {
            Role::Slice { len, .. } if *len == parameter.name => hidden(Passing::LengthOf(self.slices_of_length(len))),
            Role::Slice { .. } => hidden(Passing::LengthsOf(lead)),
            Role::Query { key, .. } if *key == parameter.name => {
                let Some((Class::Query { has_input }, name)) = self.classes.class_of(&parameter.ty) else {
                    return invalid(format!("`{parameter}` is no key of a query"));
                };
                if has_input != self.roles().any(|(_, role)| matches!(role, Role::QueryInput { .. })) {
                    return invalid(format!("`{parameter}` is also the key of a getter that takes an input"));
                }
                let generics = ["T", "I"].into_iter().take(1 + usize::from(has_input)).map(Ty::named);
                input(Passing::Queried, Ty::Named(name, generics.collect()))
            }
            Role::Query { .. } => hidden(Passing::Queried),
            Role::QueryInput { .. } => hidden(Passing::SizeOf(lead)),
            Role::WaitList { .. } => hidden(Passing::WaitListLength),
            Role::Callback { optional: true, .. } if !self.with_callback => hidden(Passing::Null),
            Role::Callback { .. } => {
                input(Passing::Value(Conversion::None), raw::ty(self.classes.catalog, &parameter.ty))
            }
            _ => hidden(Passing::Enumerated),
        })
    }

    fn slices_of_length(&self, wanted: &str) -> Vec<(Name, bool)> {
        let slices = self.roles().filter_map(|(parameter, role)| match role {
            Role::Slice { len, optional, .. } if len == wanted => Some((names::parameter(&parameter.name), *optional)),
            _ => None,
        });
        slices.collect()
    }

    /// The type of one value that the caller gives.
    fn given(&self, ty: &CType) -> Result<Mapped> {
        match self.classes.catalog.primitive(ty) {
            Some(Primitive::Char) => Ok(Mapped { ty: raw::ty(self.classes.catalog, ty), conversion: Conversion::None }),
            _ if values::holds_text(self.classes, ty) => invalid(format!("`{ty}` holds text, so it is only a result")),
            _ => self.classes.check_passable(ty).and_then(|()| self.classes.map(ty)),
        }
    }

    fn element(&self, parameter: &Declaration) -> Result<Ty> {
        self.classes.map_result(pointee(parameter, &None)?)
    }

    /// Small values are taken by value, and raw structs by reference.
    fn reference(&self, ty: &CType, optional: bool) -> Result<Lowered> {
        let mapped = self.given(ty)?;
        if self.classes.catalog.primitive(ty) == Some(Primitive::Void) {
            return invalid("a `ref` to `void` needs a `type`");
        }
        if mapped.conversion == Conversion::Object {
            return invalid(format!("a `ref` cannot point to the object `{ty}`"));
        }
        let borrowed = matches!(mapped.ty, Ty::Sys(_));
        let c_type = match ty {
            CType::Named(name) => raw::ty(self.classes.catalog, &self.classes.catalog.c_type(name)),
            other => raw::ty(self.classes.catalog, other),
        };
        let passing = Passing::Ref { c_type, conversion: (!borrowed).then_some(mapped.conversion), optional };
        Ok(input(passing, if borrowed { mapped.ty.borrowed() } else { mapped.ty }.optional_if(optional)))
    }

    fn slice(&self, parameter: &Declaration, role: &Role) -> Result<Lowered> {
        let Role::Slice { lengths, ty, optional, written, outlives, .. } = role else { return invalid("no slice") };
        let element = pointee(parameter, ty)?;
        let mapped = self.classes.map(element)?;
        let (elements, element) = match (element, mapped.conversion) {
            (CType::Pointer { to, .. }, _) if is_bytes_pointer(element) => match (&**to, lengths) {
                (CType::Primitive(Primitive::Char), None) => (Elements::Terminated, Ty::named("str").borrowed()),
                (CType::Primitive(Primitive::Char), Some(_)) => (Elements::Counted, Ty::named("str").borrowed()),
                (_, Some(_)) => (Elements::Counted, Ty::named("u8").slice().borrowed()),
                (_, None) => return invalid(format!("`{parameter}` needs `lengths`")),
            },
            _ if lengths.is_some() => return invalid(format!("`{parameter}` holds no byte strings to have `lengths`")),
            (_, Conversion::Object) => (Elements::Objects, mapped.ty.borrowed()),
            (_, Conversion::None | Conversion::Newtype) if *outlives => (Elements::Outliving, mapped.ty),
            (_, Conversion::None | Conversion::Newtype) => (Elements::Plain { written: *written }, mapped.ty),
            _ => return invalid(format!("a slice of `{element}` is not laid out as C's is")),
        };
        let to = Box::new(element.slice());
        let ty = match elements {
            Elements::Outliving if !optional => Ty::Pointer { to, mutable: *written },
            Elements::Plain { written } => Ty::Ref { to, mutable: written },
            _ if !written && !outlives && !optional => Ty::Ref { to, mutable: false },
            _ => return invalid(format!("`{parameter}`: only plain elements can be optional, written or outliving")),
        };
        Ok(input(Passing::Slice { elements, optional: *optional }, ty.optional_if(*optional)))
    }

    fn out(&self, parameter: &Declaration, len: Option<&str>, optional: bool) -> Result<Lowered> {
        let element = self.element(parameter)?;
        let c_type = pointee(parameter, &None)?;
        self.classes.check_passable(c_type)?;
        let primitive = self.classes.catalog.primitive(c_type);
        Ok(match (len, optional) {
            (None, _) if matches!(primitive, Some(Primitive::Void | Primitive::Char)) => {
                return invalid(format!("`{parameter}` does not say how much is written"));
            }
            (None, false) => output(Passing::Out(element.clone()), element),
            (None, true) => {
                let place = Ty::Ref { to: Box::new(element.clone().inside("Option")), mutable: true };
                input(Passing::OptionalOut(element), place.inside("Option"))
            }
            (Some(len), false) if !self.slices_of_length(len).is_empty() => {
                output(Passing::OutList { element: element.clone(), len: names::parameter(len) }, element.inside("Vec"))
            }
            _ => return invalid(format!("`{parameter}`: a list of results is as long as a slice, and not optional")),
        })
    }
}

/// What a pointer parameter points to, unless its annotation knows better.
pub(super) fn pointee<'t>(parameter: &'t Declaration, annotated: &'t Option<CType>) -> Result<&'t CType> {
    match &parameter.ty {
        CType::Pointer { to, .. } => Ok(annotated.as_ref().unwrap_or(to)),
        _ => invalid(format!("`{parameter}` is no pointer")),
    }
}

fn is_bytes_pointer(ty: &CType) -> bool {
    let is_byte = |ty: &CType| matches!(ty, CType::Primitive(Primitive::Char | Primitive::UnsignedChar));
    matches!(ty, CType::Pointer { to, to_const: true } if is_byte(to))
}
