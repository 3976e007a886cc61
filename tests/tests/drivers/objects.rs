//! Live objects, made through the generated API alone.
#![allow(deprecated, reason = "Oclgrind has only OpenCL 1.2")]

use std::ptr;

use clad::properties::ContextProperties;
use clad::types::{ChannelOrder, ChannelType, DeviceType, ImageFormat, MemFlags, QueueFlags};
use clad::{Context, Device, Kernel, Mem, Platform, Program, Queue};

pub(crate) const SOURCE: &str = "kernel void add(global int* to, int term) { to[get_global_id(0)] += term; }";

pub(crate) struct Objects {
    pub platform: Platform,
    pub device: Device,
    pub context: Context,
    pub queue: Queue,
}

impl Objects {
    pub(crate) fn new() -> Self {
        let platform = Platform::all().unwrap().remove(0);
        let device = platform.devices(DeviceType::ALL).unwrap().remove(0);
        let context = platform.create_context(&ContextProperties::new(), &[&device]).unwrap();
        // SAFETY: the queue is on the host and in order.
        let queue = unsafe { context.create_command_queue(&device, QueueFlags::PROFILING_ENABLE) }.unwrap();
        Self { platform, device, context, queue }
    }

    pub(crate) fn source(&self) -> Program {
        self.context.create_program_with_source(&[SOURCE]).unwrap()
    }

    pub(crate) fn program(&self) -> Program {
        let program = self.source();
        program.build(&[], Some("-cl-kernel-arg-info")).unwrap();
        program
    }

    pub(crate) fn kernel(&self) -> Kernel {
        self.program().create_kernel("add").unwrap()
    }

    /// Four integers, from 1 up.
    pub(crate) fn buffer(&self) -> Mem {
        let mut numbers = [1_i32, 2, 3, 4];
        // SAFETY: the driver copies the 16 bytes.
        unsafe { self.context.create_buffer(MemFlags::COPY_HOST_PTR, 16, numbers.as_mut_ptr().cast()) }.unwrap()
    }

    pub(crate) fn read(&self, buffer: &Mem) -> [i32; 4] {
        let mut numbers = [0; 4];
        let bytes = ptr::slice_from_raw_parts_mut(numbers.as_mut_ptr().cast(), 16);
        // SAFETY: the read blocks, and `buffer` is initialised.
        unsafe { self.queue.enqueue().read_buffer(buffer, true, 0, bytes) }.unwrap();
        numbers
    }

    pub(crate) fn image(&self) -> Mem {
        let format = ImageFormat { channel_order: ChannelOrder::RGBA, channel_data_type: ChannelType::FLOAT };
        // SAFETY: there is no host memory, and nothing reads the image.
        unsafe { self.context.create_image_2d(MemFlags::READ_WRITE, format, 4, 4, 0, ptr::null_mut()) }.unwrap()
    }
}

/// Asserts that a call was refused with this reason before it reached the driver.
#[track_caller]
pub(crate) fn assert_refused<T: std::fmt::Debug>(result: clad::Result<T>, reason: &str) {
    let error = result.unwrap_err();
    assert!(error.status().is_none() && error.to_string().contains(reason), "{error}");
}
