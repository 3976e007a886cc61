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
        bind_each(rest, target.next(), launch)
    }
}

impl List for () {
    type Args<'a> = ();

    #[inline]
    fn check(signature: &Signature) -> Result<()> {
        signature.check(&mut std::iter::empty())
    }

    #[inline]
    unsafe fn bind<R>((): (), _: &Signature, _: Target<'_>, launch: impl FnOnce() -> Result<R>) -> Result<R> {
        launch()
    }
}

/// Each tuple binds its first argument and leaves the rest to a shorter one. Binding them all in one body takes time
/// to compile that grows with the square of their number.
macro_rules! tuples {
    () => {};
    ($head:ident $head_value:ident $($rest:ident $value:ident)*) => {
        impl<$head: KernelParam, $($rest: KernelParam),*> List for ($head, $($rest,)*) {
            type Args<'a> = ($head::Arg<'a>, $($rest::Arg<'a>,)*);

            fn check(signature: &Signature) -> Result<()> {
                signature.check(&mut [$head::declared(), $($rest::declared()),*].iter().copied())
            }

            #[inline]
            unsafe fn bind<R>(
                ($head_value, $($value,)*): Self::Args<'_>,
                signature: &Signature,
                first: Target<'_>,
                launch: impl FnOnce() -> Result<R>,
            ) -> Result<R> {
                // SAFETY: `check` or else the caller vouches for each kind.
                unsafe {
                    let _held = $head_value.bind(first)?;
                    <($($rest,)*) as List>::bind(($($value,)*), signature, first.next(), launch)
                }
            }
        }

        tuples!($($rest $value)*);
    };
}

tuples!(A a B b C c D d E e F f G g H h I i J j K k L l M m N n O o P p);
