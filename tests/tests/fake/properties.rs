//! The words of property lists.

use clad::Result;
use clad::properties::*;
use clad::types::{DeviceType, ExternalSemaphoreHandleTypeKhr, QueueFlags, SemaphoreTypeKhr};
use clad_tests::args;
use clad_tests::fake::Arg::{self, List, Null, Out};
use clad_tests::fake::Driver;

use crate::roles::assert_refused;

#[test]
fn a_context_names_its_platform_first() -> Result<()> {
    let driver = Driver::new();
    let (platform, device) = (driver.platform(), driver.device());
    platform.create_context(&ContextProperties::new().interop_user_sync(true), &[&device])?;
    let words = args![0x1084, platform.as_raw(), 0x1085, 1, 0];
    assert_eq!(driver.last("clCreateContext").args, args![words, 1, [device.as_raw()], Null, Null, Out]);
    platform.create_context_from_type(&ContextProperties::new(), DeviceType::GPU)?;
    let words = args![0x1084, platform.as_raw(), 0];
    assert_eq!(driver.last("clCreateContextFromType").args, args![words, 4, Null, Null, Out]);
    Ok(())
}

#[test]
fn a_key_appears_once_with_its_last_value() -> Result<()> {
    let driver = Driver::new();
    let list = QueueProperties::new().size(7).flags(QueueFlags::PROFILING_ENABLE).size(0);
    unsafe { driver.context().create_command_queue_with_properties(&driver.device(), &list.raw(0x7777, &[u64::MAX]))? };
    let words = [0x1094, 0, 0x1093, 2, 0x7777, u64::MAX, 0];
    assert_eq!(*driver.last("clCreateCommandQueueWithProperties").arg("properties"), Arg::from(words));
    Ok(())
}

#[test]
fn a_float_goes_as_its_bits() -> Result<()> {
    let driver = Driver::new();
    driver.context().create_sampler_with_properties(&SamplerProperties::new().lod_max_khr(1.5))?;
    assert_eq!(driver.last("clCreateSamplerWithProperties").args[1], Arg::from([0x1157, 0x3FC0_0000, 0]));
    Ok(())
}

#[test]
fn a_list_value_has_a_terminator_of_its_own() -> Result<()> {
    let driver = Driver::new();
    let (device, list) = (driver.device(), DevicePartitionProperties::new);
    for (list, words) in [
        (list().by_counts(&[3, 1]), &[0x1087, 3, 1, 0, 0][..]),
        (list().by_counts(&[]), &[0x1087, 0, 0]),
        (list().by_names_intel(&[0, 2]), &[0x4052, 0, 2, -1_isize, 0]),
    ] {
        device.create_sub_devices(&list)?;
        assert_eq!(driver.last("clCreateSubDevices").args[1], List(words.iter().map(|word| (*word).into()).collect()));
    }
    let list = SemaphorePropertiesKhr::new().type_khr(SemaphoreTypeKhr::from_raw(1));
    driver.context().create_semaphore_with_properties_khr(&unsafe { list.device_handle_list_khr(&[&device]) })?;
    let words = args![0x203D, 1, 0x2053, device.as_raw(), 0, 0];
    assert_eq!(driver.last("clCreateSemaphoreWithPropertiesKHR").args[1], Arg::from(words));
    Ok(())
}

/// What follows a terminator would be read as a key, which could be one that takes a pointer.
#[test]
fn a_terminator_inside_a_list_value_is_refused() {
    let driver = Driver::new();
    let (device, context) = (driver.device(), driver.context());
    let list = DevicePartitionProperties::new().by_counts(&[2, 0, 0x1086]);
    let message = "clCreateSubDevices: element 1 of CL_DEVICE_PARTITION_BY_COUNTS is the value that ends the list";
    assert_refused(driver, message, || device.create_sub_devices(&list));

    let types = [0, 0x2053, 0xBAD].map(ExternalSemaphoreHandleTypeKhr::from_raw);
    let list = SemaphorePropertiesKhr::new().export_handle_types_khr(&types);
    let message = "clCreateSemaphoreWithPropertiesKHR: element 0 of CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR is the value \
                   that ends the list";
    assert_refused(driver, message, || context.create_semaphore_with_properties_khr(&list));
}

#[test]
fn a_list_keeps_its_devices_alive_and_on_their_platform() -> Result<()> {
    let (driver, other) = (Driver::new(), Driver::new());
    let part = driver.device().create_sub_devices(&DevicePartitionProperties::new().equally(1))?.remove(0);
    let (raw, list) = (part.as_raw(), unsafe { SemaphorePropertiesKhr::new().device_handle_list_khr(&[&part]) });
    drop(part);
    assert_eq!(driver.references(raw), Some(1));

    let context = other.context();
    let message = "clCreateSemaphoreWithPropertiesKHR: the objects belong to different platforms";
    assert_refused(other, message, || context.create_semaphore_with_properties_khr(&list));
    drop(list);
    driver.assert_clean();
    Ok(())
}
