//! Query constants.

use proc_macro2::TokenStream;
use quote::quote;

use super::sections::Sections;
use super::tokens::{attributes, feature_gate, integer};
use crate::plan::{Query, QueryType};

pub(super) fn add(QueryType { about, has_input, queries }: &QueryType, sections: &mut Sections) {
    let (ty, type_attributes) = (&about.name, attributes(about));
    let item = if *has_input {
        quote!(#type_attributes pub struct #ty<T = (), I: ?Sized = ()>(pub(crate) Key<T, I>); query_type!(#ty, I);)
    } else {
        quote!(#type_attributes pub struct #ty<T = ()>(pub(crate) Key<T>); query_type!(#ty);)
    };
    sections.add(about, item);

    let header = quote!(impl #ty);
    for Query { about, ty: query_ty, id, sizes, .. } in queries {
        let (name, attributes, c_name) = (&about.name, attributes(about), &about.c_name);
        let (id, sizes) = (integer((*id).into()), sizes.map(|sizes| integer(sizes.into())).into_iter());
        let key = quote!(Key::new(#id, #c_name) #(.with_sizes(#sizes))*);
        sections.add_member(about, &header, quote!(#attributes pub const #name: #query_ty = #ty(#key);));
    }
}

pub(super) fn list(QueryType { about, queries, .. }: &QueryType) -> TokenStream {
    let (ty, gate) = (&about.name, feature_gate(&about.origin));
    let entries = queries.iter().filter(|query| !query.needs_input).map(|query| {
        let (gate, name) = (feature_gate(&query.about.origin), &query.about.name);
        quote!(#gate Self::#name.printable())
    });
    quote! {
        #gate
        impl #ty {
            /// Every query of this type that takes no input, each giving its result in printable form.
            pub const ALL: &[#ty<Answer>] = &[#(#entries),*];
        }
    }
}
