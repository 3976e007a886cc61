//! Why an item or an annotation was left out.

use std::fmt;

use clad_registry::annotations::Annotations;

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
    /// A fault in the entry `name` of an annotation table.
    pub(crate) fn new(annotations: &Annotations, table: &str, name: &str, fault: Fault) -> Self {
        let file = annotations.file_of(table, name).map(str::to_owned);
        Self { file, entry: format!("{table}.{name}"), fault }
    }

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
        write!(f, "{}: {}", self.entry, self.fault)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSuch(what) => write!(f, "the registry has no {what}"),
            Self::Invalid(reason) => f.write_str(reason),
        }
    }
}
