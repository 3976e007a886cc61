//! The types that own handles.

use clad_registry::annotations::{Capabilities, Sharing};
use proc_macro2::TokenStream;
use quote::quote;

use super::sections::Sections;
use super::tokens::attributes;
use crate::plan::{Object, Slot};

pub(super) fn add(object: &Object, sections: &mut Sections) {
    let Object { about, raw, .. } = object;
    let (name, attributes) = (&about.name, attributes(about));
    let (retain, release) = (counter(quote!(retain), &object.retain), counter(quote!(release), &object.release));
    let (parent, source) = match object.capabilities {
        Capabilities::Inherited => (quote!(&Context), quote!(Inherited)),
        Capabilities::Platform => (quote!(Library), quote!(Platform)),
        Capabilities::Device => (quote!(Library), quote!(Device)),
        Capabilities::Context => (quote!(Library), quote!(Context)),
    };
    let sharing = (object.sharing != Sharing::Exclusive).then(|| quote!(shared_object!(#name);));
    let enqueues = object.enqueues.then(|| quote!(enqueues!(#name);));
    let item = quote! {
        #attributes
        #[repr(transparent)]
        pub struct #name(pub(crate) Handle);
        impl Counted for #name {
            type Raw = #raw;
            const SOURCE: Source = Source::#source;
            #retain
            #release
        }
        object!(#name, #raw, #parent);
        #sharing
        #enqueues
    };
    sections.add(about, item);
}

/// The first of the commands that the driver has.
fn counter(function: TokenStream, slots: &[Slot]) -> Option<TokenStream> {
    let counters = slots.iter().map(|Slot { table, command }| {
        let c_name = command.as_str();
        quote!(Counter::new(#c_name, tables.#table.#command))
    });
    let first = counters.reduce(|first, second| quote!(#first.or(#second)))?;
    Some(quote!(#[inline] fn #function(tables: &sys::Tables) -> Option<Counter<Self::Raw>> { #first }))
}
