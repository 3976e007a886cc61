//! Typed device memory, and the three ways to move data: blocking, in a [`scope`], or by ownership.
//!
//! Elements are [`Pod`], so whatever a kernel leaves in them is a valid value. Commands that race on the device give
//! unspecified contents and nothing worse, because the host sees device memory only through a [`Mapping`], and a
//! mapping starts only once every such command has ended.

pub(crate) mod buffer;
mod builder;
mod mapping;
mod part;
mod pending;
mod pipe;
mod rect;
mod scope;
mod svm;
pub(crate) mod usage;

#[doc(no_inline)]
pub use bytemuck::{Pod, Zeroable};

pub(crate) use self::buffer::Buffer;
pub use self::builder::BufferBuilder;
pub use self::mapping::{Mapping, MappingMut};
pub use self::part::{Memory, Part};
pub(crate) use self::part::{Tracked, Transfer, mismatch, nothing, read_blocking, same_len, within, write_blocking};
pub use self::pending::{Pending, TransferError};
pub use self::pipe::Pipe;
pub use self::rect::{Rect, RectWithHost};
pub use self::scope::{Scope, scope};
pub use self::svm::Svm;
pub(crate) use self::{
    buffer::zeros,
    builder::check_flags,
    mapping::{Mapped, Source},
    rect::volume,
};
