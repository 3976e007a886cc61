//! Computes `y = a * x + y` through `clad::sys` alone, as a C program would.

use std::error::Error;
use std::ffi::CStr;
use std::ptr::{from_ref, null, null_mut};

use clad::Library;
use clad::sys::*;

const SOURCE: &CStr = c"
kernel void saxpy(float a, global const float* x, global float* y) {
    size_t i = get_global_id(0);
    y[i] += a * x[i];
}";

const LEN: usize = 1024;

/// Calls a command from a table. An empty slot or an error status is returned as an error.
macro_rules! call {
    ($table:ident.$command:ident($($argument:expr),*)) => {
        match $table.$command.ok_or(concat!("the library lacks ", stringify!($command)))?($($argument),*) {
            CL_SUCCESS => {}
            status => return Err(format!("{} returned {status}", stringify!($command)).into()),
        }
    };
}

/// The same for a command that returns an object, and its status through a last parameter.
macro_rules! create {
    ($table:ident.$command:ident($($argument:expr),*)) => {{
        let mut status = CL_SUCCESS;
        let command = $table.$command.ok_or(concat!("the library lacks ", stringify!($command)))?;
        let object = command($($argument,)* &mut status);
        if status != CL_SUCCESS {
            return Err(format!("{} returned {status}", stringify!($command)).into());
        }
        object
    }};
}

#[allow(deprecated, reason = "`clCreateCommandQueue` is the one call that every version has")]
fn main() -> Result<(), Box<dyn Error>> {
    let cl = &Library::system()?.tables().v1_0;
    let a = 2.0_f32;
    let mut x: Vec<f32> = (0..LEN).map(|i| i as f32).collect();
    let mut y = vec![1.0_f32; LEN];
    let bytes = size_of_val(x.as_slice());

    // SAFETY: every pointer is to as many elements as its command is told, the read blocks, and the kernel touches one
    // element of each buffer per work-item.
    unsafe {
        let (mut platform, mut device) = (null_mut(), null_mut());
        call!(cl.clGetPlatformIDs(1, &mut platform, null_mut()));
        call!(cl.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &mut device, null_mut()));
        let context = create!(cl.clCreateContext(null(), 1, &device, None, null_mut()));
        let queue = create!(cl.clCreateCommandQueue(context, device, 0));

        let program = create!(cl.clCreateProgramWithSource(context, 1, &mut SOURCE.as_ptr(), null()));
        call!(cl.clBuildProgram(program, 1, &device, null(), None, null_mut()));
        let kernel = create!(cl.clCreateKernel(program, c"saxpy".as_ptr()));

        let x_buffer = create!(cl.clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, x.as_mut_ptr().cast()));
        let y_buffer = create!(cl.clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, y.as_mut_ptr().cast()));
        call!(cl.clSetKernelArg(kernel, 0, size_of::<f32>(), from_ref(&a).cast()));
        call!(cl.clSetKernelArg(kernel, 1, size_of::<cl_mem>(), from_ref(&x_buffer).cast()));
        call!(cl.clSetKernelArg(kernel, 2, size_of::<cl_mem>(), from_ref(&y_buffer).cast()));
        call!(cl.clEnqueueNDRangeKernel(queue, kernel, 1, null(), &LEN, null(), 0, null(), null_mut()));
        call!(cl.clEnqueueReadBuffer(queue, y_buffer, CL_TRUE, 0, bytes, y.as_mut_ptr().cast(), 0, null(), null_mut()));

        call!(cl.clReleaseMemObject(y_buffer));
        call!(cl.clReleaseMemObject(x_buffer));
        call!(cl.clReleaseKernel(kernel));
        call!(cl.clReleaseProgram(program));
        call!(cl.clReleaseCommandQueue(queue));
        call!(cl.clReleaseContext(context));
    }

    let expected: Vec<f32> = x.iter().map(|x| a * x + 1.0).collect();
    assert_eq!(y, expected);
    println!("saxpy is right for all {LEN} elements");
    Ok(())
}
