//! Faults that are confined to one entry.

use clad_registry::model::Registry;

use crate::{SAMPLE, assert_says, edit, line_of, read, read_clean, with_constant};

/// Checks that a file has this one defect, and that what is left of it is a valid registry.
#[track_caller]
pub(crate) fn assert_defect(xml: &str, line: usize, cause: &str) {
    let reading = read(xml);
    assert_eq!(reading.defects.len(), 1, "{cause}: {:#?}", reading.defects);
    assert_says(&reading.defects[0], "cl.xml", line, cause);
    assert_eq!(Registry::from_json("api.json", &reading.registry.to_json()), Ok(reading.registry));
}

/// Each case is an edit of the sample, and the defect on that line.
#[track_caller]
fn assert_defects(cases: &[(&str, &str, &str)]) {
    for (from, to, cause) in cases {
        let (xml, line) = edit(SAMPLE, from, to);
        assert_defect(&xml, line, cause);
    }
}

#[test]
fn unparsable_declarations() {
    assert_defects(&[
        ("<type>uint32_t</type>", "unsigned long", "`cl_uint`: cannot parse `typedef unsigned long cl_uint ;`"),
        ("</name>[2]", "</name>[2", "`clCreateLoom`: cannot parse `const size_t size [2`: expected `]`, found the end"),
        ("</name>[2]", "</name>[2.5]", "the length of an array must be an integer"),
        ("knots[], void*", "knots[] void*", "expected `,` or `)`, found `void`"),
        ("cl_uint index;", "cl_uint index", "`cl_yarn`: cannot parse"),
        ("union {", "/* union {", "a comment has no end"),
        ("<type>cl_int</type> <name>clDyeEXT", "* <name>clDyeEXT", "expected a type, found `*`"),
        ("(column, row)", "(column, 1)", "expected a name, found `1`"),
        ("struct _cl_loom* <name>cl_loom</name>", "<name>cl_loom</name> other", "does not declare the name"),
        (r#"category="struct""#, r#"category="union""#, "the category `union` is unknown"),
    ]);
}

#[test]
fn unparsable_values() {
    assert_defects(&[
        (r#"value="-7""#, r#"value="-""#, "`CL_TANGLED`: cannot parse `-`: expected a value"),
        (r#"value="-7""#, r#"value="7 7""#, "expected the end, found `7`"),
        (r#"value="-7""#, r#"value="0x1G""#, "`0x1G` is not a number"),
        (r#"value="-7""#, r#"value="18446744073709551616""#, "at most 64 bits"),
        (r#"value="-7""#, "", "either `value` or `bitpos`"),
        (r#"bitpos="40""#, r#"bitpos="64""#, "not a number from 0 to 63"),
        (r#"revision="0.9.5""#, r#"revision="new""#, "`cl_ext_dye`: `new` is not a version"),
    ]);
}

#[test]
fn values_that_c_does_not_define() {
    for (value, cause) in [
        ("2147483647 + 1", "2147483648 overflows `int`"),
        ("3 << 31", "overflows `int`"),
        ("1 << 32", "cannot shift `int` by 32 bits"),
        ("1 >> -1", "cannot shift `int` by -1 bits"),
        ("1.0 | 1", "`|` needs integers"),
        ("~1.0", "`~` needs an integer"),
        ("(int)1.5", "cannot cast `double` to `int`"),
        ("(cl_loom)0", "cannot cast to `cl_loom`"),
        ("cl_int", "`cl_int` is not a constant"),
        ("SIZE_MAX * 1.0", "only the value of an integer may depend on the width of a pointer"),
    ] {
        assert_defect(&with_constant(value), line_of(SAMPLE, "<unused"), cause);
    }
}

#[test]
fn cycles() {
    assert_defects(&[
        ("<type>uint32_t</type>", "<type>cl_uint</type>", "`cl_uint`: its definition is a cycle, through `cl_uint`"),
        (r#"value="-7""#, r#"value="CL_TANGLED + 1""#, "its definition is a cycle, through `CL_TANGLED`"),
    ]);
    for (from, to, names) in [
        ("<type>uint64_t</type>", "<type>cl_loom_flags</type>", ["`cl_bitfield`", "`cl_loom_flags`"]),
        ("((cl_float) 1e50)", "CL_NAN", ["`CL_INFINITY`", "`CL_NAN`"]),
    ] {
        let defects = read(&edit(SAMPLE, from, to).0).defects;
        let [defect] = &defects[..] else { panic!("{defects:#?}") };
        assert!(
            defect.message.contains("a cycle") && names.iter().all(|name| defect.message.contains(name)),
            "{defect}"
        );
    }
}

#[test]
fn undefined_references() {
    assert_defects(&[
        ("<type>uint32_t</type>", "<type>cl_unit</type>", "`cl_uint`: `cl_unit` is not defined"),
        ("<type>uint32_t</type>", "<type>CL_ROW_BITS</type>", "`CL_ROW_BITS` is not a type"),
        (r#"value="-7""#, r#"value="CL_LOST""#, "`CL_TANGLED`: `CL_LOST` is not defined"),
        ("((knot) &amp; CL_ROW_MASK)", "((knot) &amp; mask)", "`CL_ROW`: `mask` is not defined"),
        (
            r#"<enum name="CL_WHOLE"/>"#,
            r#"<enum name="CL_HOLE"/>"#,
            "CL_VERSION_2_0 requires it, but no <enum> defines",
        ),
        (r#"<type name="cl_loom"/>"#, r#"<command name="cl_loom"/>"#, "no <command> defines it"),
        ("+cl_ext_quiet", "+cl_ext_lost", "`cl_ext_lost` is not a version or an extension"),
    ]);
}

#[test]
fn definitions_that_c_rejects() {
    let (yarn, dye) = (line_of(SAMPLE, "name=\"cl_yarn\""), line_of(SAMPLE, "<name>clDyeEXT") - 1);
    for (from, to, line, cause) in [
        ("<name>canvas</name>", "<name>yarn</name>", dye, "two parameters are named `yarn`"),
        ("<name>canvas</name>", "", dye, "a parameter has no name"),
        ("<type>Canvas</type>*", "void", dye, "`void` has no size"),
        ("cl_uint index;", "cl_uint label;", yarn, "two members are named `label`"),
        ("cl_loom loom; cl_uint index;", "", yarn, "must have a member"),
        ("<enum>CL_LABEL_SIZE</enum>", "", yarn, "`char[]` has no size"),
        ("<enum>CL_LABEL_SIZE</enum>", "CL_TANGLED", yarn, "`CL_TANGLED` is not the length of an array"),
    ] {
        assert_defect(&edit(SAMPLE, from, to).0, line, cause);
    }
    assert_defects(&[
        ("((knot) &amp; CL_ROW_MASK)", "((knot) * CL_THIRD)", "`CL_THIRD` is not an integer"),
        ("\"cl_ext_loud\"", "\"cl-ext-loud\"", "`cl-ext-loud` is not a name that C allows"),
        ("\"cl_ext_loud\"", "\"cl_ext_dye\"", "it is also defined on line"),
        ("<unused", r#"<enum name="CL_TANGLED" value="-8"/><unused"#, "defines it differently"),
    ]);
}

#[test]
fn a_defect_skips_its_entry_and_what_depends_on_it() {
    let reading = read(&edit(SAMPLE, r#"value="16""#, r#"value="sixteen""#).0);
    let mut expected = read_clean(SAMPLE);
    expected.constants.remove("CL_LABEL_SIZE");
    expected.types.remove("cl_yarn");
    expected.commands.remove("clDyeEXT");
    assert_eq!(reading.registry, expected);
    let warnings: Vec<_> = reading.warnings.iter().map(|warning| &warning.message).collect();
    assert_eq!(
        warnings,
        [
            "`cl_yarn`: skipped, since it depends on `CL_LABEL_SIZE`",
            "`clDyeEXT`: skipped, since it depends on `cl_yarn`"
        ]
    );
}

#[test]
fn a_fault_in_what_nothing_requires_is_a_warning() {
    for (from, to, cause) in [
        (r#"name="CL_SPARE" value"#, r#"name="Kept for later" value"#, "not a name that C allows"),
        (r#"value="0x1002""#, r#"value="?""#, "cannot parse `?`"),
        ("<commands>", "<commands><command/>", "an entry with no name: a <command> must have a <proto>"),
        ("<commands>", "<commands><command><proto>int <name>clIdle</name></proto></command>", "in no version"),
    ] {
        let (xml, line) = edit(SAMPLE, from, to);
        let reading = read(&xml);
        assert_eq!((reading.warnings.len(), reading.defects.len()), (1, 0), "{to}");
        assert_says(&reading.warnings[0], "cl.xml", line, cause);
        assert_eq!(reading.registry, read_clean(SAMPLE));
    }
}
