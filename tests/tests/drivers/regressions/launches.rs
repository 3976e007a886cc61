//! Launches beyond a kernel's limits, or with the wrong kind of argument.

use clad::image::D1Buffer;
use clad::info::DeviceInfo;
use clad::kernel::{Dynamic, Local, NdRange, Nullable};
use clad::replay::Recording;
use clad::types::{AddressingMode, FilterMode};
use clad::{Buffer, Image, Queue, Result, Sampler};
use clad_tests::child::in_child;

use super::BYTES;
use crate::chosen_driver::driver;

#[test]
#[ignore = "needs an OpenCL driver"]
fn a_launch_with_only_a_buffer_image_works_or_is_refused() {
    const SOURCE: &str = "kernel void k(write_only image1d_buffer_t image, uint value, global const int* unused) {
        write_imageui(image, 0, (uint4)(value));
    }";
    in_child(|| {
        let queue = Queue::best()?;
        let program = queue.context()?.build(SOURCE)?;
        let mut kernel = program.kernel::<(&mut Image<[u8; 4], D1Buffer>, u32, Nullable<&Buffer<i32>>)>("k")?;
        let mut image = Image::zeroed(&queue, BYTES, [1])?;
        unsafe { kernel.launch(&queue, 1, (&mut image, 1, Nullable(Some(&Buffer::zeroed(&queue, 1)?)))) }?;
        assert_eq!(image.to_vec(&queue)?, [[1; 4]]);

        let launched = unsafe { kernel.launch(&queue, 1, (&mut image, 2, Nullable(None))) };
        if driver() == "pocl-3" {
            let error = launched.unwrap_err();
            assert!(error.to_string().contains("give the kernel a buffer too"), "{error}");
        } else {
            launched?;
            assert_eq!(image.to_vec(&queue)?, [[2; 4]]);
        }
        Ok(())
    });
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn too_much_local_memory_is_an_error_with_the_size_and_the_limit() {
    const SOURCE: &str = "kernel void k(local volatile uchar* a, local volatile uchar* b, global uchar* out) {
        *a = 1; *b = 2; *out = *a + *b;
    }";
    in_child(|| {
        let queue = Queue::best()?;
        let limit = queue.device()?.info(DeviceInfo::LOCAL_MEM_SIZE)? as usize;
        let program = queue.context()?.build(SOURCE)?;
        let mut by_tuple = program.kernel::<(Local<u8>, Local<u8>, &mut Buffer<u8>)>("k")?;
        let mut by_list = program.kernel::<Dynamic>("k")?;
        let mut out = Buffer::from_slice(&queue, &[0])?;
        let one = NdRange::new([1]).local([1]);
        // A launch that fits comes first, so that what clad remembers of it is put to the test too.
        for (a, b) in [(128, 128), (2 * limit, 1024), (limit, limit), (usize::MAX / 2, 1), (256, 256)] {
            let outcomes = unsafe {
                [
                    by_tuple.launch(&queue, one, (Local::new(a), Local::new(b), &mut out)),
                    by_list.launch(&queue, one, &[&Local::<u8>::new(a), &Local::<u8>::new(b), &out]),
                ]
            };
            for outcome in outcomes {
                if a + b <= limit {
                    outcome?;
                    continue;
                }
                let message = outcome.unwrap_err().to_string();
                let needed = message.split(' ').skip_while(|word| *word != "needs").nth(1).unwrap();
                assert!(needed.parse::<usize>().unwrap() >= (a + b).min(1 << 30), "{message}");
                assert!(message.contains(&format!("has {limit}")), "{message}");
            }
            assert_eq!(out.to_vec(&queue)?, [3]);
        }
        Ok(())
    });
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn a_kernel_s_own_local_memory_counts_towards_the_limit() {
    in_child(|| {
        let queue = Queue::best()?;
        let limit = queue.device()?.info(DeviceInfo::LOCAL_MEM_SIZE)? as usize;
        let source =
            "kernel void k(local volatile int* a) { local volatile int own[1024]; own[*a & 1023] = 1; *a = *own; }";
        let mut kernel = queue.context()?.build(source)?.kernel::<(Local<i32>,)>("k")?;
        let error = unsafe { kernel.launch(&queue, 1, (Local::new(limit / 4),)) }.unwrap_err();
        assert!(error.to_string().contains(&format!("has {limit}")), "{error}");
        Ok(())
    });
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn an_image_under_another_name_takes_no_buffer_and_no_value() {
    in_child(|| {
        let queue = Queue::best()?;
        let source = "typedef image2d_t flat; typedef image3d_t solid; typedef global float* floats;
            kernel void reads(flat image) {}
            kernel void reads_3d(solid image) {}
            kernel void points(floats x) {}";
        let program = queue.context()?.build(source)?;
        let buffer = Buffer::from_slice(&queue, &[0.0_f32])?;
        for name in ["reads", "reads_3d"] {
            program.kernel::<(&Buffer<f32>,)>(name).unwrap_err();
            program.kernel::<(u64,)>(name).unwrap_err();
            let error = unsafe { program.kernel::<Dynamic>(name)?.launch(&queue, 1, &[&buffer]) }.unwrap_err();
            assert!(error.to_string().contains("argument 0 (`image`)"), "{error}");
        }
        program.kernel::<(&Buffer<f32>,)>("points").map(drop)
    });
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn a_launch_with_no_local_size_takes_the_required_one() -> Result<()> {
    let queue = Queue::best()?;
    let mut out = Buffer::from_slice(&queue, &[0_u32; 3])?;
    let kernel_for = |size: &str| {
        let body = "if (get_global_id(0) + get_global_id(1) + get_global_id(2) == 0)
            for (int axis = 0; axis < 3; axis++) out[axis] = get_local_size(axis);";
        let attribute = format!("__attribute__((reqd_work_group_size({size})))");
        queue.context()?.build(&format!("kernel {attribute} void k(global uint* out) {{ {body} }}"))
    };
    unsafe { kernel_for("4, 1, 1")?.kernel::<(&mut Buffer<u32>,)>("k")?.launch(&queue, 32, (&mut out,)) }?;
    assert_eq!(out.to_vec(&queue)?, [4, 1, 1]);

    let mut kernel = kernel_for("2, 3, 4")?.kernel::<Dynamic>("k")?;
    unsafe { kernel.launch(&queue, [8, 6, 8], &[&out]) }?;
    assert_eq!(out.to_vec(&queue)?, [2, 3, 4]);
    unsafe { kernel.launch(&queue, NdRange::new([8, 6, 8]).local([1, 1, 1]), &[&out]) }.unwrap_err();
    Ok(())
}

mod needs_svm {
    use clad::memory::Svm;

    use super::*;

    #[test]
    #[ignore = "needs a driver with shared virtual memory"]
    fn an_image_under_another_name_takes_no_shared_memory() -> Result<()> {
        let program = Queue::best()?.context()?.build("typedef image2d_t flat; kernel void reads(flat image) {}")?;
        let error = program.kernel::<(&Svm<f32>,)>("reads").unwrap_err();
        assert!(error.to_string().contains("argument 0 (`image`)"), "{error}");
        Ok(())
    }
}

/// PoCL reads a sampler when the launch starts. If it has been freed by then, a newer one is found in its place.
#[test]
#[ignore = "needs an OpenCL driver"]
fn a_sampler_may_be_dropped_before_its_launch_starts() {
    const SOURCE: &str = "kernel void sample(global uint* out, read_only image2d_t image, sampler_t sampler) {
        *out = read_imageui(image, sampler, (int2)(5, 5)).x;
    }
    kernel void delay(global volatile uint* count) { for (uint i = 0; i < 100000; i++) *count += 1; }";
    in_child(|| {
        let queue = Queue::best()?;
        let program = queue.context()?.build(SOURCE)?;
        let mut sample = program.kernel::<(&mut Buffer<u32>, &Image<[u8; 4]>, &Sampler)>("sample")?;
        let mut delay = program.kernel::<(&mut Buffer<u32>,)>("delay")?;
        let image = Image::from_slice(&queue, BYTES, [1, 1], &[[7; 4]])?;
        let new_sampler = |mode| Sampler::new(&queue, false, mode, FilterMode::NEAREST);
        for is_recorded in [false, true] {
            let mut out = Buffer::from_slice(&queue, &[0])?;
            let sampler = new_sampler(AddressingMode::CLAMP_TO_EDGE)?;
            let mut recording = Recording::new(&queue)?;
            if is_recorded {
                unsafe { recording.append().launch(&sample, 1, (&mut out, &image, &sampler)) }?;
            }
            // A user event would not do here, since it puts off the sampler's release.
            for _ in 0..10 {
                unsafe { delay.launch(&queue, 1, (&mut out,)) }?;
            }
            if is_recorded {
                unsafe { recording.replay(&queue) }?;
            } else {
                unsafe { sample.launch(&queue, 1, (&mut out, &image, &sampler)) }?;
            }
            drop((recording, sampler));
            let _newer = (0..16).map(|_| new_sampler(AddressingMode::CLAMP)).collect::<Result<Vec<_>>>()?;
            assert_eq!(out.to_vec(&queue)?, [7], "recorded: {is_recorded}");
        }
        Ok(())
    });
}
