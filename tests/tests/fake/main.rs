//! clad on the fake driver.
#![allow(deprecated, reason = "deprecated commands are tested too")]
#![allow(clippy::undocumented_unsafe_blocks, reason = "the fake driver accepts more than the specification does")]

mod answers;
mod dispatch;
mod driver;
mod handles;
mod loader;
mod properties;
mod raw_callbacks;
mod roles;
mod values;
mod wrappers;
