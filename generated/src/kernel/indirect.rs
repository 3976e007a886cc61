//! Memory that a kernel reaches only through pointers stored in other memory.

use std::{fmt, ptr};

use bytemuck::Pod;

use super::{ArgSetter, Argument, ParamList};
use crate::info::KernelInfo;
use crate::memory::{PointerMemory, Svm, Usm};
use crate::types::KernelExecInfo;
use crate::{Error, Kernel, Result, sys};

/// Memory that a kernel reaches only through stored pointers. `M` is a [`Usm`] or an [`Svm`].
///
/// It goes among the arguments of a launch, but stands for no parameter. The driver then makes the memory available to
/// the kernel, and mappings and drops wait for the kernel as they do for its other arguments. Memory that is an argument
/// itself need not be listed.
///
/// ```no_run
/// use clad::{Program, Queue, Result, kernel::Indirect, memory::Usm};
///
/// /// In the kernel: `global const ulong* addresses`.
/// fn follow(queue: &Queue, program: &Program, target: &Usm<f32>) -> Result<()> {
///     let mut addresses = Usm::<u64>::shared(queue, 1)?;
///     addresses.map_mut(queue, ..)?[0] = target.as_ptr().addr() as u64;
///     let mut follow = program.kernel::<(&Usm<u64>, Indirect<Usm<f32>>)>("follow")?;
///     // SAFETY: the kernel follows one address, and stays within `target`.
///     unsafe { follow.launch(queue, 1, (&addresses, Indirect(&[target]))) }
/// }
/// ```
#[doc(alias("clSetKernelExecInfo", "CL_KERNEL_EXEC_INFO_SVM_PTRS", "CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL"))]
pub struct Indirect<'a, M>(pub &'a [&'a M]);

impl<M> Clone for Indirect<'_, M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M> Copy for Indirect<'_, M> {}

impl<M: fmt::Debug> fmt::Debug for Indirect<'_, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Indirect").field(&self.0).finish()
    }
}

macro_rules! indirect {
    ($memory:ident) => {
        // SAFETY: it declares no parameter, and sets none.
        unsafe impl<T: Pod> Argument for Indirect<'_, $memory<T>> {
            type Borrowed<'a> = Indirect<'a, $memory<T>>;

            fn declare_params(_: &mut ParamList<'_>) {}

            fn set_args<'a>(&'a self, args: &mut ArgSetter<'a>) {
                for memory in self.0 {
                    if let Err(error) = add(&memory.0, args) {
                        args.fail(name_indirect(error, args.kernel()));
                    }
                }
            }
        }
    };
}

indirect!(Svm);
indirect!(Usm);

fn add<'a, T: Pod>(memory: &'a PointerMemory<T>, args: &mut ArgSetter<'a>) -> Result<()> {
    memory.check_queue("launch", args.queue)?;
    args.admit(&memory.usage)?;
    if let Some(kept) = &mut args.kept {
        kept.add_allocation(Some(memory.downgrade()));
    }
    args.instance.indirect.add(memory.indirect_setting(), memory.as_ptr().expose_provenance());
    Ok(())
}

#[cold]
#[inline]
fn name_indirect(mut error: Error, kernel: &Kernel) -> Error {
    let name = kernel.info(KernelInfo::FUNCTION_NAME).unwrap_or_default();
    error.set_subject(format_args!("the `Indirect` memory of `{name}`"));
    error
}

/// The addresses of one launch's indirect memory, by the setting of the kernel that lists them.
///
/// A setting that has been used stays here, since a later launch must replace its addresses, which may have been freed.
#[derive(Default)]
pub(super) struct IndirectLists {
    lists: Vec<(KernelExecInfo, Vec<usize>)>,
    /// The kernel object that has the lists, for a driver that cannot change those of the original.
    clone: Option<Kernel>,
}

impl IndirectLists {
    /// Whether any launch so far has had indirect memory.
    #[inline]
    pub(super) fn is_used(&self) -> bool {
        !self.lists.is_empty()
    }

    #[cold]
    #[inline]
    pub(super) fn clear(&mut self) {
        for (_, addresses) in &mut self.lists {
            addresses.clear();
        }
        self.clone = None;
    }

    /// The kernel object to launch, once the lists have been set for `kernel`.
    #[inline]
    pub(super) fn kernel_to_launch<'a>(&'a self, kernel: &'a Kernel) -> &'a Kernel {
        self.clone.as_ref().unwrap_or(kernel)
    }

    #[inline]
    fn add(&mut self, setting: KernelExecInfo, address: usize) {
        match self.lists.iter_mut().find(|(listed, _)| *listed == setting) {
            Some((_, addresses)) => addresses.push(address),
            None => self.lists.push((setting, vec![address])),
        }
    }

    /// # Safety
    ///
    /// Each of the kernel's arguments must have been set since the last [`clear`](Self::clear). Their memory, and the
    /// memory that was added, must be admitted for each launch that follows.
    #[inline]
    pub(super) unsafe fn set_for(&mut self, kernel: &Kernel) -> Result<()> {
        if kernel.0.dispatch.quirks.changing_svm_lists_hangs {
            if self.lists.iter().all(|(_, addresses)| addresses.is_empty()) {
                // The original has never had a list.
                return Ok(());
            }
            // SAFETY: the arguments are alive, since they are admitted.
            self.clone = Some(unsafe { kernel.duplicate() }?);
        }
        let kernel = self.kernel_to_launch(kernel);
        for (setting, addresses) in &self.lists {
            let start = if addresses.is_empty() { ptr::null() } else { addresses.as_ptr().cast() };
            // SAFETY: the setting takes a list of addresses, whose memory stays allocated until those launches end.
            unsafe { kernel.set_exec_info(*setting, size_of_val(addresses.as_slice()), start) }?;
            if *setting == KernelExecInfo::USM_PTRS_INTEL && kernel.0.dispatch.quirks.listed_usm_needs_access_flags {
                set_access_flags(kernel, !addresses.is_empty())?;
            }
        }
        Ok(())
    }
}

/// Only for the driver with the quirk. Others would take the kernel to use every allocation, mapped ones too.
#[inline]
fn set_access_flags(kernel: &Kernel, is_allowed: bool) -> Result<()> {
    let value = sys::cl_bool::from(is_allowed);
    for flag in [
        KernelExecInfo::INDIRECT_HOST_ACCESS_INTEL,
        KernelExecInfo::INDIRECT_DEVICE_ACCESS_INTEL,
        KernelExecInfo::INDIRECT_SHARED_ACCESS_INTEL,
    ] {
        // SAFETY: each flag takes a `cl_bool`. On a CPU no memory moves, so the kernel touches only what is listed.
        unsafe { kernel.set_exec_info(flag, size_of_val(&value), ptr::from_ref(&value).cast()) }?;
    }
    Ok(())
}
