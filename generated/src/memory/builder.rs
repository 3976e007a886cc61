//! Creates buffers.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ptr;

use bytemuck::Pod;

use super::buffer::zeros;
use super::usage::Usage;
use super::{Buffer, TransferError};
use crate::info::QueueInfo;
use crate::properties::MemProperties;
use crate::types::{MemFlags, Version};
use crate::{Context, Error, Event, Mem, Queue, Result};

/// The flags that only restrict access or choose where memory lies. The others change what a pointer means.
const ALLOWED: MemFlags = MemFlags::READ_WRITE
    .union(MemFlags::READ_ONLY)
    .union(MemFlags::WRITE_ONLY)
    .union(MemFlags::HOST_READ_ONLY)
    .union(MemFlags::HOST_WRITE_ONLY)
    .union(MemFlags::HOST_NO_ACCESS)
    .union(MemFlags::ALLOC_HOST_PTR);

pub(crate) fn check_flags(operation: &'static str, flags: MemFlags) -> Result<()> {
    match flags.difference(ALLOWED) {
        others if others.is_empty() => Ok(()),
        others => {
            Err(Error::invalid_argument(operation, format_args!("the flags {others:?} are not among {ALLOWED:?}")))
        }
    }
}

#[inline]
pub(super) fn size_of_array(operation: &'static str, len: usize, element_size: usize) -> Result<usize> {
    len.checked_mul(element_size).filter(|size| isize::try_from(*size).is_ok()).ok_or_else(|| {
        Error::invalid_argument(
            operation,
            format_args!("{len} elements of {element_size} bytes exceed the address space"),
        )
    })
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
        let context = queue.info(QueueInfo::CONTEXT)?;
        Ok(Buffer::new(self.copy_of_bytes(&context, bytemuck::cast_slice(data))?, data.len(), Usage::new(context)))
    }

    /// As [`Buffer::zeroed`].
    pub fn zeroed(&self, queue: &Queue, len: usize) -> Result<Buffer<T>> {
        let context = queue.info(QueueInfo::CONTEXT)?;
        Ok(Buffer::new(self.zeroed_bytes(&context, queue, len)?, len, Usage::new(context)))
    }

    /// As [`Buffer::from_vec`].
    pub fn from_vec(&self, queue: &Queue, data: Vec<T>) -> Result<Buffer<T>, TransferError<T>>
    where
        T: Send,
    {
        // OpenCL 1.0 never says when it is done with host memory.
        if size_of_val(data.as_slice()) == 0 || !queue.supports(Version::V1_1) {
            return self.from_slice(queue, &data).map_err(|error| TransferError::new(error, data));
        }
        // Once the driver has it, only the driver's callback frees it.
        let mut data = ManuallyDrop::new(data);
        let (start, len, capacity) = (data.as_mut_ptr(), data.len(), data.capacity());
        let created = queue.info(QueueInfo::CONTEXT).and_then(|context| {
            // SAFETY: the memory is as long as the buffer, and nothing else uses it until the buffer is gone.
            let mem = unsafe { self.create(&context, MemFlags::USE_HOST_PTR, len * size_of::<T>(), start.cast()) }?;
            Ok(Buffer::new(mem, len, Usage::new(context)))
        });
        let buffer = match created {
            Ok(buffer) => buffer,
            Err(error) => return Err(TransferError::new(error, ManuallyDrop::into_inner(data))),
        };
        let address = start.expose_provenance();
        let registered = buffer.on_release(move || {
            // SAFETY: these are the parts of a `Vec` that is not dropped otherwise, and the driver is done with it.
            drop(unsafe { Vec::<T>::from_raw_parts(ptr::with_exposed_provenance_mut(address), 0, capacity) });
        });
        // Without the callback nothing tells when the buffer is gone, so its memory leaks and the caller gets a copy.
        registered.map_err(|error| TransferError::new(error, data.to_vec())).map(|()| buffer)
    }

    /// OpenCL has no empty buffers, so an empty one has a byte that is never touched.
    fn copy_of_bytes(&self, context: &Context, bytes: &[u8]) -> Result<Mem> {
        let bytes = if bytes.is_empty() { &[0] } else { bytes };
        // SAFETY: with this flag the driver only reads the bytes, before it returns.
        unsafe { self.create(context, MemFlags::COPY_HOST_PTR, bytes.len(), bytes.as_ptr().cast_mut().cast()) }
    }

    fn zeroed_bytes(&self, context: &Context, queue: &Queue, len: usize) -> Result<Mem> {
        let size = size_of_array("zeroed", len, size_of::<T>())?;
        if size == 0 || !queue.supports(Version::V1_2) {
            return self.copy_of_bytes(context, &zeros("zeroed", size)?);
        }
        // Drivers fill faster with a wide pattern.
        let pattern = &[0; 16][..1 << size.trailing_zeros().min(4)];
        // SAFETY: nothing else has the buffer, and it is returned only once all of it is written.
        unsafe {
            let mem = self.create(context, MemFlags::empty(), size, ptr::null_mut())?;
            Event::wait_all(&[&queue.with_event().fill_buffer(&mem, pattern, 0, size)?])?;
            Ok(mem)
        }
    }

    /// `host` must be what `host_flag` asks for.
    unsafe fn create(&self, context: &Context, host_flag: MemFlags, size: usize, host: *mut c_void) -> Result<Mem> {
        check_flags("BufferBuilder::flags", self.flags)?;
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
