//! Every query that a driver answers has the size of its type.

use clad::info::*;
use clad::properties::{DevicePartitionProperties, MemPropertiesIntel};
use clad::types::{AddressingMode, FilterMode, MemFlags};
use clad::{ErrorKind, Library, Result};

use crate::chosen_driver::driver;
use crate::objects::Objects;

const API: &str = include_str!("../../../generated/api.txt");

/// The start of the driver's label, the query, the size of its answer, and why that is not the size of its type.
const EXCEPTIONS: &[(&str, &str, usize, &str)] = &[
    ("pocl", "CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES", 4, "PoCL keeps these flags in a `cl_uint`"),
    ("nvidia", "CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES", 4, "so does NVIDIA"),
    ("nvidia", "CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR", 14, "the driver lacks the extension, and gives other data"),
    ("nvidia", "CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE", 4, "the driver gives half of a `size_t`"),
    ("nvidia", "CL_QUEUE_DEVICE_DEFAULT", 4, "the driver gives half of a handle"),
];

fn is_excepted(query: &str, size: usize) -> bool {
    EXCEPTIONS.iter().any(|known| driver().starts_with(known.0) && (known.1, known.2) == (query, size))
}

/// Flags and optional handles are read from a short answer too, so their sizes need a look of their own.
fn is_lenient(query: &str) -> bool {
    let line = API.lines().find(|line| line.starts_with("info::") && line.contains(&format!("| {query} |"))).unwrap();
    let result = line.split(['<', '>']).nth(1).unwrap();
    result == "Option" || API.contains(&format!("types::{result} | flags("))
}

/// The size of the answer, if it is not the expected one.
fn wrong_size(query: &str, typed: &Result<Answer>, bytes: impl Fn() -> Result<Vec<u8>>) -> Option<usize> {
    match typed {
        Ok(_) if is_lenient(query) => Some(bytes().unwrap().len()).filter(|size| *size != 8),
        Ok(_) => None,
        Err(error) if matches!(error.kind(), ErrorKind::InvalidAnswer { .. }) => Some(bytes().unwrap().len()),
        // An answer that is too large is refused with the same status as an unknown query.
        Err(_) => bytes().ok().map(|bytes| bytes.len()),
    }
}

/// Asks every query of a type, of which at least `floor` must be answered.
macro_rules! check {
    ($ty:ident, $floor:expr, |$query:ident| $ask:expr) => {{
        let (mut answered, mut wrong) = (0, Vec::new());
        for &$query in $ty::ALL {
            let (name, typed) = ($query.name(), $ask);
            // SAFETY: any answer can be read as bytes, and where it is a list of buffers they are all null.
            #[allow(unused_unsafe, reason = "some getters are unsafe too")]
            let $query = unsafe { $ty::<Vec<u8>>::from_raw($query.as_raw()) };
            answered += usize::from(typed.is_ok());
            wrong.extend(wrong_size(name, &typed, || $ask).map(|size| (name, size)));
        }
        wrong.retain(|&(name, size)| !is_excepted(name, size));
        assert_eq!(wrong, [], "{}", stringify!($ty));
        assert!(answered >= $floor, "{answered} of {} were answered", stringify!($ty));
    }};
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn platforms_and_loaders() {
    let Objects { platform, .. } = Objects::new();
    check!(PlatformInfo, 10, |query| platform.info(query));
    // NVIDIA's driver comes with a loader of its own, which lacks this extension.
    check!(IcdlInfo, if driver() == "nvidia" { 0 } else { 4 }, |query| Library::system()
        .unwrap()
        .icd_loader_info_oclicd(query));
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn devices() {
    let Objects { device, .. } = Objects::new();
    check!(DeviceInfo, 115, |query| device.info(query));
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn contexts_queues_and_events() {
    let Objects { context, queue, .. } = Objects::new();
    check!(ContextInfo, 4, |query| context.info(query));
    check!(QueueInfo, 4, |query| queue.info(query));
    let event = queue.with_event().marker().unwrap();
    // Oclgrind runs nothing before this, and names the event's queue only until then.
    check!(EventInfo, 5, |query| event.info(query));
    queue.finish().unwrap();
    check!(ProfilingInfo, 4, |query| event.profiling_info(query));
}

#[test]
#[ignore = "needs an OpenCL driver"]
#[allow(deprecated, reason = "Oclgrind has only OpenCL 1.2")]
fn memory_and_samplers() {
    let objects = Objects::new();
    let (buffer, image) = (objects.buffer(), objects.image());
    check!(ImageInfo, 10, |query| image.image_info(query));
    for mem in [buffer, image] {
        check!(MemInfo, 9, |query| mem.info(query));
    }
    let sampler = objects.context.create_sampler(true, AddressingMode::CLAMP, FilterMode::LINEAR).unwrap();
    check!(SamplerInfo, 4, |query| sampler.info(query));
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn programs_and_kernels() {
    let objects = Objects::new();
    let program = objects.program();
    let kernel = program.create_kernel("add").unwrap();
    check!(ProgramInfo, 10, |query| program.info(query));
    check!(ProgramBuildInfo, 4, |query| program.build_info(&objects.device, query));
    check!(KernelInfo, 6, |query| kernel.info(query));
    check!(KernelArgInfo, 5, |query| kernel.arg_info(0, query));
    check!(KernelWorkGroupInfo, 5, |query| kernel.work_group_info(Some(&objects.device), query));
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn a_binary_has_its_stated_size_and_loads_again() {
    let objects = Objects::new();
    let program = objects.program();
    let [binary] = &program.info(ProgramInfo::BINARIES).unwrap()[..] else { panic!("one device has one binary") };
    assert_eq!(program.info(ProgramInfo::BINARY_SIZES).unwrap(), [binary.len()]);
    // SAFETY: the binary is this device's, and is built before any other use.
    let loaded = unsafe { objects.context.create_program_with_binary(&[&objects.device], &[binary], None) }.unwrap();
    loaded.build(&[], None).unwrap();
    assert_eq!(loaded.info(ProgramInfo::KERNEL_NAMES).unwrap(), "add");
}

mod needs_sub_devices {
    use super::*;

    #[test]
    #[ignore = "needs a driver with sub-devices"]
    fn sub_devices() {
        let parts = Objects::new().device.create_sub_devices(&DevicePartitionProperties::new().equally(1)).unwrap();
        check!(DeviceInfo, 115, |query| parts[0].info(query));
    }
}

mod needs_sub_groups {
    use super::*;

    #[test]
    #[ignore = "needs a driver with sub-groups"]
    fn queries_with_inputs() {
        type Info = KernelSubGroupInfo;
        let objects = Objects::new();
        let (kernel, device) = (objects.kernel(), Some(&objects.device));
        check!(KernelSubGroupInfo, 2, |query| kernel.sub_group_info(device, query, &()));
        let local = kernel.sub_group_info(device, Info::LOCAL_SIZE_FOR_SUB_GROUP_COUNT, &1).unwrap();
        assert_eq!(kernel.sub_group_info(device, Info::SUB_GROUP_COUNT_FOR_NDRANGE, &local).unwrap(), 1);
        let size = kernel.sub_group_info(device, Info::MAX_SUB_GROUP_SIZE_FOR_NDRANGE, &local).unwrap();
        assert_eq!(size, local.iter().product());
    }
}

mod needs_pipes {
    use super::*;

    #[test]
    #[ignore = "needs a driver with pipes"]
    fn pipes() {
        let objects = Objects::new();
        let pipe = objects.context.create_pipe(MemFlags::empty(), 4, 8).unwrap();
        check!(PipeInfo, 3, |query| pipe.pipe_info(query));
        check!(MemInfo, 9, |query| pipe.info(query));
    }
}

mod needs_usm {
    use super::*;

    #[test]
    #[ignore = "needs a driver with Intel's unified shared memory"]
    fn allocations() {
        let Objects { context, device, .. } = Objects::new();
        let address = context.device_mem_alloc_intel(&device, &MemPropertiesIntel::new(), 64, 0).unwrap();
        // SAFETY: the allocation is live until it is freed, and no command uses it.
        unsafe {
            check!(MemInfoIntel, 4, |query| context.mem_alloc_info_intel(address, query));
            context.mem_blocking_free_intel(address).unwrap();
        }
    }
}

mod needs_command_buffer {
    use super::*;
    use crate::extensions::Recording;

    #[test]
    #[ignore = "needs a driver with command buffers"]
    fn command_buffers() {
        let objects = Objects::new();
        let recording = Recording::new(&objects);
        check!(CommandBufferInfoKhr, 6, |query| recording.commands.info_khr(query));
        // SAFETY: the command buffer is alive.
        unsafe { check!(MutableCommandInfoKhr, 8, |query| recording.launch.info_khr(query)) };
    }
}
