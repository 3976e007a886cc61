//! Streams data through the device in chunks. One queue moves chunks while the other computes, and events order them.

use clad::{Buffer, Event, Queue, memory};

const SOURCE: &str = "kernel void square(global uint* x) { size_t i = get_global_id(0); x[i] *= x[i]; }";

const CHUNK: usize = 1 << 16;
const CHUNKS: usize = 8;

fn main() -> clad::Result<()> {
    let compute = Queue::best()?;
    let context = compute.context()?;
    let transfer = Queue::builder().in_context(&context, &compute.device()?)?;
    let mut square = context.build(SOURCE)?.kernel::<(&mut Buffer<u32>,)>("square")?;

    let input: Vec<u32> = (0..).take(CHUNK * CHUNKS).collect();
    let mut output = vec![0; input.len()];
    let mut buffers = [Buffer::zeroed(&transfer, CHUNK)?, Buffer::zeroed(&transfer, CHUNK)?];

    memory::scope(|scope| {
        let mut computing: Option<(Event, &mut [u32])> = None;
        for (chunk, result) in input.chunks(CHUNK).zip(output.chunks_mut(CHUNK)) {
            let [current, previous] = &mut buffers;
            let uploaded = scope.write(transfer.with_event(), current, .., chunk)?;
            // A queue must be flushed before another waits for its events.
            transfer.flush()?;
            // SAFETY: each work-item touches one element, and there are as many as elements.
            let computed = unsafe { square.launch(compute.after(&[&uploaded]).with_event(), CHUNK, (current,))? };
            compute.flush()?;
            // The chunk before this one comes back while this one is computed.
            if let Some((computed, result)) = computing.replace((computed, result)) {
                scope.read(transfer.after(&[&computed]), previous, .., result)?;
            }
            buffers.swap(0, 1);
        }
        match computing {
            Some((computed, result)) => scope.read(transfer.after(&[&computed]), &buffers[1], .., result),
            None => Ok(()),
        }
    })?;

    assert!(output.iter().zip(&input).all(|(result, x)| *result == x.wrapping_mul(*x)));
    println!("all {CHUNKS} chunks of {CHUNK} elements are right");
    Ok(())
}
