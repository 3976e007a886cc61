//! Computes `y = a * x + y` on the best device.

use clad::{Buffer, Queue};

const SOURCE: &str = "
kernel void saxpy(float a, global const float* x, global float* y) {
    size_t i = get_global_id(0);
    y[i] += a * x[i];
}";

fn main() -> clad::Result<()> {
    let queue = Queue::best()?;
    let program = queue.context()?.build(SOURCE)?;
    let mut saxpy = program.kernel::<(f32, &Buffer<f32>, &mut Buffer<f32>)>("saxpy")?;
    let x = Buffer::from_slice(&queue, &[1.0; 1024])?;
    let mut y = Buffer::from_slice(&queue, &[3.0; 1024])?;
    // SAFETY: the kernel touches one element of each buffer per work-item.
    unsafe { saxpy.launch(&queue, 1024, (2.0, &x, &mut y))? };
    assert_eq!(y.to_vec(&queue)?, [5.0; 1024]);
    println!("saxpy is right for all {} elements", y.len());
    Ok(())
}
