//! api.json.

use clad_registry::model::Registry;

use crate::{SAMPLE, assert_says, edit, line_of, read_clean};

/// The sample as the first release stored it. Never update this file: every later release must open it.
pub(crate) const FORMAT_1: &str = include_str!("../fixtures/format-1/api.json");

#[track_caller]
fn assert_refused(json: &str, line: usize, cause: &str) {
    assert_says(&Registry::from_json("api.json", json).unwrap_err(), "api.json", line, cause);
}

#[test]
fn format_1_opens() {
    assert_eq!(Registry::from_json("api.json", FORMAT_1), Ok(read_clean(SAMPLE)));
}

#[test]
fn the_committed_file_is_written_back_unchanged() {
    let json = include_str!("../../api.json");
    assert!(Registry::from_json("api.json", json).unwrap().to_json() == json);
}

#[test]
fn each_item_has_a_line() {
    let registry = read_clean(SAMPLE);
    let Registry { versions, extensions, types, constants, macros, commands } = &registry;
    let items = versions.len() + extensions.len() + types.len() + constants.len() + macros.len() + commands.len();
    assert_eq!(registry.to_json().lines().filter(|line| line.starts_with("    \"")).count(), items);
}

#[test]
fn other_spellings_change_nothing() {
    let tree: serde_json::Value = serde_json::from_str(FORMAT_1).unwrap();
    for json in [format!("\u{feff}{FORMAT_1}"), FORMAT_1.replace('\n', "\r\n"), format!("{tree}"), format!("{tree:#}")]
    {
        assert_eq!(Registry::from_json("api.json", &json), Ok(read_clean(SAMPLE)));
    }
}

#[test]
fn the_format_is_checked_before_the_rest() {
    assert_refused(r#"{"format": 2, "novelty": []}"#, 1, "this is format 2");
    assert_refused("{}", 1, "the `format` key is missing");
    assert_refused("", 1, "EOF");
    assert_refused(FORMAT_1.split_once("\"macros\"").unwrap().0, line_of(FORMAT_1, "\"macros\""), "EOF");
}

#[test]
fn edits_are_held_to_the_rules_of_the_model() {
    for (from, to, cause) in [
        (r#""macros""#, r#""marcos""#, "unknown field `marcos`"),
        (r#""status":true"#, r#""state":true"#, "`CL_SUCCESS`: unknown field `state`"),
        (r#""alias":"int32_t""#, r#""alias":"int32_t(""#, "`cl_int`: cannot parse"),
        (r#""alias":"int32_t""#, r#""alias":"cl_lost""#, "`cl_lost` is not defined"),
        (r#""alias":"int32_t""#, r#""alias":"cl_int""#, "a cycle"),
        (r#""alias":"int32_t""#, r#""alias":"int32_t","size":4"#, "an object whose one key names its kind"),
        (r#""_cl_loom""#, r#""a; b""#, "`a; b` is not a name that C allows"),
        (r#""CL_THIRD""#, r#""CL THIRD""#, "is not a name that C allows"),
        (r#""cl_ext_loud""#, r#""../loud""#, "is not a name that C allows"),
        (r#""CL_THIRD""#, r#""CL_SUCCESS""#, "it is also defined on line"),
        (r#""CL_THIRD""#, r#""cl_float""#, "it is also defined on line"),
        (r#"["int","-7"]"#, r#"["uint8_t","-7"]"#, "is not a C type and a number that it holds"),
        (r#""types":["cl_bitfield"]"#, r#""types":["cl_float"]"#, "`cl_float` is not an integer typedef"),
        (r#""origins":["cl_ext_quiet"]"#, r#""origins":["cl_ext_lost"]"#, "not a version or an extension"),
        (r#""2.0.0"},"origins":["cl_ext_dye"]"#, r#""2.0.0"},"origins":[]"#, "in no version or extension"),
        (r#""promoted_to":"CL_VERSION_2_0""#, r#""promoted_to":"CL_VERSION_9_0""#, "not a version or an extension"),
    ] {
        let (json, line) = edit(FORMAT_1, from, to);
        assert_refused(&json, line, cause);
    }
}
