//! The part of C that the registry uses: declarations and constant expressions.

mod definition;
mod evaluate;
mod expression;
mod parse_expression;
mod parse_types;
mod parser;
mod print;
mod types;

pub(crate) use definition::{Define, parse_define, parse_member, parse_parameter, parse_prototype, parse_typedef};
pub(crate) use evaluate::{SIZE_MAX, Scope};
pub use expression::{BinaryOperator, Expression, UnaryOperator};
pub(crate) use parse_types::without_lone_void;
pub use parser::is_identifier;
pub(crate) use parser::words;
pub use types::{ArrayLength, CType, Declaration, Primitive, Signature};
