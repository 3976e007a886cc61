//! Host memory that is less aligned than a kernel, a sub-buffer or a pixel needs, or that a driver cannot use safely.

use clad::image::{D1, D1Array, D1Buffer, D2, D2Array, D3, ImageKind};
use clad::kernel::Dynamic;
use clad::vector::Float16;
use clad::{Buffer, Image, Queue, Result, memory};
use clad_tests::child::in_child;
use clad_tests::unaligned::{self, UnalignedPixels};

use super::{BYTES, queues_of_each_order};
use crate::chosen_driver::uses_a_vec_in_place;

#[global_allocator]
static ALLOCATOR: unaligned::Allocator = unaligned::Allocator;

type Pixel = [u8; 4];

#[test]
#[ignore = "needs an OpenCL driver"]
fn a_launch_on_an_unaligned_vec_works_or_is_refused() {
    const LEN: usize = 64;
    in_child(|| {
        let queue = Queue::best()?;
        let program = queue.context()?.build("kernel void k(global float16* x) { x[get_global_id(0)] += 1; }")?;
        let mut by_tuple = program.kernel::<(&mut Buffer<[f32; 16]>,)>("k")?;
        let mut by_list = program.kernel::<Dynamic>("k")?;
        let direct = Buffer::from_vec(&queue, unaligned::least_aligned(&[[0.0_f32; 16]; LEN]))?;
        let cast = Buffer::from_vec(&queue, unaligned::least_aligned(&[0.0_f32; 16 * LEN]))?.cast::<[f32; 16]>()?;
        for (mut buffer, may_be_refused) in [(direct, false), (cast, true)] {
            let mut launches = 0.0;
            for outcome in
                unsafe { [by_tuple.launch(&queue, LEN, (&mut buffer,)), by_list.launch(&queue, LEN, &[&buffer])] }
            {
                match outcome {
                    Ok(()) => launches += 1.0,
                    Err(error) => {
                        assert!(may_be_refused && error.to_string().contains("an alignment of 64"), "{error}")
                    }
                }
            }
            assert_eq!(buffer.to_vec(&queue)?, [[launches; 16]; LEN]);
        }

        let mut aligned = Buffer::from_vec(&queue, vec![Float16::default(); LEN])?.cast::<[f32; 16]>()?;
        unsafe { by_tuple.launch(&queue, LEN, (&mut aligned,)) }?;
        assert_eq!(aligned.to_vec(&queue)?, [[1.0; 16]; LEN]);
        Ok(())
    });
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn a_cast_needs_host_memory_that_is_aligned_for_its_type() -> Result<()> {
    let queue = Queue::best()?;
    let mut buffer = Buffer::from_vec(&queue, unaligned::least_aligned(&[0_u32; 64]))?;
    for cast in [buffer.cast::<Float16>(), buffer.cast::<u8>()?.cast::<Float16>()] {
        if uses_a_vec_in_place() {
            let error = cast.unwrap_err();
            assert!(error.to_string().contains("needs an alignment of 64"), "{error}");
        } else {
            assert_eq!(cast?.len(), 4);
        }
    }
    assert_eq!(Buffer::from_slice(&queue, &[0_u8; 256])?.cast::<Float16>()?.len(), 4);
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn a_sub_buffer_of_a_vec_works_however_the_vec_is_aligned() -> Result<()> {
    const START: usize = 4096;
    let queue = Queue::best()?;
    let mut whole = Buffer::from_vec(&queue, unaligned::least_aligned(&[1_u8; 2 * START]))?;
    for range in [0..START, START..2 * START] {
        let mut part = whole.sub_buffer(range)?;
        part.fill(&queue, .., 2)?;
        assert_eq!(part.to_vec(&queue)?, [2; START]);
    }
    Ok(())
}

/// Twelve pixels whose bytes all differ.
fn pixels(first: u8) -> Vec<Pixel> {
    Vec::from_iter(first..first + 48).as_chunks().0.to_vec()
}

/// `size` must be of twelve pixels. Each transfer ends before the next, so any queue will do.
fn check_transfers<K: ImageKind>(queue: &Queue, size: K::Axes) -> Result<()> {
    let kind = K::TYPE;
    let mut host = UnalignedPixels::new(&pixels(0));
    let mut image = Image::<Pixel, K>::from_slice(queue, BYTES, size, &host)?;
    assert_eq!(image.to_vec(queue)?, pixels(0), "from_slice of {kind:?}");

    image.write(queue.with_event(), .., &UnalignedPixels::new(&pixels(50)))?.wait()?;
    assert_eq!(image.to_vec(queue)?, pixels(50), "write to {kind:?}");
    image.read(queue, .., &mut host)?;
    assert_eq!(*host, pixels(50), "read of {kind:?}");

    let source = UnalignedPixels::new(&pixels(100));
    memory::scope(|scope| scope.write(queue, &mut image, .., &source))?;
    assert_eq!(image.to_vec(queue)?, pixels(100), "scoped write to {kind:?}");
    memory::scope(|scope| scope.read(queue, &image, .., &mut host))?;
    assert_eq!(*host, pixels(100), "scoped read of {kind:?}");

    image.write_owned(queue, .., unaligned::least_aligned(&pixels(150)))?.wait()?;
    assert_eq!(image.to_vec(queue)?, pixels(150), "owned write to {kind:?}");
    let read = image.read_owned(queue, .., unaligned::least_aligned(&pixels(0)))?.wait()?;
    assert_eq!(read, pixels(150), "owned read of {kind:?}");
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn unaligned_pixels_arrive_whole_in_every_kind_of_image() {
    in_child(|| {
        for queue in &queues_of_each_order()? {
            check_transfers::<D1>(queue, [12])?;
            check_transfers::<D1Buffer>(queue, [12])?;
            check_transfers::<D1Array>(queue, [4, 3])?;
            check_transfers::<D2>(queue, [4, 3])?;
            check_transfers::<D2Array>(queue, [2, 3, 2])?;
            check_transfers::<D3>(queue, [2, 3, 2])?;
            queue.finish()?;
        }
        Ok(())
    });
}

mod not_oclgrind {
    use std::thread;

    use clad_tests::child::Child;

    use super::*;

    fn copy_from_vecs(queue: &Queue) -> Result<()> {
        const LEN: usize = 256;
        const COPIES: u32 = 10;
        let mut copy = Buffer::zeroed(queue, LEN)?;
        for value in 1..=COPIES {
            copy.copy_from(queue, .., &Buffer::from_vec(queue, vec![value; LEN])?, ..)?;
            queue.flush()?;
        }
        assert_eq!(copy.to_vec(queue)?, [COPIES; LEN]);
        Ok(())
    }

    #[test]
    #[ignore = "needs an OpenCL driver that is thread-safe"]
    fn buffers_of_vecs_work_while_other_contexts_come_and_go() {
        const STEADY_THREADS: usize = 4;
        const BRIEF_CONTEXTS: usize = 40;
        // With one arena, glibc gives the threads memory in the same pages, which is what crashes one driver.
        Child::new().env("MALLOC_ARENA_MAX", "1").run(|| {
            let changing = thread::spawn(|| (0..BRIEF_CONTEXTS).try_for_each(|_| copy_from_vecs(&Queue::best()?)));
            thread::scope(|threads| {
                for _ in 0..STEADY_THREADS {
                    threads.spawn(|| {
                        let queue = Queue::best().unwrap();
                        while !changing.is_finished() {
                            copy_from_vecs(&queue).unwrap();
                        }
                    });
                }
            });
            changing.join().unwrap()
        });
    }
}
