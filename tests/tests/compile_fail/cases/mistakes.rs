use clad::kernel::Dynamic;
use clad::{Buffer, Image, Program, Queue, TypedKernel};

fn buffer_by_value(program: &Program) {
    program.kernel::<(f32, Buffer<f32>)>("k"); //~ E0277 cannot be a kernel's parameter
}

fn slice_for_buffer(program: &Program) {
    program.kernel::<(&[f32],)>("k"); //~ E0277 cannot be a kernel's parameter
}

fn tuple_without_comma(program: &Program) {
    program.kernel::<(&mut Buffer<f32>)>("k"); //~ E0277 is not a list of kernel parameters
}

fn vec_for_buffer(queue: &Queue, kernel: &mut TypedKernel<Dynamic>, data: Vec<f32>) {
    unsafe { kernel.launch(queue, 1, &[&data]) }; //~ E0277 cannot be a kernel's argument
}

fn offset_for_range(queue: &Queue, buffer: &Buffer<f32>) {
    buffer.read(queue, 0, &mut [0.0]); //~ E0277 is not a part of
}

fn range_for_region(queue: &Queue, image: &Image<u32>) {
    image.read(queue, 0..1, &mut [0]); //~ E0277 is not a part of an image
}

fn text_for_extension(queue: &Queue) {
    queue.supports("cl_khr_fp64"); //~ E0277 neither a `Version` nor an `Extension`
}
