//! Keeps apart the calls that must not overlap.

use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// The keys that are locked. Handles have no room for a lock of their own.
static HELD: Mutex<Vec<usize>> = Mutex::new(Vec::new());
static RELEASED: Condvar = Condvar::new();

/// Locks a mutex whose data no panic can leave half changed.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Holds a key until it is dropped.
pub(crate) struct Lock(usize);

impl Lock {
    /// Drivers start up in the first call that lists platforms or devices, and not all do so atomically.
    pub(crate) fn discovery() -> Self {
        Self::key(0)
    }

    pub(crate) fn object(raw: NonNull<c_void>) -> Self {
        Self::key(raw.addr().get())
    }

    fn key(key: usize) -> Self {
        let mut held = locked(&HELD);
        while held.contains(&key) {
            held = RELEASED.wait(held).unwrap_or_else(PoisonError::into_inner);
        }
        held.push(key);
        Self(key)
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        locked(&HELD).retain(|key| *key != self.0);
        RELEASED.notify_all();
    }
}
