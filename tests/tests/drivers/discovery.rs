//! Start-up, which happens once in a process.

use std::process::Command;
use std::sync::Barrier;
use std::{env, thread};

use clad::Platform;
use clad::info::DeviceInfo;
use clad::types::DeviceType;

#[test]
#[ignore = "needs an OpenCL driver"]
fn four_threads_find_the_same_device_at_start_up() {
    const IS_FRESH: &str = "CLAD_TEST_FRESH_PROCESS";
    if env::var_os(IS_FRESH).is_none() {
        let mut alone = Command::new(env::current_exe().unwrap());
        let output = alone.args(["--ignored", "discovery::four_threads"]).env(IS_FRESH, "1").output().unwrap();
        let report = String::from_utf8_lossy(&output.stdout);
        return assert!(output.status.success() && report.contains(" 1 passed"), "{report}");
    }
    let start = Barrier::new(4);
    let discover = || {
        start.wait();
        let device = Platform::all().unwrap()[0].devices(DeviceType::ALL).unwrap().remove(0);
        assert_ne!(device.info(DeviceInfo::MAX_COMPUTE_UNITS).unwrap(), 0);
        device
    };
    let devices = thread::scope(|scope| [(); 4].map(|()| scope.spawn(discover)).map(|thread| thread.join().unwrap()));
    assert!(devices.iter().all(|device| *device == devices[0]));
}
