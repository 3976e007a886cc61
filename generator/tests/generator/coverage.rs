//! The coverage table, and the commands that stay raw.

use crate::{Generated, edited, wraps};

fn row(generated: &Generated, origin: &str) -> String {
    let table = generated.coverage.to_string();
    let row = table.lines().find_map(|line| line.strip_prefix(origin)).unwrap();
    row.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn the_table_counts_each_item_once() {
    let generated = edited(&[]);
    assert_eq!(row(&generated, " "), "safe unsafe excluded raw only typed constants typed queries");
    assert_eq!(row(&generated, "CL_VERSION_1_0"), "6 2 2 0 16/20 6/7");
    assert_eq!(row(&generated, "CL_VERSION_2_0"), "2 1 0 0 1/1 1/1");
    assert_eq!(row(&generated, "cl_ext_dye"), "0 2 0 0 0/0 0/0");
    assert_eq!(row(&generated, "cl_ext_silk"), "0 0 0 0 1/1 0/0");
    assert_eq!(row(&generated, "total"), "8 5 2 0 18/22 7/8");
    assert_eq!(generated.coverage.skeletons(), [""; 0]);
}

#[test]
fn an_unexplained_pointer_keeps_its_command_raw() {
    let generated = edited(&[(r#"parameters.total = { role = "out" }"#, "")]);
    assert_eq!(generated.problems, []);
    assert!(wraps(&edited(&[]), "clMeasureRows") && !wraps(&generated, "clMeasureRows"));
    assert!(generated.files["generated/src/sys/v2_0.rs"].contains("pub clMeasureRows:"));
    assert_eq!(row(&generated, "CL_VERSION_2_0"), "1 1 0 1 1/1 1/1");
    let skeleton = "[commands.clMeasureRows]\ndoc = \"\"\nparameters.total = { role = \"\" } # cl_uint*\n";
    assert_eq!(generated.coverage.skeletons(), [skeleton]);
}

#[test]
fn a_skeleton_asks_for_a_missing_receiver() {
    let skeletons = edited(&[(r#"on = "library""#, "")]).coverage.skeletons();
    let [skeleton] = &skeletons[..] else { panic!("{skeletons:?}") };
    assert!(skeleton.starts_with("[commands.clGetMillIDs]\ndoc = \"\"\non = \"\" #"), "{skeleton}");
}

#[test]
fn a_skeleton_asks_for_the_object_that_a_command_returns() {
    let skeletons = edited(&[("cl_loom = { word", "# ")]).coverage.skeletons();
    let skeleton = skeletons.iter().find(|skeleton| skeleton.contains("clCreateLoom")).unwrap();
    assert!(skeleton.contains("It returns a `cl_loom`, which needs an entry in `objects`"), "{skeleton}");
}
