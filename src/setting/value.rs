//! The values of parameters, and of whatever else is chosen once for a game.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{IntoDeserializer, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::num::Number;

/// Values by name.
pub type Values = BTreeMap<String, Value>;

/// The value of a parameter or of a comparator.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Value {
    /// An exact number.
    Number(Number),
    /// An exact number for each expert or coordinate.
    List(Vec<Number>),
    /// A formula such as `sqrt(ln(N)/n)`, or a word such as `anytime`.
    Text(String),
}

impl Value {
    /// The numbers in it: one, a list, or none for a text.
    pub fn numbers(&self) -> &[Number] {
        match self {
            Self::Number(number) => std::slice::from_ref(number),
            Self::List(numbers) => numbers,
            Self::Text(_) => &[],
        }
    }
}

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        Self::Number(number)
    }
}

/// Reads `1/2` as a number, `[1/4, 3/4]` as a list, and anything else as a text.
impl From<&str> for Value {
    fn from(text: &str) -> Self {
        let text = text.trim();
        let list = || {
            let items = text.strip_prefix('[')?.strip_suffix(']')?.split(',');
            items.map(|item| item.trim().parse().ok()).collect::<Option<_>>().map(Self::List)
        };
        let exact = text.parse().ok().map(Self::Number).or_else(list);
        exact.unwrap_or_else(|| Self::Text(text.to_owned()))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(out),
            Self::List(numbers) => {
                let items: Vec<_> = numbers.iter().map(Number::to_string).collect();
                write!(out, "[{}]", items.join(", "))
            }
            Self::Text(text) => out.pad(text),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Any;
        impl<'de> Visitor<'de> for Any {
            type Value = Value;

            fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.write_str("a number, a list of numbers or a formula")
            }

            fn visit_str<E>(self, text: &str) -> Result<Value, E> {
                Ok(text.into())
            }

            fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
                Ok(Value::Number(value.into()))
            }

            fn visit_u64<E: serde::de::Error>(self, value: u64) -> Result<Value, E> {
                Number::deserialize(value.into_deserializer()).map(Value::Number)
            }

            fn visit_f64<E: serde::de::Error>(self, value: f64) -> Result<Value, E> {
                Number::deserialize(value.into_deserializer()).map(Value::Number)
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Value, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(list)).map(Value::List)
            }
        }
        deserializer.deserialize_any(Any)
    }
}
