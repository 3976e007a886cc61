//! Puts off releases while a user event is unset.
//!
//! The note under `clSetUserEventStatus` makes it undefined to release anything but an event while a command waits for
//! such an event, and `Drop` is safe. One driver knows nothing of another's events, so each platform stands alone.

use std::mem;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use super::dispatch::Dispatch;
use super::lock::locked;
use super::object::Handle;

/// A reference that has been given up, and the function that releases it.
struct Release(Handle, unsafe fn(Handle));

// SAFETY: no OpenCL object is bound to a thread.
unsafe impl Send for Release {}

struct State {
    /// One entry for each unset user event.
    unset: Vec<&'static Dispatch>,
    releases: Vec<Release>,
}

static STATE: Mutex<State> = Mutex::new(State { unset: Vec::new(), releases: Vec::new() });
/// Whether `unset` has entries. It is written under the lock, and is all that a release usually reads.
static ANY_UNSET: AtomicBool = AtomicBool::new(false);

/// Returns whether it took over the reference, to call `release` later. The caller must own the reference.
#[inline]
pub(super) unsafe fn takes(handle: Handle, release: unsafe fn(Handle)) -> bool {
    ANY_UNSET.load(Ordering::Acquire) && defer(Release(handle, release))
}

#[cold]
fn defer(release: Release) -> bool {
    let mut state = locked(&STATE);
    let must_wait = state.unset.iter().any(|of| of.shares_platform(release.0.dispatch));
    if must_wait {
        state.releases.push(release);
    }
    must_wait
}

/// Notes an unset user event.
#[inline]
pub(crate) fn hold(dispatch: &'static Dispatch) {
    let mut state = locked(&STATE);
    state.unset.push(dispatch);
    ANY_UNSET.store(true, Ordering::Release);
}

/// Undoes one [`hold`], and after the platform's last makes the releases that have waited.
///
/// # Safety
///
/// The event that it was held for must be set.
#[inline]
pub(crate) unsafe fn resume(dispatch: &'static Dispatch) {
    let mut state = locked(&STATE);
    if let Some(index) = state.unset.iter().position(|of| of.shares_platform(dispatch)) {
        state.unset.swap_remove(index);
    }
    ANY_UNSET.store(!state.unset.is_empty(), Ordering::Release);
    if state.unset.iter().any(|of| of.shares_platform(dispatch)) {
        return;
    }
    let due: Vec<_>;
    (due, state.releases) =
        mem::take(&mut state.releases).into_iter().partition(|it| it.0.dispatch.shares_platform(dispatch));
    drop(state);
    for Release(handle, release) in due {
        // SAFETY: the reference is ours. If a new user event is unset by now, `release` puts it off again.
        unsafe { release(handle) };
    }
}
