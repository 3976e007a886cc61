//! The record of imported memory, which passes between OpenCL and another API.

use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;
use std::{ptr, thread};

use super::{LENT, Unfinished, Usage, marker};
use crate::{Error, Event, Queue, Result};

impl Usage {
    /// Marks new memory as another API's.
    #[inline]
    pub(crate) fn start_lent(&self) {
        self.0.is_imported.store(true, SeqCst);
        self.0.state.fetch_add(LENT, SeqCst);
    }

    #[inline]
    pub(crate) fn is_lent(&self) -> bool {
        (LENT..0).contains(&self.0.state.load(SeqCst))
    }

    /// Adds the events that an acquire or a release must wait for. Commands in `ordered` precede it anyway.
    #[inline]
    pub(crate) fn add_unfinished(&self, ordered: Option<&Queue>, events: &mut Vec<Event>) -> Result<()> {
        let unfinished = self.unfinished();
        for queue in unfinished.queues.iter().filter(|queue| Some(*queue) != ordered) {
            events.push(marker(queue)?);
        }
        for event in unfinished.markers.iter().chain(&unfinished.handover) {
            if !events.contains(event) {
                events.push(event.try_clone()?);
            }
        }
        Ok(())
    }

    /// Records an acquire or a release that follows all earlier commands. Commands in `ordered` follow it anyway.
    /// The memory must be lent.
    #[inline]
    pub(crate) fn hand_over(&self, handover: Event, ordered: Option<Queue>) {
        let mut unfinished = self.unfinished();
        self.0.last_queue.store(ptr::null_mut(), SeqCst);
        *unfinished = Unfinished { queues: Vec::from_iter(ordered), markers: Vec::new(), handover: Some(handover) };
    }

    /// Admits commands to lent memory again.
    #[inline]
    pub(crate) fn take_back(&self) {
        self.0.state.fetch_sub(LENT, SeqCst);
    }

    /// Shuts new commands out, and waits for the calls that other threads are making.
    #[inline]
    pub(crate) fn lend(&self) -> Result<()> {
        if self.0.state.fetch_update(SeqCst, SeqCst, |state| (state >= 0).then(|| state + LENT)).is_err() {
            let reason = format_args!("an object stays acquired, because a mapping of it is alive or was forgotten");
            return Err(Error::invalid_argument("acquire", reason));
        }
        while self.0.state.load(SeqCst) != LENT {
            thread::sleep(Duration::from_micros(50));
        }
        Ok(())
    }
}
