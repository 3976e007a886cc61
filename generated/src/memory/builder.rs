//! Creates buffers.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ptr;

use bytemuck::Pod;

use super::checks::size_of_array;
use super::usage::Usage;
use super::{Buffer, TransferError};
use crate::properties::MemProperties;
use crate::types::{MemFlags, Version};
use crate::{Error, Mem, Queue, Result};

/// No type of OpenCL C is aligned to more bytes than `long16` is.
pub(super) const LARGEST_ALIGNMENT: usize = 128;

/// The flags that restrict what kernels and the host may do.
pub(super) const ACCESS_FLAGS: MemFlags = MemFlags::READ_WRITE
    .union(MemFlags::READ_ONLY)
    .union(MemFlags::WRITE_ONLY)
    .union(MemFlags::HOST_READ_ONLY)
    .union(MemFlags::HOST_WRITE_ONLY)
    .union(MemFlags::HOST_NO_ACCESS);

/// The flags that only restrict access or choose where memory lies. The others change what a pointer means.
const ALLOWED: MemFlags = ACCESS_FLAGS.union(MemFlags::ALLOC_HOST_PTR);

pub(crate) fn check_flags(operation: &'static str, flags: MemFlags) -> Result<()> {
    let others = flags.difference(ALLOWED);
    if others.is_empty() {
        return Ok(());
    }
    Err(Error::invalid_argument(operation, format_args!("the flags {others:?} are not among {ALLOWED:?}")))
}

/// Creates a [`Buffer`] with flags or properties. [`Buffer::builder`] makes one.
///
/// ```no_run
/// # let queue = clad::Queue::best()?;
/// use clad::{Buffer, types::MemFlags};
///
/// let weights = Buffer::builder().flags(MemFlags::READ_ONLY).from_slice(&queue, &[0.25_f32; 4])?;
/// # Ok::<(), clad::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct BufferBuilder<T> {
    pub(crate) flags: MemFlags,
    pub(crate) properties: Option<MemProperties>,
    element: PhantomData<fn() -> T>,
}

impl<T: Pod> Buffer<T> {
    /// Starts a buffer with flags or properties. Without any, kernels and the host can read and write it.
    pub fn builder() -> BufferBuilder<T> {
        BufferBuilder { flags: MemFlags::empty(), properties: None, element: PhantomData }
    }
}

impl<T: Pod> BufferBuilder<T> {
    /// Sets the access flags of kernels and of the host, and `ALLOC_HOST_PTR`. Any other makes creation an error.
    pub fn flags(self, flags: MemFlags) -> Self {
        Self { flags, ..self }
    }

    /// Sets properties, which need OpenCL 3.0.
    #[doc(alias = "clCreateBufferWithProperties")]
    pub fn properties(self, properties: MemProperties) -> Self {
        Self { properties: Some(properties), ..self }
    }

    /// As [`Buffer::from_slice`].
    pub fn from_slice(&self, queue: &Queue, data: &[T]) -> Result<Buffer<T>> {
        let mem = self.create_copy(queue, bytemuck::cast_slice(data))?;
        Ok(Buffer::new(mem, data.len(), Usage::new(queue)))
    }

    /// As [`Buffer::zeroed`].
    pub fn zeroed(&self, queue: &Queue, len: usize) -> Result<Buffer<T>> {
        let size = size_of_array("zeroed", len, size_of::<T>())?;
        let of_bytes = BufferBuilder { flags: self.flags, properties: self.properties.clone(), element: PhantomData };
        Ok(Buffer::new(of_bytes.create_zeroed(queue, size)?, len, Usage::new(queue)))
    }

    /// As [`Buffer::uninit`].
    ///
    /// # Safety
    ///
    /// As for [`Buffer::uninit`].
    pub unsafe fn uninit(&self, queue: &Queue, len: usize) -> Result<Buffer<T>> {
        let size = size_of_array("uninit", len, size_of::<T>())?;
        // SAFETY: the contracts are the same.
        let mem = unsafe { self.create_uninit(queue, size.max(1)) }?;
        Ok(Buffer::new(mem, len, Usage::new(queue)))
    }

    /// As [`Buffer::from_vec`].
    pub fn from_vec(&self, queue: &Queue, data: Vec<T>) -> Result<Buffer<T>, TransferError<T>>
    where
        T: Send,
    {
        let size = size_of_val(data.as_slice());
        // The kernel's type is as large as the element, and so its alignment divides that size.
        let alignment = || LARGEST_ALIGNMENT.min(1 << size_of::<T>().trailing_zeros());
        // OpenCL 1.0 never says when it is done with host memory.
        let can_use_host_memory =
            queue.supports(Version::V1_1) && !queue.0.dispatch.quirks.host_buffers_race_with_other_contexts;
        if size == 0 || !can_use_host_memory || !data.as_ptr().addr().is_multiple_of(alignment()) {
            return self.from_slice(queue, &data).map_err(|error| TransferError::new(error, data));
        }
        // Once the driver has the memory, only the driver's callback frees it.
        let mut data = ManuallyDrop::new(data);
        let start = data.as_mut_ptr();
        // SAFETY: the memory is as long as the buffer, and nothing else uses it until the buffer is gone.
        let mem = match unsafe { self.create(queue, MemFlags::USE_HOST_PTR, size, start.cast()) } {
            Ok(mem) => mem,
            Err(error) => return Err(TransferError::new(error, ManuallyDrop::into_inner(data))),
        };
        let (address, capacity) = (start.expose_provenance(), data.capacity());
        let registered = mem.on_release(move || {
            // SAFETY: these are the parts of a `Vec` that is not dropped otherwise, and the driver is done with it.
            drop(unsafe { Vec::<T>::from_raw_parts(ptr::with_exposed_provenance_mut(address), 0, capacity) });
        });
        if let Err(error) = registered {
            // Nothing will tell when the buffer is gone, so its memory leaks and the caller gets a copy.
            return Err(TransferError::new(error, data.to_vec()));
        }
        Ok(Buffer::new(mem, data.len(), Usage::new(queue)).with_host_address(Some(address)))
    }

    /// OpenCL has no empty buffers, so an empty one has a byte that is never touched.
    pub(super) fn create_copy(&self, queue: &Queue, bytes: &[u8]) -> Result<Mem> {
        let bytes = if bytes.is_empty() { &[0] } else { bytes };
        // SAFETY: with this flag the driver only reads the bytes, before it returns.
        unsafe { self.create(queue, MemFlags::COPY_HOST_PTR, bytes.len(), bytes.as_ptr().cast_mut().cast()) }
    }

    /// # Safety
    ///
    /// Each byte must be written before it is read.
    pub(crate) unsafe fn create_uninit(&self, queue: &Queue, size: usize) -> Result<Mem> {
        // SAFETY: without a flag there is no host memory.
        unsafe { self.create(queue, MemFlags::empty(), size, ptr::null_mut()) }
    }

    /// # Safety
    ///
    /// `host` must be what `host_flag` asks for.
    unsafe fn create(&self, queue: &Queue, host_flag: MemFlags, size: usize, host: *mut c_void) -> Result<Mem> {
        check_flags("BufferBuilder::flags", self.flags)?;
        let context = queue.borrow_context()?;
        let flags = self.flags | host_flag;
        // SAFETY: the flags are harmless, unsafe setters answer for the properties, and the caller for `host`.
        unsafe {
            match &self.properties {
                Some(properties) => context.create_buffer_with_properties(properties, flags, size, host),
                None => context.create_buffer(flags, size, host),
            }
        }
    }
}
