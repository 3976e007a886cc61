//! clad's saxpy example, written for opencl3.

use std::error::Error;
use std::ptr;

use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_ALL, Device, get_all_devices};
use opencl3::kernel::{ExecuteKernel, Kernel};
use opencl3::memory::{Buffer, CL_MEM_READ_WRITE};
use opencl3::program::Program;
use opencl3::types::CL_BLOCKING;

const SOURCE: &str = "
kernel void saxpy(float a, global const float* x, global float* y) {
    size_t i = get_global_id(0);
    y[i] += a * x[i];
}";

fn main() -> Result<(), Box<dyn Error>> {
    let device = Device::new(*get_all_devices(CL_DEVICE_TYPE_ALL)?.first().ok_or("no device")?);
    let context = Context::from_device(&device)?;
    let queue = CommandQueue::create_default(&context, 0)?;
    let program = Program::create_and_build_from_source(&context, SOURCE, "")?;
    let saxpy = Kernel::create(&program, "saxpy")?;
    let mut result = vec![0.0_f32; 1024];
    // SAFETY: the transfers block, and the kernel touches one element of each buffer per work-item.
    unsafe {
        let mut x = Buffer::<f32>::create(&context, CL_MEM_READ_WRITE, 1024, ptr::null_mut())?;
        let mut y = Buffer::<f32>::create(&context, CL_MEM_READ_WRITE, 1024, ptr::null_mut())?;
        queue.enqueue_write_buffer(&mut x, CL_BLOCKING, 0, &[1.0; 1024], &[])?;
        queue.enqueue_write_buffer(&mut y, CL_BLOCKING, 0, &[3.0; 1024], &[])?;
        let mut launch = ExecuteKernel::new(&saxpy);
        launch.set_arg(&2.0_f32).set_arg(&x).set_arg(&y).set_global_work_size(1024).enqueue_nd_range(&queue)?;
        queue.enqueue_read_buffer(&y, CL_BLOCKING, 0, &mut result, &[])?;
    }
    assert_eq!(result, [5.0; 1024]);
    println!("saxpy is right for all {} elements", result.len());
    Ok(())
}
