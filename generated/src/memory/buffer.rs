//! An array on the device.

use std::marker::PhantomData;
use std::ops::{Deref, Range, RangeBounds};
use std::{any, fmt};

use bytemuck::Pod;

use super::part::{self, Memory, Part, Tracked, nothing, same_len, within};
use super::usage::Usage;
use super::{Pending, TransferError};
use crate::info::MemInfo;
use crate::types::{BufferRegion, MemFlags, MemObjectType};
use crate::{Completion, Enqueue, Error, Mem, Queue, Result};

/// The sizes of pattern that a driver can fill with are the powers of two up to this.
const LARGEST_PATTERN: usize = 128;

/// An array of `T` on the device.
///
/// ```no_run
/// use clad::{Buffer, Queue};
///
/// let queue = Queue::best()?;
/// let mut buffer = Buffer::from_slice(&queue, &[1, 2, 3, 4])?;
/// buffer.write(&queue, 1..3, &[20, 30])?;
/// buffer.fill(&queue, 3.., 0)?;
/// assert_eq!(buffer.to_vec(&queue)?, [1, 20, 30, 0]);
/// # Ok::<(), clad::Error>(())
/// ```
///
/// Each command takes a `&Queue`, or an [`Enqueue`] for a wait list or an event. Ranges count elements; an empty
/// buffer or range is fine. Dropping a buffer does not wait: the driver frees it when its commands have ended.
pub struct Buffer<T> {
    mem: Mem,
    len: usize,
    pub(crate) usage: Usage,
    element: PhantomData<fn() -> T>,
}

impl<T: Pod> Buffer<T> {
    /// A copy of `data`, in the queue's context.
    #[doc(alias("clCreateBuffer", "CL_MEM_COPY_HOST_PTR"))]
    pub fn from_slice(queue: &Queue, data: &[T]) -> Result<Self> {
        Self::builder().from_slice(queue, data)
    }

    /// `len` zeros. This blocks until they are written.
    pub fn zeroed(queue: &Queue, len: usize) -> Result<Self> {
        Self::builder().zeroed(queue, len)
    }

    /// A buffer that keeps its contents in `data`, which a device that shares the host's memory can use without a
    /// copy. The driver frees it with the buffer.
    #[doc(alias = "CL_MEM_USE_HOST_PTR")]
    pub fn from_vec(queue: &Queue, data: Vec<T>) -> Result<Self, TransferError<T>>
    where
        T: Send,
    {
        Self::builder().from_vec(queue, data)
    }

    /// Gives a type to a buffer that was made in another way.
    ///
    /// # Safety
    ///
    /// Its contents must be initialised before they are read or mapped, and any host memory that it uses must outlive
    /// it. While the result is mapped, nothing may touch those contents: not another handle to them, and not a command
    /// that was enqueued earlier by other means.
    pub unsafe fn from_mem(mem: Mem) -> Result<Self> {
        let (kind, bytes) = (mem.info(MemInfo::TYPE)?, mem.info(MemInfo::SIZE)?);
        if kind != MemObjectType::BUFFER {
            return Err(Error::invalid_argument("from_mem", format_args!("a {kind:?} is not a buffer")));
        }
        let (len, usage) = (whole_elements::<T>("from_mem", bytes)?, Usage::new(mem.info(MemInfo::CONTEXT)?));
        Ok(Self::new(mem, len, usage))
    }

    pub(super) fn new(mem: Mem, len: usize, usage: Usage) -> Self {
        Self { mem, len, usage, element: PhantomData }
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Copies a part to `host`, which must be as large, and blocks until that is done.
    #[inline]
    #[doc(alias = "clEnqueueReadBuffer")]
    pub fn read<'q, E: Completion>(
        &self,
        queue: impl Into<Enqueue<'q, E>>,
        part: impl Part<Self>,
        host: &mut [T],
    ) -> Result<E> {
        part::read_blocking(self, queue.into(), part, host)
    }

    /// Copies `host` to a part, which must be as large, and blocks until the driver is done with `host`.
    #[inline]
    #[doc(alias = "clEnqueueWriteBuffer")]
    pub fn write<'q, E: Completion>(
        &mut self,
        queue: impl Into<Enqueue<'q, E>>,
        part: impl Part<Self>,
        host: &[T],
    ) -> Result<E> {
        part::write_blocking(self, queue.into(), part, host)
    }

    /// All the elements. This blocks.
    pub fn to_vec<'q>(&self, queue: impl Into<Enqueue<'q>>) -> Result<Vec<T>> {
        let mut host = zeros("to_vec", self.len)?;
        self.read(queue, .., &mut host)?;
        Ok(host)
    }

    /// Starts to copy a part to `host`, which the result gives back.
    pub fn read_owned<'q>(
        &self,
        queue: impl Into<Enqueue<'q>>,
        part: impl Part<Self>,
        host: Vec<T>,
    ) -> Result<Pending<T>, TransferError<T>>
    where
        T: Send,
    {
        Pending::read(self, queue.into(), part, host)
    }

    /// Starts to copy `host` to a part. The result gives `host` back.
    pub fn write_owned<'q>(
        &mut self,
        queue: impl Into<Enqueue<'q>>,
        part: impl Part<Self>,
        host: Vec<T>,
    ) -> Result<Pending<T>, TransferError<T>>
    where
        T: Send,
    {
        Pending::write(self, queue.into(), part, host)
    }

    /// Starts to set each element of a range to `value`.
    ///
    /// Drivers fill only with values whose size is a power of two up to 128 bytes. For others this is a blocking write.
    #[doc(alias = "clEnqueueFillBuffer")]
    pub fn fill<'q, E: Completion>(
        &mut self,
        queue: impl Into<Enqueue<'q, E>>,
        range: impl RangeBounds<usize>,
        value: T,
    ) -> Result<E> {
        let (queue, range) = (queue.into(), within("fill", range, self.len)?);
        let bytes = Self::bytes(&range);
        if bytes.is_empty() {
            return nothing(queue, false);
        }
        if !size_of::<T>().is_power_of_two() || size_of::<T>() > LARGEST_PATTERN {
            let mut values = zeros("fill", range.len())?;
            values.fill(value);
            return self.write(queue, range, &values);
        }
        let _use = self.usage.begin_in("fill", queue.on)?;
        // SAFETY: the range is within the buffer, and the usage keeps mappings away until the command ends.
        unsafe { queue.fill_buffer(self, bytemuck::bytes_of(&value), bytes.start, bytes.len()) }
    }

    /// Starts to copy a range of `source` to a range of this buffer, which must be as long.
    #[doc(alias = "clEnqueueCopyBuffer")]
    pub fn copy_from<'q, E: Completion>(
        &mut self,
        queue: impl Into<Enqueue<'q, E>>,
        range: impl RangeBounds<usize>,
        source: &Self,
        source_range: impl RangeBounds<usize>,
    ) -> Result<E> {
        let (to, from) = (within("copy_from", range, self.len)?, within("copy_from", source_range, source.len)?);
        same_len("copy_from", ("the destination range", to.len()), ("the source range", from.len()))?;
        self.copy("copy_from", queue.into(), &to, source, &from)
    }

    /// Starts to copy a range to the position `destination`. The two must not overlap.
    pub fn copy_within<'q, E: Completion>(
        &mut self,
        queue: impl Into<Enqueue<'q, E>>,
        source_range: impl RangeBounds<usize>,
        destination: usize,
    ) -> Result<E> {
        let from = within("copy_within", source_range, self.len)?;
        let to = within("copy_within", destination..destination.saturating_add(from.len()), self.len)?;
        if from.start < to.end && to.start < from.end {
            return Err(Error::invalid_argument("copy_within", format_args!("{from:?} and {to:?} overlap")));
        }
        self.copy("copy_within", queue.into(), &to, self, &from)
    }

    fn copy<E: Completion>(
        &self,
        operation: &'static str,
        queue: Enqueue<'_, E>,
        to: &Range<usize>,
        source: &Self,
        from: &Range<usize>,
    ) -> Result<E> {
        let (to, from) = (Self::bytes(to), Self::bytes(from));
        if from.is_empty() {
            return nothing(queue, false);
        }
        let _uses = (self.usage.begin_in(operation, queue.on)?, source.usage.begin_in(operation, queue.on)?);
        // SAFETY: both ranges are within their buffers, and the usages keep mappings away until the command ends.
        unsafe { queue.copy_buffer(source, self, from.start, to.start, from.len()) }
    }

    /// A buffer that is a range of this one. It keeps the memory alive.
    ///
    /// The range must start at a multiple of the device's `MEM_BASE_ADDR_ALIGN`, and this buffer must not be a
    /// sub-buffer itself. While any buffer that shares the memory is mapped, commands on the others are errors.
    #[doc(alias = "clCreateSubBuffer")]
    pub fn sub_buffer(&mut self, range: impl RangeBounds<usize>) -> Result<Self> {
        let range = within("sub_buffer", range, self.len)?;
        let bytes = Self::bytes(&range);
        // OpenCL has no empty buffers. One that is never touched may as well be the whole.
        let mem = if bytes.is_empty() {
            self.mem.try_clone()?
        } else if self.mem.info(MemInfo::ASSOCIATED_MEMOBJECT)?.is_some() {
            // OpenCL forbids it, and NVIDIA's driver does not check.
            return Err(Error::invalid_argument("sub_buffer", format_args!("the buffer is a sub-buffer itself")));
        } else {
            let region = BufferRegion { origin: bytes.start, size: bytes.len() };
            // SAFETY: the region is within the buffer, and the result shares this buffer's usage.
            unsafe { self.mem.create_sub_buffer(MemFlags::empty(), region) }?
        };
        Ok(Self::new(mem, range.len(), self.usage.share()))
    }

    /// A view of the same bytes as elements of another type, which shares the memory as a sub-buffer does.
    ///
    /// Host memory from [`from_vec`](Self::from_vec) must be aligned for `U`.
    pub fn cast<U: Pod>(&mut self) -> Result<Buffer<U>> {
        let len = whole_elements::<U>("cast", self.len * size_of::<T>())?;
        self.check_alignment("cast", align_of::<U>())?;
        Ok(Buffer::new(self.mem.try_clone()?, len, self.usage.share()))
    }

    /// Checks that the host memory, if there is any, starts at a multiple of `bytes`. Kernels use it where it lies.
    pub(crate) fn check_alignment(&self, operation: &'static str, bytes: usize) -> Result<()> {
        let start = self.info(MemInfo::HOST_PTR)?;
        if start.addr().is_multiple_of(bytes.max(1)) {
            return Ok(());
        }
        let reason = format_args!("the buffer's host memory is at {start:p}, but needs an alignment of {bytes}");
        Err(Error::invalid_argument(operation, reason))
    }

    /// The bytes of a range that is within the buffer, and so cannot overflow.
    #[inline]
    pub(super) fn bytes(range: &Range<usize>) -> Range<usize> {
        range.start * size_of::<T>()..range.end * size_of::<T>()
    }

    /// The bytes of a range that is to be moved to or from a host slice.
    #[inline]
    pub(super) fn bytes_for(
        &self,
        operation: &'static str,
        range: impl RangeBounds<usize>,
        host_len: usize,
    ) -> Result<Range<usize>> {
        let range = within(operation, range, self.len)?;
        same_len(operation, ("the buffer's range", range.len()), ("the host slice", host_len))?;
        Ok(Self::bytes(&range))
    }
}

fn whole_elements<T>(operation: &'static str, bytes: usize) -> Result<usize> {
    let size = size_of::<T>();
    bytes.checked_div(size).filter(|len| len * size == bytes).ok_or_else(|| {
        Error::invalid_argument(operation, format_args!("{bytes} bytes are no whole number of {size}-byte elements"))
    })
}

/// Device memory can be larger than the host's, so running out is an error here.
pub(crate) fn zeros<T: Pod>(operation: &'static str, len: usize) -> Result<Vec<T>> {
    let mut zeros = Vec::new();
    if zeros.try_reserve_exact(len).is_err() {
        return Err(Error::invalid_argument(operation, format_args!("the host has no memory for {len} elements")));
    }
    zeros.resize(len, T::zeroed());
    Ok(zeros)
}

impl<T> Deref for Buffer<T> {
    type Target = Mem;

    #[inline]
    fn deref(&self) -> &Mem {
        &self.mem
    }
}

impl<T: Pod> Memory for Buffer<T> {
    type Element = T;
}

impl<T> Tracked for Buffer<T> {
    #[inline]
    fn usage(&self) -> &Usage {
        &self.usage
    }
}

impl<T> fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Buffer<{}>(len {}, {:?})", any::type_name::<T>(), self.len, self.mem)
    }
}
