//! clad's saxpy example, written for ocl.

use ocl::ProQue;

const SOURCE: &str = "
kernel void saxpy(float a, global const float* x, global float* y) {
    size_t i = get_global_id(0);
    y[i] += a * x[i];
}";

fn main() -> ocl::Result<()> {
    let queue = ProQue::builder().src(SOURCE).dims(1024).build()?;
    let x = queue.buffer_builder().copy_host_slice(&[1.0_f32; 1024]).build()?;
    let y = queue.buffer_builder().copy_host_slice(&[3.0_f32; 1024]).build()?;
    let saxpy = queue.kernel_builder("saxpy").arg(2.0_f32).arg(&x).arg(&y).build()?;
    // SAFETY: the kernel touches one element of each buffer per work-item.
    unsafe { saxpy.enq()? };
    let mut result = vec![0.0; 1024];
    y.read(&mut result).enq()?;
    assert_eq!(result, [5.0; 1024]);
    println!("saxpy is right for all {} elements", result.len());
    Ok(())
}
