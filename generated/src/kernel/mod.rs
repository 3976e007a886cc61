//! Kernels with typed arguments, and the ranges that they run over.
//!
//! | To | Use |
//! |---|---|
//! | Launch a kernel | [`Program::kernel`](crate::Program::kernel), [`TypedKernel::launch`](crate::TypedKernel::launch) |
//! | Launch it from several threads | [`SharedKernel`] |
//! | Set its arguments once, for queries or many launches | [`BoundKernel`] |
//! | Pass local memory, or a pointer that may be null | [`Local`], [`Nullable`] |
//! | Pass a type of your own | [`Argument`] |
//! | Name the arguments, or pass more than 16 | [`Named`] |
//! | Choose the kind of memory at each launch | [`Global`], [`AnyImage`] |
//! | Write it once for several types of element | [`KernelType`] |
//!
//! # Working in place
//!
//! `&mut` in a signature tells the reader what a kernel writes, and keeps callers from passing that memory twice.
//! Soundness does not rest on it: the host sees device memory only through transfers and mappings, and clad assumes
//! that a kernel may write to any of its arguments. So where an input may also be the output, declare both with `&`.
//!
//! ```no_run
//! use clad::{Buffer, Queue};
//!
//! const SOURCE: &str = "
//! kernel void add(global const float* a, global const float* b, global float* sum) {
//!     size_t i = get_global_id(0);
//!     sum[i] = a[i] + b[i];
//! }";
//!
//! let queue = Queue::best()?;
//! let mut add = queue.context()?.build(SOURCE)?.kernel::<(&Buffer<f32>, &Buffer<f32>, &Buffer<f32>)>("add")?;
//! let a = Buffer::from_slice(&queue, &[1.0; 64])?;
//! let b = Buffer::from_slice(&queue, &[2.0; 64])?;
//! // SAFETY: each work-item reads and writes only its own element, and no pointer is `restrict` or `constant`.
//! unsafe { add.launch(&queue, a.len(), (&a, &b, &a))? };
//! # Ok::<(), clad::Error>(())
//! ```
//!
//! The kernel must allow for the overlap: neither parameter may be `restrict` or `constant`, and no work-item may read
//! an element that another writes.

mod argument;
mod bound;
mod erased;
mod indirect;
mod instance;
pub(crate) mod kept;
mod limits;
mod list;
mod memory_objects;
mod objects;
mod parameter;
mod range;
pub(crate) mod recorded;
mod samplers;
mod setter;
mod shared;
mod signature;
pub(crate) mod stored;
pub(crate) mod typed;
mod values;

pub use self::argument::{Argument, KernelArg, KernelParam};
pub use self::bound::BoundKernel;
pub use self::erased::{AnyImage, Global, Void};
pub use self::indirect::Indirect;
pub use self::list::{Dynamic, KernelParams, Named};
pub use self::objects::Nullable;
pub use self::range::NdRange;
pub use self::setter::ArgSetter;
pub use self::shared::SharedKernel;
pub use self::signature::ParamList;
pub use self::values::{KernelType, Local};
