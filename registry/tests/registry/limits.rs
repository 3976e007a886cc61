//! Input that is too large or too deep is refused, and input that is merely long is read.

use clad_registry::c::{CType, Expression, Primitive};
use clad_registry::limits::{MAX_FILE_BYTES, MAX_NESTING, MAX_TOKENS, MAX_XML_NODES};
use clad_registry::model::{Registry, Value};

use crate::bad_xml::assert_refused;
use crate::defects::assert_defect;
use crate::{SAMPLE, assert_says, edit, line_of, read, read_clean, with_constant};

#[test]
fn file_size() {
    let text = " ".repeat(MAX_FILE_BYTES + 1);
    assert_refused(&text, 1, "larger than 64 MiB");
    assert_says(&Registry::from_json("api.json", &text).unwrap_err(), "api.json", 1, "larger than 64 MiB");
}

#[test]
fn element_count() {
    let xml = format!("<registry><comment>{}</comment></registry>", "<a/>".repeat(MAX_XML_NODES));
    assert_refused(xml, 1, "more than 1000000 elements and attributes");
}

#[test]
fn element_nesting() {
    let nested = |depth| edit(SAMPLE, "An invented", &("<a>".repeat(depth) + &"</a>".repeat(depth)));
    read_clean(&nested(MAX_NESTING - 2).0);
    let (xml, line) = nested(MAX_NESTING - 1);
    assert_refused(xml, line, "elements nest more than 64 deep");
}

#[test]
fn nesting_in_c_text() {
    for (open, close) in [("(", ")"), ("-", ""), ("~", ""), ("(int)", "")] {
        let nested = |depth| format!("{}1{}", open.repeat(depth), close.repeat(depth)).parse::<Expression>();
        assert!(nested(MAX_NESTING).is_ok(), "{open}");
        assert!(nested(MAX_NESTING + 1).unwrap_err().ends_with("it nests more than 64 deep"), "{open}");
    }
    for (open, close) in [("", "*"), ("void (*)(", ")")] {
        let nested = |depth| format!("{}int{}", open.repeat(depth), close.repeat(depth)).parse::<CType>();
        assert!(nested(MAX_NESTING).is_ok(), "{open}");
        assert!(nested(MAX_NESTING + 1).unwrap_err().ends_with("it nests more than 64 deep"), "{open}");
    }
}

#[test]
fn length_of_an_expression() {
    let sum = |terms| with_constant(&vec!["1"; terms].join("+"));
    let longest = MAX_TOKENS / 2;
    let value = read_clean(&sum(longest)).constants["CL_X"].definition.value;
    assert_eq!(value, Value::Integer(longest as i128, Primitive::Int));
    assert_defect(&sum(100_000), line_of(SAMPLE, "<unused"), "...`: it has more than 1024 tokens");
}

/// `CL_X` is the end of a chain of constants, cast to the end of a chain of typedefs. The chains start as given.
fn chains(first_type: &str, first_value: &str) -> String {
    let (mut types, mut constants) = (String::from("<types>"), String::new());
    let (mut ty, mut value) = (first_type.to_owned(), first_value.to_owned());
    for link in (0..5000).rev() {
        types += &format!(r#"<type category="define">typedef {ty} <name>cl_t{link}</name>;</type>"#);
        constants += &format!(r#"<enum name="CL_C{link}" value="{value} + 1"/>"#);
        (ty, value) = (format!("cl_t{link}"), format!("CL_C{link}"));
    }
    with_constant("(cl_t0)CL_C0").replacen("<types>", &types, 1).replacen("<unused", &(constants + "<unused"), 1)
}

#[test]
fn long_chains_need_no_stack() {
    let small_stack = std::thread::Builder::new().stack_size(128 << 10);
    let thread = small_stack.spawn(|| {
        let registry = read_clean(&chains("uint16_t", "0"));
        assert_eq!(registry.constants["CL_X"].definition.value, Value::Integer(5000, Primitive::Uint16));
        let cycles = read(&chains("cl_t0", "CL_C0")).defects;
        assert_eq!(cycles.iter().map(|defect| defect.message.contains("a cycle")).collect::<Vec<_>>(), [true, true]);
    });
    thread.unwrap().join().unwrap();
}
