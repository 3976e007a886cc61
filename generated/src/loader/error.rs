//! Why no library could be opened.

use std::fmt;
use std::path::{Path, PathBuf};

/// No OpenCL library could be opened. It lists what was tried.
#[derive(Clone)]
pub struct LoadError {
    pub(super) attempts: Vec<(PathBuf, String)>,
    pub(super) advice: &'static str,
}

impl LoadError {
    /// Each library that was tried, with what the system said.
    pub fn attempts(&self) -> impl Iterator<Item = (&Path, &str)> {
        self.attempts.iter().map(|(path, reason)| (path.as_path(), reason.as_str()))
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot open an OpenCL library{}; tried:", self.advice)?;
        self.attempts.iter().try_for_each(|(path, reason)| write!(f, "\n  {}: {reason}", path.display()))
    }
}

/// The same as `Display`, since this is what `main` prints.
impl fmt::Debug for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for LoadError {}
