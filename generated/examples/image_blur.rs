//! Blurs a picture on the best device, checks the result, and writes both side by side to `image_blur.png`.

use std::error::Error;
use std::fs::File;

use clad::image::Region;
use clad::types::{AddressingMode, ChannelOrder, ChannelType, FilterMode, ImageFormat};
use clad::{Image, Queue, Sampler};

const SIDE: usize = 256;
const RADIUS: usize = 4;
const FORMAT: ImageFormat = ImageFormat::new(ChannelOrder::RGBA, ChannelType::UNORM_INT8);

type Pixel = [u8; 4];

const SOURCE: &str = "
kernel void blur(read_only image2d_t sharp, sampler_t sampler, int radius, write_only image2d_t soft) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float4 sum = 0;
    for (int y = -radius; y <= radius; y++)
        for (int x = -radius; x <= radius; x++)
            sum += read_imagef(sharp, sampler, at + (int2)(x, y));
    write_imagef(soft, at, sum / ((2 * radius + 1) * (2 * radius + 1)));
}";

/// A disc on a chequerboard.
fn picture(x: usize, y: usize) -> Pixel {
    match (x.abs_diff(SIDE / 2).pow(2) + y.abs_diff(SIDE / 2).pow(2) < 80 * 80, (x / 32 + y / 32) % 2) {
        (true, _) => [240, y as u8, 40, 255],
        (_, 0) => [20, 50, 110, 255],
        _ => [235, 235, 225, 255],
    }
}

/// The mean of one channel around a pixel, where the edge goes on for ever.
fn blurred(x: usize, y: usize, channel: usize) -> f32 {
    let around = |middle: usize| (middle..=middle + 2 * RADIUS).map(|at| at.saturating_sub(RADIUS).min(SIDE - 1));
    let sum: f32 = around(y).flat_map(|y| around(x).map(move |x| f32::from(picture(x, y)[channel]))).sum();
    sum / (2 * RADIUS + 1).pow(2) as f32
}

fn main() -> Result<(), Box<dyn Error>> {
    let queue = Queue::best()?;
    let program = queue.context()?.build(SOURCE)?;
    let mut blur = program.kernel::<(&Image<Pixel>, &Sampler, i32, &mut Image<Pixel>)>("blur")?;

    let pixels: Vec<_> = (0..SIDE * SIDE).map(|index| picture(index % SIDE, index / SIDE)).collect();
    let sharp = Image::from_slice(&queue, FORMAT, [SIDE; 2], &pixels)?;
    let mut soft = Image::zeroed(&queue, FORMAT, [SIDE; 2])?;
    let sampler = Sampler::new(&queue, false, AddressingMode::CLAMP_TO_EDGE, FilterMode::NEAREST)?;
    // SAFETY: each work-item writes its own pixel, and the sampler keeps reads within the image.
    unsafe { blur.launch(&queue, soft.size(), (&sharp, &sampler, RADIUS as i32, &mut soft))? };

    for (y, row) in soft.map(&queue, ..)?.rows().enumerate() {
        for (x, pixel) in row.iter().enumerate() {
            let is_close = |channel| (f32::from(pixel[channel]) - blurred(x, y, channel)).abs() <= 1.0;
            assert!((0..4).all(is_close), "the pixel at {x}, {y} is {pixel:?}");
        }
    }

    let mut both = Image::<Pixel>::zeroed(&queue, FORMAT, [2 * SIDE, SIDE])?;
    both.copy_from(&queue, Region::new([0, 0], [SIDE; 2]), &sharp, ..)?;
    both.copy_from(&queue, Region::new([SIDE, 0], [SIDE; 2]), &soft, ..)?;
    let mut encoder = png::Encoder::new(File::create("image_blur.png")?, 2 * SIDE as u32, SIDE as u32);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(both.to_vec(&queue)?.as_flattened())?;
    writer.finish()?;
    println!("the blur is right for all {} pixels; wrote image_blur.png", pixels.len());
    Ok(())
}
