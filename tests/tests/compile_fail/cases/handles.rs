use clad::ext::CommandBufferKhr;
use clad::{Context, Kernel, Library, Mem, Result, sys};

fn send<T: Send>() {}
fn sync<T: Sync>() {}
fn clone<T: Clone>() {}

fn right() {
    (send::<Kernel>(), send::<CommandBufferKhr>(), sync::<Mem>(), clone::<Mem>());
}

fn adopt(context: &Context, raw: sys::cl_mem) -> Result<Mem> {
    Mem::from_raw(context, raw) //~ E0133 from_raw
}

fn adopt_a_root(library: Library, raw: sys::cl_context) -> Result<Context> {
    Context::from_raw(library, raw) //~ E0133 from_raw
}

fn release(memory: &Mem) {
    memory.tables().v1_0.clReleaseMemObject.unwrap()(memory.as_raw()); //~ E0133
}

fn use_after_giving_up(memory: Mem) {
    _ = memory.into_raw();
    memory.as_raw(); //~ E0382 memory
}

fn share_a_kernel() {
    sync::<Kernel>(); //~ E0277 cannot be shared
}

fn clone_a_kernel() {
    clone::<Kernel>(); //~ E0277 Clone
}

fn retain_a_kernel(kernel: &Kernel) {
    kernel.try_clone(); //~ E0599 try_clone
}

fn share_a_command_buffer() {
    sync::<CommandBufferKhr>(); //~ E0277 cannot be shared
}

fn clone_a_command_buffer() {
    clone::<CommandBufferKhr>(); //~ E0277 Clone
}
