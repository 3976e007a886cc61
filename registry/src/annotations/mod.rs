//! Annotations: the lengths, nullability, ownership and result types that cl.xml lacks.

mod schema;

pub use schema::*;
