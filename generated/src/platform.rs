//! Finds platforms.

use crate::{Library, Platform, Result};

impl Platform {
    /// The platforms of the system's library. With a loader but no driver, the list is empty.
    pub fn all() -> Result<Vec<Self>> {
        Library::system()?.platforms()
    }
}
