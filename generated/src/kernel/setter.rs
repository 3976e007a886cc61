//! Sets a kernel's arguments, and keeps mappings away from their memory until the kernel is enqueued.

use std::mem::{self, ManuallyDrop};
use std::{fmt, ptr};

use super::KernelArg;
use super::instance::{Instance, Launch};
use super::kept::KeptMemory;
use super::limits::check_local_memory;
use super::memory_objects::MemoryObjects;
use crate::memory::usage::{Admission, Usage};
use crate::runtime::explanations;
use crate::runtime::guards::kernel::{ArgumentLog, WeakMemory};
use crate::runtime::marshal::call::Call;
use crate::runtime::object::Counted;
use crate::sealed::INTERNAL;
use crate::{Error, Kernel, Mem, Queue, Result, sys};

/// A larger local argument is checked before it is set, since a driver may allocate it at once and abort if it cannot.
const HUGE_LOCAL_SIZE: usize = 1 << 30;

/// Sets a kernel's arguments in order. [`Argument::set_args`](super::Argument::set_args) is given one.
///
/// If an argument fails, nothing is launched, and the launch returns the first error.
pub struct ArgSetter<'a> {
    pub(super) instance: &'a mut Instance,
    pub(super) queue: &'a Queue,
    /// The parameter that is set next.
    index: u32,
    /// The sum of the local arguments so far.
    pub(super) local_bytes: usize,
    first_error: Option<Error>,
    /// Present if the launch is being recorded, and so must keep its arguments alive.
    pub(super) kept: Option<&'a mut KeptMemory>,
}

impl<'a> ArgSetter<'a> {
    /// Sets the next argument: a value, a reference to device memory, or anything else that a launch takes.
    ///
    /// For a field that is a `&mut Buffer<T>`, push `&*self.field`. For one that is an [`Argument`](super::Argument)
    /// but not `Copy`, call its own `set_args`.
    #[inline]
    pub fn push(&mut self, argument: impl KernelArg + Copy + 'a) -> &mut Self {
        // SAFETY: the setter keeps no reference to the argument itself, only to the memory objects that it reaches. A
        // `Copy` type cannot own one, so it borrows them, and does so for `'a`.
        let argument = unsafe { &*ptr::from_ref(&argument) };
        argument.set_argument(self, INTERNAL);
        self
    }

    /// Sets the next argument through `set`, which is given the kernel and the parameter's index.
    ///
    /// This is for what clad has no type for, such as a raw pointer. Mappings and drops do not know of such an argument,
    /// so whoever launches the kernel vouches that its memory stays valid until the kernel has ended.
    ///
    /// ```
    /// use clad::kernel::{ArgSetter, Argument, ParamList};
    /// use clad::memory::Svm;
    ///
    /// struct SvmPointer(*mut f32);
    ///
    /// // SAFETY: it declares one pointer to floats in global memory, and sets one.
    /// unsafe impl Argument for SvmPointer {
    ///     type Borrowed<'a> = Self;
    ///
    ///     fn declare_params(params: &mut ParamList<'_>) {
    ///         params.push::<&Svm<f32>>();
    ///     }
    ///
    ///     fn set_args<'a>(&'a self, args: &mut ArgSetter<'a>) {
    ///         // SAFETY: the parameter takes a pointer, and whoever launches the kernel vouches for this one.
    ///         args.push_with(|kernel, index| unsafe { kernel.set_arg_svm_pointer(index, self.0.cast()) });
    ///     }
    /// }
    /// ```
    #[inline]
    pub fn push_with(&mut self, set: impl FnOnce(&Kernel, u32) -> Result<()>) -> &mut Self {
        self.set_next(|args| {
            set(args.kernel(), args.index)?;
            args.instance.memory_objects.count += 1;
            args.note_memory(|| None);
            Ok(())
        });
        self
    }

    #[inline]
    pub(super) fn new(instance: &'a mut Instance, queue: &'a Queue) -> Result<Self> {
        if instance.kernel.handle().is_foreign_to(queue.handle()) {
            return Err(different_contexts(&instance.kernel));
        }
        // Only a forgotten `BoundKernel` leaves some, and their memory may be gone by now.
        instance.admissions.clear();
        instance.memory_objects = MemoryObjects::default();
        if instance.indirect.is_used() {
            instance.indirect.clear();
        }
        Ok(Self { instance, queue, index: 0, local_bytes: 0, first_error: None, kept: None })
    }

    /// Succeeds if every parameter has been set anew. One that had not could still name freed memory.
    #[inline]
    pub(super) fn finish(&mut self) -> Result<()> {
        if let Some(error) = self.first_error.take() {
            return Err(error);
        }
        self.instance.signature.check_count(self.index as usize)?;
        if self.instance.indirect.is_used() { self.set_indirect_lists() } else { Ok(()) }
    }

    #[cold]
    #[inline]
    fn set_indirect_lists(&mut self) -> Result<()> {
        // SAFETY: this setter has set every argument and admitted the memory, and a later one sets the lists anew.
        unsafe { self.instance.indirect.set_for(&self.instance.kernel) }
            .map_err(|error| explanations::kernel(error, self.kernel()))
    }

    /// Sets one parameter with one of the methods below, and goes on to the next.
    #[inline]
    pub(super) fn set_next(&mut self, set: impl FnOnce(&mut Self) -> Result<()>) {
        if let Err(error) = set(self) {
            self.fail_argument(error);
        }
        self.index += 1;
    }

    #[cold]
    fn fail_argument(&mut self, error: Error) {
        self.fail(explanations::argument(error, self.kernel(), self.index));
    }

    #[cold]
    pub(super) fn fail(&mut self, error: Error) {
        self.first_error.get_or_insert(error);
    }

    #[inline]
    pub(super) fn kernel(&self) -> &Kernel {
        &self.instance.kernel
    }

    #[inline]
    pub(super) fn index(&self) -> u32 {
        self.index
    }

    /// Notes that the queue uses some memory, and keeps mappings away from it until the setter is dropped.
    #[inline]
    pub(super) fn admit(&mut self, usage: &'a Usage) -> Result<()> {
        let admission = usage.begin_async("launch", self.queue)?;
        // SAFETY: only this setter drops the admission, and does so within `'a`.
        let admission = unsafe { mem::transmute::<Admission<'a>, Admission<'static>>(admission) };
        self.instance.admissions.push(ManuallyDrop::new(admission));
        if let Some(kept) = &mut self.kept {
            kept.add_usage(usage);
        }
        Ok(())
    }

    /// Sets a buffer or an image, with its record.
    ///
    /// # Safety
    ///
    /// The parameter must take such memory, and `usage` must be that of `memory`.
    #[inline]
    pub(super) unsafe fn set_memory(&mut self, memory: &Mem, usage: &'a Usage) -> Result<()> {
        self.admit(usage)?;
        self.instance.memory_objects.count += 1;
        let raw = memory.as_raw();
        // SAFETY: admitted memory is of the queue's context, which is the kernel's. The caller vouches for the rest.
        unsafe { self.kernel().set_arg(self.index, size_of_val(&raw), ptr::from_ref(&raw).cast()) }?;
        self.note_object(memory)
    }

    /// For a setter that outlives the call in which it was made.
    #[inline]
    pub(super) fn make_admissions_lasting(&mut self) {
        for admission in &mut self.instance.admissions {
            admission.make_lasting();
        }
    }

    /// # Safety
    ///
    /// The parameter must take a plain value.
    #[inline]
    pub(super) unsafe fn set_bytes(&self, value: &[u8]) -> Result<()> {
        // SAFETY: the driver copies the bytes, and the caller vouches for the parameter.
        unsafe { self.kernel().set_arg(self.index, value.len(), value.as_ptr().cast()) }
    }

    /// # Safety
    ///
    /// The parameter must take local memory.
    #[inline]
    pub(super) unsafe fn set_local(&mut self, size: usize) -> Result<()> {
        self.local_bytes = self.local_bytes.saturating_add(size);
        if size > HUGE_LOCAL_SIZE {
            check_local_memory(&Launch { kernel: self.kernel(), queue: self.queue, local_bytes: self.local_bytes })?;
        }
        // SAFETY: a local parameter takes a size and no value. OpenCL refuses a size of 0.
        unsafe { self.kernel().set_arg(self.index, size.max(1), ptr::null()) }
    }

    /// # Safety
    ///
    /// The parameter must take a pointer to global or constant memory.
    #[inline]
    pub(super) unsafe fn set_null(&mut self) -> Result<()> {
        let no_buffer: sys::cl_mem = ptr::null_mut();
        // SAFETY: such a parameter takes a null handle, and the caller vouches for the parameter.
        unsafe { self.kernel().set_arg(self.index, size_of_val(&no_buffer), ptr::from_ref(&no_buffer).cast()) }?;
        self.note_memory(|| None);
        Ok(())
    }

    /// # Safety
    ///
    /// The parameter must take an object of this type.
    #[inline]
    pub(super) unsafe fn set_object<T: Counted + Send + Sync + 'static>(&mut self, object: &T) -> Result<()> {
        let kernel = self.kernel();
        let raw = Call::on("clSetKernelArg", kernel.handle()).object(object)?;
        if object.handle().is_foreign_to(kernel.handle()) {
            return Err(foreign_argument());
        }
        // SAFETY: the handle is live and of the kernel's context, and the caller vouches for the parameter.
        unsafe { kernel.set_arg(self.index, size_of_val(&raw), ptr::from_ref(&raw).cast()) }?;
        self.note_object(object)
    }

    #[inline]
    fn note_object<T: Counted + Send + Sync + 'static>(&mut self, object: &T) -> Result<()> {
        self.log_memory(|| object.handle().downgrade());
        match &mut self.kept {
            Some(kept) => kept.add_object(object),
            None => Ok(()),
        }
    }

    /// Notes the allocation that the argument points to, or that it names no memory.
    #[inline]
    pub(super) fn note_memory(&mut self, memory: impl Fn() -> Option<WeakMemory>) {
        if let Some(kept) = &mut self.kept {
            kept.add_allocation(memory());
        }
        self.log_memory(memory);
    }

    #[inline]
    fn log_memory(&self, memory: impl FnOnce() -> Option<WeakMemory>) {
        if self.instance.logs_arguments {
            ArgumentLog::note(self.kernel(), self.index, memory());
        }
    }
}

impl Drop for ArgSetter<'_> {
    #[inline]
    fn drop(&mut self) {
        while let Some(admission) = self.instance.admissions.pop() {
            drop(ManuallyDrop::into_inner(admission));
        }
        if !self.instance.samplers.is_empty() {
            self.instance.samplers.clear();
        }
    }
}

impl fmt::Debug for ArgSetter<'_> {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ArgSetter").field("index", &self.index).finish_non_exhaustive()
    }
}

#[cold]
fn different_contexts(kernel: &Kernel) -> Error {
    let mut error = Error::failed("clEnqueueNDRangeKernel", sys::CL_INVALID_CONTEXT);
    error.add_other_context("the kernel");
    explanations::kernel(error, kernel)
}

#[cold]
#[inline]
fn foreign_argument() -> Error {
    let mut error = Error::failed("clSetKernelArg", sys::CL_INVALID_CONTEXT);
    error.add_other_context("the argument");
    error
}
