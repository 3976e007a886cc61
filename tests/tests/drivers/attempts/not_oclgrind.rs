//! Races between threads, which Oclgrind does not survive.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;

use clad::info::{DeviceInfo, EventInfo, ProgramBuildInfo, ProgramInfo};
use clad::{Buffer, Queue, Result};

use super::{IDLE, sibling};

/// Repeats `meddle` on another thread for as long as `work` takes.
fn race(work: impl FnOnce() -> Result<()>, mut meddle: impl FnMut() + Send) -> Result<()> {
    struct Stop<'a>(&'a AtomicBool);
    impl Drop for Stop<'_> {
        fn drop(&mut self) {
            self.0.store(true, Relaxed);
        }
    }
    let is_done = AtomicBool::new(false);
    thread::scope(|scope| {
        scope.spawn(|| {
            while !is_done.load(Relaxed) {
                meddle();
                thread::yield_now();
            }
        });
        let _stop = Stop(&is_done);
        work()
    })
}

#[test]
#[ignore = "needs a driver other than Oclgrind"]
fn a_program_is_queried_while_it_is_built_again() -> Result<()> {
    let queue = Queue::best()?;
    let (program, device) = (queue.context()?.build(IDLE)?, queue.device()?);
    let build = || (0..8).try_for_each(|round| program.build(&[], Some(&format!("-D ROUND={}", round % 2))));
    race(build, || {
        assert!(program.info(ProgramInfo::KERNEL_NAMES).ok().is_none_or(|names| "idle".contains(&names)));
        ProgramBuildInfo::ALL.iter().for_each(|query| _ = program.build_info(&device, *query));
    })
}

#[test]
#[ignore = "needs a driver other than Oclgrind"]
fn kernels_are_made_while_their_program_is_built_again() -> Result<()> {
    let program = Queue::best()?.context()?.build(IDLE)?;
    let build = || {
        (0..40).for_each(|_| _ = program.build(&[], Some("-cl-kernel-arg-info")));
        Ok(())
    };
    race(build, || {
        _ = program.kernel::<(&Buffer<i32>,)>("idle");
        _ = program.create_kernels();
        thread::sleep(std::time::Duration::from_micros(200));
    })?;
    program.create_kernel("idle").map(drop)
}

#[test]
#[ignore = "needs a driver other than Oclgrind"]
fn the_compiler_is_unloaded_while_it_builds() -> Result<()> {
    let queue = Queue::best()?;
    let (context, platform) = (queue.context()?, queue.device()?.info(DeviceInfo::PLATFORM)?);
    let build = || (0..4).try_for_each(|_| context.build(IDLE)?.create_kernel("idle").map(drop));
    race(build, || _ = platform.unload_compiler())
}

#[test]
#[ignore = "needs a driver other than Oclgrind"]
fn a_mapping_never_changes_under_commands_on_an_alias() -> Result<()> {
    let queue = Queue::best()?;
    let mut buffer = Buffer::<u32>::zeroed(&queue, 1 << 14)?;
    let (mut alias, mut value) = (buffer.cast::<u32>()?, 0);
    let watch = || {
        let mut seen = 0;
        while seen < 100 {
            let Ok(mapping) = buffer.map(&queue, ..) else { continue };
            let before = mapping.to_vec();
            thread::yield_now();
            assert!(*mapping == before);
            seen += 1;
        }
        Ok(())
    };
    race(watch, || {
        value += 1;
        _ = alias.fill(&sibling(&queue), .., value);
    })
}

#[test]
#[ignore = "needs a driver other than Oclgrind"]
fn an_event_names_its_queue_while_the_last_handle_goes() -> Result<()> {
    let root = Queue::best()?;
    (0..100).try_for_each(|_| {
        let queue = sibling(&root);
        let event = queue.with_event().marker()?;
        let release = move || queue.finish();
        race(release, || event.info(EventInfo::COMMAND_QUEUE).unwrap().iter().for_each(|queue| queue.flush().unwrap()))
    })
}
