//! The part of an image that a command acts on, and its transfer to and from the host.

use std::ops::RangeFull;

use bytemuck::Pod;

use super::kind::three;
use super::{Image, ImageKind};
use crate::memory::{Transfer, mismatch, nothing, same_len, volume};
use crate::{Completion, Enqueue, Error, Result};

/// A box of pixels in an image of `N` axes. On the host its pixels lie row after row, with no gaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region<const N: usize> {
    origin: [usize; N],
    size: [usize; N],
}

impl<const N: usize> Region<N> {
    /// The box of `size` at `origin`. It may be empty.
    pub const fn new(origin: [usize; N], size: [usize; N]) -> Self {
        Self { origin, size }
    }
}

/// A part of an image of the kind `K`: a [`Region`] with as many axes, or `..` for the whole.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a part of an image of the kind `{K}`",
    note = "give `..` for the whole, or a `Region` with as many axes as the image"
)]
pub trait ImagePart<K: ImageKind>: Bounds<K> {}

#[diagnostic::do_not_recommend]
impl<K: ImageKind, R: Bounds<K>> ImagePart<K> for R {}

/// Seals [`ImagePart`].
pub trait Bounds<K: ImageKind> {
    /// The origin and the size, in an image of the size `whole`.
    fn bounds(self, whole: K::Axes) -> (K::Axes, K::Axes);
}

impl<K: ImageKind> Bounds<K> for RangeFull {
    fn bounds(self, whole: K::Axes) -> (K::Axes, K::Axes) {
        (K::Axes::default(), whole)
    }
}

impl<K: ImageKind<Axes = [usize; N]>, const N: usize> Bounds<K> for Region<N> {
    fn bounds(self, _: K::Axes) -> (K::Axes, K::Axes) {
        (self.origin, self.size)
    }
}

/// A box that is within its image, as OpenCL has it.
#[derive(Clone, Copy)]
pub(super) struct Placed {
    pub origin: [usize; 3],
    pub region: [usize; 3],
    pub pixels: usize,
}

impl Placed {
    #[inline]
    pub(super) fn new(operation: &'static str, whole: &[usize], origin: &[usize], size: &[usize]) -> Result<Self> {
        if (0..whole.len()).any(|axis| origin[axis].checked_add(size[axis]).is_none_or(|end| end > whole[axis])) {
            let reason = format_args!("a region of {size:?} at {origin:?} is not within an image of {whole:?}");
            return Err(Error::invalid_argument(operation, reason));
        }
        let pixels = volume(size).ok_or_else(|| mismatch(operation, "the region", &size, "a slice", &isize::MAX))?;
        Ok(Self { origin: three(origin, 0), region: three(size, 1), pixels })
    }
}

impl<P: Pod, K: ImageKind> Image<P, K> {
    /// Every command starts here, so none reaches an image whose memory is not plain.
    pub(super) fn place(&self, operation: &'static str, part: impl ImagePart<K>) -> Result<Placed> {
        if !self.is_plain {
            let format = self.format();
            let reason = format_args!(
                "only kernels can use this image: it is mipmapped or multisampled, or {format:?} has no pixel size"
            );
            return Err(Error::invalid_argument(operation, reason));
        }
        let (origin, size) = part.bounds(self.size());
        Placed::new(operation, self.size().as_ref(), origin.as_ref(), size.as_ref())
    }

    /// Places a part whose pixels go to or come from `other`, which is a name and a length.
    pub(super) fn place_for(
        &self,
        operation: &'static str,
        part: impl ImagePart<K>,
        other: (&str, usize),
    ) -> Result<Placed> {
        let placed = self.place(operation, part)?;
        same_len(operation, ("the region", placed.pixels), other).map(|()| placed)
    }
}

impl<P: Pod, K: ImageKind, R: ImagePart<K>> Transfer<Image<P, K>> for R {
    unsafe fn read<E: Completion>(
        self,
        image: &Image<P, K>,
        queue: Enqueue<'_, E>,
        blocking: bool,
        host: *mut [P],
    ) -> Result<E> {
        match image.place_for("read", self, ("the host slice", host.len()))? {
            Placed { pixels: 0, .. } => nothing(queue, blocking),
            // SAFETY: the region is within the image and as large as `host`; the caller vouches for the rest.
            from => unsafe { queue.read_image(image, blocking, from.origin, from.region, 0, 0, host.cast()) },
        }
    }

    unsafe fn write<E: Completion>(
        self,
        image: &Image<P, K>,
        queue: Enqueue<'_, E>,
        blocking: bool,
        host: *const [P],
    ) -> Result<E> {
        match image.place_for("write", self, ("the host slice", host.len()))? {
            Placed { pixels: 0, .. } => nothing(queue, blocking),
            // SAFETY: the region is within the image and as large as `host`; the caller vouches for the rest.
            to => unsafe { queue.write_image(image, blocking, to.origin, to.region, 0, 0, host.cast()) },
        }
    }
}
