//! Just enough EGL and OpenGL for one buffer. A real program would use crates such as glutin and glow.

use std::error::Error;
use std::ffi::{CStr, c_char, c_void};
use std::mem::{self, ManuallyDrop};
use std::ptr::{self, null_mut};

type Handle = *mut c_void;
type Result<T> = std::result::Result<T, Box<dyn Error>>;

const EGL_PLATFORM_DEVICE_EXT: u32 = 0x313F;
const EGL_OPENGL_API: u32 = 0x30A2;
/// `EGL_SURFACE_TYPE` is `EGL_PBUFFER_BIT`, and `EGL_RENDERABLE_TYPE` is `EGL_OPENGL_BIT`.
const CONFIG: [i32; 5] = [0x3033, 1, 0x3040, 8, 0x3038];
const GL_RENDERER: u32 = 0x1F01;
const GL_ARRAY_BUFFER: u32 = 0x8892;
const GL_DYNAMIC_COPY: u32 = 0x88EA;

#[derive(Clone, Copy)]
pub struct Egl(unsafe extern "system" fn(*const c_char) -> Handle);

/// A context that is current on this thread.
pub struct Gl {
    egl: Egl,
    pub display: Handle,
    pub context: Handle,
}

/// Looks a function up and calls it. Each argument comes with its C type.
macro_rules! call {
    ($egl:expr, $name:ident($($argument:expr => $type:ty),*) $(-> $result:ty)?) => {{
        let address = ($egl.0)(concat!(stringify!($name), "\0").as_ptr().cast());
        let function = mem::transmute::<Handle, Option<unsafe extern "system" fn($($type),*) $(-> $result)?>>(address);
        function.expect(concat!("EGL lacks ", stringify!($name)))($($argument),*)
    }};
}

impl Egl {
    pub fn load() -> Result<Self> {
        // SAFETY: this is the system's EGL, the function has that type, and the library is never closed.
        unsafe {
            let name = if cfg!(windows) { "libEGL.dll" } else { "libEGL.so.1" };
            let library = libloading::Library::new(name).map_err(|_| format!("cannot open {name}"))?;
            Ok(Self(*ManuallyDrop::new(library).get(c"eglGetProcAddress")?))
        }
    }

    pub fn devices(self) -> Result<Vec<Handle>> {
        let (mut devices, mut count) = ([null_mut(); 16], 0);
        // SAFETY: the name ends in NUL, and the array has room for 16.
        unsafe {
            if !(self.0)(c"eglQueryDevicesEXT".as_ptr()).is_null() {
                call!(self, eglQueryDevicesEXT(
                    16 => i32, &mut devices => &mut [Handle; 16], &mut count => &mut i32) -> u32);
            }
        }
        if count > 0 { Ok(devices[..count as usize].to_vec()) } else { Err("EGL lists no device".into()) }
    }

    pub fn context_on(self, device: Handle) -> Result<Gl> {
        let (none, mut config, mut count) = (null_mut(), null_mut(), 0);
        // SAFETY: the types are EGL's, and it checks its handles.
        unsafe {
            let check = |step: &str, succeeded: bool| match succeeded {
                true => Ok(()),
                false => Err(format!("{step} failed with {:#X}", call!(self, eglGetError() -> i32))),
            };
            let display = call!(self, eglGetPlatformDisplayEXT(
                EGL_PLATFORM_DEVICE_EXT => u32, device => Handle, none => Handle) -> Handle);
            let started = call!(self, eglInitialize(display => Handle, none => Handle, none => Handle) -> u32);
            check("eglInitialize", started != 0)?;
            check("eglBindAPI", call!(self, eglBindAPI(EGL_OPENGL_API => u32) -> u32) != 0)?;
            call!(self, eglChooseConfig(
                display => Handle, &CONFIG => &[i32; 5], &mut config => &mut Handle, 1 => i32, &mut count => &mut i32
            ) -> u32);
            check("eglChooseConfig", count > 0)?;
            let context = call!(self, eglCreateContext(
                display => Handle, config => Handle, none => Handle, none => Handle) -> Handle);
            check("eglCreateContext", !context.is_null())?;
            let is_current = call!(self, eglMakeCurrent(
                display => Handle, none => Handle, none => Handle, context => Handle) -> u32);
            check("eglMakeCurrent", is_current != 0)?;
            Ok(Gl { egl: self, display, context })
        }
    }
}

impl Gl {
    pub fn renderer(&self) -> String {
        // SAFETY: the context is current, so the answer is a C string.
        let name = unsafe { CStr::from_ptr(call!(self.egl, glGetString(GL_RENDERER => u32) -> *const c_char)) };
        name.to_string_lossy().into_owned()
    }

    /// It returns once OpenGL has finished with the buffer.
    pub fn create_buffer(&self, numbers: &[f32]) -> u32 {
        let (mut name, size, start) = (0, size_of_val(numbers), ptr::from_ref(numbers).cast());
        // SAFETY: the context is current, and the size is that of the numbers.
        unsafe {
            call!(self.egl, glGenBuffers(1 => i32, &mut name => &mut u32));
            call!(self.egl, glBindBuffer(GL_ARRAY_BUFFER => u32, name => u32));
            call!(self.egl, glBufferData(
                GL_ARRAY_BUFFER => u32, size => usize, start => *const f32, GL_DYNAMIC_COPY => u32));
            call!(self.egl, glFinish());
        }
        name
    }

    pub fn read_buffer(&self, name: u32, len: usize) -> Vec<f32> {
        let mut numbers = vec![0.0; len];
        let (size, start) = (len * size_of::<f32>(), numbers.as_mut_ptr());
        // SAFETY: the context is current, and the size is that of the numbers.
        unsafe {
            call!(self.egl, glBindBuffer(GL_ARRAY_BUFFER => u32, name => u32));
            call!(self.egl, glGetBufferSubData(GL_ARRAY_BUFFER => u32, 0 => usize, size => usize, start => *mut f32));
        }
        numbers
    }
}
