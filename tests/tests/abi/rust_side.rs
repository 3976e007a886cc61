//! What rustc knows about each item of a `sys` module, on any target, without running anything.
//!
//! The source gives only the names. A probe crate passes each item's type and numbers to a generic marker and takes
//! the marker's `type_name`, so the answers stand as text in the compiler's output, with every alias resolved.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use syn::{Field, Item, ItemStruct, ItemUnion, Type, Visibility};

const PROBE: &str = "
    #![no_std]
    use core::{any::type_name, marker::PhantomData, mem::offset_of};
    struct Fact<const ID: usize, const FIRST: i128, const SECOND: u64, T>(T);
    fn fact<const ID: usize, const FIRST: i128, const SECOND: u64, T>(_: PhantomData<T>) -> &'static str {
        type_name::<Fact<ID, FIRST, SECOND, T>>()
    }
    fn value<T>(_: T) -> PhantomData<T> { PhantomData }
    fn field<S, T>(_: fn(&S) -> *const T) -> PhantomData<T> { PhantomData }
";

/// The field that holds a struct's anonymous union.
const ANONYMOUS: &str = "anonymous";

/// Arguments for the version macros: small, as large as an `int` can pack, and wider than each field.
const ARGUMENTS: [[u32; 3]; 3] = [[3, 1, 2], [0x1FF, 0x3FF, 0xFFF], [0x9234_5678, 0x567, 0x1ABC]];

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Subject {
    /// A constant, or a call of a version macro. Its numbers are its value as an integer, and the bits of an `f64`.
    Value(String),
    /// Its numbers are its size and alignment.
    Alias(String),
    /// A struct. Its numbers are its size and alignment.
    Record(String),
    /// Its first number is its offset. A member of an anonymous union has a path of two names.
    Field { record: String, path: String },
    /// A field of one of clad's own tables, which have no twin in C.
    Slot { table: String, command: String },
}

pub(crate) struct Fact {
    pub(crate) subject: Subject,
    pub(crate) numbers: (i128, u64),
    pub(crate) ty: Type,
}

/// The facts of the module in `folder`, whose `mod.rs` exports every public item of its files.
pub(crate) fn facts(folder: &Path) -> Vec<Fact> {
    let files = fs::read_dir(folder).unwrap().map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap());
    let items = files.flat_map(|text| syn::parse_file(&text).unwrap().items);
    let subjects = Vec::from_iter(items.flat_map(|item| subjects_of(&item)).collect::<BTreeSet<_>>());

    let output = compile(folder, &subjects);
    let names = output.lines().filter_map(|line| line.split_once(r#"c"probe::Fact<"#)?.1.rsplit_once(">\""));
    let facts: Vec<_> = names.map(|(arguments, _)| parse_fact(arguments, &subjects)).collect();
    assert_eq!(facts.len(), subjects.len(), "rustc did not print every fact");
    facts
}

fn subjects_of(item: &Item) -> Vec<Subject> {
    match item {
        Item::Const(item) if is_public(&item.vis) => vec![Subject::Value(item.ident.to_string())],
        Item::Type(item) if is_public(&item.vis) => vec![Subject::Alias(item.ident.to_string())],
        Item::Struct(item) if is_public(&item.vis) => struct_subjects(item),
        Item::Union(item) if is_public(&item.vis) => union_subjects(item),
        Item::Fn(item) if is_public(&item.vis) && item.sig.constness.is_some() => {
            let call = |arguments: [u32; 3]| {
                let arguments = arguments.map(|argument| format!("{argument:#X}"));
                Subject::Value(format!("{}({})", item.sig.ident, arguments[..item.sig.inputs.len()].join(", ")))
            };
            ARGUMENTS.map(call).into()
        }
        _ => vec![],
    }
}

fn struct_subjects(item: &ItemStruct) -> Vec<Subject> {
    let (name, fields) = (item.ident.to_string(), public_names(&item.fields));
    // Without public fields it is opaque, and has no layout to compare.
    let mut subjects = if fields.is_empty() { vec![] } else { vec![Subject::Record(name.clone())] };
    let is_table = name.starts_with(char::is_uppercase);
    subjects.extend(fields.into_iter().filter(|field| field != ANONYMOUS).map(|field| match is_table {
        true => Subject::Slot { table: name.clone(), command: field },
        false => Subject::Field { record: name.clone(), path: field },
    }));
    subjects
}

/// In C, the members of an anonymous union belong to the struct around it.
fn union_subjects(item: &ItemUnion) -> Vec<Subject> {
    let name = item.ident.to_string();
    let record = name.strip_suffix(&format!("_{ANONYMOUS}")).expect("a union that is not anonymous");
    let member = |name| Subject::Field { record: record.into(), path: format!("{ANONYMOUS}.{name}") };
    public_names(&item.fields.named).into_iter().map(member).collect()
}

fn public_names<'a>(fields: impl IntoIterator<Item = &'a Field>) -> Vec<String> {
    let public = fields.into_iter().filter(|field| is_public(&field.vis));
    public.map(|field| field.ident.as_ref().unwrap().to_string()).collect()
}

fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

fn probe(id: usize, subject: &Subject) -> String {
    let (first, second, ty) = match subject {
        Subject::Value(name) => {
            (format!("sys::{name}"), format!("(sys::{name} as f64).to_bits()"), format!("value(sys::{name})"))
        }
        Subject::Alias(name) | Subject::Record(name) => (
            format!("size_of::<sys::{name}>()"),
            format!("align_of::<sys::{name}>()"),
            format!("PhantomData::<sys::{name}>"),
        ),
        Subject::Field { record, path } | Subject::Slot { table: record, command: path } => (
            format!("offset_of!(sys::{record}, {path})"),
            "0".into(),
            format!("field(|record: &sys::{record}| &raw const record.{path})"),
        ),
    };
    format!("pub fn probe{id}() -> &'static str {{ fact::<{id}, {{ {first} as _ }}, {{ {second} as _ }}, _>({ty}) }}\n")
}

/// Returns the probe crate as LLVM's text.
fn compile(folder: &Path, subjects: &[Subject]) -> String {
    let scratch = tempfile::tempdir().unwrap();
    let probes: String = subjects.iter().enumerate().map(|(id, subject)| probe(id, subject)).collect();
    let source = format!("{PROBE} #[path = {:?}] pub mod sys;\n{probes}", folder.join("mod.rs"));
    fs::write(scratch.path().join("probe.rs"), source).unwrap();

    let output = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()))
        .args(["--edition=2024", "--crate-type=lib", "--emit=llvm-ir=-", "--cap-lints=allow"])
        .args(["--cfg", r#"feature="experimental""#, "--out-dir"])
        .args([scratch.path(), &scratch.path().join("probe.rs")])
        .args(env::var("CLAD_ABI_TARGET").map(|target| format!("--target={target}")))
        .output()
        .expect("cannot run rustc");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Reads `ID, FIRST, SECOND, TYPE`, in which LLVM has escaped each quotation mark.
fn parse_fact(arguments: &str, subjects: &[Subject]) -> Fact {
    let [id, first, second, ty] = arguments.splitn(4, ", ").collect::<Vec<_>>()[..] else { panic!("{arguments}") };
    Fact {
        subject: subjects[id.parse::<usize>().unwrap()].clone(),
        // Large floats saturate, and rustc prints that limit by name.
        numbers: (if first == "i128::MAX" { i128::MAX } else { first.parse().unwrap() }, second.parse().unwrap()),
        ty: syn::parse_str(&ty.replace(r"\22", "\"")).unwrap(),
    }
}
