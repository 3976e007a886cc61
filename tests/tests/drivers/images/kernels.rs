//! Images and samplers as the arguments of kernels.

use clad::image::{D1, D1Array, D1Buffer, D2, D2Array, D3, ImageKind};
use clad::info::SamplerInfo;
use clad::types::{AddressingMode, FilterMode};
use clad::{Buffer, Image, Queue, Result, Sampler};

use super::{BYTES, FLOATS, Pixel, numbered, refused};

/// Adds 1 to each channel, where `at` is the position of a work-item.
fn increments<K: ImageKind<Axes = [usize; N]>, const N: usize>(ty: &str, at: &str, size: [usize; N]) -> Result<()> {
    let queue = Queue::best()?;
    let program = queue.context()?.build(&format!(
        "#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
        kernel void increment(read_only {ty} from, write_only {ty} to) {{
            int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
            write_imageui(to, {at}, (read_imageui(from, {at}) + 1) % 256);
        }}"
    ))?;
    let pixels = numbered(size.iter().product());
    let (from, mut to) = (Image::from_slice(&queue, BYTES, size, &pixels)?, Image::zeroed(&queue, BYTES, size)?);
    let mut increment = program.kernel::<(&Image<Pixel, K>, &mut Image<Pixel, K>)>("increment")?;
    unsafe { increment.launch(&queue, size, (&from, &mut to)) }?;
    let expected: Vec<_> = pixels.iter().map(|pixel| pixel.map(|channel| channel.wrapping_add(1))).collect();
    assert_eq!(to.to_vec(&queue)?, expected, "{ty}");
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn a_kernel_reads_and_writes_every_kind() -> Result<()> {
    increments::<D1, 1>("image1d_t", "x", [5])?;
    increments::<D1Buffer, 1>("image1d_buffer_t", "x", [5])?;
    increments::<D1Array, 2>("image1d_array_t", "(int2)(x, y)", [5, 3])?;
    increments::<D2, 2>("image2d_t", "(int2)(x, y)", [5, 3])?;
    increments::<D2Array, 3>("image2d_array_t", "(int4)(x, y, z, 0)", [5, 3, 2])?;
    increments::<D3, 3>("image3d_t", "(int4)(x, y, z, 0)", [5, 3, 2])
}

const SAMPLE: &str = "
kernel void sample(read_only image2d_t image, sampler_t sampler, float x, global float* red) {
    *red = read_imagef(image, sampler, (float2)(x, 0.5f)).x;
}";

#[test]
#[ignore = "needs an OpenCL driver"]
fn a_sampler_decides_what_lies_between_and_beyond_pixels() -> Result<()> {
    let queue = Queue::best()?;
    let program = queue.context()?.build(SAMPLE)?;
    let mut sample = program.kernel::<(&Image<[f32; 4]>, &Sampler, f32, &mut Buffer<f32>)>("sample")?;
    let image = Image::from_slice(&queue, FLOATS, [4, 1], &[[1.0; 4], [2.0; 4], [4.0; 4], [8.0; 4]])?;
    let mut red = Buffer::zeroed(&queue, 1)?;
    for (normalized, addressing, filter, x, expected) in [
        (false, AddressingMode::CLAMP_TO_EDGE, FilterMode::NEAREST, 9.5, 8.0),
        (false, AddressingMode::CLAMP, FilterMode::NEAREST, 9.5, 0.0),
        (false, AddressingMode::CLAMP_TO_EDGE, FilterMode::LINEAR, 2.0, 3.0),
        (true, AddressingMode::REPEAT, FilterMode::NEAREST, 1.375, 2.0),
        (true, AddressingMode::MIRRORED_REPEAT, FilterMode::NEAREST, 1.375, 4.0),
    ] {
        let sampler = Sampler::new(&queue, normalized, addressing, filter)?;
        assert_eq!(sampler.info(SamplerInfo::ADDRESSING_MODE)?, addressing);
        unsafe { sample.launch(&queue, 1, (&image, &sampler, x, &mut red)) }?;
        assert_eq!(red.to_vec(&queue)?, [expected], "{addressing:?}, {filter:?}");
    }
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn a_wrong_parameter_is_named_with_both_types() -> Result<()> {
    type Flat<'a> = &'a Image<Pixel>;
    type Red<'a> = &'a mut Buffer<f32>;
    let program = Queue::best()?.context()?.build(SAMPLE)?;
    let volume = program.kernel::<(&Image<Pixel, D3>, &Sampler, f32, Red<'_>)>("sample");
    refused(volume, "(`image`) of `sample` is `image2d_t`, but is given `Image<_, D3>`");
    refused(program.kernel::<(Red<'_>, &Sampler, f32, Red<'_>)>("sample"), "is `image2d_t`");
    refused(program.kernel::<(u64, &Sampler, f32, Red<'_>)>("sample"), "is `image2d_t`");
    refused(program.kernel::<(Flat<'_>, u64, f32, Red<'_>)>("sample"), "is `sampler_t`");
    refused(program.kernel::<(Flat<'_>, Flat<'_>, f32, Red<'_>)>("sample"), "is `sampler_t`");
    refused(program.kernel::<(Flat<'_>, &Sampler, &Sampler, Red<'_>)>("sample"), "is given `Sampler`");
    refused(program.kernel::<(Flat<'_>, &Sampler, f32, Flat<'_>)>("sample"), "is `global float*`");
    Ok(())
}
