//! The memory and the threads of the process, which Linux reports.

use std::time::{Duration, Instant};
use std::{env, fmt, fs, thread};

use clad_tests::heap;

/// Lists that have grown to their working size stay so, and the shared memory is of other kinds at other times.
const HEAP_SLACK_KIB: usize = 128;
/// Drivers keep memory that has been freed.
const RESIDENT_SLACK_KIB: usize = 64 << 10;
/// Drivers start some of their threads late.
const THREAD_SLACK: usize = 2;

/// Longer than clad's callback threads stay without work.
const REST: Duration = Duration::from_millis(1500);
const PATIENCE: Duration = Duration::from_secs(20);

pub(crate) struct Footprint {
    /// What Rust code has allocated, exactly.
    heap_kib: usize,
    /// With what the driver has allocated.
    resident_kib: usize,
    threads: usize,
}

impl Footprint {
    fn now() -> Self {
        heap::give_back_free_pages();
        let heap_kib = heap::live_bytes() >> 10;
        let status = fs::read_to_string("/proc/self/status").unwrap();
        let field = |name: &str| {
            let value = status.lines().find_map(|line| line.strip_prefix(name)).unwrap();
            value.trim_end_matches("kB").trim().parse().unwrap()
        };
        Self { heap_kib, resident_kib: field("VmRSS:"), threads: field("Threads:") }
    }

    pub(crate) fn at_rest() -> Self {
        thread::sleep(REST);
        Self::now()
    }

    /// Gives callbacks time to run and their threads time to end. The result is not close if that did not help.
    pub(crate) fn once_close_to(baseline: &Self) -> Self {
        let start = Instant::now();
        loop {
            let footprint = Self::now();
            if footprint.is_close_to(baseline) || start.elapsed() > PATIENCE {
                return footprint;
            }
            thread::sleep(Duration::from_millis(50));
        }
    }

    pub(crate) fn is_close_to(&self, baseline: &Self) -> bool {
        // AddressSanitizer keeps freed memory resident on purpose.
        let is_sanitized = env::var_os("ASAN_OPTIONS").is_some();
        self.heap_kib <= baseline.heap_kib + HEAP_SLACK_KIB
            && self.threads <= baseline.threads + THREAD_SLACK
            && (is_sanitized || self.resident_kib <= baseline.resident_kib + RESIDENT_SLACK_KIB)
    }
}

impl fmt::Display for Footprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} KiB of Rust heap, {} MiB resident, {} threads",
            self.heap_kib,
            self.resident_kib >> 10,
            self.threads
        )
    }
}
