//! Squares the numbers of an OpenGL buffer with a kernel, without a window and without a copy.
//!
//! It tries each of EGL's devices, and says why for each that OpenCL cannot share with.

mod headless;

use std::error::Error;

use clad::sharing::{self, Peer, Resource, Shared};
use clad::types::MemFlags;
use clad::{Buffer, Queue, info::DeviceInfo};

use crate::headless::{Egl, Gl};

const SOURCE: &str = "kernel void square(global float* x) { x[get_global_id(0)] *= x[get_global_id(0)]; }";

fn main() -> Result<(), Box<dyn Error>> {
    let (egl, devices) = match Egl::load().and_then(|egl| Ok((egl, egl.devices()?))) {
        Ok(found) => found,
        Err(reason) => {
            println!("There is no headless OpenGL here: {reason}");
            return Ok(());
        }
    };
    let numbers: Vec<f32> = (0..1024_u16).map(f32::from).collect();
    for (index, device) in devices.into_iter().enumerate() {
        let gl = match egl.context_on(device) {
            Ok(gl) => gl,
            Err(reason) => {
                println!("EGL device {index} gives no OpenGL context: {reason}");
                continue;
            }
        };
        let name = gl.create_buffer(&numbers);
        println!("OpenGL buffer {name} is on {}", gl.renderer());
        // SAFETY: the context belongs to the display, and neither is ever destroyed.
        match unsafe { Queue::sharing_with(Peer::Egl { display: gl.display, context: gl.context }) } {
            Ok(queue) => return Ok(square(&queue, &gl, name, &numbers)?),
            Err(reason) => println!("OpenCL cannot share it: {reason}"),
        }
    }
    Ok(())
}

fn square(queue: &Queue, gl: &Gl, name: u32, numbers: &[f32]) -> clad::Result<()> {
    let context = queue.context()?;
    let mut kernel = context.build(SOURCE)?.kernel::<(&mut Buffer<f32>,)>("square")?;
    // SAFETY: the buffer is initialised and never deleted. OpenGL has finished with it, and waits for `acquire`.
    let mut shared = unsafe { Shared::import(&context, MemFlags::READ_WRITE, Resource::GlBuffer(name)) }?;
    sharing::acquire(queue, &mut shared, |buffer: &mut Buffer<f32>| {
        // SAFETY: each work-item touches one element, and there are as many as elements.
        unsafe { kernel.launch(queue, buffer.len(), (buffer,)) }
    })?;

    let squares: Vec<_> = numbers.iter().map(|number| number * number).collect();
    assert_eq!(gl.read_buffer(name, numbers.len()), squares);
    println!("OpenGL sees all {} squares from {}", squares.len(), queue.device()?.info(DeviceInfo::NAME)?);
    Ok(())
}
