//! How the generated entry points describe their commands. A `len` is the name of another parameter.

/// The name of an object's Rust type.
pub(crate) type Kind = &'static str;

pub(crate) struct Signature {
    pub command: &'static str,
    pub effect: Effect,
    pub parameters: &'static [(&'static str, Shape)],
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Effect {
    Retain,
    Release,
    Creation(Kind),
    /// The parameters are the capacity, the list and the count.
    Enumeration {
        parameters: [&'static str; 3],
        element: Element,
        owned: bool,
    },
    /// The parameters are the key, the capacity, the buffer and the size.
    Query([&'static str; 4]),
    /// It returns a pointer that is no object.
    Pointer,
    Other,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shape {
    Number,
    /// A pointer that is not followed.
    Pointer,
    Object(Kind),
    Objects {
        kind: Kind,
        len: &'static str,
    },
    WaitList {
        len: &'static str,
    },
    Numbers {
        size: usize,
        len: &'static str,
    },
    Array {
        size: usize,
        len: usize,
    },
    /// The offset and the size of each field.
    Struct(&'static [(usize, usize)]),
    Text,
    Texts {
        len: &'static str,
        lengths: Option<&'static str>,
    },
    Properties(Element),
    /// Room for results that every such command writes.
    Out {
        element: Element,
        len: Option<&'static str>,
    },
    /// Room that the command's effect may write to.
    Place,
    Event,
    Status,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Element {
    pub size: usize,
    pub kind: Option<Kind>,
}
