//! The plan of one command's wrapper.

use clad_registry::annotations::Lock;

use super::{About, Conversion, Name, Ty};

pub(crate) struct Method {
    pub about: About,
    pub safe: bool,
    /// The type that it is a method of.
    pub owner: Name,
    pub receiver: Receiver,
    pub slot: Slot,
    pub lock: Option<Lock>,
    /// The hand-written function that checks its arguments.
    pub guard: Option<Name>,
    /// One for each C parameter, in C's order.
    pub arguments: Vec<Argument>,
    /// The objects that what it creates must keep open.
    pub parents: Vec<Parent>,
    pub invocation: Invocation,
    /// What it returns on success.
    pub output: Ty,
}

pub(crate) enum Parent {
    Receiver,
    Object(Name),
    Objects(Name),
}

/// Where the pointer to a command is.
#[derive(Clone)]
pub(crate) struct Slot {
    pub table: Name,
    pub command: Name,
}

/// What a method is called on, and so where its function pointer comes from.
#[derive(Clone, PartialEq)]
pub(crate) enum Receiver {
    Object,
    /// A platform, with the extensions of any of its devices.
    PlatformWithDevices,
    /// An `Enqueue` on the owner.
    Enqueue,
    Library,
    /// No `self`: the first object of this slice stands in.
    FirstOf(Name),
}

pub(crate) struct Argument {
    pub name: Name,
    pub passing: Passing,
    /// Its type among the method's parameters, if it is one.
    pub input: Option<Ty>,
    /// Its type among the method's results, if it is one.
    pub output: Option<Ty>,
}

/// How the value of a C parameter comes about.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Passing {
    Receiver,
    Value(Conversion),
    OptionalObject,
    Constant(Name),
    Null,
    NoCallback,
    Callback,
    /// A pointer to a copy of the value. It has no conversion if it is given by reference, as C has it.
    Ref {
        c_type: Ty,
        conversion: Option<Conversion>,
        optional: bool,
    },
    Slice {
        elements: Elements,
        optional: bool,
    },
    /// The common length of these slices, each with whether it is optional.
    LengthOf(Vec<(Name, bool)>),
    /// The length of each element of that slice.
    LengthsOf(Name),
    Text {
        optional: bool,
    },
    Properties {
        platform_key: Option<Name>,
        null_if_empty: bool,
    },
    Out(Ty),
    OutList {
        element: Ty,
        len: Name,
    },
    OptionalOut(Ty),
    /// The list, its capacity or its count, in a call that is made twice.
    Enumerated,
    /// The key, the buffer, its capacity or its count, in an info query.
    Queried,
    QueryInput,
    SizeOf(Name),
    WaitList,
    WaitListLength,
    Event,
    Status,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Elements {
    /// Laid out as C's are.
    Plain {
        written: bool,
    },
    /// As `Plain`, behind a raw slice pointer.
    Outliving,
    Objects,
    /// Texts or bytes whose lengths go in another parameter.
    Counted,
    /// Texts that end in NUL.
    Terminated,
}

/// How the command is called, and what becomes of its return value.
pub(crate) enum Invocation {
    /// It returns nothing.
    Void,
    /// It returns a status.
    Status { build_logs: bool },
    /// It returns a new object, and its status through a parameter.
    Creation { status: Name, build_logs: bool },
    /// It returns a pointer, and its status through a parameter.
    Pointer { status: Name },
    /// It returns a pointer, null on failure.
    NullablePointer,
    /// It is called twice. The names are those of the capacity, the list and the count.
    Enumeration { parameters: [Name; 3], owned: bool, empty_on: Vec<Name> },
    /// The query decides. The names are those of the key, the capacity, the buffer and the count.
    Query { parameters: [Name; 4], has_input: bool },
}
