//! Annotations: the lengths, nullability, ownership and result types that cl.xml lacks.

mod merge;
mod query;
mod schema;

pub use schema::*;
