//! Every format that the driver lists.

use std::fmt::Debug;

use clad::image::{Color, D1Array, D1Buffer, D2, D3, ImageKind, Region};
use clad::memory::Pod;
use clad::types::{ChannelOrder, ChannelType, ImageFormat, MemFlags};
use clad::{Image, Queue, Result};

use super::{BYTES, Pixel, numbered};

/// A colour with the same value in every channel, and the bytes that a channel then has.
fn white(format: ImageFormat) -> Option<(Color, Vec<u8>)> {
    let (float, signed, unsigned) = (Color::from([1.0; 4]), Color::from([-2; 4]), Color::from([7_u32; 4]));
    Some(match format.channel_data_type {
        ChannelType::UNORM_INT8 | ChannelType::UNORM_INT16 | ChannelType::UNORM_SHORT_565 => (float, vec![0xFF]),
        ChannelType::SNORM_INT8 => (float, vec![0x7F]),
        ChannelType::SNORM_INT16 => (float, i16::MAX.to_ne_bytes().into()),
        ChannelType::HALF_FLOAT => (float, 0x3C00_u16.to_ne_bytes().into()),
        ChannelType::FLOAT => (float, 1_f32.to_ne_bytes().into()),
        ChannelType::SIGNED_INT8 => (signed, vec![0xFE]),
        ChannelType::SIGNED_INT16 => (signed, (-2_i16).to_ne_bytes().into()),
        ChannelType::SIGNED_INT32 => (signed, (-2_i32).to_ne_bytes().into()),
        ChannelType::UNSIGNED_INT8 => (unsigned, vec![7]),
        ChannelType::UNSIGNED_INT16 => (unsigned, 7_u16.to_ne_bytes().into()),
        ChannelType::UNSIGNED_INT32 => (unsigned, 7_u32.to_ne_bytes().into()),
        _ => return None,
    })
}

/// Zeroes, writes and fills an image of each format whose pixels have `SIZE` bytes, and counts them.
fn try_formats<const SIZE: usize, K: ImageKind>(queue: &Queue, size: K::Axes) -> Result<usize>
where
    [u8; SIZE]: Pod + Debug,
{
    let formats = Image::<[u8; SIZE], K>::supported_formats(queue, MemFlags::READ_WRITE)?;
    let pixels: Vec<_> = (1..=size.as_ref().iter().product::<usize>() as u8).map(|index| [index; SIZE]).collect();
    for &format in &formats {
        let has_ignored_channel = [ChannelOrder::RX, ChannelOrder::RGBX].contains(&format.channel_order);
        let mut image = match Image::<[u8; SIZE], K>::zeroed(queue, format, size) {
            // Oclgrind does not store that channel, so its pixels are not the size that the format says.
            Err(error) if has_ignored_channel && error.to_string().contains("a pixel of") => continue,
            image => image?,
        };
        assert_eq!(image.to_vec(queue)?, vec![[0; SIZE]; pixels.len()], "{image:?}");
        image.write(queue, .., &pixels)?;
        assert_eq!(image.to_vec(queue)?, pixels, "{image:?}");
        let (color, channel) = white(format).unwrap_or((Color::from([1.0; 4]), Vec::new()));
        image.fill(queue, .., color)?;
        let filled = image.to_vec(queue)?.concat();
        assert_ne!(filled, pixels.concat(), "{image:?}");
        if !channel.is_empty() && !has_ignored_channel {
            assert_eq!(filled, channel.repeat(filled.len() / channel.len()), "{image:?}");
        }
    }
    Ok(formats.len())
}

fn try_sizes<K: ImageKind>(queue: &Queue, size: K::Axes) -> Result<()> {
    let tries =
        [try_formats::<1, K>, try_formats::<2, K>, try_formats::<4, K>, try_formats::<8, K>, try_formats::<16, K>];
    let count = tries.iter().map(|try_formats| try_formats(queue, size)).sum::<Result<usize>>()?;
    assert!(count >= 11, "every driver has 11 formats, but {count} are listed for {:?}", K::TYPE);
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn each_can_be_zeroed_written_and_filled() -> Result<()> {
    let queue = Queue::best()?;
    try_sizes::<D2>(&queue, [3, 2])?;
    try_sizes::<D1Buffer>(&queue, [5])
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn a_fill_converts_the_colour_to_the_channel_order() -> Result<()> {
    let queue = Queue::best()?;
    let mut image =
        Image::<Pixel>::zeroed(&queue, ImageFormat::new(ChannelOrder::BGRA, ChannelType::UNORM_INT8), [2, 1])?;
    image.fill(&queue, Region::new([1, 0], [1, 1]), [1.0, 0.2, 0.0, 1.0])?;
    assert_eq!(image.to_vec(&queue)?, [[0; 4], [0, 51, 255, 255]]);
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn images_of_different_kinds_copy_to_each_other() -> Result<()> {
    let (queue, pixels) = (Queue::best()?, numbered(6));
    let flat = Image::<Pixel>::from_slice(&queue, BYTES, [3, 2], &pixels)?;
    let mut volume = Image::<Pixel, D3>::zeroed(&queue, BYTES, [3, 2, 2])?;
    volume.copy_from(&queue, Region::new([0, 0, 1], [3, 2, 1]), &flat, ..)?;
    assert_eq!(volume.to_vec(&queue)?, [&[[0; 4]; 6], &pixels[..]].concat());

    let mut layers = Image::<Pixel, D1Array>::zeroed(&queue, BYTES, [3, 2])?;
    layers.copy_from(&queue, Region::new([0, 1], [3, 1]), &flat, Region::new([0, 0], [3, 1]))?;
    assert_eq!(layers.to_vec(&queue)?, [&[[0; 4]; 3], &pixels[..3]].concat());

    let mut line = Image::<Pixel, D1Buffer>::zeroed(&queue, BYTES, [4])?;
    line.copy_from(&queue, Region::new([1], [3]), &volume, Region::new([0, 1, 1], [3, 1, 1]))?;
    assert_eq!(line.to_vec(&queue)?, [&[[0; 4]], &pixels[3..]].concat());
    volume.copy_from(&queue, Region::new([1, 0, 0], [2, 1, 1]), &line, Region::new([2], [2]))?;
    assert_eq!(volume.to_vec(&queue)?[..4], [[0; 4], pixels[4], pixels[5], [0; 4]]);
    Ok(())
}
