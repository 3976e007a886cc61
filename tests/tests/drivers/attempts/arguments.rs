//! Empty, huge and foreign arguments.

use clad::info::{DeviceInfo, KernelArgInfo, KernelWorkGroupInfo, ProgramBuildInfo, ProgramInfo};
use clad::memory::Svm;
use clad::properties::{ContextProperties, DevicePartitionProperties};
use clad::types::{DeviceType, MemFlags, MemObjectType, SvmMemFlags};
use clad::{Buffer, Context, Event, Queue, Result};

use super::IDLE;

#[test]
#[ignore = "needs an OpenCL driver"]
fn empty_lists_are_errors() -> Result<()> {
    let queue = Queue::best()?;
    let (context, platform) = (queue.context()?, queue.device()?.info(DeviceInfo::PLATFORM)?);
    assert!(Event::wait_all(&[]).is_err());
    assert!(context.create_program_with_source(&[]).is_err());
    assert!(platform.create_context(&ContextProperties::new(), &[]).is_err());
    assert!(platform.create_context_from_type(&ContextProperties::new(), DeviceType::empty()).is_err());
    assert!(context.build(IDLE)?.create_kernel("").is_err());
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn absurd_partitions_are_refused_or_work() -> Result<()> {
    let (device, list) = (Queue::best()?.device()?, DevicePartitionProperties::new);
    for list in [list(), list().equally(0), list().equally(u32::MAX), list().by_counts(&[u32::MAX, 2])] {
        assert!(device.create_sub_devices(&list).unwrap_or_default().is_empty(), "{list:?}");
    }
    for list in [
        list().by_counts(&[]),
        list().by_names_intel(&[]),
        list().by_names_intel(&[1 << 20]),
        list().by_names_intel(&[0, 0, 0, 0]),
    ] {
        for part in device.create_sub_devices(&list).unwrap_or_default() {
            let Ok(queue) = Queue::for_device(&part) else { continue };
            assert_eq!(Buffer::<u8>::zeroed(&queue, 2)?.to_vec(&queue)?, [0; 2]);
        }
    }
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn huge_buffers_are_errors() -> Result<()> {
    let queue = Queue::best()?;
    for len in [usize::MAX, usize::MAX / 4, usize::MAX / 8, usize::MAX >> 20] {
        assert!(Buffer::<u32>::zeroed(&queue, len).is_err() && Svm::<u32>::coarse(&queue, len).is_err(), "{len}");
    }
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn huge_raw_allocations_fail() -> Result<()> {
    let (context, list) = (Queue::best()?.context()?, Default::default());
    for (size, alignment) in [(usize::MAX, 0), (usize::MAX - 64, 128), (64, u32::MAX), (0, 0)] {
        assert!(!matches!(context.svm_alloc(SvmMemFlags::READ_WRITE, size, alignment), Ok(Some(_))));
        assert!(!context.host_mem_alloc_intel(&list, size, alignment).is_ok_and(|start| !start.is_null()));
    }
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn a_raw_pipe_whose_size_overflows_is_an_error() -> Result<()> {
    let context = Queue::best()?.context()?;
    for (packet, count) in
        [(0, 0), (4, u32::MAX), (1024, 1 << 22), (1024, (1 << 22) - 1), (u32::MAX, u32::MAX), (1, u32::MAX)]
    {
        assert!(context.create_pipe(MemFlags::empty(), packet, count).is_err(), "{count} packets of {packet}");
    }
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn unknown_kinds_have_no_image_formats() -> Result<()> {
    let context = Queue::best()?.context()?;
    let known = context.supported_image_formats(MemFlags::READ_ONLY, MemObjectType::IMAGE2D)?;
    for kind in
        [MemObjectType::BUFFER, MemObjectType::PIPE, MemObjectType::from_raw(0), MemObjectType::from_raw(u32::MAX)]
    {
        let formats = context.supported_image_formats(MemFlags::READ_ONLY, kind).unwrap_or_default();
        assert!(formats.iter().all(|format| known.contains(format)), "{kind:?}");
    }
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn a_program_that_is_not_built_has_no_kernels() -> Result<()> {
    let queue = Queue::best()?;
    let (context, device) = (queue.context()?, queue.device()?);
    let [fresh, failed] = [IDLE, "no C"].map(|source| context.create_program_with_source(&[source]).unwrap());
    assert!(failed.build(&[], None).is_err());
    for program in [fresh, failed] {
        ProgramInfo::ALL.iter().for_each(|query| _ = program.info(*query));
        ProgramBuildInfo::ALL.iter().for_each(|query| _ = program.build_info(&device, *query));
        assert!(program.create_kernel("idle").is_err() && program.create_kernels().unwrap_or_default().is_empty());
    }
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn a_kernel_has_no_argument_past_its_last() -> Result<()> {
    let kernel = Queue::best()?.context()?.build(IDLE)?.create_kernel("idle")?;
    assert!([1, u32::MAX].iter().all(|index| kernel.arg_info(*index, KernelArgInfo::NAME).is_err()));
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn a_device_named_twice_counts_once_or_is_refused() -> Result<()> {
    let device = Queue::best()?.device()?;
    for devices in [&[&device][..], &[&device, &device]] {
        let Ok(context) = Context::for_devices(devices) else { continue };
        let program = context.create_program_with_source(&[IDLE])?;
        if program.build(&[&device; 40], None).is_ok() {
            assert!(!program.binaries()?.is_empty() && program.create_kernel("idle").is_ok());
        }
    }
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn a_queue_of_another_context_reaches_no_memory_and_its_event_spoils_none() -> Result<()> {
    let (queue, other) = (Queue::best()?, Queue::best()?);
    let (buffer, mut foreign) = (Buffer::from_slice(&queue, &[7; 4])?, Buffer::from_slice(&other, &[0; 4])?);
    let event = foreign.fill(other.with_event(), .., 1)?;
    assert!(buffer.to_vec(queue.after(&[&event])).ok().is_none_or(|values| values == [7; 4]));
    assert!(foreign.to_vec(&queue).is_err());
    assert!(foreign.map(&queue, ..).is_err());
    Ok(())
}

mod needs_sub_devices {
    use super::*;

    #[test]
    #[ignore = "needs a driver with sub-devices"]
    fn a_device_outside_the_context_is_refused_or_works() -> Result<()> {
        let root = Queue::best()?.device()?;
        let parts = root.create_sub_devices(&DevicePartitionProperties::new().equally(1))?;
        let context = Context::for_devices(&[&parts[0]])?;
        let kernel = context.build(IDLE)?.create_kernel("idle")?;
        for outsider in [&root, &parts[parts.len() - 1]] {
            let program = context.create_program_with_source(&[IDLE])?;
            // PoCL takes any part of a device for the whole.
            let is_built = program.build(&[outsider], None).is_ok();
            assert_eq!(program.build_info(outsider, ProgramBuildInfo::LOG).is_ok(), is_built);
            assert_eq!(kernel.work_group_info(Some(outsider), KernelWorkGroupInfo::WORK_GROUP_SIZE).is_ok(), is_built);
            if let Ok(queue) = Queue::builder().in_context(&context, outsider) {
                assert_eq!(Buffer::<u8>::zeroed(&queue, 2)?.to_vec(&queue)?, [0; 2]);
            }
        }
        Ok(())
    }
}
