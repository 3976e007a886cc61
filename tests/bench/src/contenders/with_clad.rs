use std::ptr;

use clad::info::DeviceInfo;
use clad::memory::scope;
use clad::{Buffer, TypedKernel};

use super::{Contender, Shared, Transfer, WORK_ITEMS};
use crate::Result;

struct Clad {
    shared: Shared,
    kernel: TypedKernel<(f32, &'static Buffer<f32>, &'static mut Buffer<f32>)>,
}

pub(super) fn new(shared: Shared) -> Result<Box<dyn Contender>> {
    Ok(Box::new(Clad { kernel: shared.program.kernel("saxpy")?, shared }))
}

impl Contender for Clad {
    #[inline(always)]
    fn query(&mut self) -> Result<u32> {
        Ok(self.shared.device.info(DeviceInfo::MAX_COMPUTE_UNITS)?)
    }

    #[inline(always)]
    fn set_argument(&mut self, a: f32) -> Result {
        // SAFETY: the parameter is a `float`.
        Ok(unsafe { self.kernel.set_arg(0, size_of_val(&a), ptr::from_ref(&a).cast()) }?)
    }

    fn launch(&mut self, a: f32) -> Result {
        let Shared { queue, x, y, .. } = &mut self.shared;
        // SAFETY: the buffers have an element for each work-item.
        Ok(unsafe { self.kernel.launch(&*queue, WORK_ITEMS, (a, x, y)) }?)
    }

    fn transfer(&mut self, transfer: Transfer, host: &mut [f32]) -> Result {
        let (queue, y) = (&self.shared.queue, &mut self.shared.y);
        Ok(match transfer {
            Transfer::Read => y.read(queue, .., host),
            Transfer::Write => y.write(queue, .., host),
            Transfer::ScopedRead => scope(|scope| scope.read(queue, y, .., host)),
            Transfer::ScopedWrite => scope(|scope| scope.write(queue, y, .., host)),
        }?)
    }

    fn finish(&mut self) -> Result {
        Ok(self.shared.queue.finish()?)
    }
}
