//! Eight threads mix random operations, and every result is checked against a model on the host.
//!
//! `CLAD_MODEL_SECONDS` makes a run last that long, and `CLAD_MODEL_SEED` changes its seed. A seed fixes what each
//! thread does, but not how the threads interleave. To add an operation, see [`operations`]; to add a kind of memory,
//! see [`memory`].
//!
//! This is a binary of its own because it counts the memory and the threads of the whole process.
#![cfg(target_os = "linux")]
#![forbid(unsafe_code)]

mod footprint;
mod memory;
mod operations;
mod reuse;
mod watchdog;
mod worker;

use std::io::{self, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{env, fmt, thread};

use clad::types::DeviceType;
use clad::{Device, Result};
use clad_tests::fake::Driver;
use clad_tests::heap;
use fastrand::Rng;

use self::footprint::Footprint;
use self::memory::Features;
use self::watchdog::Watchdog;
use self::worker::{Shared, Worker};

const THREADS: usize = 8;

/// Each round has new threads, with new queues and contexts. Only what they share outlives it.
const STEPS_PER_ROUND: usize = 200;
const WARM_UP_ROUNDS: usize = 2;

/// A stage is some rounds, after which memory and threads get time to return to where they were, and are reported.
const ROUNDS_IN_A_BRIEF_RUN: usize = 5;
const LONGEST_STAGE: Duration = Duration::from_secs(15);

#[global_allocator]
static ALLOCATOR: heap::Counting = heap::Counting;

static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

/// Writes past the test harness, which would hold the line back until the end and lose it in a crash.
fn report(line: fmt::Arguments<'_>) {
    _ = writeln!(io::stderr(), "model: {line}");
}

fn number_from(variable: &str) -> Option<u64> {
    let text = env::var(variable).ok()?;
    Some(text.parse().unwrap_or_else(|_| panic!("{variable} is `{text}`, which is no whole number")))
}

fn run_round(shared: &Shared, rng: &mut Rng, watchdog: &Watchdog) {
    thread::scope(|threads| {
        for index in 0..THREADS {
            let rng = rng.fork();
            threads.spawn(move || {
                let _failure = watchdog.report_panic_of(index);
                watchdog.begin(index, "starting");
                let mut worker = Worker::new(shared, rng).unwrap();
                for _ in 0..STEPS_PER_ROUND {
                    let operation = operations::choose(&mut worker.rng);
                    watchdog.begin(index, operation.name);
                    worker.step(operation.run).unwrap();
                }
                watchdog.begin(index, "ending");
                worker.finish().unwrap();
                watchdog.begin(index, "idle");
            });
        }
    });
}

fn run(device: &Device, features: Features) -> Result<()> {
    let seed = number_from("CLAD_MODEL_SEED").unwrap_or(1);
    let duration = Duration::from_secs(number_from("CLAD_MODEL_SECONDS").unwrap_or(0));
    report(format_args!("seed {seed} on {device:?}, with {features:?}"));

    let watchdog = Watchdog::start(seed, THREADS);
    let mut rng = Rng::with_seed(seed);
    let shared = Shared::new(device, features, &mut rng)?;
    for _ in 0..WARM_UP_ROUNDS {
        run_round(&shared, &mut rng, &watchdog);
    }
    let baseline = Footprint::at_rest();
    report(format_args!("after warming up: {baseline}"));

    let start = Instant::now();
    let mut rounds = 0;
    loop {
        let stage_end = duration.min(start.elapsed() + LONGEST_STAGE);
        while rounds < ROUNDS_IN_A_BRIEF_RUN || start.elapsed() < stage_end {
            run_round(&shared, &mut rng, &watchdog);
            rounds += 1;
        }
        let footprint = Footprint::once_close_to(&baseline);
        let steps = rounds * THREADS * STEPS_PER_ROUND;
        report(format_args!("after {} s and {steps} operations: {footprint}", start.elapsed().as_secs()));
        // A long run goes on after a leak shows, since it also looks for wrong values, hangs and crashes.
        if start.elapsed() >= duration {
            shared.finish()?;
            assert!(footprint.is_close_to(&baseline), "with seed {seed}, {baseline} grew to {footprint}");
            return Ok(());
        }
    }
}

#[test]
fn on_the_fake_driver() -> Result<()> {
    let _alone = ONE_AT_A_TIME.lock();
    let driver = Driver::new();
    driver.set_recording(false);
    // The fake driver's images have no contents.
    run(
        &driver.device(),
        Features { images: false, coarse_svm: true, fine_svm: true, usm: true, out_of_order: false },
    )?;
    driver.assert_clean();
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn on_a_real_driver() -> Result<()> {
    let _alone = ONE_AT_A_TIME.lock();
    let device = Device::best(DeviceType::ALL)?;
    run(&device, Features::of(&device)?)
}
