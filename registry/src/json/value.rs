//! Stores a value as its C type and its digits, in strings: JSON numbers hold neither NaN nor, for most readers,
//! 64 bits.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::c::Primitive;
use crate::model::Value;

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let numbers = match *self {
            Self::Integer(value, _) => vec![value.to_string()],
            Self::PerPointerWidth { bits32, bits64, .. } => vec![bits32.to_string(), bits64.to_string()],
            Self::Float(value) => vec![format!("{value:?}")],
            Self::Double(value) => vec![format!("{value:?}")],
        };
        serializer.collect_seq([self.ty().to_string()].into_iter().chain(numbers))
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let parts = Vec::<String>::deserialize(deserializer)?;
        parse(&parts).ok_or_else(|| de::Error::custom(format!("{parts:?} is not a C type and a number that it holds")))
    }
}

fn parse(parts: &[String]) -> Option<Value> {
    let (ty, numbers) = parts.split_first()?;
    let ty = Primitive::from_name(ty)?;
    let integer = |text: &str, pointer_bits| text.parse().ok().filter(|&value| ty.holds(value, pointer_bits));
    Some(match (ty, numbers) {
        (Primitive::Float, [number]) => Value::Float(number.parse().ok()?),
        (Primitive::Double, [number]) => Value::Double(number.parse().ok()?),
        (_, [number]) => Value::Integer(integer(number, 32)?, ty),
        (_, [narrow, wide]) => Value::PerPointerWidth { bits32: integer(narrow, 32)?, bits64: integer(wide, 64)?, ty },
        _ => return None,
    })
}
