//! PoCL and Oclgrind in one process. `cargo xtask test` sets that up.

use clad::Library;
use clad::info::PlatformInfo;

#[test]
#[ignore = "needs PoCL and Oclgrind"]
fn both_platforms_are_listed() {
    let platforms = Library::system().unwrap().platforms().unwrap();
    let mut names: Vec<_> = platforms.iter().map(|platform| platform.info(PlatformInfo::NAME).unwrap()).collect();
    names.sort();
    assert_eq!(names, ["Oclgrind", "Portable Computing Language"]);
}
