//! Makes the objects on a device arguments of kernels.

use bytemuck::Pod;

use super::argument::sealed;
use super::parameter::{ArgumentKind, Element, Memory};
use super::{ArgSetter, Argument, ParamList};
use crate::image::{D1Buffer, ImageKind};
use crate::memory::{Pipe, Svm, Usm};
use crate::sealed::{INTERNAL, Internal};
use crate::{Buffer, Image, Mem, Result, Sampler};

/// An argument that a kernel takes by reference.
trait DeviceObject {
    fn kind() -> ArgumentKind;

    /// # Safety
    ///
    /// The parameter must be of this [`kind`](Self::kind).
    unsafe fn set_as<'a>(&'a self, args: &mut ArgSetter<'a>) -> Result<()>;
}

impl<T: Pod> DeviceObject for Buffer<T> {
    fn kind() -> ArgumentKind {
        ArgumentKind::Global(Memory::Buffer, Element::of::<T>())
    }

    #[inline]
    unsafe fn set_as<'a>(&'a self, args: &mut ArgSetter<'a>) -> Result<()> {
        if self.host_address.is_some() && self.0.dispatch.quirks.kernels_crash_on_unaligned_host_memory {
            self.check_host_alignment("launch", args.instance.signature.element_alignment(args.index()))?;
        }
        // SAFETY: the caller vouches that the parameter takes a buffer.
        unsafe { args.set_memory(self, &self.usage) }
    }
}

macro_rules! pointer_object {
    ($memory:ident) => {
        impl<T: Pod> DeviceObject for $memory<T> {
            fn kind() -> ArgumentKind {
                ArgumentKind::Global(Memory::$memory, Element::of::<T>())
            }

            #[inline]
            unsafe fn set_as<'a>(&'a self, args: &mut ArgSetter<'a>) -> Result<()> {
                let memory = &self.0;
                memory.check_queue("launch", args.queue)?;
                args.admit(&memory.usage)?;
                // SAFETY: the caller vouches that the parameter takes a pointer, and the launch is admitted.
                unsafe { memory.set_as_argument(args.kernel(), args.index()) }?;
                args.note_memory(|| Some(memory.downgrade()));
                Ok(())
            }
        }
    };
}

pointer_object!(Svm);
pointer_object!(Usm);

impl<P: Pod, K: ImageKind> DeviceObject for Image<P, K> {
    fn kind() -> ArgumentKind {
        ArgumentKind::Opaque { rust_name: K::rust_name(INTERNAL), kernel_types: K::kernel_types(INTERNAL) }
    }

    #[inline]
    unsafe fn set_as<'a>(&'a self, args: &mut ArgSetter<'a>) -> Result<()> {
        if K::TYPE == D1Buffer::TYPE && self.0.dispatch.quirks.launches_with_only_a_buffer_image_crash {
            args.instance.memory_objects.has_buffer_image = true;
        }
        // SAFETY: the caller vouches that the parameter takes an image of this kind.
        unsafe { args.set_memory(self, &self.usage) }
    }
}

impl<T: Pod> DeviceObject for Pipe<T> {
    fn kind() -> ArgumentKind {
        ArgumentKind::Pipe(Element::of::<T>())
    }

    #[inline]
    unsafe fn set_as<'a>(&'a self, args: &mut ArgSetter<'a>) -> Result<()> {
        // SAFETY: the caller vouches that the parameter takes a pipe.
        unsafe { args.set_object::<Mem>(self) }
    }
}

impl DeviceObject for Sampler {
    #[inline]
    fn kind() -> ArgumentKind {
        ArgumentKind::Opaque { rust_name: "Sampler", kernel_types: &["sampler_t"] }
    }

    #[inline]
    unsafe fn set_as<'a>(&'a self, args: &mut ArgSetter<'a>) -> Result<()> {
        if self.0.dispatch.quirks.launches_do_not_retain_samplers {
            args.instance.samplers.add(self)?;
        }
        // SAFETY: the caller vouches that the parameter takes a sampler.
        unsafe { args.set_object(self) }
    }
}

/// Makes references to a [`DeviceObject`] arguments and parameters, and the object itself an argument of a `Dynamic` list.
///
/// A blanket impl would conflict with the one for `Pod`.
macro_rules! by_reference {
    ([$($generics:tt)*] $object:ty) => {
        impl<$($generics)*> sealed::KernelArg for $object {
            #[inline]
            fn declare_argument(&self, params: &mut ParamList<'_>, _: Internal) {
                params.push_kind(Self::kind());
            }

            #[inline]
            fn set_argument<'a>(&'a self, args: &mut ArgSetter<'a>, _: Internal) {
                // SAFETY: the parameter is of the kind that was declared.
                args.set_next(|args| unsafe { self.set_as(args) });
            }
        }

        by_reference!(@reference [$($generics)*] $object,);
        by_reference!(@reference [$($generics)*] $object, mut);
    };
    (@reference [$($generics:tt)*] $object:ty, $($mutable:tt)?) => {
        // SAFETY: it declares one object of this kind, and sets one.
        unsafe impl<$($generics)*> Argument for &$($mutable)? $object {
            type Borrowed<'a> = &'a $($mutable)? $object;

            #[inline]
            fn declare_params(params: &mut ParamList<'_>) {
                params.push_kind(<$object>::kind());
            }

            #[inline]
            fn set_args<'a>(&'a self, args: &mut ArgSetter<'a>) {
                <$object as sealed::KernelArg>::set_argument(self, args, INTERNAL);
            }
        }
    };
}

by_reference!([T: Pod] Buffer<T>);
by_reference!([T: Pod] Svm<T>);
by_reference!([T: Pod] Usm<T>);
by_reference!([P: Pod, K: ImageKind] Image<P, K>);
by_reference!([T: Pod] Pipe<T>);
by_reference!([] Sampler);

/// A pointer to global or constant memory that may be null. `M` is a `&` or a `&mut` of a [`Buffer`], an [`Svm`] or
/// a [`Usm`].
///
/// ```no_run
/// use clad::{Buffer, Queue, Result, kernel::Nullable};
///
/// const SOURCE: &str = "
/// kernel void twice(global float* x, global const float* bias) {
///     size_t i = get_global_id(0);
///     x[i] = 2 * x[i] + (bias ? bias[i] : 0);
/// }";
///
/// fn twice(queue: &Queue, x: &mut Buffer<f32>, bias: Option<&Buffer<f32>>) -> Result<()> {
///     assert!(bias.is_none_or(|bias| bias.len() == x.len()));
///     let program = queue.context()?.build(SOURCE)?;
///     let mut twice = program.kernel::<(&mut Buffer<f32>, Nullable<&Buffer<f32>>)>("twice")?;
///     // SAFETY: each work-item touches one element of each buffer, and tests for null.
///     unsafe { twice.launch(queue, x.len(), (x, Nullable(bias))) }
/// }
/// ```
///
/// NVIDIA's driver refuses a launch with null for a parameter that has had an `Svm`. Keep a second kernel for that case.
///
/// A bare `Option` cannot be an argument, because bytemuck makes some options [`Pod`].
#[derive(Clone, Copy, Debug)]
pub struct Nullable<M>(pub Option<M>);

impl<M> From<Option<M>> for Nullable<M> {
    fn from(memory: Option<M>) -> Self {
        Self(memory)
    }
}

macro_rules! nullable {
    ($memory:ident $($mutable:tt)?) => {
        // SAFETY: it declares one pointer to global memory, and sets that memory or null.
        unsafe impl<T: Pod> Argument for Nullable<&$($mutable)? $memory<T>> {
            type Borrowed<'a> = Nullable<&'a $($mutable)? $memory<T>>;

            fn declare_params(params: &mut ParamList<'_>) {
                params.push_kind($memory::<T>::kind());
            }

            #[inline]
            fn set_args<'a>(&'a self, args: &mut ArgSetter<'a>) {
                match &self.0 {
                    Some(memory) => memory.set_args(args),
                    // SAFETY: the parameter takes a pointer to global or constant memory.
                    None => args.set_next(|args| unsafe { args.set_null() }),
                }
            }
        }
    };
}

nullable!(Buffer);
nullable!(Buffer mut);
nullable!(Svm);
nullable!(Svm mut);
nullable!(Usm);
nullable!(Usm mut);
