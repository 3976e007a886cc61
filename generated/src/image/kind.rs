//! The kinds of image.

use std::fmt::Debug;

use crate::types::MemObjectType;

/// The kind of an [`Image`](super::Image), which fixes its axes and its type in a kernel.
pub trait ImageKind: Described + 'static {
    /// A size or a position: one number for each axis. The layers of an array are its last axis.
    type Axes: Copy + Debug + Default + Send + Sync + AsRef<[usize]> + AsMut<[usize]>;

    /// What OpenCL calls it.
    const TYPE: MemObjectType;
}

/// Seals [`ImageKind`].
pub trait Described {
    const NAME: &'static str;
    const KERNEL_TYPES: &'static [&'static str];
}

macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident: $axes:literal, $type:ident, $kernel_types:expr;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub enum $kind {}

        impl ImageKind for $kind {
            type Axes = [usize; $axes];
            const TYPE: MemObjectType = MemObjectType::$type;
        }

        impl Described for $kind {
            const NAME: &'static str = concat!("Image<_, ", stringify!($kind), ">");
            const KERNEL_TYPES: &'static [&'static str] = &$kernel_types;
        }
    )*};
}

kinds! {
    /// `image1d_t`, of `[width]`. It needs OpenCL 1.2.
    D1: 1, IMAGE1D, ["image1d_t"];
    /// `image1d_buffer_t`, of `[width]`, whose pixels lie in a buffer. It needs OpenCL 1.2.
    D1Buffer: 1, IMAGE1D_BUFFER, ["image1d_buffer_t"];
    /// `image1d_array_t`, of `[width, layers]`. It needs OpenCL 1.2.
    D1Array: 2, IMAGE1D_ARRAY, ["image1d_array_t"];
    /// `image2d_t` or a depth or multisampled form of it, of `[width, height]`.
    D2: 2, IMAGE2D, ["image2d_t", "image2d_depth_t", "image2d_msaa_t", "image2d_msaa_depth_t"];
    /// `image2d_array_t` or a depth or multisampled form of it, of `[width, height, layers]`. It needs OpenCL 1.2.
    D2Array: 3, IMAGE2D_ARRAY,
        ["image2d_array_t", "image2d_array_depth_t", "image2d_array_msaa_t", "image2d_array_msaa_depth_t"];
    /// `image3d_t`, of `[width, height, depth]`.
    D3: 3, IMAGE3D, ["image3d_t"];
}

/// The three axes that OpenCL takes, with `rest` for those that the kind lacks.
#[inline]
pub(super) fn three(axes: &[usize], rest: usize) -> [usize; 3] {
    [0, 1, 2].map(|axis| axes.get(axis).copied().unwrap_or(rest))
}
