//! Bad sizes, formats and flags are errors that never reach the driver.

use clad::image::{D1, D2Array, D3, Region};
use clad::info::MemInfo;
use clad::types::{AddressingMode, ChannelOrder, ChannelType, FilterMode, ImageFormat, MemFlags};
use clad::{Buffer, Image, Queue, Result, Sampler};

use super::{BYTES, FLOATS, Pixel, numbered, refused};

#[test]
#[ignore = "needs an OpenCL driver"]
fn in_creation() -> Result<()> {
    let queue = Queue::best()?;
    refused(Image::<Pixel>::from_slice(&queue, BYTES, [3, 2], &numbered(5)), "6 elements, but the host slice has 5");
    refused(Image::<Pixel>::zeroed(&queue, FLOATS, [3, 2]), "has 16 bytes, but `[u8; 4]` has 4");
    refused(Image::<()>::zeroed(&queue, BYTES, [3, 2]), "`()` has 0");
    for size in [[0, 2], [2, 0], [1 << 20, 1], [usize::MAX; 2]] {
        refused(Image::<Pixel>::zeroed(&queue, BYTES, size), &format!("each axis of {size:?} must be from 1"));
    }
    refused(Image::<[f32; 4], D3>::zeroed(&queue, FLOATS, [2048; 3]), "exceed the device's limit");
    for (order, channel, words) in [
        (ChannelOrder::NV12_INTEL, ChannelType::UNORM_INT8, "has no pixel size"),
        (ChannelOrder::R, ChannelType::UNSIGNED_INT_RAW10_EXT, "has no pixel size"),
        (ChannelOrder::RGB, ChannelType::UNORM_INT8, "has no pixel size"),
        (ChannelOrder::from_raw(1), ChannelType::from_raw(2), "has no pixel size"),
        (ChannelOrder::SRGBA, ChannelType::SIGNED_INT8, "does not offer"),
    ] {
        refused(Image::<Pixel>::zeroed(&queue, ImageFormat::new(order, channel), [2, 2]), words);
    }
    let with = |flags| Image::<Pixel, D1>::builder().flags(flags).zeroed(&queue, BYTES, [2]);
    refused(with(MemFlags::USE_HOST_PTR), "USE_HOST_PTR");
    assert!(with(MemFlags::READ_ONLY)?.info(MemInfo::FLAGS)?.contains(MemFlags::READ_ONLY));
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn in_commands() -> Result<()> {
    let queue = Queue::best()?;
    let mut image = Image::<Pixel>::from_slice(&queue, BYTES, [3, 2], &numbered(6))?;
    let (other, mut buffer) = (Image::<Pixel>::zeroed(&queue, BYTES, [3, 3])?, Buffer::zeroed(&queue, 6)?);
    for origin in [[2, 0], [0, 2], [usize::MAX, 0], [0, usize::MAX]] {
        let (region, words) = (Region::new(origin, [2, 1]), &format!("at {origin:?} is not within an image of [3, 2]"));
        refused(image.read(&queue, region, &mut numbered(2)), words);
        refused(image.write(&queue, region, &numbered(2)), words);
        refused(image.fill(&queue, region, [0_u32; 4]), words);
        refused(image.map(&queue, region), words);
        refused(image.copy_from(&queue, region, &other, Region::new([0, 0], [2, 1])), words);
        refused(image.copy_within(&queue, Region::new([0, 0], [2, 1]), origin), words);
        refused(image.copy_from_buffer(&queue, region, &buffer, ..2), words);
        refused(image.copy_to_buffer(&queue, region, &mut buffer, ..2), words);
    }
    refused(image.read(&queue, .., &mut numbered(5)), "the region has 6 elements, but the host slice has 5");
    refused(image.write(&queue, .., &numbered(7)), "the region has 6 elements, but the host slice has 7");
    assert_eq!(image.read_owned(&queue, .., numbered(5)).unwrap_err().into_vec(), numbered(5));
    refused(image.copy_from_buffer(&queue, .., &buffer, 1..), "but the buffer's range has 5");
    refused(image.copy_to_buffer(&queue, .., &mut buffer, 1..7), "1..7 is not within the 6");
    refused(image.copy_from(&queue, .., &other, ..), "[3, 2, 1] elements, but the source region has [3, 3, 1]");
    refused(image.fill(&queue, .., [1.0; 4]), "`[u32; 4]`, but is given `[f32; 4]`");
    let normalized =
        Image::<Pixel>::zeroed(&queue, ImageFormat::new(ChannelOrder::RGBA, ChannelType::UNORM_INT8), [3, 2])?;
    refused(image.copy_from(&queue, .., &normalized, ..), "but the source is");
    refused(image.fill(&Queue::best()?, .., [0_u32; 4]), "different contexts");
    assert_eq!(image.to_vec(&queue)?, numbered(6));
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn in_imports() -> Result<()> {
    let queue = Queue::best()?;
    let image = Image::<Pixel, D3>::from_slice(&queue, BYTES, [3, 2, 2], &numbered(12))?;
    let buffer = Buffer::<u32>::zeroed(&queue, 12)?;
    unsafe {
        refused(Image::<Pixel>::from_mem(buffer.try_clone()?), "BUFFER");
        refused(Image::<Pixel, D2Array>::from_mem(image.try_clone()?), "IMAGE3D");
        refused(Image::<u8, D3>::from_mem(image.try_clone()?), "has 4 bytes, but `u8` has 1");
        assert_eq!(Image::<Pixel, D3>::from_mem(image.try_clone()?)?.to_vec(&queue)?, numbered(12));
    }
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn in_samplers() -> Result<()> {
    let queue = Queue::best()?;
    refused(Sampler::new(&queue, true, AddressingMode::from_raw(1), FilterMode::NEAREST), "is not a mode");
    refused(Sampler::new(&queue, true, AddressingMode::CLAMP, FilterMode::from_raw(1)), "is not a mode");
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn a_mapping_has_only_the_rows_of_its_region() -> Result<()> {
    let (queue, mut pixels) = (Queue::best()?, numbered(24));
    let mut image = Image::<Pixel, D3>::from_slice(&queue, BYTES, [4, 3, 2], &pixels)?;
    let mut mapping = image.map_mut(&queue, Region::new([1, 1, 0], [2, 2, 2]))?;
    assert_eq!((mapping.rows().len(), mapping.row(2), mapping.row(4)), (4, Some(&pixels[17..19]), None));
    assert!(mapping.row_mut(usize::MAX).is_none() && mapping.slice_pitch() >= 2 * mapping.row_pitch());
    mapping.row_mut(3).unwrap().fill([9; 4]);
    drop(mapping);
    pixels[21..23].fill([9; 4]);
    assert_eq!(image.to_vec(&queue)?, pixels);

    std::mem::forget(image.map(&queue, ..)?);
    refused(image.to_vec(&queue), "forgotten");
    Ok(())
}
