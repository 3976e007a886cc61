use std::sync::mpsc;
use std::time::Duration;

use clad::info::{DeviceInfo, MemInfo};
use clad::memory::Rect;
use clad::types::{MemFlags, Status};
use clad::{Buffer, Queue, Result};

use super::{counting, message};
use crate::chosen_driver::uses_a_vec_in_place;

#[test]
#[ignore = "needs an OpenCL driver"]
fn ranges_are_written_filled_and_copied() -> Result<()> {
    let queue = Queue::best()?;
    let mut buffer = Buffer::zeroed(&queue, 8)?;
    buffer.write(&queue, 1..=2, &[10, 20])?;
    buffer.fill(&queue, 6.., -1)?;
    buffer.copy_from(&queue, 3..5, &counting(&queue, 9), 7..)?;
    buffer.copy_within(&queue, 2..3, 0)?;
    assert_eq!(buffer.to_vec(&queue)?, [20, 10, 20, 7, 8, 0, -1, -1]);
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn elements_of_any_size_are_zeroed_and_filled() -> Result<()> {
    let queue = Queue::best()?;
    let mut odd = Buffer::<[u8; 3]>::zeroed(&queue, 3)?;
    odd.fill(&queue, 1.., [1, 2, 3])?;
    assert_eq!(odd.to_vec(&queue)?, [[0; 3], [1, 2, 3], [1, 2, 3]]);
    let mut large = Buffer::<[u64; 32]>::zeroed(&queue, 2)?;
    large.fill(&queue, ..1, [7; 32])?;
    assert_eq!(large.to_vec(&queue)?, [[7; 32], [0; 32]]);
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn empty_buffers_and_ranges_do_nothing() -> Result<()> {
    let queue = Queue::best()?;
    let mut full = counting(&queue, 2);
    let empties =
        [Buffer::zeroed(&queue, 0)?, counting(&queue, 0), Buffer::from_vec(&queue, vec![])?, full.sub_buffer(2..)?];
    for mut empty in empties {
        empty.write(&queue, .., &[])?;
        empty.fill(queue.with_event(), .., 1)?.wait()?;
        full.copy_from(&queue, 1..1, &empty, ..)?;
        assert!(empty.map(&queue, ..)?.is_empty());
        assert_eq!(empty.to_vec(&queue)?, []);
    }
    full.read(&queue, Rect::new([1, 2], [1, 0], [0, 2]), &mut [])?;
    assert_eq!(full.to_vec(&queue)?, [0, 1]);
    assert_eq!(Buffer::<()>::zeroed(&queue, 3)?.to_vec(&queue)?, [(); 3]);
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn a_wrong_size_is_an_error_that_gives_both() -> Result<()> {
    let queue = Queue::best()?;
    let (mut buffer, other) = (counting(&queue, 6), counting(&queue, 6));
    let (max, corner) = (usize::MAX, Rect::new([3, 2], [1, 0], [2, 2]));
    let failures = [
        (buffer.read(&queue, .., &mut [0; 5]), "read: the buffer's range has 6 elements, but the host slice has 5"),
        (buffer.write(&queue, 4..7, &[0; 3]), "write: the range 4..7 is not within the 6 elements"),
        (buffer.fill(&queue, ..=max, 0), "is not within the 6 elements"),
        (buffer.copy_from(&queue, ..2, &other, ..3), "has 2 elements, but the source range has 3"),
        (buffer.copy_within(&queue, 0..3, 2), "0..3 and 2..5 overlap"),
        (buffer.copy_within(&queue, 0..3, max), "is not within the 6 elements"),
        (buffer.read(&queue, corner, &mut [0; 3]), "the box has 4 elements, but the host slice has 3"),
        (
            buffer.read(&queue, corner.with_host([4, 2], [0, 0]), &mut [0; 7]),
            "[4, 2] elements, but the host slice has 7",
        ),
        (buffer.read(&queue, corner.with_host([max, max], [0, 0]), &mut [0; 7]), "but the host slice has 7"),
        (buffer.read(&queue, Rect::new([3, 2], [max, 0], [2, 2]), &mut [0; 4]), "is not within the shape [3, 2]"),
        (buffer.read(&queue, Rect::new([4, 2], [0, 0], [2, 2]), &mut [0; 4]), "[4, 2] elements, but the buffer has 6"),
        (buffer.cast::<[u8; 5]>().map(drop), "24 bytes are no whole number of 5-byte elements"),
        (buffer.sub_buffer(max - 1..max).map(drop), "is not within the 6 elements"),
        (Buffer::<u64>::zeroed(&queue, max / 4).map(drop), "exceed the address space"),
    ];
    for (result, expected) in failures {
        let message = message(result);
        assert!(message.contains(expected), "{message}");
    }
    assert_eq!(buffer.to_vec(&queue)?, [0, 1, 2, 3, 4, 5]);
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn a_sub_buffer_shares_memory_and_outlives_its_parent() -> Result<()> {
    let queue = Queue::best()?;
    let aligned = queue.device()?.info(DeviceInfo::MEM_BASE_ADDR_ALIGN)? as usize / 32;
    let mut parent = Buffer::<i32>::zeroed(&queue, aligned + 3)?;
    let mut part = parent.sub_buffer(aligned..aligned + 2)?;
    part.write(&queue, .., &[5, 6])?;
    assert_eq!(parent.to_vec(&queue)?[aligned - 1..], [0, 5, 6, 0]);
    drop(parent);
    assert_eq!(part.cast::<[i32; 2]>()?.to_vec(&queue)?, [[5, 6]]);
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn a_buffer_owns_its_host_memory_until_its_finaliser() -> Result<()> {
    let queue = Queue::best()?;
    let mut buffer = Buffer::from_vec(&queue, vec![1_u32; 1000])?;
    assert_eq!(buffer.info(MemInfo::FLAGS)?.contains(MemFlags::USE_HOST_PTR), uses_a_vec_in_place());
    let (sender, released) = mpsc::channel();
    buffer.on_release(move || sender.send(()).unwrap())?;
    buffer.fill(&queue, 1.., 2)?;
    assert_eq!(buffer.map(&queue, ..3)?[..], [1, 2, 2]);
    assert!(released.try_recv().is_err());
    drop((buffer, queue));
    released.recv_timeout(Duration::from_secs(60)).expect("the finaliser runs");
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn flags_come_from_an_allow_list() -> Result<()> {
    let queue = Queue::best()?;
    let hidden = Buffer::<u8>::builder().flags(MemFlags::READ_ONLY | MemFlags::HOST_NO_ACCESS).zeroed(&queue, 4)?;
    assert_eq!(hidden.to_vec(&queue).unwrap_err().status(), Some(Status::INVALID_OPERATION));

    let refused = Buffer::builder().flags(MemFlags::USE_HOST_PTR).from_vec(&queue, vec![1, 2]).unwrap_err();
    assert!(refused.to_string().contains("the flags CL_MEM_USE_HOST_PTR are not among"), "{refused}");
    assert_eq!(refused.into_vec(), [1, 2]);
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn a_queue_of_another_context_is_refused() -> Result<()> {
    let mut buffer = counting(&Queue::best()?, 4);
    assert!(message(buffer.fill(&Queue::best()?, .., 0)).contains("different contexts"));
    Ok(())
}
