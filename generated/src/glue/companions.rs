//! Keeps a queue's context and device usable for as long as the queue has handles.
//!
//! An object whose last reference is released is closed to the host, even while a child keeps it alive, and Intel's
//! driver enforces that. A queue that was made in one call is all that its user holds, and a handle has no room for more.

use std::sync::Mutex;

use super::lock::locked;
use super::object::Handle;
use crate::{Context, Device, Queue};

/// A count that `from_raw` or `into_raw` has upset only lets go early, or never.
struct Entry {
    queue: usize,
    handles: usize,
    parents: (Context, Device),
}

static ENTRIES: Mutex<Vec<Entry>> = Mutex::new(Vec::new());

/// `queue` must be the only handle of its object.
pub(crate) fn keep(queue: &Queue, parents: (Context, Device)) {
    locked(&ENTRIES).push(Entry { queue: queue.as_raw().addr(), handles: 1, parents });
}

/// Counts one more handle of a queue.
pub(super) fn retain(queue: Handle) {
    if let Some(entry) = locked(&ENTRIES).iter_mut().rfind(|entry| entry.queue == queue.raw.addr().get()) {
        entry.handles += 1;
    }
}

/// Counts one handle less. After the last, gives what to drop once the queue is released.
pub(super) fn release(queue: Handle) -> Option<(Context, Device)> {
    let mut entries = locked(&ENTRIES);
    let index = entries.iter().rposition(|entry| entry.queue == queue.raw.addr().get())?;
    entries[index].handles -= 1;
    (entries[index].handles == 0).then(|| entries.remove(index).parents)
}
