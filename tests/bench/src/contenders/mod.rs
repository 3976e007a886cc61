//! The same operations in each library. They share one queue and pair of buffers, so that only the calls differ.

mod with_clad;
mod with_ocl;
mod with_opencl3;
mod with_raw;

use std::time::Instant;

use clad::{Buffer, Device, Program, Queue};

use crate::{COLUMNS, Result};

const SOURCE: &str = "
kernel void saxpy(float a, global const float* x, global float* y) {
    size_t i = get_global_id(0);
    y[i] += a * x[i];
}";

/// Few, so that a launch costs what the host spends on it.
const WORK_ITEMS: usize = 1;

#[derive(Clone, Copy)]
pub enum Operation {
    Query,
    SetArgument,
    Launch,
    /// Of this many `f32`.
    Transfer(Transfer, usize),
}

/// A scoped transfer does not block, and is then waited for through its event.
#[derive(Clone, Copy)]
pub enum Transfer {
    Read,
    Write,
    ScopedRead,
    ScopedWrite,
}

pub trait Contender {
    /// Asks for the device's number of compute units.
    fn query(&mut self) -> Result<u32>;
    /// Sets the kernel's first argument.
    fn set_argument(&mut self, a: f32) -> Result;
    /// Sets the three arguments and enqueues the kernel.
    fn launch(&mut self, a: f32) -> Result;
    fn transfer(&mut self, transfer: Transfer, host: &mut [f32]) -> Result;
    fn finish(&mut self) -> Result;

    /// Runs an operation `count` times, and gives the seconds for each. Launches end after the clock has stopped.
    fn time(&mut self, operation: Operation, host: &mut [f32], count: usize) -> Result<f64> {
        let seconds = match operation {
            Operation::Query => repeat(count, || self.query().map(|units| _ = std::hint::black_box(units))),
            Operation::SetArgument => repeat(count, || self.set_argument(2.0)),
            Operation::Launch => repeat(count, || self.launch(2.0)),
            Operation::Transfer(transfer, _) => repeat(count, || self.transfer(transfer, host)),
        };
        self.finish().and(seconds)
    }
}

/// Never inlined, so that each loop is compiled by itself.
#[inline(never)]
fn repeat(count: usize, mut operation: impl FnMut() -> Result) -> Result<f64> {
    let start = Instant::now();
    for _ in 0..count {
        operation()?;
    }
    Ok(start.elapsed().as_secs_f64() / count as f64)
}

/// What the contenders share. Each takes references of its own.
struct Shared {
    device: Device,
    queue: Queue,
    program: Program,
    x: Buffer<f32>,
    y: Buffer<f32>,
}

/// One contender for each of [`COLUMNS`], with buffers that hold `host`. Each has shown that it computes saxpy.
pub fn all(device: &Device, host: &[f32]) -> Result<[Box<dyn Contender>; COLUMNS.len()]> {
    let queue = Queue::for_device(device)?;
    let program = queue.context()?.build(SOURCE)?;
    let (x, y) = (Buffer::from_slice(&queue, host)?, Buffer::from_slice(&queue, host)?);
    let shared = Shared { device: device.clone(), queue, program, x, y };
    let (raw, raw_again) = (with_raw::new(&shared)?, with_raw::new(&shared)?);
    let (opencl3, ocl) = (with_opencl3::new(&shared)?, with_ocl::new(&shared, host)?);
    let mut all = [raw, raw_again, with_clad::new(shared)?, opencl3, ocl];
    for (contender, name) in all.iter_mut().zip(COLUMNS) {
        check(&mut **contender, host).map_err(|error| format!("{name}: {error}"))?;
    }
    Ok(all)
}

fn check(contender: &mut dyn Contender, x: &[f32]) -> Result {
    for (a, write, read) in [(2.0, Transfer::Write, Transfer::Read), (5.0, Transfer::ScopedWrite, Transfer::ScopedRead)]
    {
        let mut y = vec![3.0; x.len()];
        contender.transfer(write, &mut y)?;
        contender.launch(a)?;
        contender.transfer(read, &mut y)?;
        if y[0] != a * x[0] + 3.0 {
            return Err(format!("saxpy gave {}", y[0]).into());
        }
    }
    Ok(())
}
