//! Knows which commands may still touch a piece of memory, so that the host sees it only when none can.

mod lending;

use std::ptr;
use std::sync::atomic::Ordering::{Release, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicIsize, AtomicPtr};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::info::QueueInfo;
use crate::types::ExecutionStatus;
use crate::{Context, Error, Event, Queue, Result, sys};

/// Past this many queues, memory lets go of them and remembers a marker in each.
const MOST_QUEUES: usize = 8;

/// So far below zero that no count of commands lifts it out.
const MAPPED: isize = isize::MIN / 2;
/// As far from zero as from [`MAPPED`].
const LENT: isize = isize::MIN / 4;

/// The record of one allocation. A sub-buffer shares its parent's.
pub struct Usage(Arc<Record>);

struct Record {
    context: Context,
    /// How many commands are being enqueued, plus [`MAPPED`] while the host sees the memory, or [`LENT`] while another
    /// API holds it.
    state: AtomicIsize,
    /// Whether there can be an `unfinished.handover`. It spares other memory the lock.
    is_imported: AtomicBool,
    /// One of `unfinished.queues`, or null. It spares most commands the lock.
    last_queue: AtomicPtr<sys::_cl_command_queue>,
    unfinished: Mutex<Unfinished>,
}

#[derive(Default)]
struct Unfinished {
    queues: Vec<Queue>,
    markers: Vec<Event>,
    /// The latest acquire or release of imported memory. Whatever comes next must follow it.
    handover: Option<Event>,
}

/// Keeps mappings away while a command is being enqueued.
pub struct Use<'a>(Option<&'a AtomicIsize>);

/// Keeps commands away while the host sees the memory. Forgetting it keeps them away for good.
pub(crate) struct Claim<'a>(&'a AtomicIsize);

impl Usage {
    pub(crate) fn new(context: Context) -> Self {
        let (state, is_imported, last_queue, unfinished) = Default::default();
        Self(Arc::new(Record { context, state, is_imported, last_queue, unfinished }))
    }

    #[inline]
    pub(crate) fn context(&self) -> &Context {
        &self.0.context
    }

    /// The record for another view of the same memory.
    #[inline]
    pub(crate) fn share(&self) -> Self {
        Self(Arc::clone(&self.0))
    }

    /// Admits a command of `queue` that ends before the result is dropped.
    #[inline]
    pub(crate) fn begin(&self, operation: &'static str, queue: &Queue) -> Result<Use<'_>> {
        if self.0.last_queue.load(SeqCst) != queue.as_raw() {
            self.check_context(operation, queue)?;
        }
        let admitted = self.admit(operation)?;
        if self.0.is_imported.load(SeqCst) {
            self.unfinished().wait_for_handover()?;
        }
        Ok(admitted)
    }

    #[inline]
    fn admit(&self, operation: &'static str) -> Result<Use<'_>> {
        let state = self.0.state.fetch_add(1, SeqCst);
        let admitted = Use(Some(&self.0.state));
        if state >= 0 { Ok(admitted) } else { Err(refusal(operation, state)) }
    }

    /// Admits a command that may go on in `queue` after the result is dropped.
    #[inline]
    pub(crate) fn begin_in(&self, operation: &'static str, queue: &Queue) -> Result<Use<'_>> {
        let admitted = self.admit(operation)?;
        if self.0.last_queue.load(SeqCst) != queue.as_raw() {
            self.remember(operation, queue)?;
        }
        Ok(admitted)
    }

    fn remember(&self, operation: &'static str, queue: &Queue) -> Result<()> {
        let mut unfinished = self.unfinished();
        if !unfinished.queues.contains(queue) {
            self.check_context(operation, queue)?;
            unfinished.wait_for_handover()?;
            // From here on other commands wait for the lock. If none was admitted before, markers cover them all.
            self.0.last_queue.store(ptr::null_mut(), SeqCst);
            if unfinished.queues.len() >= MOST_QUEUES && self.0.state.load(SeqCst) == 1 {
                unfinished.let_go_of_queues()?;
            }
            unfinished.queues.push(queue.try_clone()?);
        }
        self.0.last_queue.store(queue.as_raw(), SeqCst);
        Ok(())
    }

    /// Not every driver checks this itself: Oclgrind reads whatever the queue's context has at the same address.
    pub(crate) fn check_context(&self, operation: &'static str, queue: &Queue) -> Result<()> {
        if queue.info(QueueInfo::CONTEXT)? == self.0.context {
            return Ok(());
        }
        Err(Error::invalid_argument(operation, format_args!("the memory and the queue belong to different contexts")))
    }

    /// Shuts new commands out, and waits for those that may still touch the memory.
    #[inline]
    pub(crate) fn claim(&self, operation: &'static str, queue: &Queue) -> Result<Claim<'_>> {
        self.check_context(operation, queue)?;
        let record = &*self.0;
        record.state.compare_exchange(0, MAPPED, SeqCst, SeqCst).map_err(|state| refusal(operation, state))?;
        let claim = Claim(&record.state);
        self.finish().map(|()| claim)
    }

    /// Waits for every command that may still touch the memory. No other may be admitted meanwhile.
    #[inline]
    pub(super) fn finish(&self) -> Result<()> {
        let mut unfinished = self.unfinished();
        unfinished.wait_for_handover()?;
        unfinished.queues.iter().try_for_each(Queue::finish)?;
        // A marker that failed says nothing of the commands before it, so the memory stays out of reach.
        unfinished.markers.iter().try_for_each(Event::wait)?;
        self.0.last_queue.store(ptr::null_mut(), SeqCst);
        *unfinished = Unfinished::default();
        Ok(())
    }

    /// Events that end after every command that may still touch the memory. No other may be admitted meanwhile.
    #[inline]
    pub(super) fn markers(&self) -> Result<Vec<Event>> {
        let mut unfinished = self.unfinished();
        self.0.last_queue.store(ptr::null_mut(), SeqCst);
        unfinished.let_go_of_queues()?;
        unfinished.markers.iter().map(Event::try_clone).collect()
    }

    fn unfinished(&self) -> MutexGuard<'_, Unfinished> {
        self.0.unfinished.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Unfinished {
    fn wait_for_handover(&self) -> Result<()> {
        self.handover.as_ref().map_or(Ok(()), Event::wait)
    }

    /// Keeps a long-lived buffer from holding on to every queue that it ever met.
    fn let_go_of_queues(&mut self) -> Result<()> {
        self.markers
            .retain(|marker| !(matches!(marker.status(), Ok(ExecutionStatus::COMPLETE)) && marker.wait().is_ok()));
        while let Some(queue) = self.queues.last() {
            self.markers.push(marker(queue)?);
            self.queues.pop();
        }
        Ok(())
    }
}

/// An event that follows all that is in the queue, and that other queues may wait for.
#[allow(deprecated, reason = "platforms before 1.2 have only the older marker")]
pub(crate) fn marker(queue: &Queue) -> Result<Event> {
    let is_old = queue.tables().v1_2.clEnqueueMarkerWithWaitList.is_none();
    let marker = if is_old { queue.enqueue_marker() } else { queue.with_event().marker() }?;
    queue.flush().map(|()| marker)
}

#[cold]
fn refusal(operation: &'static str, state: isize) -> Error {
    let reason = match state {
        ..LENT => "the memory is mapped, through an object that shares it or by a mapping that was forgotten",
        LENT..0 => "the memory belongs to another API, except inside `sharing::acquire`",
        _ => "another thread is using the memory, through an object that shares it",
    };
    Error::invalid_argument(operation, format_args!("{reason}"))
}

impl Use<'_> {
    pub(crate) const NONE: Self = Self(None);
}

impl Drop for Use<'_> {
    #[inline]
    fn drop(&mut self) {
        if let Some(users) = self.0 {
            users.fetch_sub(1, Release);
        }
    }
}

impl Drop for Claim<'_> {
    #[inline]
    fn drop(&mut self) {
        self.0.fetch_sub(MAPPED, Release);
    }
}
