//! What a transfer needs to know of memory, and of the part of it that is meant.

use std::fmt;
use std::ops::{Bound, Range, RangeBounds};

use bytemuck::Pod;

use super::Buffer;
use super::usage::Usage;
use crate::{Completion, Enqueue, Error, Event, Result};

/// Device memory that the host can read and write.
pub trait Memory: Tracked {
    /// What the host's slices hold.
    type Element: Pod;
}

/// Seals [`Memory`].
pub trait Tracked {
    fn usage(&self) -> &Usage;
}

/// A part of the memory `M`. `..` is the whole.
///
/// For a [`Buffer`] it is a range of elements, a [`Rect`](super::Rect) or a [`RectWithHost`](super::RectWithHost).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a part of `{M}`",
    note = "`..` is the whole; a buffer takes a range of elements or a `Rect`, and an image a `Region`"
)]
pub trait Part<M: Memory>: Transfer<M> {}

#[diagnostic::do_not_recommend]
impl<M: Memory, P: Transfer<M>> Part<M> for P {}

/// Seals [`Part`]. Both methods check the part against the memory and against `host`.
pub trait Transfer<M: Memory> {
    /// # Safety
    ///
    /// The memory's [`Usage`] must have admitted the command, and nothing else may use `host` until it ends.
    unsafe fn read<E: Completion>(
        self,
        memory: &M,
        queue: Enqueue<'_, E>,
        blocking: bool,
        host: *mut [M::Element],
    ) -> Result<E>;

    /// # Safety
    ///
    /// The memory's [`Usage`] must have admitted the command, and `host` must stay as it is until it ends.
    unsafe fn write<E: Completion>(
        self,
        memory: &M,
        queue: Enqueue<'_, E>,
        blocking: bool,
        host: *const [M::Element],
    ) -> Result<E>;
}

#[inline]
pub(crate) fn read_blocking<M: Memory, E: Completion>(
    memory: &M,
    queue: Enqueue<'_, E>,
    part: impl Part<M>,
    host: &mut [M::Element],
) -> Result<E> {
    let _use = memory.usage().begin("read", queue.on)?;
    // SAFETY: the command is admitted, and ends before the borrow of `host` does.
    unsafe { part.read(memory, queue, true, host) }
}

/// A blocking write may return once the driver has its own copy, so it counts as unfinished.
#[inline]
pub(crate) fn write_blocking<M: Memory, E: Completion>(
    memory: &mut M,
    queue: Enqueue<'_, E>,
    part: impl Part<M>,
    host: &[M::Element],
) -> Result<E> {
    let _use = memory.usage().begin_in("write", queue.on)?;
    // SAFETY: the command is admitted, and is done with `host` when it returns.
    unsafe { part.write(memory, queue, true, host) }
}

/// Stands in for a command with nothing to do, which OpenCL would refuse.
pub(crate) fn nothing<E: Completion>(queue: Enqueue<'_, E>, blocking: bool) -> Result<E> {
    if blocking && !queue.wait_list.is_empty() {
        Event::wait_all(queue.wait_list)?;
    }
    match E::unwanted() {
        Some(nothing) if blocking || queue.wait_list.is_empty() => Ok(nothing),
        _ => queue.marker(),
    }
}

/// The bounds as a range within `0..len`.
#[inline]
pub(crate) fn within(operation: &'static str, bounds: impl RangeBounds<usize>, len: usize) -> Result<Range<usize>> {
    // Wider numbers cannot overflow, and keep the error true to what was asked.
    let start = match bounds.start_bound() {
        Bound::Included(start) => *start as u128,
        Bound::Excluded(start) => *start as u128 + 1,
        Bound::Unbounded => 0,
    };
    let end = match bounds.end_bound() {
        Bound::Included(end) => *end as u128 + 1,
        Bound::Excluded(end) => *end as u128,
        Bound::Unbounded => len as u128,
    };
    if start <= end && end <= len as u128 {
        Ok(start as usize..end as usize)
    } else {
        Err(outside(operation, start, end, len))
    }
}

#[cold]
fn outside(operation: &'static str, start: u128, end: u128, len: usize) -> Error {
    Error::invalid_argument(
        operation,
        format_args!("the range {start}..{end} is not within the {len} elements there are"),
    )
}

/// Checks that two named things have the same number of elements.
#[inline]
pub(crate) fn same_len(operation: &'static str, first: (&str, usize), second: (&str, usize)) -> Result<()> {
    if first.1 == second.1 { Ok(()) } else { Err(mismatch(operation, first.0, &first.1, second.0, &second.1)) }
}

#[cold]
pub(crate) fn mismatch(
    operation: &'static str,
    first: &str,
    first_size: &dyn fmt::Debug,
    second: &str,
    second_size: &dyn fmt::Debug,
) -> Error {
    Error::invalid_argument(
        operation,
        format_args!("{first} has {first_size:?} elements, but {second} has {second_size:?}"),
    )
}

impl<T: Pod, R: RangeBounds<usize>> Transfer<Buffer<T>> for R {
    #[inline]
    unsafe fn read<E: Completion>(
        self,
        buffer: &Buffer<T>,
        queue: Enqueue<'_, E>,
        blocking: bool,
        host: *mut [T],
    ) -> Result<E> {
        let bytes = buffer.bytes_for("read", self, host.len())?;
        if bytes.is_empty() {
            return nothing(queue, blocking);
        }
        let host = std::ptr::slice_from_raw_parts_mut(host.cast(), bytes.len());
        // SAFETY: the range is within the buffer and as long as `host`; the caller vouches for the rest.
        unsafe { queue.read_buffer(buffer, blocking, bytes.start, host) }
    }

    #[inline]
    unsafe fn write<E: Completion>(
        self,
        buffer: &Buffer<T>,
        queue: Enqueue<'_, E>,
        blocking: bool,
        host: *const [T],
    ) -> Result<E> {
        let bytes = buffer.bytes_for("write", self, host.len())?;
        if bytes.is_empty() {
            return nothing(queue, blocking);
        }
        let host = std::ptr::slice_from_raw_parts(host.cast(), bytes.len());
        // SAFETY: the range is within the buffer and as long as `host`; the caller vouches for the rest.
        unsafe { queue.write_buffer(buffer, blocking, bytes.start, host) }
    }
}
