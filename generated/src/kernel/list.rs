//! The whole list of a kernel's parameters: a tuple, or one that is known only at run time.

use super::argument::{Bind, KernelArg, KernelParam, Target};
use super::signature::Signature;
use crate::Result;

/// The signature of a [`TypedKernel`](crate::TypedKernel): a tuple of up to 16 [`KernelParam`]s, or [`Dynamic`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a list of kernel parameters",
    note = "write a tuple of up to 16 parameters, or `Dynamic`; a tuple of one needs its comma: `(T,)`"
)]
pub trait KernelParams: List {}

impl<T: List> KernelParams for T {}

/// Seals [`KernelParams`].
pub trait List {
    /// What a launch takes.
    type Args<'a>;

    /// Checks what can be checked before there are arguments.
    fn check(signature: &Signature) -> Result<()>;

    /// Sets every argument, from `first` on, and calls `launch` while they are held.
    ///
    /// # Safety
    ///
    /// Whatever `signature` does not know of the parameters must match the arguments.
    unsafe fn bind<R>(
        arguments: Self::Args<'_>,
        signature: &Signature,
        first: Target<'_>,
        launch: impl FnOnce() -> Result<R>,
    ) -> Result<R>;
}

/// Stands for a signature that is known only at run time. Each launch takes a `&[&dyn KernelArg]`, and checks it.
#[derive(Debug)]
pub enum Dynamic {}

impl List for Dynamic {
    type Args<'a> = &'a [&'a dyn KernelArg];

    #[inline]
    fn check(_: &Signature) -> Result<()> {
        Ok(())
    }

    unsafe fn bind<R>(
        arguments: Self::Args<'_>,
        signature: &Signature,
        first: Target<'_>,
        launch: impl FnOnce() -> Result<R>,
    ) -> Result<R> {
        signature.check(&mut arguments.iter().map(|argument| argument.kind()))?;
        // SAFETY: the check or else the caller vouches for each kind.
        unsafe { bind_each(arguments, first, launch) }
    }
}

/// Recursion holds the arguments on the stack, so that a launch does not allocate.
unsafe fn bind_each<R>(
    arguments: &[&dyn KernelArg],
    target: Target<'_>,
    launch: impl FnOnce() -> Result<R>,
) -> Result<R> {
    let Some((argument, rest)) = arguments.split_first() else { return launch() };
    // SAFETY: the caller vouches for each kind.
    unsafe {
        let _held = argument.bind(target)?;
        bind_each(rest, Target { index: target.index + 1, ..target }, launch)
    }
}

macro_rules! tuples {
    ($($done:ident $index:tt)*;) => {
        impl<$($done: KernelParam),*> List for ($($done,)*) {
            type Args<'a> = ($($done::Arg<'a>,)*);

            fn check(signature: &Signature) -> Result<()> {
                signature.check(&mut [$($done::declared()),*].into_iter())
            }

            #[inline]
            #[allow(unused, clippy::unused_unit, reason = "the empty tuple binds nothing")]
            unsafe fn bind<R>(
                arguments: Self::Args<'_>,
                _: &Signature,
                first: Target<'_>,
                launch: impl FnOnce() -> Result<R>,
            ) -> Result<R> {
                // SAFETY: `check` or else the caller vouches for each kind.
                let _held = unsafe { ($(arguments.$index.bind(Target { index: $index, ..first })?,)*) };
                launch()
            }
        }
    };
    ($($done:ident $index:tt)*; $next:ident $next_index:tt $($rest:tt)*) => {
        tuples!($($done $index)*;);
        tuples!($($done $index)* $next $next_index; $($rest)*);
    };
}

tuples!(; A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11 M 12 N 13 O 14 P 15);
