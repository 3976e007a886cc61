//! Compares `clad::sys`, as rustc sees it, with Khronos's headers, as gcc sees them.
//!
//! Nothing is run, so it works for other targets too: `CLAD_ABI_TARGET` is the Rust target, `RUSTC` a compiler that
//! has it, and `CLAD_ABI_CC` the gcc command line.

mod c_side;
mod claims;
mod expected;
mod rust_side;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use c_side::Headers;
use claims::{Claim, Kind};

/// A little under what the oldest supported headers, of February 2023, share with `sys` on any target.
const FLOORS: [(Kind, usize); 9] = [
    (Kind::Value, 1100),
    (Kind::ValueType, 55),
    (Kind::Typedef, 145),
    (Kind::Signature, 205),
    (Kind::Slot, 205),
    (Kind::Size, 205),
    (Kind::Alignment, 205),
    (Kind::Offset, 250),
    (Kind::FieldType, 250),
];

/// One aspect of one name.
type Item = (Kind, String);

struct Comparison {
    compared: BTreeSet<Item>,
    /// What rustc says, as the C condition that does not hold.
    differences: BTreeMap<Item, String>,
}

fn compare(headers: &Headers, folder: &str) -> Comparison {
    let facts = rust_side::facts(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder));
    let claims: Vec<_> = facts.iter().flat_map(claims::claims).collect();
    let is_shared = headers.evaluate(claims.iter().map(|claim| claim.shared.as_str()));
    let shared: Vec<_> = claims.into_iter().zip(is_shared).filter_map(|(claim, yes)| yes.then_some(claim)).collect();
    let holds = headers.evaluate(shared.iter().map(|claim| claim.holds.as_str()));

    let key = |claim: &Claim| (claim.kind, claim.name.clone());
    let refuted = shared.iter().zip(holds).filter(|(_, holds)| !holds);
    Comparison {
        compared: shared.iter().map(key).collect(),
        differences: refuted.map(|(claim, _)| (key(claim), claim.holds.clone())).collect(),
    }
}

#[test]
#[ignore = "needs gcc and the OpenCL and VA-API headers"]
fn sys_matches_the_headers() {
    let headers = Headers::read();
    let Comparison { compared, differences } = compare(&headers, "../generated/src/sys");
    let expected = expected::differences(&headers, &compared);
    let unexpected = differences.iter().filter(|(key, _)| !expected.contains(key));
    let gone = expected.iter().filter(|key| !differences.contains_key(key));
    let problems: Vec<_> = unexpected
        .map(|((kind, name), claim)| format!("{kind:?} of {name} differs. In C, this is false: {claim}"))
        .chain(gone.map(|(kind, name)| format!("{kind:?} of {name} is listed in expected.rs, but does not differ")))
        .collect();

    let count = |kind| compared.iter().filter(|key| key.0 == kind).count();
    println!("compared {:?}, with {} differences", FLOORS.map(|(kind, _)| (kind, count(kind))), differences.len());
    assert!(problems.is_empty(), "{}", problems.join("\n"));
    for (kind, floor) in FLOORS {
        assert!(count(kind) >= floor, "{kind:?}: only {} items were compared, not {floor}", count(kind));
    }
}

#[test]
#[ignore = "needs gcc and the OpenCL and VA-API headers"]
fn planted_errors_are_found() {
    let mut planted = BTreeSet::from([
        (Kind::Value, "CL_DEVICE_NAME"),
        (Kind::Value, "CL_DEVICE_NOT_FOUND"),
        (Kind::Value, "CL_M_PI"),
        (Kind::Value, "CL_VERSION_MINOR(0x92345678)"),
        (Kind::ValueType, "CL_FLT_MAX"),
        (Kind::ValueType, "CL_LONG_MAX"),
        (Kind::Typedef, "cl_bool"),
        (Kind::Signature, "clReleaseEvent"),
        (Kind::Signature, "clReleaseMemObject"),
        (Kind::Signature, "clSetEventCallback"),
        (Kind::Signature, "clUnloadCompiler"),
        (Kind::Signature, "clWaitForEvents"),
        (Kind::Slot, "clFinish"),
        (Kind::Size, "cl_name_version"),
        (Kind::Alignment, "cl_float4"),
        (Kind::Offset, "cl_image_format.image_channel_data_type"),
        (Kind::Offset, "cl_image_format.image_channel_order"),
        (Kind::FieldType, "cl_name_version.name"),
    ]);
    if std::env::var("CLAD_ABI_TARGET").is_ok_and(|target| target.starts_with("i686-pc-windows")) {
        planted.extend([(Kind::Signature, "clRetainEvent"), (Kind::Signature, "clSetMemObjectDestructorCallback")]);
    }
    let differences = compare(&Headers::read(), "tests/abi/planted").differences;
    assert_eq!(differences.keys().map(|(kind, name)| (*kind, name.as_str())).collect::<BTreeSet<_>>(), planted);
}
