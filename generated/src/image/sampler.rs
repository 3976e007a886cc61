//! How a kernel reads between and beyond pixels.

use crate::kernel::argument::{Declare, Target, by_reference};
use crate::kernel::signature::Kind;
use crate::memory::usage::Use;
use crate::properties::SamplerProperties;
use crate::types::{AddressingMode, FilterMode};
use crate::{Error, Queue, Result, Sampler};

impl Sampler {
    /// A sampler in the queue's context, on any version of OpenCL.
    ///
    /// Coordinates that are `normalized` run from 0 to 1 across the image; others count pixels.
    #[inline]
    #[allow(deprecated, reason = "drivers and libraries before 2.0 have only the older call")]
    #[doc(alias("clCreateSampler", "clCreateSamplerWithProperties"))]
    pub fn new(queue: &Queue, normalized: bool, addressing: AddressingMode, filter: FilterMode) -> Result<Self> {
        // PoCL accepts any numbers.
        if addressing.name().is_none() || filter.name().is_none() {
            let reason = format_args!("{addressing:?} or {filter:?} is not a mode that OpenCL has");
            return Err(Error::invalid_argument("Sampler::new", reason));
        }
        let context = queue.context()?;
        if context.tables().v2_0.clCreateSamplerWithProperties.is_none() {
            return context.create_sampler(normalized, addressing, filter);
        }
        let properties = SamplerProperties::new().normalized_coords(normalized);
        context.create_sampler_with_properties(&properties.addressing_mode(addressing).filter_mode(filter))
    }

    #[inline]
    unsafe fn bind_to(&self, target: Target<'_>) -> Result<Use<'_>> {
        // SAFETY: the caller vouches that the parameter takes a sampler.
        unsafe { target.set_object(self) }.map(|()| Use::NONE)
    }
}

impl Declare for Sampler {
    #[inline]
    fn declared() -> Kind {
        Kind::Opaque("Sampler", &["sampler_t"])
    }
}

by_reference!([] Sampler);
