//! `clad::sys`.

use clad_registry::c::BinaryOperator;
use clad_registry::model::Value;
use proc_macro2::{Literal, Span, TokenStream};
use quote::{ToTokens, quote};

use super::sections::Sections;
use super::tokens::{attributes, feature_gate, integer, safety_comment};
use super::{Modules, tables};
use crate::plan::{Arithmetic, Field, Macro, Raw, RawConstant, RawType, Shape, Table};

pub(super) fn modules(raw: &Raw) -> Modules {
    let mut sections = Sections::default();
    raw.types.iter().for_each(|item| sections.add(&item.about, raw_type(item)));
    raw.constants.iter().for_each(|item| sections.add(&item.about, constant(item)));
    raw.macros.iter().for_each(|item| sections.add(&item.about, const_fn(item)));
    raw.tables.iter().for_each(|item| sections.add(&item.about, tables::table(item)));

    let root = root(&sections, &raw.tables);
    let mut modules = sections.into_modules(&quote!(
        use core::ffi;
        use crate::sys;
    ));
    modules.push(("mod".to_owned(), root));
    modules
}

fn root(sections: &Sections, tables: &[Table]) -> TokenStream {
    let declarations = sections.declarations();
    let exports = sections.origins().map(|origin| {
        let (gate, module) = (feature_gate(origin), &origin.module);
        quote!(#gate pub use #module::*;)
    });
    let tables = tables::root(tables);
    quote! {
        #![allow(non_camel_case_types, non_snake_case, non_upper_case_globals, missing_docs)]
        #![allow(deprecated, unused)]
        #![allow(clippy::approx_constant, clippy::unnecessary_cast)]
        use core::ffi;
        #declarations
        #(#exports)*
        #tables
    }
}

fn raw_type(RawType { about, shape }: &RawType) -> TokenStream {
    let (name, attributes) = (&about.name, attributes(about));
    let members =
        |fields: &[Field]| -> TokenStream { fields.iter().map(|Field { name, ty }| quote!(pub #name: #ty,)).collect() };
    match shape {
        Shape::Alias(ty) => quote!(#attributes pub type #name = #ty;),
        Shape::Opaque => quote! {
            #attributes
            #[repr(C)]
            pub struct #name {
                _contents: [u8; 0],
                _foreign: core::marker::PhantomData<(*mut u8, core::marker::PhantomPinned)>,
            }
        },
        Shape::Struct { fields, align, grows } => {
            let (members, align) = (members(fields), align.map(Literal::usize_unsuffixed).into_iter());
            let grows = grows.then(|| quote!(#[non_exhaustive]));
            let safety = safety_comment("zero is valid for numbers, raw pointers and optional functions.");
            quote! {
                #attributes
                #[derive(Clone, Copy, Debug)]
                #[repr(C #(, align(#align))*)]
                #grows
                pub struct #name { #members }
                impl Default for #name {
                    #[inline]
                    fn default() -> Self {
                        #safety
                        unsafe { core::mem::zeroed() }
                    }
                }
            }
        }
        Shape::Union(fields) => {
            let (members, label) = (members(fields), name.as_str());
            quote! {
                #attributes
                #[derive(Clone, Copy)]
                #[repr(C)]
                pub union #name { #members }
                impl core::fmt::Debug for #name {
                    #[inline]
                    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                        f.debug_struct(#label).finish_non_exhaustive()
                    }
                }
            }
        }
    }
}

fn constant(RawConstant { about, ty, value }: &RawConstant) -> TokenStream {
    let (name, attributes, value) = (&about.name, attributes(about), self::value(*value));
    quote!(#attributes pub const #name: #ty = #value;)
}

pub(super) fn value(value: Value) -> TokenStream {
    let float = |ty: TokenStream, value: f64, digits: String| match value {
        _ if value.is_nan() => quote!(#ty::NAN),
        f64::INFINITY => quote!(#ty::INFINITY),
        f64::NEG_INFINITY => quote!(#ty::NEG_INFINITY),
        _ => syn::LitFloat::new(&digits, Span::call_site()).into_token_stream(),
    };
    match value {
        Value::Integer(value, _) => integer(value),
        Value::PerPointerWidth { bits32, bits64, .. } => {
            let (bits32, bits64) = (integer(bits32), integer(bits64));
            quote!((if cfg!(target_pointer_width = "32") { #bits32 } else { #bits64 as i128 }) as _)
        }
        Value::Float(value) => float(quote!(f32), value.into(), format!("{value:?}")),
        Value::Double(value) => float(quote!(f64), value, format!("{value:?}")),
    }
}

fn const_fn(Macro { about, parameters, body }: &Macro) -> TokenStream {
    let (name, attributes, body) = (&about.name, attributes(about), arithmetic(body));
    quote!(#attributes #[inline] pub const fn #name(#(#parameters: u32),*) -> u32 { #body })
}

pub(super) fn arithmetic(expression: &Arithmetic) -> TokenStream {
    let operand = |operand: &Arithmetic| {
        let tokens = arithmetic(operand);
        if matches!(operand, Arithmetic::Binary(..) | Arithmetic::Constant(_)) { quote!((#tokens)) } else { tokens }
    };
    match expression {
        Arithmetic::Literal(value) => integer((*value).into()),
        Arithmetic::Parameter(name) => quote!(#name),
        Arithmetic::Constant(name) => quote!(sys::#name as u32),
        Arithmetic::Complement(inner) => {
            let inner = operand(inner);
            quote!(!#inner)
        }
        Arithmetic::Binary(left, operator, right) => {
            let (left, right) = (operand(left), operand(right));
            match operator {
                BinaryOperator::Multiply => quote!(#left * #right),
                BinaryOperator::Add => quote!(#left + #right),
                BinaryOperator::Subtract => quote!(#left - #right),
                BinaryOperator::ShiftLeft => quote!(#left << #right),
                BinaryOperator::ShiftRight => quote!(#left >> #right),
                BinaryOperator::And => quote!(#left & #right),
                BinaryOperator::Xor => quote!(#left ^ #right),
                BinaryOperator::Or => quote!(#left | #right),
            }
        }
    }
}
