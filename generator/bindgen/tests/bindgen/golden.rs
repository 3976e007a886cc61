//! The committed bindings are what the generator writes today. `UPDATE_EXPECT=1` writes them again.

use clad_bindgen::Builder;
use expect_test::expect_file;

use crate::in_workspace;

fn fixture(name: &str) -> std::path::PathBuf {
    in_workspace("generator/bindgen/tests/fixtures").join(name)
}

pub(crate) fn compare(builder: &Builder, committed: &str) {
    let bindings = builder.generate().unwrap();
    assert_eq!(bindings.warnings(), [""; 0]);
    expect_file![in_workspace(committed)].assert_eq(bindings.text());
}

#[test]
#[ignore = "needs libclang"]
fn everyday_kernels() {
    let builder = Builder::new().file(fixture("everyday.cl")).include_dir(fixture("include")).define("HALF_GROUP", 4);
    compare(&builder, "tests/src/bindings/auto/everyday.rs");
}

#[test]
#[ignore = "needs libclang"]
fn pipes_atomics_and_images() {
    compare(&Builder::new().file(fixture("version_2.cl")).standard("CL2.0"), "tests/src/bindings/auto/version_2.rs");
}

#[test]
#[ignore = "needs libclang"]
fn halves_by_value() {
    compare(&Builder::new().file(fixture("halves.cl")), "tests/src/bindings/auto/halves.rs");
}

#[test]
#[ignore = "needs libclang"]
fn the_nbody_example() {
    let builder = Builder::new().file(in_workspace("generated/examples/nbody/nbody.cl"));
    compare(&builder, "generated/examples/nbody/kernels.rs");
}
