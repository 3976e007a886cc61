//! Makes contexts.

use std::ffi::{CStr, c_char, c_void};
use std::fmt;
use std::sync::Arc;

use crate::info::DeviceInfo;
use crate::properties::ContextProperties;
use crate::{Context, Device, Error, Platform, Result, callback};

type ErrorHandler = Arc<dyn Fn(&str) + Send + Sync>;

impl Context {
    /// A context for devices or sub-devices of one platform.
    #[inline]
    pub fn for_devices(devices: &[&Device]) -> Result<Self> {
        platform_of(devices)?.create_context(&ContextProperties::new(), devices)
    }

    /// Starts a context with properties or an error callback.
    #[inline]
    pub fn builder() -> ContextBuilder {
        ContextBuilder::default()
    }
}

#[inline]
fn platform_of(devices: &[&Device]) -> Result<Platform> {
    match devices {
        [first, ..] => first.info(DeviceInfo::PLATFORM),
        [] => Err(Error::invalid_argument("clCreateContext", format_args!("the list of devices is empty"))),
    }
}

/// The options of a [`Context`]. [`Context::builder`] makes one.
#[derive(Clone, Default)]
#[must_use]
pub struct ContextBuilder {
    properties: ContextProperties,
    on_error: Option<ErrorHandler>,
}

impl ContextBuilder {
    /// Sets the properties other than the platform, which is that of the devices.
    #[inline]
    pub fn properties(self, properties: ContextProperties) -> Self {
        Self { properties, ..self }
    }

    /// Gives `handler` each message in which the driver explains an error. Many drivers send none.
    ///
    /// It runs as the closure of [`Event::on_complete`](crate::Event::on_complete) does, so maybe after the call that
    /// failed has returned. It is dropped when the driver destroys the context. Only OpenCL 3.0 tells when that is: on
    /// earlier versions it is leaked.
    pub fn on_error(self, handler: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { on_error: Some(Arc::new(handler)), ..self }
    }

    /// Makes the context for devices or sub-devices of one platform.
    #[inline]
    pub fn for_devices(self, devices: &[&Device]) -> Result<Context> {
        let platform = platform_of(devices)?;
        let Some(handler) = self.on_error else { return platform.create_context(&self.properties, devices) };
        callback::prepare()?;
        let handler = Box::into_raw(Box::new(handler));
        // SAFETY: `report` only copies the text for a worker. The handler lives until the context is destroyed, or
        // for ever: an error does not prove that the driver made no context.
        let context =
            unsafe { platform.create_context_with_callback(&self.properties, devices, report, handler.cast()) }?;
        let address = handler.expose_provenance();
        // SAFETY: this runs once, when the context is gone and `report` is no longer called.
        let free =
            move || drop(unsafe { Box::from_raw(std::ptr::with_exposed_provenance_mut::<ErrorHandler>(address)) });
        // SAFETY: the driver calls `fire` once, and only if it accepts it. If not, the handler leaks.
        _ = unsafe { callback::once(Box::new(free), |data| context.set_destructor_callback(callback::fire, data)) };
        Ok(context)
    }
}

#[inline]
unsafe extern "system" fn report(text: *const c_char, _: *const c_void, _: usize, handler: *mut c_void) {
    if !text.is_null() {
        // SAFETY: the driver passes a C string, and the handler that it was given, which outlives the context.
        let (text, handler) =
            unsafe { (CStr::from_ptr(text).to_owned(), Arc::clone(&*handler.cast::<ErrorHandler>())) };
        callback::run_later(Box::new(move || handler(&text.to_string_lossy())));
    }
}

impl fmt::Debug for ContextBuilder {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ContextBuilder").field("properties", &self.properties).finish_non_exhaustive()
    }
}
