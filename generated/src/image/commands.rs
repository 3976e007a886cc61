//! Reads, writes, fills and copies images.

use std::ops::RangeBounds;
use std::ptr;

use bytemuck::Pod;

use super::region::Placed;
use super::{Color, Image, ImageKind, ImagePart};
use crate::memory::{Pending, TransferError, mismatch, nothing, read_blocking, within, write_blocking, zeros};
use crate::{Buffer, Completion, Enqueue, Error, Result};

impl<P: Pod, K: ImageKind> Image<P, K> {
    /// Copies a part to `host`, which must have as many pixels, and blocks until that is done.
    pub fn read<'q, E: Completion>(
        &self,
        queue: impl Into<Enqueue<'q, E>>,
        part: impl ImagePart<K>,
        host: &mut [P],
    ) -> Result<E> {
        read_blocking(self, queue.into(), part, host)
    }

    /// Copies `host` to a part, which must have as many pixels, and blocks until the driver is done with `host`.
    pub fn write<'q, E: Completion>(
        &mut self,
        queue: impl Into<Enqueue<'q, E>>,
        part: impl ImagePart<K>,
        host: &[P],
    ) -> Result<E> {
        write_blocking(self, queue.into(), part, host)
    }

    /// All the pixels, row after row. This blocks.
    pub fn to_vec<'q>(&self, queue: impl Into<Enqueue<'q>>) -> Result<Vec<P>> {
        let mut host = zeros("to_vec", self.place("to_vec", ..)?.pixels)?;
        self.read(queue, .., &mut host).map(|()| host)
    }

    /// As [`Buffer::read_owned`].
    pub fn read_owned<'q>(
        &self,
        queue: impl Into<Enqueue<'q>>,
        part: impl ImagePart<K>,
        host: Vec<P>,
    ) -> Result<Pending<P>, TransferError<P>>
    where
        P: Send,
    {
        Pending::read(self, queue.into(), part, host)
    }

    /// As [`Buffer::write_owned`].
    pub fn write_owned<'q>(
        &mut self,
        queue: impl Into<Enqueue<'q>>,
        part: impl ImagePart<K>,
        host: Vec<P>,
    ) -> Result<Pending<P>, TransferError<P>>
    where
        P: Send,
    {
        Pending::write(self, queue.into(), part, host)
    }

    /// Starts to set each pixel of a part to `color`, whose type must be that of the format. It needs OpenCL 1.2.
    pub fn fill<'q, E: Completion>(
        &mut self,
        queue: impl Into<Enqueue<'q, E>>,
        part: impl ImagePart<K>,
        color: impl Into<Color>,
    ) -> Result<E> {
        let (queue, to, color) = (queue.into(), self.place("fill", part)?, color.into().bits(self.format())?);
        if to.pixels == 0 {
            return nothing(queue, false);
        }
        let _use = self.usage.begin_in("fill", queue.on)?;
        // SAFETY: the region is within the image, no colour has more bytes, and the usage keeps mappings away.
        unsafe { queue.fill_image(self, ptr::from_ref(&color).cast(), to.origin, to.region) }
    }

    /// Starts to copy a part of `source` to a part of this image. The formats must be the same.
    ///
    /// So must the sizes, where an axis that a kind lacks counts as 1: a 2D image can go to one slice of a 3D image.
    pub fn copy_from<'q, E: Completion, L: ImageKind>(
        &mut self,
        queue: impl Into<Enqueue<'q, E>>,
        part: impl ImagePart<K>,
        source: &Image<P, L>,
        source_part: impl ImagePart<L>,
    ) -> Result<E> {
        const NAME: &str = "copy_from";
        let (to, from) = (self.place(NAME, part)?, source.place(NAME, source_part)?);
        let (format, source_format) = (self.format(), source.format());
        if format != source_format {
            let reason = format_args!("the destination is {format:?}, but the source is {source_format:?}");
            return Err(Error::invalid_argument(NAME, reason));
        }
        if to.region != from.region {
            return Err(mismatch(NAME, "the destination region", &to.region, "the source region", &from.region));
        }
        self.copy(NAME, queue.into(), to, source, from)
    }

    /// Starts to copy a part to the position `destination`. The two must not overlap.
    pub fn copy_within<'q, E: Completion>(
        &mut self,
        queue: impl Into<Enqueue<'q, E>>,
        source_part: impl ImagePart<K>,
        destination: K::Axes,
    ) -> Result<E> {
        const NAME: &str = "copy_within";
        let (from, axes) = (self.place(NAME, source_part)?, destination.as_ref().len());
        let (origin, size) = (&from.origin[..axes], &from.region[..axes]);
        let to = Placed::new(NAME, self.size().as_ref(), destination.as_ref(), size)?;
        if (0..axes).all(|axis| origin[axis].abs_diff(to.origin[axis]) < size[axis]) {
            let reason = format_args!("regions of {size:?} at {origin:?} and at {destination:?} overlap");
            return Err(Error::invalid_argument(NAME, reason));
        }
        self.copy(NAME, queue.into(), to, self, from)
    }

    /// The two regions must be of one size, and the formats the same.
    fn copy<E: Completion, L: ImageKind>(
        &self,
        operation: &'static str,
        queue: Enqueue<'_, E>,
        to: Placed,
        source: &Image<P, L>,
        from: Placed,
    ) -> Result<E> {
        if to.pixels == 0 {
            return nothing(queue, false);
        }
        let _uses = (self.usage.begin_in(operation, queue.on)?, source.usage.begin_in(operation, queue.on)?);
        // SAFETY: both regions are within their images, and the usages keep mappings away until the command ends.
        unsafe { queue.copy_image(source, self, from.origin, to.origin, to.region) }
    }

    /// Starts to copy a range of `source` to a part of this image, which must have as many pixels.
    pub fn copy_from_buffer<'q, E: Completion>(
        &mut self,
        queue: impl Into<Enqueue<'q, E>>,
        part: impl ImagePart<K>,
        source: &Buffer<P>,
        source_range: impl RangeBounds<usize>,
    ) -> Result<E> {
        const NAME: &str = "copy_from_buffer";
        let (queue, from) = (queue.into(), within(NAME, source_range, source.len())?);
        let Some(to) = self.place_for(NAME, part, ("the buffer's range", from.len()))? else {
            return nothing(queue, false);
        };
        let _uses = (self.usage.begin_in(NAME, queue.on)?, source.usage.begin_in(NAME, queue.on)?);
        // SAFETY: the range and the region are within bounds and of one size, and the usages keep mappings away.
        unsafe { queue.copy_buffer_to_image(source, self, from.start * size_of::<P>(), to.origin, to.region) }
    }

    /// Starts to copy a part of this image to a range of `destination`, which must have as many pixels.
    pub fn copy_to_buffer<'q, E: Completion>(
        &self,
        queue: impl Into<Enqueue<'q, E>>,
        part: impl ImagePart<K>,
        destination: &mut Buffer<P>,
        destination_range: impl RangeBounds<usize>,
    ) -> Result<E> {
        const NAME: &str = "copy_to_buffer";
        let (queue, to) = (queue.into(), within(NAME, destination_range, destination.len())?);
        let Some(from) = self.place_for(NAME, part, ("the buffer's range", to.len()))? else {
            return nothing(queue, false);
        };
        let _uses = (self.usage.begin_in(NAME, queue.on)?, destination.usage.begin_in(NAME, queue.on)?);
        // SAFETY: the region and the range are within bounds and of one size, and the usages keep mappings away.
        unsafe { queue.copy_image_to_buffer(self, destination, from.origin, from.region, to.start * size_of::<P>()) }
    }
}
