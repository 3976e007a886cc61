use std::mem;

use clad::{Buffer, Queue, Result};

use super::{ADD, counting, message, sibling};

#[test]
#[ignore = "needs an OpenCL driver"]
fn what_is_written_through_a_mapping_reaches_the_device() -> Result<()> {
    let queue = Queue::best()?;
    let mut buffer = counting(&queue, 5);
    buffer.map_mut(&queue, 1..4)?.reverse();
    assert_eq!(buffer.to_vec(&sibling(&queue))?, [0, 3, 2, 1, 4]);
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn a_mapping_waits_for_kernels_in_other_queues() -> Result<()> {
    let queue = Queue::best()?;
    let mut add = queue.context()?.build(ADD)?.kernel::<(i32, &mut Buffer<i32>)>("add")?;
    let mut buffer = Buffer::zeroed(&queue, 512)?;
    // There are more queues than a buffer holds on to, and each is gone before the mapping.
    let mut previous = queue.with_event().marker()?;
    queue.flush()?;
    for _ in 0..20 {
        let other = sibling(&queue);
        // SAFETY: each work-item touches one element.
        previous = unsafe { add.launch(other.after(&[&previous]).with_event(), 512, (1, &mut buffer))? };
    }
    assert_eq!(buffer.map(&queue, ..)?[..], [20; 512]);
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn a_mapping_closes_every_view_of_its_memory() -> Result<()> {
    let queue = Queue::best()?;
    let mut buffer = counting(&queue, 4);
    let mut view = buffer.sub_buffer(..2)?;
    let mapping = buffer.map(&queue, ..)?;
    assert!(message(view.fill(&queue, .., 9)).contains("the memory is mapped"));
    assert!(message(view.map_mut(&queue, ..)).contains("the memory is mapped"));
    assert_eq!(mapping[..], [0, 1, 2, 3]);
    mapping.unmap()?;
    assert_eq!(view.map(&queue, ..)?[..], [0, 1]);
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn a_forgotten_mapping_keeps_commands_away() -> Result<()> {
    let queue = Queue::best()?;
    let mut buffer = counting(&queue, 4);
    mem::forget(buffer.map_mut(&queue, ..)?);
    assert!(message(buffer.to_vec(&queue)).contains("a mapping that was forgotten"));
    Ok(())
}
