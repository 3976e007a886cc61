//! `api.txt`: every generated public item on one line.

use clad_registry::annotations::{Capabilities, Sharing};
use clad_registry::model::Value;
use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use quote::quote;

use super::tokens::integer;
use super::{methods, sys, typed};
use crate::plan::{About, Alias, Field, Name, Plan, Raw, RawType, Receiver, Setter, Shape, Typed};

const LEGEND: &str = "# path | declaration | C name | origin, then `experimental` and `deprecated` where they apply\n";

#[derive(Default)]
struct Listing(Vec<String>);

pub(super) fn text(plan: &Plan) -> String {
    let mut listing = Listing::default();
    listing.add_raw(&plan.raw);
    plan.typed.iter().for_each(|typed| listing.add_typed(typed));
    listing.0.sort();
    LEGEND.to_owned() + &listing.0.concat()
}

impl Listing {
    /// Lists an item under its own name, after the path of what holds it.
    fn add(&mut self, prefix: &str, about: &About, declaration: TokenStream) {
        self.add_as(&format!("{prefix}{}", about.name), about, declaration);
    }

    fn add_as(&mut self, path: &str, about: &About, declaration: TokenStream) {
        let experimental = if about.origin.experimental { " experimental" } else { "" };
        let deprecated = if about.deprecation.is_some() { " deprecated" } else { "" };
        let (declaration, c_name, origin) = (one_line(declaration), &about.c_name, &about.origin.c_name);
        self.0.push(format!("{path} | {declaration} | {c_name} | {origin}{experimental}{deprecated}\n"));
    }

    fn add_raw(&mut self, raw: &Raw) {
        raw.types.iter().for_each(|item| self.add_raw_type(item));
        for item in &raw.constants {
            let (ty, value) = (&item.ty, listed_value(item.value));
            self.add("sys::", &item.about, quote!(const: #ty = #value));
        }
        for item in &raw.macros {
            let (parameters, body) = (&item.parameters, sys::arithmetic(&item.body));
            self.add("sys::", &item.about, quote!(const fn(#(#parameters: u32),*) -> u32 { #body }));
        }
        for table in &raw.tables {
            let (name, field) = (&table.about.name, &table.about.origin.module);
            self.add("sys::", &table.about, quote!(struct { .. }));
            self.add_as(&format!("sys::Tables::{field}"), &table.about, quote!(field: sys::#name));
            for (command, ty) in &table.slots {
                self.add(&format!("sys::{name}::"), command, quote!(field: Option<sys::#ty>));
            }
        }
    }

    fn add_raw_type(&mut self, RawType { about, shape }: &RawType) {
        let members = |fields: &[Field]| {
            let members = fields.iter().map(|Field { name, ty }| quote!(#name: #ty));
            quote!({ #(#members),* })
        };
        let declaration = match shape {
            Shape::Alias(ty) => quote!(type = #ty),
            Shape::Opaque => quote!(opaque struct),
            Shape::Struct { fields, grows: true, .. } => {
                for (index, Field { name, ty }) in (0..).map(integer).zip(fields) {
                    self.add_as(&format!("sys::{}::{name}", about.name), about, quote!(field #index: #ty));
                }
                quote!(struct { .. })
            }
            Shape::Struct { fields, align, .. } => {
                let (members, align) = (members(fields), align.iter().map(|align| integer(*align as i128)));
                quote!(#(align(#align))* struct #members)
            }
            Shape::Union(fields) => {
                let members = members(fields);
                quote!(union #members)
            }
        };
        self.add("sys::", about, declaration);
    }

    fn add_typed(&mut self, typed: &Typed) {
        let [_, modules @ ..] = typed::exports(typed);
        let path = |name: &Name| {
            let module = modules.iter().find(|(_, types)| types.iter().any(|about| about.name == *name));
            module.map_or_else(|| name.to_string(), |(module, _)| format!("{module}::{name}"))
        };
        let mut add_type = |about: &About, declaration, members: &mut dyn Iterator<Item = (&About, TokenStream)>| {
            let path = path(&about.name);
            self.add_as(&path, about, declaration);
            members.for_each(|(member, declaration)| self.add(&format!("{path}::"), member, declaration));
        };
        for object in &typed.objects {
            let traits = if object.sharing == Sharing::Exclusive { quote!(Send) } else { quote!(Clone + Send + Sync) };
            let parent = if object.capabilities == Capabilities::Inherited { quote!(Context) } else { quote!(Library) };
            add_type(&object.about, quote!(object of #parent: #traits), &mut std::iter::empty());
        }
        for newtype in &typed.newtypes {
            let raw = &newtype.raw;
            let mut constants = newtype.constants.iter().map(|constant| {
                let value = integer(constant.value);
                (&constant.about, quote!(const: Self = #value))
            });
            add_type(
                &newtype.about,
                if newtype.flags { quote!(flags(#raw)) } else { quote!(enum(#raw)) },
                &mut constants,
            );
        }
        for item in &typed.structs {
            let (names, types) =
                (item.fields.iter().map(|field| &field.name), item.fields.iter().map(|field| field.ty()));
            add_type(&item.about, quote!(struct { #(#names: #types),* }), &mut std::iter::empty());
        }
        for item in &typed.query_types {
            let mut queries = item.queries.iter().map(|query| {
                let ty = &query.ty;
                (&query.about, quote!(const: #ty))
            });
            add_type(&item.about, if item.has_input { quote!(query<T, I>) } else { quote!(query<T>) }, &mut queries);
        }
        for list in &typed.property_lists {
            let mut setters = list.setters.iter().map(|Setter { about, safe, input, .. }| {
                let (name, unsafety) = (&about.name, (!safe).then(|| quote!(unsafe)));
                (about, quote!(#unsafety fn #name(self, value: #input) -> Self))
            });
            add_type(&list.about, quote!(property list), &mut setters);
        }
        for Alias { about, target, .. } in &typed.aliases {
            self.add_as(&path(&about.name), about, quote!(type = #target));
        }
        for method in &typed.methods {
            let owner = path(&method.owner);
            let owner = if method.receiver == Receiver::Enqueue { format!("Enqueue<{owner}>") } else { owner };
            self.add(&format!("{owner}::"), &method.about, methods::signature(method));
        }
        for about in &typed.capabilities {
            let owner = if about.origin.core_version.is_some() { "types::Version::" } else { "types::Extension::" };
            self.add(owner, about, quote!(const: Self));
        }
    }
}

fn listed_value(value: Value) -> TokenStream {
    let Value::PerPointerWidth { bits32, bits64, .. } = value else { return sys::value(value) };
    let (bits32, bits64) = (integer(bits32), integer(bits64));
    quote!(#bits32 or #bits64)
}

/// Spaces tokens as rustfmt would, which their `Display` does not.
fn one_line(tokens: TokenStream) -> String {
    let (mut line, mut operator) = (String::new(), String::new());
    for token in tokens {
        let after_word = line.ends_with(|c: char| c.is_alphanumeric() || matches!(c, '_' | '"' | ')'));
        let space = if after_word { " " } else { "" };
        match token {
            TokenTree::Punct(punct) => {
                operator.push(punct.as_char());
                if punct.spacing() == Spacing::Alone {
                    line += &match operator.as_str() {
                        "," | ":" | ";" => format!("{operator} "),
                        "->" | "=" | "+" | "<<" | ">>" => format!(" {operator} "),
                        "*" if line.ends_with("const") || line.ends_with("mut") => format!(" {operator}"),
                        _ => operator.clone(),
                    };
                    operator.clear();
                }
            }
            TokenTree::Group(group) => {
                let inner = one_line(group.stream());
                line += &match group.delimiter() {
                    Delimiter::Parenthesis => format!("({inner})"),
                    Delimiter::Bracket => format!("{space}[{inner}]"),
                    Delimiter::Brace => format!(" {{ {inner} }}"),
                    Delimiter::None => inner,
                };
            }
            word => line += &format!("{space}{word}"),
        }
    }
    line
}
