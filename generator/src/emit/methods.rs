//! The wrapper of each command.

use clad_registry::annotations::Lock;
use proc_macro2::TokenStream;
use quote::quote;

use super::sections::Sections;
use super::tokens::{attributes, optional, safety_comment, to_c};
use crate::plan::{Argument, Conversion, Elements, Invocation, Method, Parent, Passing, Receiver, Slot};

pub(super) fn add(method: &Method, sections: &mut Sections) {
    let owner = &method.owner;
    let header = match method.receiver {
        Receiver::Enqueue => quote!(impl<E: Completion> Enqueue<'_, E, #owner>),
        _ => quote!(impl #owner),
    };
    let (attributes, signature, body) = (attributes(&method.about), signature(method), body(method));
    sections.add_member(&method.about, &header, quote!(#attributes #[inline] pub #signature { #body }));
}

pub(super) fn signature(method: &Method) -> TokenStream {
    let (name, output) = (&method.about.name, &method.output);
    let unsafety = (!method.safe).then(|| quote!(unsafe));
    let generics = match method.invocation {
        Invocation::Query { has_input: true, .. } => quote!(<T: QueryResult, I: ?Sized>),
        Invocation::Query { has_input: false, .. } => quote!(<T: QueryResult>),
        _ => quote!(),
    };
    let receiver = match method.receiver {
        Receiver::Object | Receiver::PlatformWithDevices => Some(quote!(&self)),
        Receiver::Enqueue | Receiver::Library => Some(quote!(self)),
        Receiver::FirstOf(_) => None,
    };
    let input = |Argument { name, input, .. }: &Argument| input.as_ref().map(|ty| quote!(#name: #ty));
    let inputs = receiver.into_iter().chain(method.arguments.iter().filter_map(input));
    quote!(#unsafety fn #name #generics(#(#inputs),*) -> Result<#output>)
}

fn body(method: &Method) -> TokenStream {
    let (c_name, Slot { table, command }) = (&method.about.c_name, &method.slot);
    let object = if method.receiver == Receiver::Enqueue { quote!(self.on) } else { quote!(self) };
    let call = match &method.receiver {
        Receiver::Object | Receiver::Enqueue => quote!(Call::new(#c_name, #object.0.dispatch)),
        Receiver::PlatformWithDevices => quote!(Call::new(#c_name, self.0.dispatch.with_devices())),
        Receiver::Library => quote!(Call::on_library(#c_name, self)),
        Receiver::FirstOf(list) => quote!(Call::on_first(#c_name, #list)?),
    };
    let lock = method.lock.map(|lock| match lock {
        Lock::Discovery => quote!(let _lock = Lock::discovery();),
        Lock::Receiver => quote!(let _lock = Lock::object(#object.0.raw);),
    });
    let inputs = method.arguments.iter().filter(|argument| argument.input.is_some()).map(|argument| &argument.name);
    let guard = method.guard.as_ref().map(|name| quote!(guard::#name(call, #object #(, #inputs)*)?;));

    // Lengths are measured and parents noted before each parameter's name is taken over by its C twin.
    let (note_parents, hold_parents) = parents(&method.parents, &object).unzip();
    let measures = method.arguments.iter().map(measure);
    let preparations = method.arguments.iter().map(prepare);
    let values = method.arguments.iter().map(|argument| pass(argument, &object));
    let invocation = invoke(method, &quote!(function(#(#values),*)));
    quote! {
        let call = #call;
        let Some(function) = call.dispatch.tables.#table.#command else { return Err(call.unsupported()) };
        #lock
        #guard
        #(#measures)*
        #note_parents
        #(#preparations)*
        #hold_parents
        #invocation
    }
}

/// Notes the parents, and then retains them, which waits until every argument has been checked.
fn parents(parents: &[Parent], object: &TokenStream) -> Option<(TokenStream, TokenStream)> {
    let families = parents.iter().map(|parent| match parent {
        Parent::Receiver => quote!(&[#object]),
        Parent::Object(name) => quote!(&[#name]),
        Parent::Objects(name) => quote!(#name),
    });
    let indices = (0..parents.len()).map(syn::Index::from);
    let hold = quote!(let parents = Parents::hold(&[#(kin(parents.#indices)),*])?;);
    (!parents.is_empty()).then(|| (quote!(let parents = (#(#families,)*);), hold))
}

fn measure(Argument { name, passing, .. }: &Argument) -> TokenStream {
    match passing {
        Passing::LengthOf(slices) => {
            let lengths = slices.iter().map(|(slice, optional)| {
                let label = slice.as_str();
                match optional {
                    true => quote!((#label, #slice.as_ref().map(|slice| slice.len()))),
                    false => quote!((#label, Some(#slice.len()))),
                }
            });
            quote!(let #name = call.length([#(#lengths),*])?;)
        }
        Passing::LengthsOf(slice) => quote!(let #name = lengths_of(#slice);),
        Passing::SizeOf(value) => quote!(let #name = size_of_val(#value);),
        _ => quote!(),
    }
}

/// Checks and converts an input, or makes room for a result.
fn prepare(Argument { name, passing, .. }: &Argument) -> TokenStream {
    let label = name.as_str();
    let objects = |list: TokenStream| {
        let buffer = name.buffer();
        quote! {
            let mut #buffer = HandleBuffer::new();
            let #name = call.objects(#list, &mut #buffer)?;
        }
    };
    let value = match passing {
        Passing::Slice { elements: Elements::Objects, .. } => return objects(quote!(#name)),
        Passing::WaitList => return objects(quote!(self.wait_list)),
        Passing::Status => return quote!(let mut #name = 0;),
        Passing::Event => return quote!(let mut #name = ptr::null_mut();),
        Passing::Out(ty) => return quote!(let mut #name = <#ty>::blank();),
        Passing::OptionalOut(ty) => return quote!(let mut #name = OptionalOut::<#ty>::new(#name);),
        Passing::OutList { element, len } => return quote!(let mut #name = call.blanks::<#element>(#len as usize)?;),
        Passing::Ref { c_type, conversion, optional } => {
            let c_value = conversion.map_or_else(|| quote!(*#name), |conversion| to_c(name, conversion));
            let value = match (optional, conversion) {
                (false, _) => quote!(Some(#c_value)),
                (true, None) => quote!(#name.copied()),
                (true, Some(Conversion::None)) => quote!(#name),
                (true, Some(_)) => quote!(#name.map(|#name| #c_value)),
            };
            return quote!(let #name: Option<#c_type> = #value;);
        }
        Passing::Value(Conversion::Object) => quote!(call.object(#name)?),
        Passing::OptionalObject => quote!(call.optional_object(#name)?),
        Passing::Slice { elements: Elements::Counted, .. } => quote!(addresses_of(#name)),
        Passing::Slice { elements: Elements::Terminated, .. } => quote!(call.texts(#label, #name)?),
        Passing::Text { optional: false } => quote!(call.text(#label, Some(#name))?),
        Passing::Text { optional: true } => quote!(call.text(#label, #name)?),
        Passing::Properties { platform_key, .. } => {
            let platform_key = optional(platform_key.as_ref().map(|key| quote!(sys::#key as u64)));
            quote!(#name.words(call, #platform_key)?)
        }
        _ => return quote!(),
    };
    quote!(let #name = #value;)
}

/// The expression that the C function is given.
fn pass(Argument { name, passing, .. }: &Argument, object: &TokenStream) -> TokenStream {
    match passing {
        Passing::Receiver => quote!(#object.as_raw()),
        Passing::Value(Conversion::Object) => quote!(#name),
        Passing::Value(conversion) => to_c(name, *conversion),
        Passing::Constant(constant) => quote!(sys::#constant),
        Passing::Null => quote!(ptr::null_mut()),
        Passing::NoCallback => quote!(None),
        Passing::Callback => quote!(Some(#name)),
        Passing::Ref { .. } => quote!(address_or_null(&#name)),
        Passing::Properties { null_if_empty: true, .. } => quote!(keys_or_null(&#name)),
        Passing::Slice { elements: Elements::Counted, .. } | Passing::LengthsOf(_) | Passing::Properties { .. } => {
            quote!(start_or_null(&#name))
        }
        Passing::Slice { elements: Elements::Terminated, .. } => quote!(start_or_null(&#name.addresses)),
        Passing::Slice { elements: Elements::Outliving, .. } => quote!(#name.cast()),
        Passing::Slice { elements: Elements::Plain { written }, optional } => {
            let slice = if *optional { quote!(#name.unwrap_or_default()) } else { quote!(#name) };
            if *written { quote!(start_or_null_mut(#slice)) } else { quote!(start_or_null(#slice)) }
        }
        Passing::Text { .. } => quote!(#name.as_ptr()),
        Passing::Out(_) | Passing::Status => quote!(&mut #name),
        Passing::OutList { .. } => quote!(start_or_null_mut(&mut #name)),
        Passing::OptionalOut(_) => quote!(#name.place()),
        Passing::QueryInput => quote!(input_or_null(#name)),
        Passing::WaitListLength => quote!(self.wait_list_len()),
        Passing::Event => quote!(E::place(&mut #name)),
        Passing::Slice { elements: Elements::Objects, .. }
        | Passing::WaitList
        | Passing::OptionalObject
        | Passing::LengthOf(_)
        | Passing::SizeOf(_)
        | Passing::Enumerated
        | Passing::Queried => quote!(#name),
    }
}

/// Makes the call, checks its status and converts its results.
fn invoke(method: &Method, c_call: &TokenStream) -> TokenStream {
    let safety = safety_comment(match method.safe {
        true => "the arguments are of the types and lengths that the command takes, and outlive the call.",
        false => "the caller upholds the contract above, and the other arguments are valid by their types.",
    });
    let stores = method.arguments.iter().filter(|argument| matches!(argument.passing, Passing::OptionalOut(_)));
    let stores: Vec<_> = stores.map(|argument| &argument.name).collect();
    let outcomes: Vec<_> = method.arguments.iter().filter_map(outcome).collect();
    let checked = |status| quote!(let returned = #c_call; call.check(#status)?;);
    let give_parents = |give| (!method.parents.is_empty()).then(|| quote!(.inspect(|made| parents.#give(made))));
    let to_one = give_parents(quote!(give_to));
    let (check, returned) = match &method.invocation {
        Invocation::Enumeration { parameters, owned, empty_on } => {
            let ownership = if *owned { quote!(from_owned) } else { quote!(from_driver) };
            let fetch = quote!(&|#(#parameters),*| #c_call);
            let list = quote!(call.enumerate(&[#(sys::#empty_on),*], FromDriver::#ownership, #fetch));
            let to_each = give_parents(quote!(give_to_each));
            return quote!(#safety unsafe { #list #to_each });
        }
        Invocation::Query { parameters: parameters @ [key, ..], .. } => {
            let subject = optional((method.receiver == Receiver::Object).then(|| quote!(self.0.raw)));
            return quote!(#safety unsafe { call.query(#subject, #key.0, |#(#parameters),*| #c_call) });
        }
        Invocation::Void => (quote!(#c_call;), None),
        Invocation::Status { build_logs } => {
            let check = if *build_logs { quote!(call.check_build(#c_call, self)) } else { quote!(call.check(#c_call)) };
            if stores.is_empty() && outcomes.is_empty() {
                return quote!(#safety unsafe { #check });
            }
            (quote!(#check?;), None)
        }
        Invocation::Creation { status, build_logs: false } => {
            (checked(status), Some(Outcome::Fallible(quote!(FromDriver::from_owned(returned, call) #to_one))))
        }
        Invocation::Creation { status, build_logs: true } => (
            quote!(let returned = #c_call;),
            Some(Outcome::Fallible(quote!(call.check_link(returned, #status) #to_one))),
        ),
        Invocation::Pointer { status } => (checked(status), Some(Outcome::Plain(quote!(returned)))),
        Invocation::NullablePointer => {
            (quote!(let returned = #c_call;), Some(Outcome::Plain(quote!(NonNull::new(returned)))))
        }
    };
    let result = combine(returned.into_iter().chain(outcomes).collect());
    quote!(#safety unsafe { #check #(#stores.store(call)?;)* #result })
}

/// The expression for one of a method's results.
enum Outcome {
    Plain(TokenStream),
    Fallible(TokenStream),
}

fn outcome(Argument { name, passing, .. }: &Argument) -> Option<Outcome> {
    Some(Outcome::Fallible(match passing {
        Passing::Out(_) => quote!(FromDriver::from_owned(#name, call)),
        Passing::OutList { .. } => quote!(call.convert_all(#name, FromDriver::from_owned)),
        Passing::Event => quote!(E::adopt(#name, call)),
        _ => return None,
    }))
}

fn combine(outcomes: Vec<Outcome>) -> TokenStream {
    let values = outcomes.iter().map(|outcome| match outcome {
        Outcome::Plain(value) => quote!(#value),
        Outcome::Fallible(result) => quote!(#result?),
    });
    match outcomes.as_slice() {
        [Outcome::Fallible(result)] => quote!(#result),
        [Outcome::Plain(value)] => quote!(Ok(#value)),
        _ => quote!(Ok((#(#values),*))),
    }
}
