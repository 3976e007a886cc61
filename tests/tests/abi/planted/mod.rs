//! A `sys` with one error of each kind, beside items that are right.

use core::ffi::{c_char, c_void};

pub const CL_SUCCESS: i32 = 0;
pub const CL_DEVICE_NAME: u32 = 0x102C;
pub const CL_DEVICE_NOT_FOUND: u64 = u64::MAX;
pub const CL_ULONG_MAX: u64 = u64::MAX;
pub const CL_LONG_MAX: u64 = 0x7FFF_FFFF_FFFF_FFFF;
pub const CL_FLT_MAX: f64 = f32::MAX as f64;
pub const CL_M_PI: f64 = core::f64::consts::PI.next_up();
pub const CL_NOT_IN_THE_HEADERS: u32 = 1;

pub const fn CL_VERSION_MINOR(version: u32) -> u32 {
    version >> 12
}

pub type cl_uint = u32;
pub type cl_bool = i32;

#[repr(C)]
pub struct _cl_mem([u8; 0]);
#[repr(C)]
pub struct _cl_event([u8; 0]);

#[repr(C)]
pub struct cl_image_format {
    pub image_channel_data_type: u32,
    pub image_channel_order: u32,
}

#[repr(C)]
pub struct cl_name_version {
    pub version: u32,
    pub name: [c_char; 32],
}

#[repr(C)]
pub struct cl_float4 {
    pub s: [f32; 4],
}

pub type clRetainMemObject_fn = unsafe extern "system" fn(*mut _cl_mem) -> i32;
pub type clReleaseMemObject_fn = unsafe extern "system" fn(*mut _cl_event) -> i32;
pub type clUnloadCompiler_fn = unsafe extern "system" fn(u32) -> i32;
pub type clReleaseEvent_fn = unsafe extern "system" fn(*mut _cl_event) -> u32;
pub type clWaitForEvents_fn = unsafe extern "system" fn(u32, *mut *mut _cl_event) -> i32;
pub type clSetEventCallback_fn = unsafe extern "system" fn(
    *mut _cl_event,
    i32,
    Option<unsafe extern "system" fn(*mut _cl_event, *mut c_void)>,
    *mut c_void,
) -> i32;

// These two are wrong only on 32-bit Windows.
pub type clRetainEvent_fn = unsafe extern "C" fn(*mut _cl_event) -> i32;
pub type clSetMemObjectDestructorCallback_fn = unsafe extern "system" fn(
    *mut _cl_mem,
    Option<unsafe extern "C" fn(*mut _cl_mem, *mut c_void)>,
    *mut c_void,
) -> i32;

pub struct Version1_0 {
    pub clRetainMemObject: Option<clRetainMemObject_fn>,
    pub clFinish: Option<clRetainMemObject_fn>,
}
