//! The quirks of buffers and images.

use std::ptr;

use clad::image::{D1Array, D1Buffer, D2Array, Region};
use clad::kernel::{Dynamic, Indirect};
use clad::memory::{Rect, Svm, Usm};
use clad::replay::Recording;
use clad::types::{BufferRegion, MemFlags, Status};
use clad::{Buffer, Image, sys};
use clad_tests::fake::Pose::{IntelCpu, IntelGpu, Nvidia, Oclgrind, Pocl3, Pocl7};
use clad_tests::unaligned::{self, UnalignedPixels};

use super::{are_refused, assert_fault_is_avoided_on, assert_remedy_only_on};
use crate::regressions::answer_with_global_parameters;
use crate::regressions::images::{FORMAT, queue_with_images};

#[test]
fn oversized_buffers_throw() {
    assert_fault_is_avoided_on(&[Oclgrind], |driver| {
        let error = unsafe { driver.context().create_buffer(MemFlags::empty(), 1 << 30, ptr::null_mut()) }.unwrap_err();
        Ok(error.status() == Some(Status::INVALID_BUFFER_SIZE) && driver.calls_of("clCreateBuffer").is_empty())
    });
}

#[test]
fn svm_allocations_fail_at_random() {
    assert_remedy_only_on(&[Nvidia], |driver| {
        let queue = driver.queue();
        driver.fail_nth_of("clSVMAlloc", 0, Status::OUT_OF_RESOURCES);
        let has_tried_again = Svm::<u8>::coarse(&queue, 1).is_ok();
        driver.fail("clSVMAlloc", Status::OUT_OF_RESOURCES);
        assert_eq!(Svm::<u8>::coarse(&queue, 1).unwrap_err().status(), Some(Status::MEM_OBJECT_ALLOCATION_FAILURE));
        Ok(has_tried_again)
    });
}

#[test]
fn kernels_crash_on_unaligned_host_memory() {
    assert_fault_is_avoided_on(&[Pocl3, Pocl7], |driver| {
        answer_with_global_parameters(driver, "float16*");
        let queue = driver.queue();
        let program = queue.context()?.build("kernel void k(global float16* x) {}")?;
        // `from_vec` copies memory that is unaligned for its own elements, so only a cast can be.
        let mut buffer = Buffer::from_vec(&queue, unaligned::vec(0.0_f32, 16, 64))?.cast::<[f32; 16]>()?;

        let by_tuple = unsafe { program.kernel::<(&mut Buffer<[f32; 16]>,)>("k")?.launch(&queue, 1, (&mut buffer,)) };
        let by_list = unsafe { program.kernel::<Dynamic>("k")?.launch(&queue, 1, &[&buffer]) };
        are_refused([by_tuple, by_list], "needs an alignment of 64")
    });
}

#[test]
fn host_buffers_race_with_other_contexts() {
    assert_fault_is_avoided_on(&[Nvidia], |driver| {
        let queue = driver.queue();
        assert_eq!(Buffer::from_vec(&queue, vec![1_u8, 2])?.to_vec(&queue)?, [1, 2]);
        Ok(driver.last("clCreateBuffer").word("flags") == sys::CL_MEM_COPY_HOST_PTR)
    });
}

#[test]
fn host_sub_buffer_fills_fail() {
    assert_fault_is_avoided_on(&[IntelCpu], |driver| {
        let queue = driver.queue();
        let whole = Buffer::from_vec(&queue, unaligned::vec(7_u8, 132, 128))?;
        whole.view(128..)?.fill(&queue, 1..3, 8)?;
        assert_eq!(whole.to_vec(&queue)?[127..], [7, 7, 8, 8, 7]);
        Ok(driver.last("clEnqueueFillBuffer").pointer("buffer") == whole.as_raw())
    });
}

#[test]
fn listed_usm_needs_access_flags() {
    assert_remedy_only_on(&[IntelCpu], |driver| {
        let queue = driver.queue();
        let memory = Usm::<u8>::host(&queue, 1)?;
        let mut kernel = queue.context()?.build("kernel void k() {}")?.kernel::<Dynamic>("k")?;
        unsafe { kernel.launch(&queue, 1, &[&Indirect(&[&memory])])? };
        let flag = u64::from(sys::CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL);
        Ok(driver.calls_of("clSetKernelExecInfo").iter().any(|call| call.word("param_name") == flag))
    });
}

#[test]
fn changing_svm_lists_hangs() {
    assert_fault_is_avoided_on(&[Nvidia], |driver| {
        let queue = driver.queue();
        let memory = Svm::<u8>::coarse(&queue, 1)?;
        let listed = Indirect(&[&memory]);
        let mut kernel = queue.context()?.build("kernel void k() {}")?.kernel::<Dynamic>("k")?;
        let last_kernel_in = |command| driver.last(command).word("kernel");
        let assert_list_is_launched =
            || assert_eq!(last_kernel_in("clEnqueueNDRangeKernel"), last_kernel_in("clSetKernelExecInfo"));
        unsafe {
            kernel.launch(&queue, 1, &[&listed])?;
            assert_list_is_launched();
            queue.enqueue().nd_range_kernel(&*kernel.bind(&queue, &[&listed])?, None, &[1], None)?;
            assert_list_is_launched();

            let mut recording = Recording::new(&queue)?;
            let step = recording.append().launch(&kernel, 1, &[&listed])?;
            // From the second change on, a step takes turns between two kernel objects.
            for _ in 0..2 {
                recording.replace(step).launch(&kernel, 1, &[&listed])?;
                recording.replay(&queue)?;
                assert_list_is_launched();
            }
            kernel.launch(&queue, 1, &[])?;
        }
        assert_eq!(driver.last("clEnqueueNDRangeKernel").pointer("kernel"), kernel.as_raw());
        drop(memory);
        drop((kernel, queue));
        driver.assert_clean();
        Ok(!driver.calls_of("clCloneKernel").is_empty())
    });
}

#[test]
fn svm_fills_leak_context() {
    assert_fault_is_avoided_on(&[Nvidia], |driver| {
        let queue = driver.queue();
        let mut memory = Svm::<u32>::coarse(&queue, 4)?;
        memory.fill(&queue, .., 7)?;
        let mut recording = Recording::new(&queue)?;
        recording.append().fill(&mut memory, 2.., 8)?;
        unsafe { recording.replay(&queue) }?;
        assert_eq!(memory.map(&queue, ..)?[..], [7, 7, 8, 8]);
        Ok(driver.calls_of("clEnqueueSVMMemFill").is_empty())
    });
}

#[test]
fn sub_buffer_copies_crash() {
    assert_fault_is_avoided_on(&[Pocl3], |driver| {
        let queue = queue_with_images(driver);
        let mut parent = Buffer::from_slice(&queue, &Vec::from_iter(0..64_u32))?;
        let mut part = parent.sub_buffer(32..36)?;
        let mut other = Buffer::from_slice(&queue, &[0; 4])?;
        let square = Rect::new([2, 2], [0, 0], [2, 2]);
        other.copy_rect_from(&queue, square, &part, square)?;
        assert_eq!(other.to_vec(&queue)?, [32, 33, 34, 35]);
        part.copy_rect_from(&queue, square, &other, square)?;

        let mut image = Image::<u32>::zeroed(&queue, FORMAT, [2, 2])?;
        image.copy_from_buffer(&queue, .., &part, ..)?;
        image.copy_to_buffer(&queue, .., &mut part, ..)?;
        let copy = driver.last("clEnqueueCopyImageToBuffer");
        Ok(copy.pointer("dst_buffer") == parent.as_raw() && copy.word("dst_offset") == 128)
    });
}

#[test]
fn buffer_images_crash() {
    assert_fault_is_avoided_on(&[Pocl3], |driver| {
        let queue = queue_with_images(driver);
        let mut pixels = Buffer::from_slice(&queue, &[1_u32; 4])?;
        let mut other = Buffer::from_slice(&queue, &[2_u32; 4])?;
        let mut image = Image::<u32, D1Buffer>::from_buffer(&queue, FORMAT, &mut pixels)?;
        image.fill(&queue, .., [0.0; 4])?;
        image.copy_to_buffer(&queue, .., &mut other, ..)?;
        image.copy_from_buffer(&queue, .., &other, ..)?;
        // The fake's images have no contents, so only commands on the buffer can have changed these.
        Ok(other.to_vec(&queue)? == [0; 4])
    });
}

#[test]
fn launches_with_only_a_buffer_image_crash() {
    assert_fault_is_avoided_on(&[Pocl3], |driver| {
        let queue = queue_with_images(driver);
        let image = Image::<u32, D1Buffer>::from_buffer(&queue, FORMAT, &mut Buffer::from_slice(&queue, &[1_u32; 4])?)?;
        let program = queue.context()?.build("kernel void k(read_only image1d_buffer_t image) {}")?;
        let mut kernel = program.kernel::<Dynamic>("k")?;
        let launched = unsafe { kernel.launch(&queue, 1, &[&image]) };
        let recorded = unsafe { Recording::new(&queue)?.append().launch(&kernel, 1, &[&image]) };
        are_refused([launched, recorded.map(drop)], "give the kernel a buffer too")
    });
}

#[test]
fn copies_between_layers_fail() {
    assert_fault_is_avoided_on(&[IntelCpu, IntelGpu, Nvidia], |driver| {
        let queue = queue_with_images(driver);
        let mut rows = Image::<u32, D1Array>::zeroed(&queue, FORMAT, [4, 2])?;
        rows.copy_within(&queue, Region::new([0, 0], [2, 1]), [2, 0])?;
        assert_eq!(driver.calls_of("clEnqueueCopyImage").len(), 1, "a copy within one layer is direct");

        rows.copy_within(&queue, Region::new([0, 0], [4, 1]), [0, 1])?;
        let mut planes = Image::<u32, D2Array>::zeroed(&queue, FORMAT, [2, 2, 2])?;
        planes.copy_within(&queue, Region::new([0, 0, 1], [2, 2, 1]), [0, 0, 0])?;
        Ok(driver.calls_of("clEnqueueCopyImage").len() == 5)
    });
}

#[test]
fn buffer_copies_miss_1d_layers() {
    assert_fault_is_avoided_on(&[Nvidia], |driver| {
        let queue = queue_with_images(driver);
        let mut image = Image::<[u8; 4], D1Array>::zeroed(&queue, FORMAT, [2, 2])?;
        let mut host = UnalignedPixels::new(&[[0; 4]; 4]);
        image.write(&queue, .., &host)?;
        image.read(&queue, .., &mut host)?;
        Ok(driver.calls_of("clEnqueueWriteImage").len() == 1 && driver.calls_of("clEnqueueReadImage").len() == 1)
    });
}

#[test]
fn hidden_sub_buffers_outlive_parent() {
    assert_remedy_only_on(&[Pocl7], |driver| {
        let mut buffer = Buffer::from_slice(&driver.queue(), &[0_u8; 512])?;
        drop(buffer.sub_buffer(128..256)?);
        drop(buffer.sub_buffer(256..384)?);
        let has_sub_buffer = driver.leaks().iter().any(|leak| leak.contains("clCreateSubBuffer"));
        let calls = driver.calls_of("clCreateSubBuffer");
        if has_sub_buffer {
            assert_eq!(calls.len(), 3);
            assert_eq!(calls[0].arg("buffer_create_info").numbers(), [0, 512]);
        }
        drop(buffer);
        driver.assert_clean();
        Ok(has_sub_buffer)
    });
}

#[test]
fn freeing_sub_buffers_races_with_parent() {
    assert_remedy_only_on(&[Pocl7], |driver| {
        let queue = driver.queue();
        let buffer = Buffer::from_slice(&queue, &[0_u8; 512])?;
        let view = buffer.view(128..256)?;
        let raw = view.as_raw();
        let being_enqueued = buffer.foreign_use(&queue)?;
        drop(view);
        let is_kept = driver.references(raw).is_some();

        drop(being_enqueued);
        drop(buffer.view(256..384)?);
        assert_eq!(driver.references(raw), None);

        let untyped = buffer.create_sub_buffer(MemFlags::empty(), BufferRegion { origin: 128, size: 128 })?.as_raw();
        assert_eq!(driver.references(untyped).is_some(), is_kept);
        drop((buffer, queue));
        driver.assert_clean();
        Ok(is_kept)
    });
}
