//! Misuse that must not compile.
//!
//! Each file in `cases/` is a library that may use `clad`. A line that must be refused ends in a comment such as
//! `//~ E0277 cannot be shared`: the error's code, or `error` if it has none, and then any part of its message. No
//! other line may have an error. Give each misuse a function of its own, since one error can hide another.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// The line, the code and the message of an error.
type Refusal = (usize, String, String);

fn errors(source: &Path, library: &Path) -> Vec<Refusal> {
    let scratch = tempfile::tempdir().unwrap();
    let output = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()))
        .args(["--edition=2024", "--crate-type=lib", "--emit=metadata", "--error-format=short", "-Awarnings"])
        .arg(format!("--out-dir={}", scratch.path().display()))
        .arg(format!("-Ldependency={}", library.parent().unwrap().display()))
        .arg(format!("--extern=clad={}", library.display()))
        .arg(source)
        .output()
        .unwrap();
    let text = String::from_utf8_lossy(&output.stderr);
    let parse = |line: &str| {
        let (place, rest) = line.split_once(": error")?;
        let (code, message) = rest.split_once(": ")?;
        let code = if code.is_empty() { "error" } else { code.trim_matches(['[', ']']) };
        Some((place.rsplit(':').nth(1)?.parse().ok()?, code.to_owned(), message.to_owned()))
    };
    let errors: Vec<_> = text.lines().filter_map(parse).collect();
    if errors.is_empty() && !output.status.success() {
        vec![(0, "error".to_owned(), text.into_owned())]
    } else {
        errors
    }
}

/// How the errors of a case differ from its comments.
fn mismatches(source: &Path, library: &Path) -> Vec<String> {
    let text = fs::read_to_string(source).unwrap();
    let marks = text.lines().zip(1..).filter_map(|(text, line)| {
        let mark = text.split_once("//~ ")?.1.trim_end();
        let (code, part) = mark.split_once(' ').unwrap_or((mark, ""));
        Some((line, code, part))
    });
    let (marks, errors): (Vec<_>, _) = (marks.collect(), errors(source, library));
    let fits = |mark: &(usize, &str, &str), (line, code, message): &Refusal| {
        (mark.0, mark.1) == (*line, code) && message.contains(mark.2)
    };
    let missing = marks.iter().filter(|mark| !errors.iter().any(|error| fits(mark, error)));
    let extra = errors.iter().filter(|error| !marks.iter().any(|mark| (mark.0, mark.1) == (error.0, &error.1)));
    let mut found: Vec<_> = missing.map(|mark| format!("expected {mark:?} among {errors:?}")).collect();
    found.extend(extra.map(|error| format!("unexpected {error:?}")));
    found.extend(marks.is_empty().then(|| "no line is marked".to_owned()));
    found.iter().map(|mismatch| format!("{}: {mismatch}", source.display())).collect()
}

fn files_in(folder: &Path) -> BTreeSet<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn write_case(text: &str) -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("case.rs");
    fs::write(&path, text).unwrap();
    (folder, path)
}

/// Cargo keeps a build for each compiler and set of features. This is the newest that suits both.
fn built_library() -> PathBuf {
    let is_clad = |path: &PathBuf| {
        path.file_name()
            .and_then(|name| name.to_str())
            .is_some_and(|name| name.starts_with("libclad-") && name.ends_with(".rlib"))
    };
    let mut builds: Vec<_> =
        files_in(env::current_exe().unwrap().parent().unwrap()).into_iter().filter(is_clad).collect();
    builds.sort_by_key(|path| path.metadata().unwrap().modified().unwrap());
    let (_folder, probe) = write_case("fn all_features(_: clad::ext::CommandBufferKhr) { clad::Library::system(); }");
    builds.into_iter().rfind(|build| errors(&probe, build).is_empty()).expect("clad is built beside this test")
}

#[test]
fn each_case_has_exactly_its_errors() {
    let (library, cases) =
        (built_library(), files_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/compile_fail/cases")));
    assert!(!cases.is_empty());
    let found: Vec<_> = cases.iter().flat_map(|case| mismatches(case, &library)).collect();
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn a_wrong_expectation_is_noticed() {
    let (_folder, case) = write_case(
        "fn right() -> u8 { true } //~ E0308 mismatched types
         fn compiles() {} //~ E0308
         fn other_message() -> u8 { true } //~ E0308 cannot be shared
         fn other_code() -> u8 { true } //~ E0277
         fn unmarked() -> u8 { true }",
    );
    let found = mismatches(&case, &built_library());
    let expected = ["expected (2,", "expected (3,", "expected (4,", "unexpected (4,", "unexpected (5,"];
    assert!(found.len() == 5 && found.iter().zip(expected).all(|(found, start)| found.contains(start)), "{found:#?}");
}
