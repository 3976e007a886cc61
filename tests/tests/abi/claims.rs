//! Turns what rustc knows into statements that a C compiler can check.

use syn::{Expr, GenericArgument, Lit, PathArguments, PointerMutability, ReturnType, Type};

use crate::rust_side::{Fact, Subject};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Value,
    ValueType,
    Typedef,
    Signature,
    /// The type of a command's slot in one of clad's tables.
    Slot,
    Size,
    Alignment,
    Offset,
    FieldType,
}

pub(crate) struct Claim {
    pub(crate) kind: Kind,
    pub(crate) name: String,
    /// The C condition under which the headers have something to compare.
    pub(crate) shared: String,
    /// The C condition that they agree.
    pub(crate) holds: String,
}

pub(crate) fn claims(fact: &Fact) -> Vec<Claim> {
    let claim = |kind, name: &str, shared: &str, holds| Claim { kind, name: name.into(), shared: shared.into(), holds };
    let (first, second) = fact.numbers;
    let ty = c_type(&fact.ty);
    let layout = |name: &str| {
        let shared = format!("DECLARED({name})");
        [
            claim(Kind::Size, name, &shared, format!("sizeof({name}) == {first}")),
            claim(Kind::Alignment, name, &shared, format!("_Alignof({name}) == {second}")),
        ]
    };
    match &fact.subject {
        Subject::Value(name) => vec![
            claim(Kind::Value, name, &format!("DECLARED({name})"), same_value(name, &ty, first, second)),
            // C gives a bare number the type `int`, whatever it is for.
            claim(Kind::ValueType, name, &format!("!SAME({name}, int)"), format!("SAME_RANGE({name}, {ty})")),
        ],
        Subject::Alias(name) => match name.strip_suffix("_fn") {
            // The headers have a prototype of some commands, a typedef of others, and both of many.
            Some(command) => [format!("&{command}"), name.clone()]
                .map(|c| claim(Kind::Signature, command, &format!("DECLARED({c})"), same_type(&c, &ty)))
                .into(),
            None => {
                let typedef = claim(Kind::Typedef, name, &format!("DECLARED({name})"), same_type(name, &ty));
                layout(name).into_iter().chain([typedef]).collect()
            }
        },
        Subject::Record(name) => layout(name).into(),
        Subject::Field { record, path } => {
            let name = path.rsplit('.').next().unwrap().trim_start_matches("r#");
            let (path, shared) = (format!("{record}.{name}"), format!("DECLARED({record})"));
            vec![
                claim(Kind::Offset, &path, &shared, format!("offsetof({record}, {name}) == {first}")),
                claim(Kind::FieldType, &path, &shared, same_type(&format!("(({record} *)0)->{name}"), &ty)),
            ]
        }
        // `Tables` holds tables, not commands.
        Subject::Slot { command, .. } if !command.starts_with("cl") => vec![],
        Subject::Slot { command: name, .. } => [format!("&{name}"), format!("{name}_fn")]
            .map(|c| claim(Kind::Slot, name, &format!("DECLARED({c})"), same_type(&c, &ty)))
            .into(),
    }
}

fn same_value(name: &str, ty: &str, integer: i128, float_bits: u64) -> String {
    match (ty, f64::from_bits(float_bits)) {
        ("rust_f32" | "rust_f64", float) if float.is_nan() => format!("__builtin_isnan({name})"),
        ("rust_f32" | "rust_f64", f64::INFINITY) => format!("({name}) == __builtin_inf()"),
        // The casts undo the excess precision of the x87.
        ("rust_f32" | "rust_f64", float) => format!("(__typeof__({name}))({name}) == (double){float:e}"),
        _ => format!("(({name}) < 0) == {} && (uint64_t)({name}) == {:#X}", u8::from(integer < 0), integer as u64),
    }
}

/// In C, `char` is a third type beside `int8_t` and `uint8_t`. In Rust it is one of them.
fn same_type(c: &str, ty: &str) -> String {
    let with_char = |byte| format!("(SAME_RANGE(char, {byte}) && SAME({c}, {}))", ty.replace(byte, "char"));
    let alternatives = ["rust_i8", "rust_u8"].into_iter().filter(|byte| ty.contains(byte)).map(with_char);
    [format!("SAME({c}, {ty})")].into_iter().chain(alternatives).collect::<Vec<_>>().join(" || ")
}

/// Spells a type that rustc printed. `__typeof__` spares us C's inside-out declarators.
fn c_type(ty: &Type) -> String {
    match ty {
        Type::Ptr(pointer) => {
            let qualifier = if matches!(pointer.mutability, PointerMutability::Const(_)) { " const" } else { "" };
            format!("__typeof__({}){qualifier} *", c_type(&pointer.elem))
        }
        Type::Array(array) => {
            let Expr::Lit(syn::ExprLit { lit: Lit::Int(len), .. }) = &array.len else { panic!("not a length") };
            format!("__typeof__({})[{len}]", c_type(&array.elem))
        }
        Type::FnPtr(function) => {
            let abi = function.abi.as_ref().and_then(|abi| abi.name.as_ref()).map_or("Rust".into(), |abi| abi.value());
            let parameters: Vec<_> = function.inputs.iter().map(|parameter| c_type(&parameter.ty)).collect();
            let parameters = if parameters.is_empty() { "void".into() } else { parameters.join(", ") };
            let result = if let ReturnType::Type(_, ty) = &function.output { c_type(ty) } else { "void".into() };
            format!("__typeof__({result}) (RUST_EXTERN_{abi} *)({parameters})")
        }
        Type::Path(ty) => named_type(&ty.path),
        _ => panic!("`sys` has a kind of type that C lacks"),
    }
}

fn named_type(path: &syn::Path) -> String {
    let last = path.segments.last().unwrap();
    let name = last.ident.to_string();
    if let PathArguments::AngleBracketed(generics) = &last.arguments {
        let GenericArgument::Type(function @ Type::FnPtr(_)) = &generics.args[0] else { panic!("{name} is not C") };
        assert_eq!(name, "Option");
        return c_type(function);
    }
    match name.as_str() {
        _ if path.segments.len() == 1 => format!("rust_{name}"),
        "c_void" => "void".into(),
        // Handles point to structs that have a tag and no typedef.
        _ if name.starts_with('_') => format!("struct {name}"),
        _ => name,
    }
}
