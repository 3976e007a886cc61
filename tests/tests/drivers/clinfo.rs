//! The `clinfo` example agrees with the `clinfo` program.

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::process::Command;

use clad::types::Version;

use crate::chosen_driver::driver;

/// The start of a driver's label, a query on which the two differ, and why.
const EXCEPTIONS: &[(&str, &str, &str)] = &[
    ("nvidia", "CL_DEVICE_LUID_KHR", "it is not valid on Linux, and the driver leaves any bytes in it"),
    ("nvidia", "CL_DEVICE_PARTITION_PROPERTIES", "as on Oclgrind"),
    ("nvidia", "CL_DEVICE_PCI_BUS_INFO_KHR", "the program writes the four numbers as one address"),
    ("nvidia", "CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR", "the program fails on the empty list"),
    ("oclgrind", "CL_DEVICE_PARTITION_PROPERTIES", "the program calls the zero of a device without schemes `CL_NONE`"),
    ("pocl", "CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR", "the program names the bits of an older revision"),
    ("pocl", "CL_DEVICE_DOUBLE_FP_CONFIG", "the program shows correctly rounded division only for single precision"),
];

/// The value of each `CL_NAME  value` line, which may start with a label in brackets.
fn values(command: &mut Command) -> BTreeMap<String, String> {
    let output =
        command.output().unwrap_or_else(|error| panic!("{command:?}, which `cargo xtask test` provides: {error}"));
    assert!(output.status.success(), "{command:?}");
    let entry = |line: &str| {
        let line = line.strip_prefix('[').and_then(|line| line.split_once(']')).map_or(line, |(_, rest)| rest);
        let (name, value) = line.trim_start().split_once(' ')?;
        name.starts_with("CL_").then(|| (name.to_owned(), value.trim().to_owned()))
    };
    String::from_utf8_lossy(&output.stdout).lines().filter_map(entry).collect()
}

/// One spelling for numbers, versions and truth values.
fn canonical(word: &str) -> String {
    if let Some((name, version)) = word.split_once(':') {
        return format!("{name}:{}", canonical(version));
    }
    let parts: Result<Vec<u32>, _> = word.split('.').map(str::parse).collect();
    match (word, word.strip_prefix("0x").map(|digits| u64::from_str_radix(digits, 16)), parts.as_deref()) {
        ("CL_TRUE", ..) => "true".into(),
        ("CL_FALSE", ..) => "false".into(),
        (_, Some(Ok(number)), _) => number.to_string(),
        (.., Ok(&[major, minor, patch])) => Version::new(major, minor, patch).as_raw().to_string(),
        _ => word.into(),
    }
}

fn agree(ours: &str, theirs: &str) -> bool {
    let words = |text: &str| text.split([' ', '|']).filter(|word| !word.is_empty()).map(canonical).collect::<Vec<_>>();
    if let Some(bytes) = ours.strip_prefix('[').and_then(|list| list.strip_suffix(']')) {
        let hex: String = bytes.split(", ").map(|byte| format!("{:02x}", byte.parse::<u8>().unwrap())).collect();
        hex == theirs.replace('-', "")
    } else if ours.contains('|') {
        BTreeSet::from_iter(words(ours)) == BTreeSet::from_iter(words(theirs))
    } else {
        // It prints nothing for an empty set of flags.
        words(ours) == words(theirs) || (ours, theirs) == ("0", "")
    }
}

#[test]
#[ignore = "needs an OpenCL driver, clinfo and the built examples"]
fn the_example_agrees_on_every_query_that_both_print() {
    let ours = values(&mut Command::new(env::current_exe().unwrap().with_file_name("../examples/clinfo")));
    let theirs = values(Command::new("clinfo").arg("--raw"));
    let shared: Vec<_> = ours.iter().filter_map(|(name, ours)| Some((name, ours, theirs.get(name)?))).collect();
    let driver = driver();
    let floor = if driver == "oclgrind" { 70 } else { 110 };
    assert!(shared.len() >= floor, "only {} queries are shared", shared.len());

    let is_excepted = |name| EXCEPTIONS.iter().any(|(on, query, _)| *query == name && driver.starts_with(on));
    let differing: Vec<_> =
        shared.iter().filter(|(name, ours, theirs)| !agree(ours, theirs) && !is_excepted(*name)).collect();
    assert!(differing.is_empty(), "{differing:?}");
}
