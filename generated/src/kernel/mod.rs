//! Kernels with typed arguments, and the ranges that they run over.

pub(crate) mod argument;
mod explain;
mod list;
mod range;
pub(crate) mod signature;
pub(crate) mod typed;

pub use self::argument::{KernelArg, KernelParam, Local};
pub use self::list::{Dynamic, KernelParams};
pub use self::range::NdRange;
