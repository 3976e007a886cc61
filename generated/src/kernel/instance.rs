//! The part of a typed kernel that does not depend on the types of its parameters.

use std::mem::ManuallyDrop;

use super::NdRange;
use super::indirect::IndirectLists;
use super::limits::Limits;
use super::memory_objects::MemoryObjects;
use super::samplers::UnretainedSamplers;
use super::signature::Signature;
use crate::memory::empty_command;
use crate::memory::usage::Admission;
use crate::runtime::explanations;
use crate::runtime::guards::kernel::{ArgumentLog, LaunchLog};
use crate::sealed::INTERNAL;
use crate::{Completion, Enqueue, Kernel, Queue, Result};

/// A kernel object, and what its launches need to know of it.
pub(super) struct Instance {
    pub(super) kernel: Kernel,
    pub(super) signature: Signature,
    pub(super) limits: Limits,
    pub(super) launch_log: Option<LaunchLog>,
    /// Whether memory arguments must be noted in the kernel's [`ArgumentLog`].
    pub(super) logs_arguments: bool,
    /// The admissions of the current [`ArgSetter`](super::ArgSetter). They are here so that a launch does not allocate.
    pub(super) admissions: Vec<ManuallyDrop<Admission<'static>>>,
    pub(super) indirect: IndirectLists,
    pub(super) memory_objects: MemoryObjects,
    pub(super) samplers: UnretainedSamplers,
}

/// A launch whose arguments are set.
pub(super) struct Launch<'a> {
    pub(super) kernel: &'a Kernel,
    pub(super) queue: &'a Queue,
    /// The sum of the local arguments.
    pub(super) local_bytes: usize,
}

impl Instance {
    pub(super) fn new(kernel: Kernel) -> Result<Self> {
        let signature = Signature::of(&kernel)?;
        Ok(Self {
            admissions: Vec::with_capacity(signature.count),
            indirect: IndirectLists::default(),
            memory_objects: MemoryObjects::default(),
            samplers: UnretainedSamplers::new(),
            signature,
            limits: Limits::default(),
            launch_log: LaunchLog::of(&kernel)?,
            logs_arguments: ArgumentLog::is_needed_for(&kernel),
            kernel,
        })
    }

    /// The kernel object that has all that the last [`ArgSetter`](super::ArgSetter) set.
    #[inline]
    pub(super) fn kernel_to_launch(&self) -> &Kernel {
        self.indirect.kernel_to_launch(&self.kernel)
    }

    /// # Safety
    ///
    /// Every argument must be set, and its memory admitted for this queue. The rest is as for `TypedKernel::launch`.
    #[inline]
    pub(super) unsafe fn enqueue<E: Completion, const N: usize>(
        &mut self,
        queue: Enqueue<'_, E>,
        mut range: NdRange<N>,
        local_bytes: usize,
    ) -> Result<E> {
        if range.is_empty() {
            return empty_command(queue, false).map_err(|error| explanations::kernel(error, &self.kernel));
        }
        self.settle(queue.on, &mut range, local_bytes)?;
        let launched = if self.launch_log.is_some() || !self.samplers.is_empty() {
            // SAFETY: the contracts are the same.
            unsafe { self.enqueue_and_track(queue, &range) }
        } else {
            let (offset, global, local) = range.as_slices();
            // SAFETY: the contracts are the same.
            unsafe { queue.nd_range_kernel(self.kernel_to_launch(), offset, global, local) }
        };
        // The generated method names the kernel only if the driver refuses it, and not if the wait list is refused.
        launched.map_err(|error| explanations::kernel(error, &self.kernel))
    }

    /// For the drivers on which something must wait for the end of a launch. Out of line, since most need none of it.
    ///
    /// # Safety
    ///
    /// As for [`enqueue`](Self::enqueue).
    #[inline(never)]
    unsafe fn enqueue_and_track<E: Completion, const N: usize>(
        &self,
        queue: Enqueue<'_, E>,
        range: &NdRange<N>,
    ) -> Result<E> {
        let (offset, global, local) = range.as_slices();
        // SAFETY: the contracts are the same.
        let event = unsafe { queue.with_event().nd_range_kernel(self.kernel_to_launch(), offset, global, local) }?;
        let completion = self.samplers.keep_until_end_of(&event).and_then(|()| E::from_event(&event, INTERNAL));
        if let Some(log) = &self.launch_log {
            log.add(event);
        }
        completion
    }

    /// Checks a launch whose arguments are set against the device's limits, and settles its work-groups.
    #[inline]
    pub(super) fn settle<const N: usize>(
        &mut self,
        queue: &Queue,
        range: &mut NdRange<N>,
        local_bytes: usize,
    ) -> Result<()> {
        let settled = match self.limits.check(&Launch { kernel: &self.kernel, queue, local_bytes }) {
            Ok(required) => {
                range.settle_groups(required).and_then(|()| range.refuse_empty_groups(&self.kernel.0.dispatch.quirks))
            }
            Err(error) => Err(error),
        };
        settled.and_then(|()| self.memory_objects.check()).map_err(|error| explanations::kernel(error, &self.kernel))
    }
}
