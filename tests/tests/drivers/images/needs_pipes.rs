//! Pipes.

use clad::memory::Pipe;
use clad::{Buffer, Program, Queue, Result};

use super::refused;

const SOURCE: &str = "
kernel void produce(write_only pipe int squares) {
    int square = get_global_id(0) * get_global_id(0);
    write_pipe(squares, &square);
}
kernel void consume(read_only pipe int squares, global int* all) {
    int square = -1;
    read_pipe(squares, &square);
    all[get_global_id(0)] = square;
}";

#[test]
#[ignore = "needs a driver with pipes"]
fn packets_pass_from_one_kernel_to_another() -> Result<()> {
    let queue = Queue::best()?;
    let program = Program::builder().source(SOURCE).options("-cl-std=CL2.0").build(&queue.context()?)?;
    let (mut pipe, mut all) = (Pipe::new(&queue, 64)?, Buffer::zeroed(&queue, 64)?);
    assert_eq!(pipe.capacity(), 64);
    unsafe {
        program.kernel::<(&mut Pipe<i32>,)>("produce")?.launch(&queue, 64, (&mut pipe,))?;
        program.kernel::<(&Pipe<i32>, &mut Buffer<i32>)>("consume")?.launch(&queue, 64, (&pipe, &mut all))?;
    }
    let mut all = all.to_vec(&queue)?;
    all.sort_unstable();
    assert_eq!(all, Vec::from_iter((0..64).map(|index| index * index)));

    refused(program.kernel::<(&Pipe<f32>,)>("produce"), "is `pipe int`, but is given `Pipe<f32>`");
    refused(program.kernel::<(&Buffer<i32>,)>("produce"), "is `pipe int`");
    refused(program.kernel::<(&Pipe<i32>, &Pipe<i32>)>("consume"), "is `global int*`");
    Ok(())
}

#[test]
#[ignore = "needs a driver with pipes"]
fn bad_sizes_are_refused() -> Result<()> {
    let queue = Queue::best()?;
    for capacity in [0, 1 << 30, u32::MAX as usize, usize::MAX] {
        refused(Pipe::<i32>::new(&queue, capacity), &format!("the capacity {capacity} is not from 1 to"));
    }
    refused(Pipe::<()>::new(&queue, 1), "a packet has 0 bytes");
    refused(Pipe::<[u64; 4096]>::new(&queue, 1), "a packet has 32768 bytes");
    Ok(())
}
