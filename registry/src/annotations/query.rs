//! Reads a query from either of its two forms.

use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::Query;

impl<'de> Deserialize<'de> for Query {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TypeOrTable)
    }
}

/// An untagged enum would do the same, but its errors do not say what is wrong.
struct TypeOrTable;

impl<'de> Visitor<'de> for TypeOrTable {
    type Value = Query;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(r#"a C type such as "cl_uint", or a table such as { type = "cl_mem", nullable = true }"#)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Query, E> {
        Ok(Query { ty: text.parse().map_err(E::custom)?, nullable: false, input: None, sizes: None })
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Query, A::Error> {
        // This is the inherent function that `remote = "Self"` derives.
        Query::deserialize(MapAccessDeserializer::new(map))
    }
}
