//! The versions and extensions, and what each command needs of them.

use clad_registry::annotations::Lookup;
use proc_macro2::TokenStream;
use quote::quote;

use super::tokens::{attributes, feature_gate, optional, version};
use crate::plan::{About, ExtensionRule, Requirement, Typed};

pub(super) fn capabilities(typed: &Typed) -> TokenStream {
    let (mut versions, mut extensions) = (TokenStream::new(), TokenStream::new());
    for about @ About { name, c_name, origin, .. } in &typed.capabilities {
        let (gate, attributes) = (feature_gate(origin), attributes(about));
        let (group, value) = match origin.core_version {
            Some(number) => (&mut versions, version(number)),
            None => (&mut extensions, quote!(Self(#c_name))),
        };
        group.extend(quote!(#gate #attributes pub const #name: Self = #value;));
    }
    let requirements = typed.requirements.iter().map(|Requirement { command, version: needed, extension }| {
        let (needed, extension) = (optional(needed.map(version)), optional(extension.as_ref()));
        quote!((#command, #needed, #extension))
    });
    let rules = typed.extension_rules.iter().map(rule);
    quote! {
        impl Version { #versions }
        impl Extension { #extensions }
        /// Sorted by command.
        pub(crate) static REQUIREMENTS: &[Requirement] = &[#(#requirements),*];
        pub(crate) static EXTENSION_RULES: &[ExtensionRule] = &[#(#rules),*];
    }
}

fn rule(ExtensionRule { extension, reported_as, revisions, lookup }: &ExtensionRule) -> TokenStream {
    let revisions = revisions.iter().copied().map(version);
    let lookup = match lookup {
        Lookup::Platform => quote!(Platform),
        Lookup::PlatformOrExport => quote!(PlatformOrExport),
        Lookup::Loader => quote!(Loader),
    };
    quote! {
        ExtensionRule {
            name: #extension,
            reported_as: &[#(#reported_as),*],
            revisions: &[#(#revisions),*],
            lookup: Lookup::#lookup,
        }
    }
}
