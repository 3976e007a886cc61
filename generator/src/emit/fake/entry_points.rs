//! The fake driver's C functions. Each describes its parameters, and hands them to one hand-written function.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::quote;

use super::object_in;
use crate::emit::Modules;
use crate::emit::tokens::{optional, safety_comment, version};
use crate::plan::{Argument, Elements, Field, Invocation, Method, Name, Passing, Raw, Shape, Ty, Typed};

struct EntryPoints<'a> {
    typed: &'a Typed,
    raw_types: BTreeMap<&'a Name, &'a Shape>,
}

pub(in crate::emit) fn modules(raw: &Raw, typed: &Typed) -> Modules {
    let all = EntryPoints { typed, raw_types: raw.types.iter().map(|ty| (&ty.about.name, &ty.shape)).collect() };
    let slots: BTreeMap<_, _> =
        raw.tables.iter().flat_map(|table| &table.slots).map(|slot| (&slot.0.name, slot)).collect();
    let (mut functions, mut addresses) = (TokenStream::new(), Vec::new());
    for (name, (about, function_type)) in slots {
        let Some(function) = all.function(name, function_type) else { continue };
        let (c_name, is_core) = (name.as_str(), about.origin.core_version.is_some());
        functions.extend(function);
        addresses.push(quote!((#c_name, #is_core, #name as *const ffi::c_void)));
    }
    let facts = facts(typed);
    let root = quote! {
        #![allow(deprecated, non_snake_case, unused_imports, clippy::unnecessary_cast)]
        use std::{ffi, mem::offset_of};
        use clad::{sys, types::*};
        use crate::fake::entry::{enter, word};
        use crate::fake::signature::{Effect, Element, Shape, Signature};
        /// The name of each command, whether it is core, and its address.
        pub(crate) const ENTRY_POINTS: &[(&str, bool, *const ffi::c_void)] = &[#(#addresses),*];
        #facts
        #functions
    };
    vec![("mod".to_owned(), root)]
}

fn facts(typed: &Typed) -> TokenStream {
    let extensions = typed.capabilities.iter().filter(|about| about.origin.core_version.is_none()).map(|about| {
        let rule = typed.extension_rules.iter().find(|rule| rule.extension == about.c_name);
        let (name, revision) =
            (&about.c_name, optional(rule.and_then(|rule| rule.revisions.last().copied().map(version))));
        quote!((#name, #revision))
    });
    let lists = typed.property_lists.iter().flat_map(|list| &list.setters).filter_map(|setter| {
        let (key, end) = (Name::new(&setter.about.c_name), setter.end.as_ref()?);
        Some(quote!((sys::#key as u64, sys::#end as u64)))
    });
    let uncounted = typed.objects.iter().filter(|object| object.release.is_empty());
    let uncounted = uncounted.map(|object| object.about.name.as_str());
    quote! {
        /// Each extension, with a revision that can be called if not all can.
        pub(crate) const EXTENSIONS: &[(&str, Option<Version>)] = &[#(#extensions),*];
        /// The property keys whose value is a list, each with the word that ends it.
        pub(crate) const LIST_KEYS: &[(u64, u64)] = &[#(#lists),*];
        /// The kinds of object that nothing releases.
        pub(crate) const UNCOUNTED: &[&str] = &[#(#uncounted),*];
    }
}

impl EntryPoints<'_> {
    /// `None` for a command that the typed API never calls.
    fn function(&self, command: &Name, function_type: &Name) -> Option<TokenStream> {
        let Shape::Alias(Ty::Function { parameters, returns }) = self.raw_types.get(function_type)? else {
            return None;
        };
        let types: Vec<_> = parameters.iter().map(|(_, ty)| ty).collect();
        // Of a command's two methods, the last is the one that takes a callback.
        let (effect, names, shapes) = match self.typed.methods.iter().rfind(|method| method.slot.command == *command) {
            Some(method) => {
                let shapes = method.arguments.iter().zip(&types).map(|(argument, ty)| self.shape(method, argument, ty));
                let names = method.arguments.iter().map(|argument| argument.name.clone());
                (self.effect(method, &types), names.collect(), shapes.collect())
            }
            None => {
                let (effect, kind) = self.counter(command)?;
                (effect, vec![Name::new("object")], vec![quote!(Object(#kind))])
            }
        };
        let (c_name, labels) = (command.as_str(), names.iter().map(Name::as_str));
        let returns = (**returns != Ty::UNIT).then(|| quote!(-> #returns));
        let safety = safety_comment("the signature describes the arguments, for which the caller vouches.");
        Some(quote! {
            unsafe extern "system" fn #command(#(#names: #types),*) #returns {
                static SIGNATURE: Signature = Signature {
                    command: #c_name,
                    effect: Effect::#effect,
                    parameters: &[#((#labels, Shape::#shapes)),*],
                };
                #safety
                unsafe { enter(&SIGNATURE, &[#(word(#names)),*]) }
            }
        })
    }

    /// The effect of a command that retains or releases, and its kind of object.
    fn counter(&self, command: &Name) -> Option<(TokenStream, &str)> {
        self.typed.objects.iter().find_map(|object| {
            let counters = [(quote!(Retain), &object.retain), (quote!(Release), &object.release)];
            let (effect, _) =
                counters.into_iter().find(|(_, slots)| slots.iter().any(|slot| slot.command == *command))?;
            Some((effect, object.about.name.as_str()))
        })
    }

    fn effect(&self, method: &Method, types: &[&Ty]) -> TokenStream {
        match &method.invocation {
            Invocation::Void | Invocation::Status { .. } => quote!(Other),
            Invocation::Pointer { .. } | Invocation::NullablePointer => quote!(Pointer),
            Invocation::Creation { .. } => {
                let created = if let Ty::Tuple(results) = &method.output { &results[0] } else { &method.output };
                let kind = object_in(self.typed, created).unwrap_or_default();
                quote!(Creation(#kind))
            }
            Invocation::Enumeration { parameters, owned, .. } => {
                let list = method.arguments.iter().zip(types).find(|(argument, _)| argument.name == parameters[1]);
                let element = list.map(|(_, pointer)| self.element(&method.output, pointer));
                let labels = parameters.iter().map(Name::as_str);
                quote!(Enumeration { parameters: [#(#labels),*], element: #element, owned: #owned })
            }
            Invocation::Query { parameters, .. } => {
                let labels = parameters.iter().map(Name::as_str);
                quote!(Query([#(#labels),*]))
            }
        }
    }

    /// What the driver writes through `pointer`, which the wrapper returns as `result`.
    fn element(&self, result: &Ty, pointer: &Ty) -> TokenStream {
        let raw = if let Ty::Pointer { to, .. } = pointer { to } else { pointer };
        let kind = optional(object_in(self.typed, result));
        quote!(Element { size: size_of::<#raw>(), kind: #kind })
    }

    fn shape(&self, method: &Method, Argument { name, passing, input, .. }: &Argument, ty: &Ty) -> TokenStream {
        let label_of = |wanted: &dyn Fn(&Passing) -> bool| {
            method.arguments.iter().find(|other| wanted(&other.passing)).map(|other| other.name.as_str())
        };
        let len = label_of(&|other| match other {
            Passing::LengthOf(slices) => slices.iter().any(|(slice, _)| slice == name),
            Passing::SizeOf(value) => value == name,
            other => (other, passing) == (&Passing::WaitListLength, &Passing::WaitList),
        });
        match (passing, input.as_ref().and_then(|input| object_in(self.typed, input))) {
            (Passing::Receiver, _) => {
                let kind = method.owner.as_str();
                quote!(Object(#kind))
            }
            (Passing::Out(result) | Passing::OptionalOut(result), _) => {
                let element = self.element(result, ty);
                quote!(Out { element: #element, len: None })
            }
            (Passing::OutList { element, len }, _) => {
                let (element, len) = (self.element(element, ty), len.as_str());
                quote!(Out { element: #element, len: Some(#len) })
            }
            (Passing::Slice { elements: Elements::Plain { written: true }, .. }, _) => quote!(Place),
            (Passing::Slice { elements: Elements::Plain { .. }, .. }, _) => {
                let element = input.as_ref().map(slice_element);
                quote!(Numbers { size: size_of::<#element>(), len: #len })
            }
            (Passing::Slice { elements: Elements::Counted | Elements::Terminated, .. }, _) => {
                let lengths = optional(label_of(&|other| *other == Passing::LengthsOf(name.clone())));
                quote!(Texts { len: #len, lengths: #lengths })
            }
            (Passing::Slice { .. }, Some(kind)) => quote!(Objects { kind: #kind, len: #len }),
            (_, Some(kind)) => quote!(Object(#kind)),
            (Passing::LengthsOf(slice), _) => {
                let len =
                    label_of(&|other| matches!(other, Passing::LengthOf(of) if of.iter().any(|of| of.0 == *slice)));
                quote!(Numbers { size: size_of::<usize>(), len: #len })
            }
            (Passing::QueryInput, _) => quote!(Numbers { size: 1, len: #len }),
            (Passing::WaitList, _) => quote!(WaitList { len: #len }),
            (Passing::Ref { c_type, .. }, _) => self.pointee(c_type),
            (Passing::Text { .. }, _) => quote!(Text),
            (Passing::Properties { .. }, _) => {
                let element = self.element(&Ty::UNIT, ty);
                quote!(Properties(#element))
            }
            (Passing::Event, _) => quote!(Event),
            (Passing::Status, _) => quote!(Status),
            (Passing::Enumerated | Passing::Queried, _) if matches!(ty, Ty::Pointer { .. }) => quote!(Place),
            (Passing::Callback, _) => quote!(Pointer),
            _ if matches!(ty, Ty::Pointer { .. }) => quote!(Pointer),
            _ => quote!(Number),
        }
    }

    fn pointee(&self, c_type: &Ty) -> TokenStream {
        let shape = if let Ty::Sys(name) = c_type { self.raw_types.get(name) } else { None };
        match (c_type, shape) {
            (_, Some(Shape::Struct { fields, .. })) => {
                let field = |Field { name, ty }: &Field| quote!((offset_of!(#c_type, #name), size_of::<#ty>()));
                let fields = fields.iter().map(field);
                quote!(Struct(&[#(#fields),*]))
            }
            (Ty::Array(element, len), _) => quote!(Array { size: size_of::<#element>(), len: #len }),
            _ => quote!(Array { size: size_of::<#c_type>(), len: 1 }),
        }
    }
}

/// The `T` of `&[T]` or `Option<&[T]>`.
fn slice_element(ty: &Ty) -> &Ty {
    match ty {
        Ty::Slice(element) => element,
        Ty::Ref { to, .. } => slice_element(to),
        Ty::Named(_, generics) => generics.first().map_or(ty, slice_element),
        _ => ty,
    }
}
