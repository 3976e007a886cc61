//! Sorts items into one file for each version and extension.

use std::collections::BTreeMap;
use std::sync::Arc;

use proc_macro2::TokenStream;
use quote::quote;

use super::Modules;
use super::tokens::{docs, feature_gate};
use crate::plan::{About, Origin};

#[derive(Default)]
pub(super) struct Sections(BTreeMap<Arc<Origin>, Section>);

#[derive(Default)]
struct Section {
    items: TokenStream,
    /// The header and the members of each `impl` block, by the header's text.
    impls: BTreeMap<String, (TokenStream, TokenStream)>,
}

impl Sections {
    pub(super) fn add(&mut self, about: &About, item: TokenStream) {
        self.0.entry(Arc::clone(&about.origin)).or_default().items.extend(item);
    }

    pub(super) fn add_member(&mut self, about: &About, header: &TokenStream, member: TokenStream) {
        let impls = &mut self.0.entry(Arc::clone(&about.origin)).or_default().impls;
        impls.entry(header.to_string()).or_insert_with(|| (header.clone(), TokenStream::new())).1.extend(member);
    }

    /// The origins that have a file.
    pub(super) fn origins(&self) -> impl Iterator<Item = &Origin> {
        self.0.keys().map(Arc::as_ref)
    }

    pub(super) fn declarations(&self) -> TokenStream {
        let (gates, names) = (self.origins().map(feature_gate), self.origins().map(|origin| &origin.module));
        quote!(#(#gates mod #names;)*)
    }

    pub(super) fn into_modules(self, imports: &TokenStream) -> Modules {
        let module = |(origin, section): (Arc<Origin>, Section)| {
            let items = section.items;
            let heading = docs(&format!("From {}.", origin.title));
            let impls = section.impls.into_values().map(|(header, members)| quote!(#heading #header { #members }));
            (origin.module.to_string(), quote!(#imports #items #(#impls)*))
        };
        self.0.into_iter().map(module).collect()
    }
}
