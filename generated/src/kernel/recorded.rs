//! A launch whose arguments stay set, in a kernel object of its own.

use std::any::Any;
use std::sync::Weak;

use super::instance::Instance;
use super::kept::KeptMemory;
use super::{ArgSetter, KernelParams, NdRange};
use crate::info::KernelInfo;
use crate::runtime::object::Counted;
use crate::{Completion, Enqueue, Kernel, Queue, Result, TypedKernel};

pub struct RecordedLaunch {
    instance: Instance,
    /// It keeps nothing alive, but no other kernel can get its address.
    original: Option<Weak<dyn Any + Send + Sync>>,
    range: NdRange<3>,
}

impl RecordedLaunch {
    /// An empty launch of the same kernel as `original`.
    ///
    /// A clone would come with the original's arguments, which may name freed memory. So the kernel is created anew.
    pub(crate) fn new<P>(original: &TypedKernel<P>) -> Result<Self> {
        let program = original.info(KernelInfo::PROGRAM)?;
        let instance = Instance::new(program.create_kernel(&original.instance.signature.kernel_name)?)?;
        Ok(Self { instance, original: original.handle().downgrade(), range: NdRange::new([0; 3]) })
    }

    /// Whether [`new`](Self::new) was given this very kernel object.
    pub(crate) fn is_made_from<P>(&self, kernel: &TypedKernel<P>) -> bool {
        match (&self.original, kernel.handle().downgrade()) {
            (Some(original), Some(kernel)) => original.ptr_eq(&kernel),
            _ => false,
        }
    }

    /// Sets the range and every argument, and adds their memory to `kept`. After an error it must not be enqueued.
    ///
    /// # Safety
    ///
    /// `P` must have been checked against this kernel. The rest is as for [`TypedKernel::bind`].
    pub(crate) unsafe fn set<P: KernelParams, const N: usize>(
        &mut self,
        queue: &Queue,
        range: NdRange<N>,
        arguments: P::Args<'_>,
        kept: &mut KeptMemory,
    ) -> Result<()> {
        let mut setter = ArgSetter::new(&mut self.instance, queue)?;
        setter.kept = Some(kept);
        P::set_arguments(&arguments, &mut setter)?;
        let local_bytes = setter.local_bytes;
        drop(setter);
        self.range = range.widen();
        if self.range.is_empty() { Ok(()) } else { self.instance.settle(queue, &mut self.range, local_bytes) }
    }

    #[inline]
    pub(crate) fn kernel(&self) -> &Kernel {
        self.instance.kernel_to_launch()
    }

    #[inline]
    pub(crate) fn kernel_name(&self) -> &str {
        &self.instance.signature.kernel_name
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.range.is_empty()
    }

    /// The offset, the global size and the local size.
    #[inline]
    pub(crate) fn sizes(&self) -> (Option<&[usize]>, &[usize], Option<&[usize]>) {
        self.range.as_slices()
    }

    /// Whether only this value stops its program from being built again under a running launch.
    #[inline]
    pub(crate) fn prevents_rebuild(&self) -> bool {
        self.instance.launch_log.is_some()
    }

    /// # Safety
    ///
    /// The range must not be empty, and the queue must be the one given to [`set`](Self::set). The kept memory must be
    /// admitted, and it and this value must stay alive as their methods say. The rest is as for `TypedKernel::launch`.
    #[inline]
    pub(crate) unsafe fn enqueue<E: Completion>(&self, queue: Enqueue<'_, E>) -> Result<E> {
        let (offset, global, local) = self.sizes();
        // SAFETY: every argument is set, and the caller vouches for the rest.
        unsafe { queue.nd_range_kernel(self.kernel(), offset, global, local) }
    }
}
