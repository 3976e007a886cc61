//! The part of C that the registry uses: declarations and constant expressions.

mod expression;
mod parse_expression;
mod parse_types;
mod parser;
mod print;
mod types;

pub use expression::{BinaryOperator, Expression, UnaryOperator};
pub use types::{ArrayLength, CType, Declaration, Primitive, Signature};
