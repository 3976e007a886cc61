//! Enums, flags and structs.

use proc_macro2::TokenStream;
use quote::quote;

use super::sections::Sections;
use super::tokens::{attributes, docs, feature_gate, integer, safety_comment, to_c};
use crate::plan::{About, Alias, Name, Newtype, Struct, StructField, TypedConstant};

pub(super) fn add_newtype(Newtype { about, raw, flags, constants }: &Newtype, sections: &mut Sections) {
    let (name, type_attributes) = (&about.name, attributes(about));
    let methods = if *flags { quote!(flags!(#name);) } else { quote!(open_enum!(#name, #raw);) };
    let item = quote! {
        #type_attributes
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        #[repr(transparent)]
        pub struct #name(pub(crate) #raw);
        #methods
    };
    sections.add(about, item);

    let header = quote!(impl #name);
    for TypedConstant { about, value } in constants {
        let (name, attributes, value) = (&about.name, attributes(about), integer(*value));
        sections.add_member(about, &header, quote!(#attributes pub const #name: Self = Self(#value);));
    }
}

/// The table that `Debug` prints from. It has the experimental constants too, since a driver may return them.
pub(super) fn names(Newtype { about, raw, constants, .. }: &Newtype) -> TokenStream {
    let (name, gate) = (&about.name, feature_gate(&about.origin));
    let values = constants.iter().map(|constant| integer(constant.value));
    let c_names = constants.iter().map(|constant| &constant.about.c_name);
    quote! {
        #gate
        impl #name {
            pub(crate) const NAMES: &[(#raw, &str)] = &[#((#values, #c_names)),*];
        }
    }
}

pub(super) fn add_struct(item @ Struct { about, fields }: &Struct, sections: &mut Sections) {
    let (name, raw, attributes) = (&about.name, Name::new(&about.c_name), attributes(about));
    let members = fields.iter().map(|field @ StructField { name, c_name, .. }| {
        let (docs, ty) = (docs(&format!("`{c_name}` in C.")), field.ty());
        quote!(#docs pub #name: #ty)
    });
    let from_c = fields.iter().map(|StructField { name, c_name, mapped }| match mapped {
        Some(_) => quote!(#name: FromDriver::from_driver(raw.#c_name, call)?),
        None => quote!(#name: text_of(&raw.#c_name)),
    });
    let into_raw = into_raw(item);
    let copy = into_raw.is_some().then(|| quote!(Copy,));
    let safety = safety_comment("the members are plain data, for which any value is valid.");
    let item = quote! {
        #attributes
        #[derive(Clone, #copy Debug, PartialEq, Eq, Hash)]
        pub struct #name { #(#members),* }
        impl FromDriver for #name {
            type Raw = sys::#raw;
            #[inline]
            unsafe fn from_driver(raw: Self::Raw, call: Call) -> Result<Self> {
                #safety
                unsafe { Ok(Self { #(#from_c),* }) }
            }
        }
        #into_raw
    };
    sections.add(about, item);
}

/// A struct that holds text only ever comes from the driver.
fn into_raw(Struct { about, fields }: &Struct) -> Option<TokenStream> {
    let (name, raw) = (&about.name, Name::new(&about.c_name));
    let members = fields.iter().map(|StructField { name, c_name, mapped }| {
        let value = to_c(quote!(value.#name), mapped.as_ref()?.conversion);
        Some(quote!(#c_name: #value))
    });
    let members: Vec<_> = members.collect::<Option<_>>()?;
    Some(quote! {
        impl From<#name> for sys::#raw {
            #[inline]
            fn from(value: #name) -> Self {
                Self { #(#members),* }
            }
        }
    })
}

pub(super) fn add_raw_struct(about: &About, sections: &mut Sections) {
    let name = &about.name;
    sections.add(about, quote!(unconverted!(sys::#name);));
}

pub(super) fn add_alias(Alias { about, target, generics }: &Alias, sections: &mut Sections) {
    let (name, attributes) = (&about.name, attributes(about));
    let item = match generics {
        0 => quote!(#name = #target),
        1 => quote!(#name<T = ()> = #target<T>),
        _ => quote!(#name<T = (), I = ()> = #target<T, I>),
    };
    sections.add(about, quote!(#attributes pub type #item;));
}
