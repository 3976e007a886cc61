//! OpenCL for Rust, generated from the Khronos registry.
