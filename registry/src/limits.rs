//! Bounds on input, each far above what a real registry needs. `docs/api-json.md` lists them.

/// The size of `cl.xml` or `api.json`.
pub const MAX_FILE_BYTES: usize = 64 << 20;

/// The depth of XML elements, and of parentheses, unary operators, pointers and callbacks in C text.
pub const MAX_NESTING: usize = 64;

/// The length of one C declaration or expression. It bounds the depth of a chain of binary operators.
pub const MAX_TOKENS: usize = 1024;

/// The number of elements and attributes in `cl.xml`. It bounds the memory that a dense file takes.
pub const MAX_XML_NODES: usize = 1_000_000;

pub(crate) fn check_size(file: &str, bytes: usize) -> Result<(), crate::Diagnostic> {
    if bytes > MAX_FILE_BYTES {
        return Err(crate::Diagnostic::new(file, 1, format!("the file is larger than {} MiB", MAX_FILE_BYTES >> 20)));
    }
    Ok(())
}
