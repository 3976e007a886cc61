//! A whole program, with each of its calls failing in turn.

use std::collections::BTreeSet;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use clad::kernel::Local;
use clad::memory::{Rect, Svm, scope};
use clad::types::{DeviceType, Status};
use clad::{Buffer, Queue, Result};
use clad_tests::fake::Driver;

const SOURCE: &str = "kernel void step(int amount, global int* values, local int* stage) {}";

type Step<'a> = (i32, &'a mut Buffer<i32>, Local<i32>);

/// Long enough for any machine, so only a hang reaches it.
const HANG: Duration = Duration::from_secs(60);

fn workflow(driver: Driver) -> Result<()> {
    let queue = Queue::builder().profiling(true).for_device(&driver.library().best_device(DeviceType::ALL)?)?;
    let context = queue.context()?;
    let other = Queue::builder().in_context(&context, &queue.device()?)?;
    let program = context.build(SOURCE)?;
    let mut step = program.kernel::<Step>("step")?;

    let mut buffer = Buffer::from_vec(&queue, vec![1; 8])?;
    let mut copy = Buffer::zeroed(&queue, 8)?;
    copy.sub_buffer(..4)?.fill(&other, .., 2)?;
    let launched = unsafe { step.launch(queue.with_event(), 8, (1, &mut buffer, Local::new(8)))? };
    copy.copy_from(other.after(&[&launched]), 4.., &buffer, ..4)?;
    copy.map_mut(&queue, ..1)?.unmap()?;

    let (input, mut output) = ([3; 8], [0; 4]);
    scope(|scope| {
        let gate = context.user_event()?;
        scope.write(queue.after(&[&gate]), &mut buffer, .., &input)?;
        scope.read(&queue, &buffer, Rect::new([4, 2], [0, 0], [2, 2]), &mut output)?;
        gate.complete()
    })?;
    drop(buffer.read_owned(&other, .., vec![0; 8])?);
    assert_eq!(pollster::block_on(copy.read_owned(&queue, .., vec![0; 8])?)?, [2, 2, 2, 2, 1, 1, 1, 1]);

    let mut shared = Svm::<i32>::coarse(&queue, 4)?;
    shared.write(&other, .., &[4; 4])?;
    launched.on_complete(drop)?;
    launched.wait()
}

fn frees(command: &str) -> bool {
    command.starts_with("clRelease") || command == "clSVMFree"
}

/// Callbacks release on other threads, so this waits for them. A release that fails keeps its object, unavoidably.
fn assert_nothing_lost(driver: Driver, mut calls: Vec<&str>, failed: usize) {
    let start = Instant::now();
    while !driver.leaks().is_empty() {
        calls.extend(driver.take_calls().into_iter().map(|call| call.command));
        let failed = calls.get(failed);
        if failed.is_some_and(|command| frees(command)) {
            break;
        }
        assert!(start.elapsed() < HANG, "a failure of {failed:?} leaks {:?}", driver.leaks());
        thread::sleep(Duration::from_millis(1));
    }
    assert_eq!(driver.faults(), [""; 0], "with call {failed} failing");
}

#[test]
fn failing_each_call_in_turn_leaks_nothing_and_never_hangs() {
    let whole = Driver::new();
    workflow(whole).unwrap();
    whole.assert_clean();
    let calls = whole.take_calls().len();

    let mut unreported = BTreeSet::new();
    for n in 0..calls {
        let (driver, (sender, outcome)) = (Driver::new(), mpsc::channel());
        driver.fail_nth(n, Status::OUT_OF_HOST_MEMORY);
        thread::spawn(move || sender.send(workflow(driver)));
        let outcome = outcome.recv_timeout(HANG).unwrap_or_else(|error| panic!("with call {n} failing: {error}"));
        let calls: Vec<_> = driver.take_calls().into_iter().map(|call| call.command).collect();
        unreported.extend(calls.get(n).copied().filter(|command| outcome.is_ok() && !frees(command)));
        assert_nothing_lost(driver, calls, n);
    }
    // Some of these are made from `Drop`, made again, or can be done without. A failure of any other reaches the caller.
    unreported.retain(|command| {
        !["clGet", "clRetain", "clFlush", "clWait", "clEnqueueMarker", "clSetEventCallback"]
            .iter()
            .any(|it| command.starts_with(it))
    });
    assert_eq!(unreported, BTreeSet::new());
}
