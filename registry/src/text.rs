//! The types that files hold as strings.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::c::{CType, Declaration, Expression, Signature};
use crate::model::Version;
use crate::pin::Tag;

macro_rules! stored_as_text {
    ($($ty:ty),*) => {$(
        impl Serialize for $ty {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $ty {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
            }
        }
    )*};
}

stored_as_text!(CType, Declaration, Expression, Signature, Tag, Version);
