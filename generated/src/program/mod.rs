//! Building programs.

use crate::types::Version;
use crate::{Context, Program, Result};

impl Context {
    /// Builds OpenCL C source for all of the context's devices.
    #[inline]
    pub fn build(&self, source: &str) -> Result<Program> {
        let program = self.create_program_with_source(&[source])?;
        program.build(&[], self.supports(Version::V1_2).then_some("-cl-kernel-arg-info"))?;
        Ok(program)
    }
}
