use clad::info::DeviceInfo;
use clad::kernel::{Dynamic, Indirect, Local};
use clad::memory::{Svm, scope};
use clad::types::DeviceSvmCapabilities;
use clad::{Buffer, Queue, Result};
use clad_tests::child::in_child;

use super::{ADD, message, sibling};

fn round_trip(queue: &Queue, mut values: Svm<i32>) -> Result<()> {
    let mut add = queue.context()?.build(ADD)?.kernel::<(i32, &mut Svm<i32>)>("add")?;
    values.map_mut(queue, 1..3)?.copy_from_slice(&[10, 20]);
    values.write(queue, 3.., &[30])?;
    queue.finish()?;
    // SAFETY: each work-item touches one element.
    unsafe { add.launch(&sibling(queue), 4, (1, &mut values))? };
    assert_eq!(values.map(queue, ..)?[..], [1, 11, 21, 31]);

    assert_eq!(values.to_vec(queue)?, [1, 11, 21, 31]);

    let mut middle = [0; 2];
    scope(|scope| scope.read(queue, &values, 1..3, &mut middle))?;
    assert_eq!(middle, [11, 21]);
    assert_eq!(values.read_owned(queue, ..1, vec![0])?.wait()?, [1]);
    assert!(message(values.read(queue, .., &mut middle)).contains("has 4 elements, but the host slice has 2"));
    assert!(message(values.map(&Queue::best()?, ..)).contains("different contexts"));
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL driver with SVM"]
fn coarse_memory_is_shared_with_a_kernel() -> Result<()> {
    let queue = Queue::best()?;
    assert!(Svm::<u8>::coarse(&queue, 0)?.map(&queue, ..)?.is_empty());
    round_trip(&queue, Svm::coarse(&queue, 4)?)
}

#[test]
#[ignore = "needs an OpenCL driver with SVM"]
fn fine_memory_is_shared_with_a_kernel_or_refused_by_name() -> Result<()> {
    let queue = Queue::best()?;
    if queue.device()?.info(DeviceInfo::SVM_CAPABILITIES)?.contains(DeviceSvmCapabilities::FINE_GRAIN_BUFFER) {
        return round_trip(&queue, Svm::fine(&queue, 4)?);
    }
    assert!(message(Svm::<i32>::fine(&queue, 4)).ends_with("lacks CL_DEVICE_SVM_FINE_GRAIN_BUFFER"));
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL driver with SVM"]
fn dropping_neither_blocks_nor_frees_what_a_command_still_needs() -> Result<()> {
    let queue = Queue::best()?;
    let mut values = Svm::<i32>::coarse(&queue, 1 << 16)?;
    values.map_mut(&queue, ..)?.fill(3);
    let gate = queue.context()?.user_event()?;
    let reading = values.read_owned(queue.after(&[&gate]), .., vec![0; 1 << 16])?;
    drop(values);
    gate.complete()?;
    assert_eq!(reading.wait()?, vec![3; 1 << 16]);
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL driver with SVM"]
fn a_kernel_follows_a_stored_pointer_and_later_has_none() -> Result<()> {
    let queue = Queue::best()?;
    let mut follow = queue.context()?.build(super::FOLLOW)?.kernel::<(u64, Indirect<Svm<i32>>)>("follow")?;
    let mut target = Svm::<i32>::coarse(&queue, 1)?;
    // SAFETY: the address is that of a listed `int`.
    unsafe { follow.launch(&sibling(&queue), 1, (target.as_ptr().addr() as u64, Indirect(&[&target])))? };
    assert_eq!(target.map(&queue, ..)?[..], [1]);
    drop(target);
    // SAFETY: the kernel tests for null.
    unsafe { follow.launch(&queue, 1, (0, Indirect(&[])))? };
    queue.finish()
}

/// One driver hangs in the last release of the context if such launches share a kernel object.
#[test]
#[ignore = "needs an OpenCL driver with SVM"]
fn launches_behind_a_gate_each_have_their_own_indirect_memory() {
    // It has each kind of argument that a clone of the kernel must copy.
    const SOURCE: &str =
        "kernel void add(global const ulong* addresses, int index, global const int* term, local int* sum) {
        *sum = *term + index;
        if (index < 2) *(global int*)addresses[index] += *sum;
    }";
    in_child(|| {
        let queue = Queue::best()?;
        let mut add = queue.context()?.build(SOURCE)?.kernel::<Dynamic>("add")?;
        let mut first = Svm::<i32>::coarse(&queue, 1)?;
        let mut second = Svm::<i32>::coarse(&queue, 1)?;
        let mut addresses = Svm::<u64>::coarse(&queue, 2)?;
        addresses.write(&queue, .., &[first.as_ptr().addr() as u64, second.as_ptr().addr() as u64])?;
        let term = Buffer::from_slice(&queue, &[10])?;
        let sum = Local::<i32>::new(1);

        let gate = queue.context()?.user_event()?;
        let lists: [(i32, &[&Svm<i32>]); 4] = [(0, &[&first, &second]), (0, &[&first]), (1, &[&second]), (2, &[])];
        for (index, listed) in lists {
            // SAFETY: the kernel follows only the address of a listed `int`.
            unsafe { add.launch(queue.after(&[&gate]), 1, &[&addresses, &index, &term, &sum, &Indirect(listed)])? };
        }
        gate.complete()?;
        assert_eq!([first.map(&queue, ..)?[0], second.map(&queue, ..)?[0]], [20, 11]);
        Ok(())
    });
}

#[test]
#[ignore = "needs an OpenCL driver with SVM"]
fn a_copy_outlives_its_source_and_a_mapping_waits_for_it() -> Result<()> {
    let queue = Queue::best()?;
    let mut source = Svm::<i32>::coarse(&queue, 16 << 20)?;
    let mut copy = Svm::<i32>::coarse(&queue, 3)?;
    source.write(&queue, 5..7, &[1, 2])?;
    assert!(message(copy.copy_from(&queue, .., &source, ..2)).contains("the source range has 2"));
    assert!(message(copy.copy_from(&queue, .., &Svm::coarse(&Queue::best()?, 3)?, ..)).contains("different contexts"));
    let gate = queue.context()?.user_event()?;
    copy.copy_from(sibling(&queue).after(&[&gate]), 1.., &source, 5..7)?;
    drop(source);
    gate.complete()?;
    assert_eq!(copy.map(&queue, ..)?[..], [0, 1, 2]);
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL driver with SVM"]
fn elements_of_a_large_alignment_get_it_or_an_error_that_names_it() -> Result<()> {
    let queue = Queue::best()?;
    match Svm::<super::Page>::coarse(&queue, 3) {
        Ok(mut pages) => assert!(pages.map(&queue, ..)?.as_ptr().is_aligned()),
        Err(error) => assert!(error.to_string().contains("alignment of 4096"), "{error}"),
    }
    Ok(())
}
