use clad::kernel::{Dynamic, Local};
use clad::{Buffer, Mem, Program, Queue, TypedKernel};

type Scale = TypedKernel<(f32, &'static mut Buffer<f32>)>;

fn right(scale: &mut Scale, queue: &Queue, x: &mut Buffer<f32>) {
    unsafe { scale.launch(queue, 1, (2.0, x)) };
}

fn without_unsafe(scale: &mut Scale, queue: &Queue, x: &mut Buffer<f32>) {
    scale.launch(queue, 1, (2.0, x)); //~ E0133 launch
}

fn an_argument_set_without_unsafe(scale: &Scale) {
    scale.set_arg(0, 4, std::ptr::null()); //~ E0133 set_arg
}

fn through_a_shared_reference(scale: &Scale, queue: &Queue, x: &mut Buffer<f32>) {
    unsafe { scale.launch(queue, 1, (2.0, x)) }; //~ E0596
}

fn a_scalar_of_another_type(scale: &mut Scale, queue: &Queue, x: &mut Buffer<f32>) {
    unsafe { scale.launch(queue, 1, (2.0_f64, x)) }; //~ E0308
}

fn elements_of_another_type(scale: &mut Scale, queue: &Queue, x: &mut Buffer<i32>) {
    unsafe { scale.launch(queue, 1, (2.0, x)) }; //~ E0308
}

fn too_few(scale: &mut Scale, queue: &Queue) {
    unsafe { scale.launch(queue, 1, (2.0,)) }; //~ E0308
}

fn local_memory_for_a_buffer(scale: &mut Scale, queue: &Queue) {
    unsafe { scale.launch(queue, 1, (2.0, Local::<f32>::new(1))) }; //~ E0308
}

fn a_shared_buffer_to_write(scale: &mut Scale, queue: &Queue, x: &Buffer<f32>) {
    unsafe { scale.launch(queue, 1, (2.0, x)) }; //~ E0308
}

fn a_mapped_buffer(scale: &mut Scale, queue: &Queue, x: &mut Buffer<f32>) {
    let _mapping = x.map(queue, ..);
    unsafe { scale.launch(queue, 1, (2.0, x)) }; //~ E0499
}

fn a_host_reference(program: &Program) {
    program.kernel::<(&f32,)>("scale"); //~ E0277
}

fn a_bool(program: &Program) {
    program.kernel::<(bool,)>("scale"); //~ E0277
}

fn untyped_memory(kernel: &mut TypedKernel<Dynamic>, queue: &Queue, memory: &Mem) {
    unsafe { kernel.launch(queue, 1, &[memory]) }; //~ E0277
}
