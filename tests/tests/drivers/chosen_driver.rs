//! The driver under test is the one that the run claims.

use clad::Library;
use clad::info::PlatformInfo;
use clad::types::DeviceType;

pub(crate) fn driver() -> String {
    std::env::var("CLAD_TEST_DRIVER").expect("CLAD_TEST_DRIVER names the driver under test")
}

/// Whether `Buffer::from_vec` gives the driver the memory itself, and not a copy.
pub(crate) fn uses_a_vec_in_place() -> bool {
    driver() != "nvidia"
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn the_only_platform_is_the_named_driver() {
    let label = driver();
    let platforms = Library::system().unwrap().platforms().unwrap();
    let [platform] = &platforms[..] else { panic!("OCL_ICD_VENDORS selects {} platforms", platforms.len()) };

    let about = [PlatformInfo::NAME, PlatformInfo::VERSION].map(|query| platform.info(query).unwrap()).join(" ");
    assert!(about.to_lowercase().contains(&label.replace('-', " ")), "{about} is not {label}");
    assert!(!platform.devices(DeviceType::ALL).unwrap().is_empty(), "{about} has no device");
}
