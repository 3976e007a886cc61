//! Bounds on input, each far above what a real registry needs. `docs/api-json.md` lists them.

/// The size of `cl.xml` or `api.json`.
pub const MAX_FILE_BYTES: usize = 64 << 20;

/// The depth of XML elements, and of parentheses, unary operators, pointers and callbacks in C text.
pub const MAX_NESTING: usize = 64;

/// The length of one C declaration or expression. It bounds the depth of a chain of binary operators.
pub const MAX_TOKENS: usize = 1024;
