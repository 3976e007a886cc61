//! Images of every kind, and the samplers that kernels read them with.
//!
//! An [`Image`] moves data as a [`Buffer`](crate::Buffer) does, with a [`Region`] in place of a range.

mod format;
mod kind;
mod object;
mod sampler;

pub use self::kind::{D1, D1Array, D1Buffer, D2, D2Array, D3, ImageKind};
pub use self::object::Image;
