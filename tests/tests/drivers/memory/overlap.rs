use std::panic::{AssertUnwindSafe, catch_unwind};

use clad::memory::{Rect, scope};
use clad::{Buffer, Queue, Result};

use super::{counting, message};

#[test]
#[ignore = "needs an OpenCL driver"]
fn a_scope_ends_only_when_its_transfers_have() -> Result<()> {
    let queue = Queue::best()?;
    let mut buffer = Buffer::zeroed(&queue, 6)?;
    let (input, mut column, mut nothing) = ([1, 2, 3, 4, 5, 6], [0; 3], []);
    scope(|scope| {
        let written = scope.write(queue.with_event(), &mut buffer, .., &input)?;
        scope.read(&queue, &buffer, 6.., &mut nothing)?;
        scope.read(queue.after(&[&written]), &buffer, Rect::new([2, 3], [1, 0], [1, 3]), &mut column)
    })?;
    assert_eq!(column, [2, 4, 6]);
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn a_scope_waits_when_its_body_fails_or_panics() -> Result<()> {
    let queue = Queue::best()?;
    let buffer = counting(&queue, 1 << 16);
    let (mut failed, mut panicked, mut short) = (vec![0; 1 << 16], vec![0; 1 << 16], [0]);
    let outcome = scope(|scope| {
        scope.read(&queue, &buffer, .., &mut failed)?;
        scope.read(&queue, &buffer, .., &mut short)
    });
    assert!(message(outcome).contains("the host slice has 1"));
    let unwound = catch_unwind(AssertUnwindSafe(|| {
        scope::<()>(|scope| {
            scope.read(&queue, &buffer, .., &mut panicked)?;
            panic!("the body gives up")
        })
    }));
    assert!(unwound.is_err());
    assert!(failed.iter().copied().eq(0..1 << 16) && panicked == failed);
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn an_owned_transfer_gives_its_memory_back() -> Result<()> {
    let queue = Queue::best()?;
    let mut buffer = Buffer::zeroed(&queue, 3)?;
    let writing = buffer.write_owned(&queue, .., vec![1, 2, 3])?;
    let reading = buffer.read_owned(queue.after(&[writing.event()]), 1.., vec![0; 2])?;
    assert_eq!(pollster::block_on(reading)?, [2, 3]);
    assert_eq!(writing.wait()?, [1, 2, 3]);
    assert_eq!(buffer.write_owned(&queue, .., vec![9]).unwrap_err().into_vec(), [9]);
    Ok(())
}

/// Oclgrind's flush blocks until the user event is set.
mod not_oclgrind {
    use std::mem;

    use clad::types::ExecutionStatus;

    use super::*;

    /// AddressSanitizer is what would see a write to freed memory here.
    #[test]
    #[ignore = "needs a driver other than Oclgrind"]
    fn a_gated_read_returns_at_once_and_survives_being_dropped_or_forgotten() -> Result<()> {
        let queue = Queue::best()?;
        let buffer = counting(&queue, 4096);
        let gate = queue.context()?.user_event()?;
        let [dropped, forgotten, kept] =
            [(); 3].map(|()| buffer.read_owned(queue.after(&[&gate]), .., vec![0; 4096]).unwrap());
        assert_ne!(kept.event().status()?, ExecutionStatus::COMPLETE);
        drop((dropped, buffer));
        mem::forget(forgotten);
        gate.complete()?;
        assert!(pollster::block_on(kept)?.into_iter().eq(0..4096));
        Ok(())
    }
}
