use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// The format number of the witnesses that this release writes, and the newest that it reads.
const FORMAT: u64 = 1;

/// A stored case: the claim's id and the case's values, never a seed.
///
/// `Display` gives the text of the file, with one round to a line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Witness {
    format: u64,
    claim: String,
    #[serde(flatten)]
    case: Map<String, Value>,
}

impl Witness {
    pub(crate) fn new(claim: &str, case: Value) -> Self {
        let case = match case {
            Value::Object(keys) => keys,
            other => Map::from_iter([("case".to_owned(), other)]),
        };
        Self { format: FORMAT, claim: claim.to_owned(), case }
    }

    /// Adds a key in front of the case's own.
    pub(crate) fn prepend(&mut self, key: &str, value: Value) {
        self.case.shift_insert(0, key.to_owned(), value);
    }

    /// The id of the claim.
    pub fn claim(&self) -> &str {
        &self.claim
    }

    /// One key of the case, such as `setup` or `rounds`.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.case.get(key)
    }

    /// The id in the text of a witness, without holding its case in memory.
    pub(crate) fn claim_in(json: &str) -> Result<String, String> {
        #[derive(Deserialize)]
        struct Head {
            format: u64,
            claim: String,
        }
        let head: Head =
            serde_json::from_str(json).map_err(|cause| format!("not a witness: {cause}"))?;
        match head.format {
            FORMAT => Ok(head.claim),
            other => Err(format!("this release reads witnesses of format {FORMAT}, not {other}")),
        }
    }
}

impl fmt::Display for Witness {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{{\"format\": {}, \"claim\": {}", self.format, Value::from(&*self.claim))?;
        for (key, value) in &self.case {
            write!(out, ",\n {}: ", Value::from(&**key))?;
            match value.as_array().filter(|items| items.first().is_some_and(Value::is_object)) {
                Some(items) => {
                    for (at, item) in items.iter().enumerate() {
                        write!(out, "{}\n  {item}", if at == 0 { '[' } else { ',' })?;
                    }
                    out.write_str("]")?;
                }
                None => write!(out, "{value}")?,
            }
        }
        out.write_str("}")
    }
}
