//! An array on the device.

use std::marker::PhantomData;
use std::ops::{Deref, Range, RangeBounds};
use std::{any, fmt};

use bytemuck::Pod;

use super::checks::{range_within, same_len, whole_elements, zeros};
use super::overlap::check_ranges_are_apart;
use super::part::{self, Memory, Part, empty_command, sealed};
use super::usage::Usage;
use super::{ForeignUse, Pending, Pinned, TransferError, start_read, start_write};
use crate::info::MemInfo;
use crate::sealed::Internal;
use crate::types::MemObjectType;
use crate::{Completion, Enqueue, Error, Mem, Queue, Result};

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
/// buffer or range is fine. A buffer may be dropped at any time: the driver frees it when its commands have ended.
///
/// A buffer is not `Clone`. It dereferences to [`Mem`], which is, so `buffer.clone()` gives a `Mem`: an untyped handle
/// to the same memory. To copy the contents, use [`copy_from`](Self::copy_from).
pub struct Buffer<T> {
    /// Dropped before `usage`, since a pool takes back only memory that has no other handle.
    mem: Mem,
    len: usize,
    pub(crate) usage: Usage,
    /// Where the buffer starts in host memory, if it was made with `USE_HOST_PTR`.
    pub(crate) host_address: Option<usize>,
    element: PhantomData<fn() -> T>,
}

impl<T: Pod> Buffer<T> {
    /// A copy of `data`, in the queue's context.
    #[doc(alias("clCreateBuffer", "CL_MEM_COPY_HOST_PTR"))]
    pub fn from_slice(queue: &Queue, data: &[T]) -> Result<Self> {
        Self::builder().from_slice(queue, data)
    }

    /// `len` zeros, which every queue sees at once. This does not wait for the commands of any queue.
    ///
    /// A [`Pool`](super::Pool) is far quicker for buffers that come and go.
    pub fn zeroed(queue: &Queue, len: usize) -> Result<Self> {
        Self::builder().zeroed(queue, len)
    }

    /// `len` elements that are not initialised, which saves writing zeros.
    ///
    /// # Safety
    ///
    /// A command must write each element before the host reads or maps it, and before a kernel or a copy reads it.
    pub unsafe fn uninit(queue: &Queue, len: usize) -> Result<Self> {
        // SAFETY: the contracts are the same.
        unsafe { Self::builder().uninit(queue, len) }
    }

    /// A buffer that keeps its contents in `data`, which a device that shares the host's memory can use without a
    /// copy. The driver frees it with the buffer.
    ///
    /// `data` is copied and dropped instead if it is less aligned than a kernel's type of the same size may be. A kernel's
    /// `float8`, for example, needs 32 bytes, and a `Vec<[f32; 8]>` promises only 4. It is always copied for NVIDIA's
    /// driver, which can crash on such a buffer.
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
        let kind = mem.info(MemInfo::TYPE)?;
        if kind != MemObjectType::BUFFER {
            return Err(Error::invalid_argument("from_mem", format_args!("a {kind:?} is not a buffer")));
        }
        let len = whole_elements::<T>("from_mem", mem.info(MemInfo::SIZE)?)?;
        let host_address = Some(mem.info(MemInfo::HOST_PTR)?.addr()).filter(|address| *address != 0);
        let usage = Usage::new(&mem);
        Ok(Self::new(mem, len, usage).with_host_address(host_address))
    }

    pub(super) fn new(mem: Mem, len: usize, usage: Usage) -> Self {
        Self { mem, len, usage, host_address: None, element: PhantomData }
    }

    pub(super) fn with_host_address(self, host_address: Option<usize>) -> Self {
        Self { host_address, ..self }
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
    ///
    /// Like any read, and unlike [`map`](Self::map), it does not wait for commands in other queues.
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
        start_read(self, queue.into(), part, host)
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
        start_write(self, queue.into(), part, host)
    }

    /// As [`read_owned`](Self::read_owned), with pinned memory.
    pub fn read_owned_pinned<'q>(
        &self,
        queue: impl Into<Enqueue<'q>>,
        part: impl Part<Self>,
        host: Pinned<T>,
    ) -> Result<Pending<T, Pinned<T>>, TransferError<T, Pinned<T>>>
    where
        T: Send,
    {
        start_read(self, queue.into(), part, host)
    }

    /// As [`write_owned`](Self::write_owned), with pinned memory.
    pub fn write_owned_pinned<'q>(
        &mut self,
        queue: impl Into<Enqueue<'q>>,
        part: impl Part<Self>,
        host: Pinned<T>,
    ) -> Result<Pending<T, Pinned<T>>, TransferError<T, Pinned<T>>>
    where
        T: Send,
    {
        start_write(self, queue.into(), part, host)
    }

    /// Says that foreign code, such as CLBlast or a generated method, is about to enqueue commands on the buffer in
    /// `queue`. Keep the result until it has. Mappings and [pools](super::Pool) then wait for those commands too.
    ///
    /// ```no_run
    /// # let queue = clad::Queue::best()?;
    /// # let mut x = clad::Buffer::<f32>::zeroed(&queue, 4)?;
    /// # unsafe fn scale(_: clad::sys::cl_mem, _: clad::sys::cl_command_queue) {}
    /// let in_use = x.foreign_use(&queue)?;
    /// // SAFETY: the library only enqueues commands on the buffer in this queue.
    /// unsafe { scale(x.as_raw(), queue.as_raw()) };
    /// drop(in_use);
    /// let scaled = x.map(&queue, ..)?;
    /// # Ok::<(), clad::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the memory is mapped, or of another context.
    pub fn foreign_use(&self, queue: &Queue) -> Result<ForeignUse<'_>> {
        ForeignUse::new(&self.usage, queue)
    }

    /// Starts to copy a range of `source` to a range of this buffer, which must be as long and must not overlap it.
    #[doc(alias = "clEnqueueCopyBuffer")]
    pub fn copy_from<'q, E: Completion>(
        &mut self,
        queue: impl Into<Enqueue<'q, E>>,
        range: impl RangeBounds<usize>,
        source: &Self,
        source_range: impl RangeBounds<usize>,
    ) -> Result<E> {
        let to = range_within("copy_from", range, self.len)?;
        let from = range_within("copy_from", source_range, source.len)?;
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
        let from = range_within("copy_within", source_range, self.len)?;
        let to = range_within("copy_within", destination..destination.saturating_add(from.len()), self.len)?;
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
        let to = Self::byte_range(to);
        let from = Self::byte_range(from);
        if from.is_empty() {
            return empty_command(queue, false);
        }
        check_ranges_are_apart("clEnqueueCopyBuffer", (&self.usage, &to), (&source.usage, &from))?;
        let _admissions =
            (self.usage.begin_async(operation, queue.on)?, source.usage.begin_async(operation, queue.on)?);
        // SAFETY: both ranges are within their buffers, and the usages keep mappings away until the command ends.
        unsafe { queue.copy_buffer(source, self, from.start, to.start, from.len()) }
    }

    /// The bytes of a range that is within the buffer, and so cannot overflow.
    #[inline]
    pub(super) fn byte_range(range: &Range<usize>) -> Range<usize> {
        range.start * size_of::<T>()..range.end * size_of::<T>()
    }

    /// The bytes of a range that is to be moved to or from a host slice.
    #[inline]
    pub(super) fn byte_range_for(
        &self,
        operation: &'static str,
        range: impl RangeBounds<usize>,
        host_len: usize,
    ) -> Result<Range<usize>> {
        let range = range_within(operation, range, self.len)?;
        same_len(operation, ("the buffer's range", range.len()), ("the host slice", host_len))?;
        Ok(Self::byte_range(&range))
    }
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

impl<T> sealed::Memory for Buffer<T> {
    #[inline]
    fn usage(&self, _: Internal) -> &Usage {
        &self.usage
    }
}

impl<T> fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Buffer<{}>(len {}, {:?})", any::type_name::<T>(), self.len, self.mem)
    }
}
