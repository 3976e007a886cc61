//! A status that a common mistake brings about keeps its value, and its message names the cause.

use clad::kernel::NdRange;
use clad::types::Status;
use clad::{Queue, Result};

const SOURCE: &str = "kernel void idle() {} __attribute__((reqd_work_group_size(2, 1, 1))) kernel void pairs() {}";

#[track_caller]
fn assert_explains<T>(result: Result<T>, status: Status, cause: &str) {
    let error = result.map(drop).unwrap_err();
    assert!(error.status() == Some(status) && error.to_string().contains(cause), "{error}");
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn a_missing_kernel() -> Result<()> {
    let program = Queue::best()?.context()?.build("kernel void idle() {}")?;
    assert_explains(program.kernel::<()>("idel"), Status::INVALID_KERNEL_NAME, "`idel`; the program has idle");
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn a_local_size_that_does_not_fit() -> Result<()> {
    let queue = Queue::best()?;
    let program = queue.context()?.build(SOURCE)?;
    for (name, global, local, cause) in [
        ("idle", [4, 10], [2, 4], "[2, 4] does not divide the global size [4, 10]"),
        ("idle", [512, 512], [512, 512], "[512, 512] exceeds the kernel's limit"),
        ("pairs", [4, 1], [4, 1], "is [4, 1], but the kernel requires [2, 1, 1]"),
    ] {
        // SAFETY: the kernels do nothing.
        let launched = unsafe { program.kernel::<()>(name)?.launch(&queue, NdRange::new(global).local(local), ()) };
        assert_explains(launched, Status::INVALID_WORK_GROUP_SIZE, cause);
    }
    Ok(())
}

mod not_oclgrind {
    use super::*;

    /// Oclgrind blames the name.
    #[test]
    #[ignore = "needs an OpenCL driver"]
    fn a_program_that_was_not_built() -> Result<()> {
        let program = Queue::best()?.context()?.create_program_with_source(&[SOURCE])?;
        assert_explains(program.kernel::<()>("idle"), Status::INVALID_PROGRAM_EXECUTABLE, "has not been built");
        Ok(())
    }

    /// Oclgrind records times on every queue.
    #[test]
    #[ignore = "needs an OpenCL driver"]
    fn timing_without_profiling() -> Result<()> {
        let duration = Queue::best()?.with_event().marker()?.duration();
        assert_explains(duration, Status::PROFILING_INFO_NOT_AVAILABLE, "`profiling(true)`");
        Ok(())
    }
}
