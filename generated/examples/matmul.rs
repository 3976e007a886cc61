//! Multiplies two matrices in tiles that are staged in local memory, and times the kernel.

use clad::kernel::{Local, NdRange};
use clad::{Buffer, Queue};

const SOURCE: &str = "
kernel void matmul(uint n, global const float* a, global const float* b, global float* c,
                   local float* a_tile, local float* b_tile) {
    size_t tile = get_local_size(0), x = get_local_id(0), y = get_local_id(1);
    size_t column = get_global_id(0), row = get_global_id(1);
    float sum = 0.0f;
    for (size_t start = 0; start < n; start += tile) {
        a_tile[y * tile + x] = a[row * n + start + x];
        b_tile[y * tile + x] = b[(start + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (size_t k = 0; k < tile; k++)
            sum += a_tile[y * tile + k] * b_tile[k * tile + x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + column] = sum;
}";

const N: usize = 256;
const TILE: usize = 8;

type Matrix = Buffer<f32>;

fn main() -> clad::Result<()> {
    let queue = Queue::builder().profiling(true).best()?;
    let program = queue.context()?.build(SOURCE)?;
    let mut matmul = program.kernel::<(u32, &Matrix, &Matrix, &mut Matrix, Local<f32>, Local<f32>)>("matmul")?;

    // Small whole numbers keep every sum exact, whatever its order.
    let a: Vec<f32> = (0..N * N).map(|i| (i % 7) as f32).collect();
    let b: Vec<f32> = (0..N * N).map(|i| (i % 5) as f32 - 2.0).collect();
    let (a_device, b_device) = (Buffer::from_slice(&queue, &a)?, Buffer::from_slice(&queue, &b)?);
    let mut c_device = Buffer::zeroed(&queue, N * N)?;

    let (range, tile) = (NdRange::new([N, N]).local([TILE, TILE]), Local::new(TILE * TILE));
    // SAFETY: the matrices are N by N, N is a multiple of the tile, and each local array holds a tile.
    let done = unsafe {
        matmul.launch(queue.with_event(), range, (N as u32, &a_device, &b_device, &mut c_device, tile, tile))?
    };
    done.wait()?;
    let time = done.duration()?;

    let product = |i: usize| (0..N).map(|k| a[i / N * N + k] * b[k * N + i % N]).sum::<f32>();
    assert!(c_device.to_vec(&queue)?.into_iter().eq((0..N * N).map(product)));
    println!(
        "the {N}x{N} product is right: {time:.2?}, {:.2} GFLOP/s",
        2.0 * (N as f64).powi(3) / time.as_secs_f64() / 1e9
    );
    Ok(())
}
