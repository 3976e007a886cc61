//! What a sound cl.xml resolves to.

use clad_registry::c::Primitive;
use clad_registry::model::{Deprecation, Member, Type, Value};

use crate::{SAMPLE, assert_says, edit, read, read_clean, with_constant};

#[test]
fn types_take_each_form() {
    let types = read_clean(SAMPLE).types;
    assert_eq!(types["cl_int"].definition, Type::Alias("int32_t".parse().unwrap()));
    assert_eq!(types["cl_loom"].definition, Type::Handle { tag: "_cl_loom".into() });
    assert_eq!(types["cl_pattern"].definition, Type::Opaque);
    assert_eq!(types["Canvas"].definition, Type::Foreign);
    let field = |text: &str| text.parse().unwrap();
    let members = vec![
        Member::Field(field("char label[CL_LABEL_SIZE]")),
        Member::Field(field("const cl_pattern* type")),
        Member::AnonymousUnion(vec![field("cl_loom loom"), field("cl_uint index")]),
    ];
    assert_eq!(types["cl_yarn"].definition, Type::Struct(members));
    assert!(["stdint", "paint/canvas.h", "unsigned int"].iter().all(|&name| !types.contains_key(name)));
}

#[test]
fn array_parameters_become_pointers() {
    let commands = read_clean(SAMPLE).commands;
    assert_eq!(
        commands["clCreateLoom"].definition.signature.to_string(),
        "cl_loom (cl_loom_flags flags, const size_t* size, void (*pfn_notify)(void** knots, void*), cl_int* errcode_ret)"
    );
    assert_eq!(commands["clOilLooms"].definition.signature.parameters, []);
}

#[test]
fn expressions_have_the_values_and_types_of_c() {
    use Primitive::*;
    for (text, value) in [
        ("010 + 0x10 + +10", Value::Integer(34, Int)),
        ("1 + 2 * 3 << 1 | 1", Value::Integer(15, Int)),
        ("7 - 2 - 1", Value::Integer(4, Int)),
        ("6 & 3 ^ 1", Value::Integer(3, Int)),
        ("-8 >> 1", Value::Integer(-4, Int)),
        ("(CL_ROW_BITS) - 1", Value::Integer(9, Int)),
        ("(-2147483647-1)", Value::Integer(i32::MIN.into(), Int)),
        ("2147483648", Value::Integer(1 << 31, Int64)),
        ("0x80000000", Value::Integer(1 << 31, UnsignedInt)),
        ("(0xAA << 24)", Value::Integer(0xAA00_0000, UnsignedInt)),
        ("~0U", Value::Integer(u32::MAX.into(), UnsignedInt)),
        ("-1 + 0U", Value::Integer(u32::MAX.into(), UnsignedInt)),
        ("-1LL + 0U", Value::Integer(-1, Int64)),
        ("~(uint8_t)257", Value::Integer(-2, Int)),
        ("((int64_t) -0x7FFFFFFFFFFFFFFFLL - 1LL)", Value::Integer(i64::MIN.into(), Int64)),
        ("0xFFFFFFFFFFFFFFFFULL * 0xFFFFFFFFFFFFFFFFULL", Value::Integer(1, Uint64)),
        ("CL_ALL_BITS", Value::Integer(u64::MAX.into(), Uint64)),
        ("SIZE_MAX - 1", Value::PerPointerWidth { bits32: (1 << 32) - 2, bits64: (1 << 64) - 2, ty: Size }),
        ("CL_LOOM_TAG", Value::PerPointerWidth { bits32: 0x11, bits64: 0x11 << 32, ty: Intptr }),
        ("(size_t)3", Value::Integer(3, Size)),
        ("1.1920928955078125e-7f", Value::Float(f32::EPSILON)),
        ("1.7976931348623158e+308", Value::Double(f64::MAX)),
        ("-.5f * 2", Value::Float(-1.0)),
        ("0.5f + 1.0", Value::Double(1.5)),
        ("((double) 1e500)", Value::Double(f64::INFINITY)),
        ("CL_NAN", Value::Float(f32::NAN)),
    ] {
        assert_eq!(read_clean(&with_constant(text)).constants["CL_X"].definition.value, value, "{text}");
    }
}

#[test]
fn a_constant_is_typed_by_its_comment_then_its_cast_then_its_group() {
    let constants = read_clean(SAMPLE).constants;
    let types = |name: &str| constants[name].definition.types.join(" ");
    assert_eq!(types("CL_LOOM_FAST"), "cl_yarn_flags cl_loom_flags");
    assert_eq!(types("CL_ALL_BITS"), "cl_bitfield");
    assert_eq!(types("CL_LOOM_QUIET_EXT"), "cl_loom_flags");
    assert_eq!(types("CL_INFINITY"), "");
    let statuses: Vec<_> = constants.iter().filter(|(_, item)| item.definition.status).map(|(name, _)| name).collect();
    assert_eq!(statuses, ["CL_SUCCESS", "CL_TANGLED"]);
}

#[test]
fn origins_are_ranked_and_inherited() {
    let registry = read_clean(SAMPLE);
    assert_eq!(registry.constants["CL_LOOM_WIDTH"].origins, ["CL_VERSION_2_0", "cl_ext_quiet", "cl_ext_dye"]);
    assert_eq!(registry.types["cl_loom"].origins, ["CL_VERSION_1_2"]);
    assert_eq!(registry.types["cl_int"].origins, ["CL_VERSION_1_2", "cl_ext_dye"]);
    assert_eq!(registry.constants["CL_LABEL_SIZE"].origins, ["cl_ext_dye"]);
    assert!(registry.types["cl_yarn_flags"].origins.is_empty());
    assert!(!registry.constants.contains_key("CL_SPARE") && !registry.extensions.contains_key("cl_ext_withdrawn"));
}

#[test]
fn deprecation_comes_from_suffixes_and_comments() {
    let registry = read_clean(SAMPLE);
    let since_2_0 = Some(Deprecation::Since("2.0".parse().unwrap()));
    assert_eq!(registry.commands["clOilLooms"].deprecation, since_2_0);
    assert_eq!(registry.constants["CL_LOOM_AGE"].deprecation, since_2_0);
    assert_eq!(registry.commands["clDyeEXT"].deprecation, Some(Deprecation::Unversioned));
    assert_eq!(registry.commands["clCreateLoom"].deprecation, None);
}

#[test]
fn only_a_plain_condition_demands_a_version() {
    for (condition, version) in [
        (r#"depends="cl_ext_quiet+CL_VERSION_2_0""#, "2.0".parse().ok()),
        (r#"feature="CL_VERSION_1_2""#, "1.2".parse().ok()),
        (r#"depends="cl_ext_quiet,CL_VERSION_2_0""#, None),
        (r#"condition="!defined(CL_VERSION_2_0)""#, None),
    ] {
        let (xml, _) = edit(SAMPLE, r#"condition="defined(CL_VERSION_2_0)""#, condition);
        assert_eq!(read_clean(&xml).commands["clDyeEXT"].definition.needs_version, version, "{condition}");
    }
}

#[test]
fn other_spellings_change_nothing() {
    let unindented = SAMPLE.lines().map(str::trim).collect::<Vec<_>>().join("\n");
    let (types, rest) = SAMPLE.split_at(SAMPLE.find("<enums").unwrap());
    let (head, types) = types.split_at(types.find("<types>").unwrap());
    let gnu_union = "#ifdef __GNUC__\n__extension__ /* quiet */\n#endif\nunion {";
    let second_feature = r#"</require></feature><feature name="CL_VERSION_1_2" number="1.2"><require comment="Error"#;
    for (name, xml) in [
        ("CRLF", SAMPLE.replace('\n', "\r\n")),
        ("BOM", format!("\u{feff}{SAMPLE}")),
        ("tabs", SAMPLE.replace("    ", "\t")),
        ("no indentation", unindented),
        ("one line", SAMPLE.replace('\n', " ")),
        ("a line for each tag", SAMPLE.replace('>', ">\n  ").replace("</", "\n</")),
        ("single quotes", SAMPLE.replace('"', "'")),
        ("attribute order", SAMPLE.lines().map(reverse_attributes).collect::<Vec<_>>().join("\n")),
        ("section order", format!("{head}{}", rest.replace("</registry>", &format!("{types}</registry>")))),
        ("character references", SAMPLE.replace("&lt;", "&#60;").replace("&amp;", "<![CDATA[&]]>")),
        ("comments", SAMPLE.replace("</name>", "</name><!-- x --><comment>int y</comment>")),
        ("repeated types", format!("{head}{types}{types}{rest}")),
        ("a version in two parts", edit(SAMPLE, "</require>\n        <require comment=\"Error", second_feature).0),
        ("a GNU union", edit(SAMPLE, "union {", gnu_union).0),
        ("provisional", edit(SAMPLE, "experimental", "provisional").0),
        ("requires", edit(SAMPLE, r#"depends="CL_VERSION_1_2+"#, r#"requires="CL_VERSION_1_2,"#).0),
    ] {
        assert_ne!(xml, SAMPLE, "{name}");
        assert_eq!(read_clean(&xml), read_clean(SAMPLE), "{name}");
    }
}

/// Reverses the attributes of the first tag on a line.
fn reverse_attributes(line: &str) -> String {
    let Some((start, rest)) = line.trim_start().split_once(' ').filter(|(start, _)| !start.contains(['>', '?'])) else {
        return line.to_owned();
    };
    let Some((attributes, end)) = rest.rsplit_once('"').filter(|(attributes, _)| !attributes.contains('>')) else {
        return line.to_owned();
    };
    let reversed: Vec<_> = attributes.rsplit("\" ").collect();
    format!("{start} {}\"{end}", reversed.join("\" "))
}

#[test]
fn unknown_markup_is_one_warning_of_each_kind() {
    for (from, to, cause) in [
        ("<enum name", r#"<enum colour="red" name"#, "unknown attribute `colour` of <enum>"),
        ("</proto>", "</proto><alias><of>int</of></alias>", "unknown element <alias> in <command>"),
    ] {
        let reading = read(&SAMPLE.replace(from, to));
        assert_eq!((reading.warnings.len(), reading.defects.len()), (1, 0));
        assert_says(&reading.warnings[0], "cl.xml", edit(SAMPLE, from, to).1, cause);
        assert_eq!(reading.registry, read_clean(SAMPLE));
    }
}
