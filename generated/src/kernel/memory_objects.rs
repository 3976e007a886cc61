//! Counts the buffers and images of a launch, for a driver that crashes if the only one is a 1D buffer image.

use crate::{Error, Result};

#[derive(Default)]
pub(super) struct MemoryObjects {
    /// How many arguments may be a buffer or an image.
    pub(super) count: usize,
    /// Set only for a driver with the quirk.
    pub(super) has_buffer_image: bool,
}

impl MemoryObjects {
    #[inline]
    pub(super) fn check(&self) -> Result<()> {
        if !self.has_buffer_image || self.count > 1 {
            return Ok(());
        }
        let reason = format_args!(
            "this driver crashes if a 1D buffer image is a kernel's only memory object; give the kernel a buffer too"
        );
        Err(Error::invalid_argument("launch", reason))
    }
}
