//! Why an item or an annotation was left out.

use std::fmt;

/// An entry that the generator skipped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub(crate) file: Option<String>,
    pub(crate) entry: String,
    pub(crate) fault: Fault,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    /// An annotation names something that this registry lacks.
    NoSuch(String),
    Invalid(String),
}

impl Problem {
    /// The annotation file that holds the entry, if one does.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// Whether an annotation merely matches nothing, as many do in a registry that they were not written for.
    pub fn is_unused_annotation(&self) -> bool {
        matches!(self.fault, Fault::NoSuch(_))
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{file}: ")?;
        }
        match &self.fault {
            Fault::NoSuch(what) => write!(f, "{}: the registry has no {what}", self.entry),
            Fault::Invalid(reason) => write!(f, "{}: {reason}", self.entry),
        }
    }
}
