#![forbid(unsafe_code)]

use std::mem;

use clad::memory::{Mapping, Scope, Svm, scope};
use clad::{Buffer, Image, Queue, Result};

fn right(queue: &Queue, buffer: &mut Buffer<u8>, host: &mut [u8]) -> Result<()> {
    scope(|scope| scope.read(queue, buffer, .., host))?;
    buffer.map_mut(queue, ..)?.copy_from_slice(host);
    buffer.fill(queue, .., 0)
}

fn look_during_a_read(queue: &Queue, buffer: &Buffer<u8>, host: &mut [u8]) -> Result<u8> {
    scope(|scope| {
        scope.read(queue, buffer, .., host)?;
        Ok(host[0]) //~ E0503
    })
}

fn change_during_a_write(queue: &Queue, buffer: &mut Buffer<u8>, host: &mut [u8]) -> Result<()> {
    scope(|scope| {
        scope.write(queue, buffer, .., host)?;
        host[0] = 1; //~ E0506
        Ok(())
    })
}

fn read_twice_into_one_slice(queue: &Queue, buffer: &Buffer<u8>, host: &mut [u8]) -> Result<()> {
    scope(|scope| {
        scope.read(queue, buffer, .., host)?;
        scope.read(queue, buffer, .., host) //~ E0499
    })
}

fn drop_during_a_read(queue: &Queue, buffer: &Buffer<u8>, mut host: Vec<u8>) -> Result<()> {
    scope(|scope| {
        scope.read(queue, buffer, .., &mut host)?; //~ E0597
        drop(host); //~ E0505
        Ok(())
    })
}

fn read_into_a_local(queue: &Queue, buffer: &Buffer<u8>) -> Result<()> {
    scope(|scope| {
        let mut host = [0; 4];
        scope.read(queue, buffer, .., &mut host) //~ E0597
    })
}

fn forget_the_event_of_a_read(queue: &Queue, buffer: &Buffer<u8>, host: &mut [u8]) -> Result<()> {
    scope(|scope| {
        mem::forget(scope.read(queue.with_event(), buffer, .., host)?);
        Ok(host.fill(0)) //~ E0499
    })
}

fn forget_the_scope() -> Result<()> {
    scope(|scope| Ok(mem::forget(*scope))) //~ E0507
}

fn forget_an_owned_read(queue: &Queue, buffer: &Buffer<u8>, host: Vec<u8>) -> u8 {
    mem::forget(buffer.read_owned(queue, .., host));
    host[0] //~ E0382
}

fn return_the_scope() {
    _ = scope(|scope| Ok(scope)); //~ error lifetime may not live long enough
}

fn keep_the_scope() {
    let mut kept = None;
    _ = scope(|scope| Ok(kept = Some(scope))); //~ E0521
}

fn shorten_the_scope<'short, 'env: 'short>(scope: &'short Scope<'env>) -> &'short Scope<'short> {
    scope //~ error lifetime may not live long enough
}

fn outlive_the_buffer(queue: &Queue, mut buffer: Buffer<u8>) -> Result<Mapping<'_, u8>> {
    buffer.map(queue, ..) //~ E0515
}

fn outlive_the_queue(queue: Queue, buffer: &mut Buffer<u8>) -> Result<Mapping<'_, u8>> {
    buffer.map(&queue, ..) //~ E0515
}

fn read_while_mapped(queue: &Queue, buffer: &mut Buffer<u8>) -> Result<()> {
    let _mapping = buffer.map_mut(queue, ..)?;
    buffer.to_vec(queue).map(drop) //~ E0502
}

fn map_twice(queue: &Queue, buffer: &mut Buffer<u8>) -> Result<()> {
    let _mapping = buffer.map(queue, ..)?;
    buffer.map_mut(queue, ..).map(drop) //~ E0499
}

fn write_through_a_mapping_for_reading(queue: &Queue, buffer: &mut Buffer<u8>) -> Result<()> {
    Ok(buffer.map(queue, ..)?[0] = 1) //~ E0594
}

fn unmap_during_a_transfer(queue: &Queue, from: &Buffer<u8>, to: &mut Buffer<u8>) -> Result<()> {
    scope(|scope| scope.read(queue, from, .., &mut to.map_mut(queue, ..)?)) //~ E0716
}

fn keep_shared_memory_after_unmap(queue: &Queue, svm: &mut Svm<u8>) -> Result<u8> {
    let mapping = svm.map(queue, ..)?;
    let slice = &mapping[..];
    mapping.unmap()?; //~ E0505
    Ok(slice[0])
}

fn index_shared_memory_without_a_mapping(svm: &Svm<u8>) -> u8 {
    svm[0] //~ E0608
}

fn take_one_row_twice(queue: &Queue, image: &mut Image<u32>) -> Result<()> {
    let mut mapping = image.map_mut(queue, ..)?;
    Ok(drop((mapping.row_mut(0), mapping.row_mut(0)))) //~ E0499
}

fn lend_host_memory_to_a_buffer(queue: &Queue) {
    Buffer::<u8>::from_vec(queue, &mut [0; 4]); //~ E0308
}

fn use_host_memory_that_a_buffer_owns(queue: &Queue, mut host: Vec<u8>) {
    let _buffer = Buffer::from_vec(queue, host);
    host[0] = 1; //~ E0382
}

fn give_a_buffer_a_short_lived_pointer(context: &clad::Context) {
    context.create_buffer(clad::types::MemFlags::USE_HOST_PTR, 4, [0_u8; 1].as_mut_ptr().cast()); //~ E0133
}

fn swap_the_object_under_a_buffer(short: &mut Buffer<u8>, long: &mut Buffer<u8>) {
    mem::swap::<clad::Mem>(&mut **short, &mut **long); //~ E0596
}
