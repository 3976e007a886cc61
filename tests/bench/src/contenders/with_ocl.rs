//! ocl cannot adopt a queue or a buffer, so it makes its own in the shared context.

use ocl::enums::{DeviceInfo, DeviceInfoResult};
use ocl::{Buffer, Context, Device, Event, Kernel, Program, Queue, core};

use super::{Contender, Shared, Transfer, WORK_ITEMS};
use crate::Result;

struct Ocl {
    device: Device,
    queue: Queue,
    kernel: Kernel,
    x: Buffer<f32>,
    y: Buffer<f32>,
}

pub(super) fn new(shared: &Shared, host: &[f32]) -> Result<Box<dyn Contender>> {
    // SAFETY: the handles are live, and ocl retains those that it releases.
    let (device, context, program) = unsafe {
        (
            Device::from(core::DeviceId::from_raw(shared.device.as_raw().cast())),
            Context::from(core::Context::from_raw_copied_ptr(shared.queue.context()?.as_raw().cast())),
            Program::from(core::Program::from_raw_copied_ptr(shared.program.as_raw().cast())),
        )
    };
    let queue = Queue::new(&context, device, None)?;
    let buffer = || Buffer::builder().queue(queue.clone()).len(host.len()).copy_host_slice(host).build();
    let (x, y) = (buffer()?, buffer()?);
    let mut builder = Kernel::builder();
    builder.program(&program).name("saxpy").queue(queue.clone()).global_work_size(WORK_ITEMS);
    let kernel = builder.arg(0.0_f32).arg(&x).arg(&y).build()?;
    Ok(Box::new(Ocl { device, queue, kernel, x, y }))
}

impl Contender for Ocl {
    #[inline(always)]
    fn query(&mut self) -> Result<u32> {
        match self.device.info(DeviceInfo::MaxComputeUnits)? {
            DeviceInfoResult::MaxComputeUnits(units) => Ok(units),
            other => Err(format!("the query gave {other}").into()),
        }
    }

    #[inline(always)]
    fn set_argument(&mut self, a: f32) -> Result {
        Ok(self.kernel.set_arg(0, a)?)
    }

    fn launch(&mut self, a: f32) -> Result {
        self.kernel.set_arg(0, a)?;
        self.kernel.set_arg(1, &self.x)?;
        self.kernel.set_arg(2, &self.y)?;
        // SAFETY: the buffers have an element for each work-item.
        Ok(unsafe { self.kernel.enq() }?)
    }

    fn transfer(&mut self, transfer: Transfer, host: &mut [f32]) -> Result {
        let mut event = Event::empty();
        // SAFETY: the transfer ends before the borrow of `host` does.
        unsafe {
            match transfer {
                Transfer::Read => return Ok(self.y.read(host).enq()?),
                Transfer::Write => return Ok(self.y.write(&*host).enq()?),
                Transfer::ScopedRead => self.y.read(host).block(false).enew(&mut event).enq()?,
                Transfer::ScopedWrite => self.y.write(&*host).block(false).enew(&mut event).enq()?,
            }
        }
        Ok(event.wait_for()?)
    }

    fn finish(&mut self) -> Result {
        Ok(self.queue.finish()?)
    }
}
