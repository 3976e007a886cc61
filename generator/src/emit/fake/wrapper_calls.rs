//! One call of each wrapper, with the plainest arguments of its types.

use proc_macro2::TokenStream;
use quote::quote;

use super::object_in;
use crate::emit::Modules;
use crate::emit::tokens::safety_comment;
use crate::plan::{Argument, Method, Passing, Receiver, Ty, Typed};

pub(in crate::emit) fn modules(typed: &Typed) -> Modules {
    let calls = typed.methods.iter().map(|method| call(typed, method));
    let root = quote! {
        #![allow(deprecated, unused_imports, unused_unsafe, clippy::undocumented_unsafe_blocks)]
        use std::{ffi, mem::zeroed};
        use clad::{ext::*, info::*, *};
        use super::Wrapper;
        pub(super) const WRAPPERS: &[Wrapper] = &[#(#calls),*];
    };
    vec![("mod".to_owned(), root)]
}

fn call(typed: &Typed, method: &Method) -> TokenStream {
    let (owner, name, command) = (&method.owner, &method.about.name, &method.about.c_name);
    let (owner_path, function) = match method.receiver {
        Receiver::Enqueue => (format!("Enqueue<{owner}>"), quote!(samples.receiver::<#owner>().with_event().#name)),
        Receiver::FirstOf(_) => (owner.to_string(), quote!(#owner::#name)),
        _ => (owner.to_string(), quote!(samples.receiver::<#owner>().#name)),
    };
    let path = format!("{owner_path}::{name}");
    let arguments = method.arguments.iter().filter_map(|argument| self::argument(typed, argument));
    let safety = safety_comment("the fake driver touches no memory for a size of zero.");
    quote! {
        Wrapper { path: #path, command: #command, call: |samples| {
            #safety
            unsafe { #function(#(#arguments),*).map(drop) }
        } }
    }
}

fn argument(typed: &Typed, Argument { passing, input, .. }: &Argument) -> Option<TokenStream> {
    Some(match (passing, input.as_ref()?) {
        (Passing::Queried, Ty::Named(query, generics)) => {
            let input = generics.get(1).map(|_| quote!(()));
            quote!(#query::<Vec<u8>, #input>::from_raw(0))
        }
        (Passing::QueryInput, _) => quote!(&()),
        (Passing::Properties { .. }, _) => quote!(&Default::default()),
        (Passing::OptionalOut(_), _) => quote!(Some(&mut None)),
        (_, ty) => sample(typed, ty),
    })
}

fn sample(typed: &Typed, ty: &Ty) -> TokenStream {
    match ty {
        Ty::Named(_, inner) if inner.len() == 1 => {
            let inner = sample(typed, &inner[0]);
            quote!(Some(#inner))
        }
        Ty::Ref { to, mutable } => match &**to {
            Ty::Slice(element) => {
                let (mutable, element) = (mutable.then(|| quote!(mut)), sample(typed, element));
                quote!(&#mutable [#element])
            }
            _ if object_in(typed, to).is_some() => quote!(samples.argument::<#to>()),
            _ if **to == Ty::named("str") => quote!("sample"),
            _ => quote!(&zeroed()),
        },
        Ty::Function { parameters, returns } => {
            let types = parameters.iter().map(|(_, ty)| ty);
            let (returns, body) = (**returns != Ty::UNIT).then(|| (quote!(-> #returns), quote!(0))).unzip();
            quote!({
                extern "system" fn ignore(#(_: #types),*) #returns { #body }
                ignore
            })
        }
        _ => quote!(zeroed()),
    }
}
