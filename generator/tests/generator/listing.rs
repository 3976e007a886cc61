//! What the comparison of two listings takes for a break.

use clad_generator::listing::{Change, Listing};

const SHARED: &str = "\
sys::cl_uint | type = u32 | cl_uint | CL_VERSION_1_0
sys::cl_info | type = sys::cl_uint | cl_info | CL_VERSION_1_0
sys::cl_pair | struct { a: u32, b: u32 } | cl_pair | CL_VERSION_1_0
sys::cl_loop | type = *mut sys::cl_loop | cl_loop | CL_VERSION_1_0
";

fn compare(old: &str, new: &str) -> Vec<Change> {
    let [old, new] = [old, new].map(|lines| Listing::parse("api.txt", &format!("{SHARED}{lines}")).unwrap());
    old.compare(&new)
}

/// Whether each change is breaking.
fn verdicts(old: &str, new: &str) -> Vec<bool> {
    compare(old, new).iter().map(|change| change.breaking).collect()
}

#[track_caller]
fn assert_each(expected: &[bool], declarations: &[(&str, &str)]) {
    for (old, new) in declarations {
        let line = |declaration| format!("Loom::item | {declaration} | clItem | CL_VERSION_1_0");
        assert_eq!(verdicts(&line(old), &line(new)), expected, "{old} to {new}");
    }
}

#[test]
fn spelling_is_no_change() {
    assert_each(
        &[],
        &[
            ("fn spin(&self, r#type: u32, turns: &[u8])", "fn spin(&self, kind: u32, count: &[u8])"),
            ("type = fn(done: Option<fn(a: u8)>)", "type = fn(done: Option<fn(b: u8)>)"),
            ("const fn(a: u32, b: u32) -> u32 { a | b }", "const fn(x: u32, y: u32) -> u32 { x | y }"),
            ("const: sys::cl_info = 1", "const: ffi::c_uint = 1"),
            ("struct { a: sys::cl_info }", "struct { a: u32 }"),
        ],
    );
}

#[test]
fn a_wider_promise_is_compatible() {
    assert_each(
        &[false],
        &[
            ("unsafe fn spin(&self)", "fn spin(&self)"),
            ("object of Context: Send", "object of Context: Clone + Send + Sync"),
            ("struct { a: sys::cl_uint, b: u32 }", "type = sys::cl_pair"),
        ],
    );
}

#[test]
fn any_other_declaration_breaks() {
    assert_each(
        &[true],
        &[
            ("fn spin(&self)", "unsafe fn spin(&self)"),
            ("unsafe fn spin(&self)", "fn spin(&mut self)"),
            ("fn spin(&self, turns: u32)", "fn spin(&self, turns: u64)"),
            ("const: Self = 1", "const: Self = 2"),
            ("const: LoomInfo<u32>", "const: LoomInfo<bool>"),
            ("const fn(a: u32, b: u32) -> u32 { a << b }", "const fn(b: u32, a: u32) -> u32 { a << b }"),
            ("object of Context: Clone + Send + Sync", "object of Context: Send"),
            ("struct { a: u32 }", "struct { b: u32 }"),
            ("struct { a: u32 }", "type = sys::cl_pair"),
            ("type = sys::cl_loop", "type = u32"),
        ],
    );
}

#[test]
fn a_changed_alias_is_reported_on_its_own_line() {
    let lines =
        |ty, name| format!("sys::cl_x | type = {ty} | cl_x | cl_a\nLoom::f | fn f({name}: sys::cl_x) | clF | cl_a");
    let changes = compare(&lines("u32", "a"), &lines("u64", "b"));
    assert_eq!(changes.iter().map(|it| (&*it.path, it.breaking)).collect::<Vec<_>>(), [("sys::cl_x", true)]);
}

#[test]
fn items_come_go_and_change_their_standing() {
    let line = |standing| format!("Loom::X | const: Self = 1 | CL_X | {standing}");
    assert_eq!(verdicts("", &line("cl_a")), [false]);
    assert_eq!(verdicts(&line("cl_a"), ""), [true]);
    assert_eq!(verdicts(&line("cl_a"), &line("cl_a deprecated")), [false]);
    assert_eq!(verdicts(&line("cl_a"), &line("cl_b")), [false; 0]);
    assert_eq!(verdicts(&line("cl_b experimental"), &line("cl_a")), [false]);
    let [demoted] = &compare(&line("cl_a"), &line("cl_b experimental"))[..] else { panic!("not one change") };
    assert!(demoted.breaking && !demoted.experimental);
}

#[test]
fn an_extension_becomes_experimental_once() {
    let lines =
        |mark| format!("Extension::A | const: Self | cl_a | cl_a{mark}\nLoom::X | const: Self = 1 | CL_X | cl_a{mark}");
    assert_eq!(verdicts(&lines(""), &lines(" experimental")), [true]);
}

#[test]
fn a_resaved_listing_is_the_same_and_a_damaged_one_is_refused() {
    let parse = |text: &str| Listing::parse("api.txt", text);
    let resaved = format!("\u{feff}# A comment\n\n{SHARED}").replace('\n', "\r\n");
    assert_eq!(parse(SHARED).unwrap().compare(&parse(&resaved).unwrap()), []);
    assert!(parse(&format!("{SHARED}<<<<<<< HEAD")).unwrap_err().starts_with("api.txt:5: expected"));
}
