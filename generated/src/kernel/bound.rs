//! A kernel whose arguments are set.

use std::ops::Deref;
use std::{fmt, ptr};

use super::{ArgSetter, KernelParams, NdRange};
use crate::{Completion, Enqueue, Error, Kernel, Queue, Result, TypedKernel};

/// A kernel whose arguments are set, for one queue. [`TypedKernel::bind`] makes one.
///
/// It launches any number of times without setting them again, and dereferences to a [`Kernel`] for the generated
/// methods that need arguments. It borrows the arguments, so they can be neither mapped nor dropped while it lives.
///
/// ```no_run
/// use clad::{Buffer, Queue, Result, TypedKernel, kernel::NdRange};
///
/// fn halve_often(queue: &Queue, scale: &mut TypedKernel<(f32, &mut Buffer<f32>)>, x: &mut Buffer<f32>) -> Result<()> {
///     let global = [x.len()];
///     // SAFETY: the signature has been checked, and each work-item touches one element.
///     unsafe {
///         let mut halve = scale.bind(queue, (0.5, x))?;
///         let local = queue.kernel_suggested_local_work_size_khr(&halve, None, &global)?;
///         for _ in 0..10 {
///             halve.launch(queue, NdRange::new(global).local([local[0]]))?;
///         }
///     }
///     Ok(())
/// }
/// ```
#[must_use = "nothing is enqueued until it is launched"]
pub struct BoundKernel<'a, P: KernelParams> {
    /// It refers to the memory that the arguments own or borrow, so it is dropped first.
    setter: ArgSetter<'a>,
    _arguments: P::Args<'a>,
}

impl<P: KernelParams> TypedKernel<P> {
    /// Sets every argument, for launches in `queue`, and launches nothing.
    ///
    /// # Safety
    ///
    /// Whatever the check of the signature does not cover must match. A driver that is given a number where it expects
    /// memory takes the number for a handle.
    #[doc(alias = "clSetKernelArg")]
    pub unsafe fn bind<'a>(&'a mut self, queue: &'a Queue, arguments: P::Args<'a>) -> Result<BoundKernel<'a, P>> {
        let mut setter = ArgSetter::new(&mut self.instance, queue)?;
        // SAFETY: the setter keeps no reference to the arguments themselves, so they may move. It keeps references to
        // the records of their memory, which are on the heap, and the result holds the arguments for as long.
        let borrowed = unsafe { &*ptr::from_ref(&arguments) };
        P::set_arguments(borrowed, &mut setter)?;
        setter.make_admissions_lasting();
        Ok(BoundKernel { setter, _arguments: arguments })
    }
}

impl<P: KernelParams> BoundKernel<'_, P> {
    /// Enqueues the kernel. `queue` must be the one that it was bound for, with or without a wait list and an event.
    ///
    /// # Safety
    ///
    /// As for [`TypedKernel::launch`].
    #[inline]
    #[doc(alias = "clEnqueueNDRangeKernel")]
    pub unsafe fn launch<'q, E: Completion, const N: usize>(
        &mut self,
        queue: impl Into<Enqueue<'q, E>>,
        range: impl Into<NdRange<N>>,
    ) -> Result<E> {
        let queue = queue.into();
        if queue.on != self.setter.queue {
            let name = &self.setter.instance.signature.kernel_name;
            return Err(Error::invalid_argument("launch", format_args!("`{name}` was bound for another queue")));
        }
        // SAFETY: the setter has set every argument for this queue, and the caller vouches for the kernel.
        unsafe { self.setter.instance.enqueue(queue, range.into(), self.setter.local_bytes) }
    }
}

impl<P: KernelParams> Deref for BoundKernel<'_, P> {
    type Target = Kernel;

    fn deref(&self) -> &Kernel {
        self.setter.instance.kernel_to_launch()
    }
}

impl<P: KernelParams> fmt::Debug for BoundKernel<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = &self.setter.instance.signature.kernel_name;
        f.debug_tuple("BoundKernel").field(name).field(&**self).finish()
    }
}
