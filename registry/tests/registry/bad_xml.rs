//! Files that are not an OpenCL registry at all.

use clad_registry::read_xml;

use crate::{SAMPLE, assert_says, edit, line_of, read_clean};

#[track_caller]
pub(crate) fn assert_refused(bytes: impl AsRef<[u8]>, line: usize, cause: &str) {
    assert_says(&read_xml("cl.xml", bytes.as_ref()).unwrap_err(), "cl.xml", line, cause);
}

#[test]
fn empty() {
    assert_refused("", 1, "the file is empty");
    assert_refused("<?xml version=\"1.0\"?>\n", 2, "the file is empty");
}

#[test]
fn truncated() {
    let (start, _) = SAMPLE.split_once("</commands>").unwrap();
    let cause = format!("truncated: <commands> of line {} is not closed", line_of(SAMPLE, "<commands>"));
    assert_refused(start, line_of(SAMPLE, "</commands>"), &cause);
    let (start, _) = SAMPLE.split_once("_TANGLED").unwrap();
    assert_refused(start, line_of(SAMPLE, "_TANGLED"), "malformed or truncated");
}

#[test]
fn truncated_anywhere() {
    for length in (0..SAMPLE.trim_end().len()).step_by(13) {
        assert!(read_xml("cl.xml", &SAMPLE.as_bytes()[..length]).is_err(), "{length}");
    }
}

#[test]
fn malformed() {
    for (from, to, cause) in [
        ("</enums>", "</enum>", "expected `</enums>`"),
        (r#"value="-7""#, r#"value="-7" value="-8""#, "duplicated attribute"),
        ("&amp;", "&#xD800;", "malformed"),
        ("</registry>", "</registry><registry/>", "after the end of <registry>"),
    ] {
        let (xml, line) = edit(SAMPLE, from, to);
        assert_refused(xml, line, cause);
    }
}

#[test]
fn another_api() {
    let vulkan =
        "<registry>\n<platforms/>\n<feature api=\"vulkan\" name=\"VK_VERSION_1_0\" number=\"1.0\"/></registry>";
    assert_refused(vulkan, 3, "not the OpenCL registry: its features are for `vulkan`");
    assert_refused("\n<registry/>", 2, "not the OpenCL registry: it has no <feature>");
    assert_refused("<protocol name=\"wayland\"/>", 1, "its root element is <protocol>");
}

#[test]
fn a_failed_download() {
    assert_refused("\n<!DOCTYPE html>\n<html lang=en><head><meta charset=utf-8></head></html>", 3, "an HTML page");
    assert_refused("404: Not Found", 1, "expected XML, found the text `404: Not Found`");
}

#[test]
fn another_encoding() {
    assert_refused(b"<registry>\n<comment>\xe9</comment></registry>", 2, "not UTF-8");
    let utf16: Vec<_> = "\u{feff}<registry/>".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_refused(utf16, 1, "not UTF-8");
}

#[test]
fn entities_are_never_expanded() {
    let doctype = r#"<!DOCTYPE registry [<!ENTITY one "1"><!ENTITY many "&one;&one;">]><registry>"#;
    let (declared, _) = edit(SAMPLE, "<registry>", doctype);
    assert_eq!(read_clean(&declared), read_clean(SAMPLE));
    for (from, to) in [("- 1)</type>", "- &many;)</type>"), (r#"value="-7""#, r#"value="&many;""#)] {
        let (xml, line) = edit(&declared, from, to);
        assert_refused(xml, line, "entities are never expanded");
    }
}
