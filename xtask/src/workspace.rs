//! Where the workspace is.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// The root of the workspace.
///
/// `cargo run` names this package's folder at run time, so the answer holds after a checkout is moved or copied.
/// Tests set the same variable to run in a workspace of their own.
pub(crate) fn root() -> &'static Path {
    static PACKAGE: LazyLock<PathBuf> =
        LazyLock::new(|| std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into()).into());
    PACKAGE.parent().unwrap_or(Path::new(".."))
}
