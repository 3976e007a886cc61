//! The elements and attributes of cl.xml, in all of its releases.

/// An element in one place of the document.
pub(super) struct Shape {
    pub(super) name: &'static str,
    /// Besides `comment`, which any element can have.
    pub(super) attributes: &'static [&'static str],
    pub(super) children: &'static [Shape],
    /// Whether its text is part of its parent's C text.
    pub(super) is_inline: bool,
}

const fn element(name: &'static str, attributes: &'static [&'static str], children: &'static [Shape]) -> Shape {
    Shape { name, attributes, children, is_inline: false }
}

const fn inline(name: &'static str) -> Shape {
    Shape { name, attributes: &[], children: &[], is_inline: true }
}

pub(super) const REGISTRY: Shape = element(
    "registry",
    &[],
    &[
        element("types", &[], &[TYPE]),
        element("enums", &["name", "type", "vendor", "start", "end"], &[ENUM, UNUSED]),
        element("commands", &[], &[COMMAND]),
        element("feature", &["api", "name", "number"], &[REQUIRE]),
        element("extensions", &[], &[EXTENSION]),
    ],
);

const DECLARATION: &[Shape] = &[inline("type"), inline("name"), inline("enum")];

const TYPE: Shape = element(
    "type",
    &["category", "name", "requires"],
    &[inline("type"), inline("name"), inline("enum"), element("member", &[], DECLARATION)],
);

const ENUM: Shape = element("enum", &["name", "value", "bitpos"], &[]);

const UNUSED: Shape = element("unused", &["start", "end"], &[]);

const COMMAND: Shape = element(
    "command",
    &["prefix", "suffix"],
    &[element("proto", &[], DECLARATION), element("param", &[], DECLARATION)],
);

const REQUIRE: Shape = element(
    "require",
    &["condition", "depends", "feature"],
    &[element("type", &["name"], &[]), element("enum", &["name"], &[]), element("command", &["name", "requires"], &[])],
);

const EXTENSION: Shape = element(
    "extension",
    &[
        "name",
        "supported",
        "ratified",
        "revision",
        "experimental",
        "provisional",
        "condition",
        "depends",
        "requires",
        "promotedto",
        "obsoletedby",
    ],
    &[REQUIRE],
);
