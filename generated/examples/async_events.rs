//! Awaits a kernel and a download that a user event holds back, and hears of the kernel's end in a closure.

use std::sync::mpsc;
use std::thread;

use clad::{Buffer, Queue};

const SOURCE: &str = "kernel void square(global uint* x) { size_t i = get_global_id(0); x[i] *= x[i]; }";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Any executor will do.
    pollster::block_on(run())
}

async fn run() -> Result<(), Box<dyn std::error::Error>> {
    let queue = Queue::builder().profiling(true).best()?;
    let context = queue.context()?;
    let mut square = context.build(SOURCE)?.kernel::<(&mut Buffer<u32>,)>("square")?;
    let numbers: Vec<u32> = (0..10_000).collect();
    let mut buffer = Buffer::from_slice(&queue, &numbers)?;

    // Both commands are enqueued at once, but neither starts before the gate opens.
    let gate = context.user_event()?;
    // SAFETY: each work-item touches one element, and there are as many as elements.
    let squared = unsafe { square.launch(queue.after(&[&gate]).with_event(), buffer.len(), (&mut buffer,))? };
    let download = buffer.read_owned(&queue, .., vec![0; numbers.len()])?;
    println!("before the gate opens, the kernel is {:?}", squared.status()?);
    let opener = thread::spawn(move || gate.complete());

    let (sender, receiver) = mpsc::channel();
    squared.on_complete(move |result| _ = sender.send(result))?;

    squared.clone().await?;
    println!("the kernel ran for {:?}", squared.duration()?);
    let squares = download.await?;
    assert!(numbers.iter().map(|n| n * n).eq(squares));
    println!("all {} squares are right", numbers.len());

    receiver.recv()??;
    println!("the closure has run");
    Ok(opener.join().expect("the thread does not panic")?)
}
