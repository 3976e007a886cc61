use clad::info::{DeviceInfo, KernelSubGroupInfo, PlatformInfo};
use clad::types::{MapFlags, MemFlags};
use clad::{Device, Kernel, Result};

fn right(device: &Device) -> Result<String> {
    device.info(DeviceInfo::NAME)
}

fn wrong_object(device: &Device) -> Result<String> {
    device.info(PlatformInfo::NAME) //~ E0308 PlatformInfo
}

fn wrong_result(device: &Device) -> Result<u32> {
    device.info(DeviceInfo::NAME) //~ E0308 String
}

fn missing_input(kernel: &Kernel) -> Result<usize> {
    kernel.sub_group_info(None, KernelSubGroupInfo::SUB_GROUP_COUNT_FOR_NDRANGE, &()) //~ E0308 usize
}

fn invented_query() -> DeviceInfo<Device> {
    DeviceInfo::from_raw(0x1000) //~ E0133 from_raw
}

fn mixed_flags() -> MemFlags {
    MemFlags::READ_ONLY | MapFlags::READ //~ E0308 MapFlags
}
