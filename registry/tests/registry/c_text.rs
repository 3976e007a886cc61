//! C text, as annotations and api.json hold it.

use clad_registry::c::{ArrayLength, CType, Declaration, Primitive};
use clad_registry::model::Version;

fn pointer(to: CType, to_const: bool) -> CType {
    CType::Pointer { to: Box::new(to), to_const }
}

#[test]
fn const_belongs_to_what_is_pointed_to() {
    let text = pointer(CType::Primitive(Primitive::Char), true);
    assert_eq!("const char**".parse(), Ok(pointer(text.clone(), false)));
    assert_eq!("char const* const*".parse(), Ok(pointer(text.clone(), true)));
    assert_eq!("const char* const".parse(), Ok(text.clone()));
    let length = Some(ArrayLength::Literal(3));
    assert_eq!("const char*[3]".parse(), Ok(CType::Array { of: Box::new(text), length }));
}

#[test]
fn declarations_print_in_one_spelling() {
    for (text, printed) in [
        ("unsigned  x", "unsigned int x"),
        ("unsigned char * [ ]", "unsigned char*[]"),
        ("cl_uchar uuid[CL_UUID_SIZE]", "cl_uchar uuid[CL_UUID_SIZE]"),
        ("const cl_int *const *list", "const cl_int* const* list"),
        ("void (CL_CALLBACK *)(const char *text, size_t)", "void (*)(const char* text, size_t)"),
        ("void *(*get)()", "void* (*get)(void)"),
    ] {
        assert_eq!(text.parse::<Declaration>().unwrap().to_string(), printed);
    }
}

#[test]
fn a_type_has_no_name() {
    let error = "cl_uint count".parse::<CType>().unwrap_err();
    assert_eq!(error, "cannot parse `cl_uint count`: expected only a type, found the name `count`");
}

#[test]
fn versions_have_two_or_three_parts() {
    assert_eq!("0.9.5".parse(), Ok(Version { major: 0, minor: 9, patch: 5 }));
    assert_eq!("1.2".parse::<Version>().unwrap().to_string(), "1.2.0");
    for text in ["", "1", "1.2.3.4", "1.x", "1.-2", "1.4294967296"] {
        assert!(text.parse::<Version>().unwrap_err().contains("is not a version"), "{text}");
    }
}
