use clad::sharing::{Resource, Shared, acquire};
use clad::types::MemFlags;
use clad::{Buffer, Context, Queue, Result};

fn right(queue: &Queue, shared: &mut Shared<Buffer<u8>>) -> Result<Vec<u8>> {
    acquire(queue, shared, |buffer| buffer.to_vec(queue))
}

fn use_outside(queue: &Queue, shared: &Shared<Buffer<u8>>) {
    shared.to_vec(queue); //~ E0599 to_vec
}

fn return_the_reference(queue: &Queue, shared: &mut Shared<Buffer<u8>>) {
    acquire(queue, shared, |buffer| Ok(buffer)); //~ error lifetime may not live long enough
}

fn keep_a_mapping(queue: &Queue, shared: &mut Shared<Buffer<u8>>) {
    let mut kept = None;
    acquire(queue, shared, |buffer| Ok(kept = Some(buffer.map(queue, ..)?))); //~ E0521 escapes
}

fn acquire_twice(queue: &Queue, shared: &mut Shared<Buffer<u8>>) {
    acquire(queue, (&mut *shared, &mut *shared), |_| Ok(())); //~ E0499 more than once
}

fn import(context: &Context) -> Result<Shared<Buffer<u8>>> {
    Shared::import(context, MemFlags::READ_WRITE, Resource::GlBuffer(1)) //~ E0133 import
}
