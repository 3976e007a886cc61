//! What every owned handle has in common.

use std::any::TypeId;
use std::ffi::c_void;
use std::mem::{self, ManuallyDrop};
use std::ptr::{self, NonNull};

use super::arguments::Address;
use super::call::Call;
use super::convert::FromDriver;
use super::dispatch::Dispatch;
use super::{companions, deferred, probe};
use crate::{Context, Event, Library, Queue, Result, sys};

/// A live object, and the commands that its driver offers for it.
#[derive(Clone, Copy)]
pub struct Handle {
    pub(crate) raw: NonNull<c_void>,
    pub(crate) dispatch: &'static Dispatch,
}

/// Where an object's dispatch comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Inherited,
    Platform,
    Device,
    Context,
}

/// A command that retains or releases.
pub struct Counter<Raw> {
    command: &'static str,
    function: unsafe extern "system" fn(Raw) -> sys::cl_int,
}

impl<Raw> Counter<Raw> {
    #[inline]
    pub(crate) fn new(
        command: &'static str,
        slot: Option<unsafe extern "system" fn(Raw) -> sys::cl_int>,
    ) -> Option<Self> {
        slot.map(|function| Self { command, function })
    }
}

/// A transparent wrapper of [`Handle`] that owns one reference. Only generated types implement it.
pub trait Counted: Sized + 'static {
    type Raw: Address;
    const SOURCE: Source;

    /// `None` where the driver does not count references, as for devices before OpenCL 1.2.
    #[inline]
    fn retain(_: &sys::Tables) -> Option<Counter<Self::Raw>> {
        None
    }

    #[inline]
    fn release(_: &sys::Tables) -> Option<Counter<Self::Raw>> {
        None
    }

    #[inline]
    fn handle(&self) -> &Handle {
        // SAFETY: `Self` is a transparent wrapper of `Handle`.
        unsafe { &*ptr::from_ref(self).cast() }
    }
}

impl Handle {
    #[inline]
    fn new(raw: impl Address, call: Call) -> Result<Self> {
        match NonNull::new(raw.address()) {
            Some(raw) => Ok(Self { raw, dispatch: call.dispatch }),
            None => Err(call.invalid_answer(format_args!("the driver gave a null handle"))),
        }
    }

    /// The handle must be a live `T`. Dropping the result releases it.
    #[inline]
    unsafe fn into_object<T: Counted>(self) -> T {
        // SAFETY: `T` is a transparent wrapper of `Handle`.
        unsafe { mem::transmute_copy(&self) }
    }

    /// The handle must be a live `T`, and outlive the result.
    #[inline]
    pub(super) unsafe fn borrow<T: Counted>(self) -> ManuallyDrop<T> {
        // SAFETY: the result is never dropped, so it needs no reference of its own.
        ManuallyDrop::new(unsafe { self.into_object() })
    }

    /// The same handle with the dispatch that the object itself reports. It must be a live object of that kind.
    #[inline]
    unsafe fn probed(self, source: Source) -> Result<Self> {
        // SAFETY: the caller vouches for the handle.
        let dispatch = unsafe {
            match source {
                Source::Inherited => self.dispatch,
                Source::Platform => probe::platform(&self.borrow())?,
                Source::Device => probe::device(&self.borrow())?,
                Source::Context => probe::context(&self.borrow())?,
            }
        };
        Ok(Self { dispatch, ..self })
    }

    /// A new reference. The handle must be a live `T`.
    #[inline]
    pub(crate) unsafe fn retained<T: Counted>(self) -> Result<T> {
        if let Some(Counter { command, function }) = T::retain(&self.dispatch.tables) {
            // SAFETY: the caller vouches for the handle.
            Call::new(command, self.dispatch).check(unsafe { function(T::Raw::from_address(self.raw.as_ptr())) })?;
        }
        if is::<T, Queue>() {
            companions::retain(self);
        }
        // SAFETY: the reference that was just added is the result's.
        Ok(unsafe { self.into_object() })
    }

    /// Gives up a reference to a `T`. A failure has nobody to be reported to.
    #[inline]
    pub(crate) unsafe fn release<T: Counted>(self) {
        let Some(Counter { function, .. }) = T::release(&self.dispatch.tables) else { return };
        // SAFETY: the caller owns the reference.
        if !is::<T, Event>() && unsafe { deferred::takes(self, Self::release::<T>) } {
            return;
        }
        let _parents = if is::<T, Queue>() { companions::release(self) } else { None };
        // SAFETY: the caller owns the reference.
        unsafe { function(T::Raw::from_address(self.raw.as_ptr())) };
    }
}

#[inline]
fn is<T: 'static, Other: 'static>() -> bool {
    TypeId::of::<T>() == TypeId::of::<Other>()
}

impl<T: Counted> FromDriver for T {
    type Raw = T::Raw;

    #[inline]
    unsafe fn from_driver(raw: T::Raw, call: Call) -> Result<Self> {
        // A context that is asked of one of its own objects has the dispatch of that object already.
        let source = if matches!(T::SOURCE, Source::Context) { Source::Inherited } else { T::SOURCE };
        // SAFETY: the caller vouches for the handle.
        unsafe { Handle::new(raw, call)?.probed(source)?.retained() }
    }

    #[inline]
    unsafe fn from_owned(raw: T::Raw, call: Call) -> Result<Self> {
        let handle = Handle::new(raw, call)?;
        // SAFETY: the reference is ours, and goes either to the result or back to the driver.
        unsafe { handle.probed(T::SOURCE).map(|probed| probed.into_object()).inspect_err(|_| handle.release::<T>()) }
    }
}

/// An object that may be absent, which drivers say with null or with an empty answer.
impl<T: Counted> FromDriver for Option<T> {
    type Raw = T::Raw;

    #[inline]
    unsafe fn from_driver(raw: T::Raw, call: Call) -> Result<Self> {
        // SAFETY: the caller vouches for the handle.
        (!raw.address().is_null()).then(|| unsafe { T::from_driver(raw, call) }).transpose()
    }

    #[inline]
    fn accepts(size: usize) -> bool {
        size == 0 || size == size_of::<T::Raw>()
    }
}

/// What `from_raw` takes a first dispatch from.
pub(crate) trait Parent {
    fn dispatch(self) -> &'static Dispatch;
}

impl Parent for Library {
    fn dispatch(self) -> &'static Dispatch {
        Dispatch::of_library(self)
    }
}

impl Parent for &Context {
    fn dispatch(self) -> &'static Dispatch {
        self.0.dispatch
    }
}

/// `raw` must be null, or a reference to a `T` of `parent` that the caller gives up on success.
pub(crate) unsafe fn from_raw<T: Counted>(raw: T::Raw, parent: impl Parent) -> Result<T> {
    let call = Call::new("from_raw", parent.dispatch());
    let handle = Handle::new(raw, call).map_err(|_| call.invalid_argument(format_args!("the handle is null")))?;
    // SAFETY: the caller vouches for the handle.
    unsafe { Ok(handle.probed(T::SOURCE)?.into_object()) }
}

/// The methods and traits of every object.
macro_rules! object {
    ($name:ident, $raw:ty, $parent:ty) => {
        impl $name {
            /// Takes over one reference to `raw`. On failure the reference is still the caller's.
            ///
            /// # Safety
            ///
            /// `raw` must be null, which is an error, or a live object that came from `parent`, and nothing else may
            /// release that reference. If this type is not `Clone`, nothing else may use the object meanwhile. The
            /// object must meet the Safety section of the method that would have created it.
            #[inline]
            pub unsafe fn from_raw(parent: $parent, raw: $raw) -> Result<Self> {
                // SAFETY: the contracts are the same.
                unsafe { $crate::glue::object::from_raw(raw, parent) }
            }

            /// The C handle, which stays valid as long as `self`.
            #[inline]
            pub fn as_raw(&self) -> $raw {
                self.0.raw.as_ptr().cast()
            }

            /// The C handle, with its reference, which the caller must release.
            #[inline]
            #[must_use = "the reference leaks unless it is released"]
            pub fn into_raw(self) -> $raw {
                std::mem::ManuallyDrop::new(self).as_raw()
            }

            /// Whether the driver reports this version or a later one, or this extension at a revision that clad can
            /// call.
            ///
            /// A context, and whatever is made from it, supports what all of its devices do. A platform supports the
            /// extensions of any of its devices.
            #[inline]
            pub fn supports(&self, capability: impl Capability) -> bool {
                capability.is_offered(self.0.dispatch.reach(<Self as Counted>::SOURCE))
            }

            /// The raw commands that can be called on this object. The slots of all others are empty.
            #[inline]
            pub fn tables(&self) -> &'static sys::Tables {
                &self.0.dispatch.reach(<Self as Counted>::SOURCE).tables
            }
        }

        impl Drop for $name {
            #[inline]
            fn drop(&mut self) {
                // SAFETY: this value owns one reference.
                unsafe { self.0.release::<Self>() }
            }
        }

        // SAFETY: no OpenCL object is bound to a thread.
        unsafe impl Send for $name {}

        impl PartialEq for $name {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                self.0.raw == other.0.raw
            }
        }

        impl Eq for $name {}

        impl std::hash::Hash for $name {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                self.0.raw.hash(state);
            }
        }

        impl fmt::Debug for $name {
            #[inline]
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple(stringify!($name)).field(&self.0.raw).finish()
            }
        }
    };
}
pub(crate) use object;

/// What an object has besides, if all of its safe commands are thread-safe.
macro_rules! shared_object {
    ($name:ident) => {
        impl $name {
            /// Another reference to the same object. `clone` does the same, and panics if the driver refuses.
            #[inline]
            pub fn try_clone(&self) -> Result<Self> {
                // SAFETY: `self` keeps the object alive.
                unsafe { self.0.retained() }
            }
        }

        impl Clone for $name {
            #[inline]
            fn clone(&self) -> Self {
                self.try_clone().expect("the driver could not retain a live object")
            }
        }

        // SAFETY: the specification makes every safe command on this object thread-safe.
        unsafe impl Sync for $name {}
    };
}
pub(crate) use shared_object;
