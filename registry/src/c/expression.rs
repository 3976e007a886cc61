//! C constant expressions. They are stored as C text.

use super::CType;

/// A C constant expression, as written.
#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    /// An integer or floating-point literal.
    Literal(crate::model::Value),
    /// A constant, or a parameter of the enclosing macro.
    Name(String),
    Cast(CType, Box<Expression>),
    Unary(UnaryOperator, Box<Expression>),
    Binary(Box<Expression>, BinaryOperator, Box<Expression>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOperator {
    Negate,
    Complement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOperator {
    Multiply,
    Add,
    Subtract,
    ShiftLeft,
    ShiftRight,
    And,
    Xor,
    Or,
}
