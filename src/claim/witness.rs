use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::phases::{Phase, phases};
use super::{pattern, upgrade};
use crate::limits::WITNESS_BYTES;

/// The format that lists every round.
const FORMAT: u64 = 1;
/// The format that has `phases` in place of `rounds`, and is otherwise the same.
const COMPACT_FORMAT: u64 = 2;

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

    /// Replaces the stored value of a parameter, or of something that was chosen once.
    #[cfg(feature = "cli")]
    pub(crate) fn set(&mut self, name: &str, value: &crate::setting::Value) -> Result<(), String> {
        let is_game = self.case.contains_key("for");
        let has_name = |key: &&str| self.get(key).is_some_and(|keys| keys.get(name).is_some());
        // A game's learner refuses a name that is none of its parameters.
        let key = ["for", "setup"].into_iter().find(has_name).or(is_game.then_some("setup"));
        let keys = key.and_then(|key| self.case.get_mut(key)?.as_object_mut());
        let keys = keys.ok_or_else(|| format!("it stores no value called {name:.60}"))?;
        keys.insert(name.to_owned(), json!(value));
        Ok(())
    }

    /// The id of the claim.
    pub fn claim(&self) -> &str {
        &self.claim
    }

    /// One key of the case, such as `setup` or `rounds`.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.case.get(key)
    }

    /// Each key of the case, with its value.
    #[cfg(feature = "cli")]
    pub(crate) fn keys(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.case.iter()
    }

    /// A heading and a short text for each key of the case. A file's text and plays are left out.
    #[cfg(feature = "cli")]
    pub(crate) fn outline(&self) -> impl Iterator<Item = (String, String)> {
        let keys = self.keys().filter(|(key, _)| !["file", "plays"].contains(&key.as_str()));
        let keys = keys.filter(|(_, value)| value.as_object().is_none_or(|keys| !keys.is_empty()));
        keys.map(|(key, value)| match (key.as_str(), value) {
            ("rounds", Value::Array(rounds)) => {
                let plural = if rounds.len() == 1 { "" } else { "s" };
                (format!("{} round{plural}", rounds.len()), pattern::pattern(rounds))
            }
            (_, Value::Object(keys)) => (key.clone(), pattern::keys(keys)),
            _ => (key.clone(), pattern::value(value)),
        })
    }

    /// The rounds, if the case is a game.
    pub(crate) fn rounds(&self) -> Option<&[Value]> {
        self.get("rounds")?.as_array().map(Vec::as_slice)
    }

    /// The rounds in a line or two, such as `[(0,1), (1,0)] × 356, then (0,1) × 49`.
    pub(crate) fn pattern(&self) -> Option<String> {
        self.rounds().map(pattern::pattern)
    }

    /// The same case with each repeated block of rounds written once, as the catalogue stores it.
    #[must_use]
    pub fn compact(&self) -> Self {
        let Some(rounds) = self.rounds() else { return self.clone() };
        let stored = |Phase { block, repeats }| json!({"repeats": repeats, "rounds": block});
        let phases: Value = phases(rounds).into_iter().map(stored).collect();
        self.clone().with_key(COMPACT_FORMAT, ["rounds", "phases"], phases)
    }

    /// The witness in this text, of any format and release, with every round listed.
    pub(crate) fn read(json: &str) -> Result<Self, String> {
        let mut witness = Self::listed(json)?;
        if let Some(upgrade) = upgrade::of(&witness.claim).filter(|_| witness.get("file").is_none())
        {
            upgrade(&witness.claim, &mut witness.case)?;
        }
        Ok(witness)
    }

    fn listed(json: &str) -> Result<Self, String> {
        Head::of(json)?;
        let witness: Self = serde_json::from_str(&with_quoted_numbers(json)).map_err(malformed)?;
        if witness.format == FORMAT {
            return Ok(witness);
        }
        let phases = witness.get("phases").ok_or("a witness of format 2 needs \"phases\"")?;
        let phases = Vec::<StoredPhase>::deserialize(phases).map_err(malformed)?;
        // A value in memory takes some thirty times the bytes of its text.
        let bytes = phases.iter().map(StoredPhase::bytes).fold(0, u64::saturating_add);
        if bytes > WITNESS_BYTES / 16 {
            let limit = WITNESS_BYTES >> 24;
            return Err(format!("its phases stand for more than {limit} MiB of rounds"));
        }
        let rounds = phases.iter().flat_map(|StoredPhase { repeats, rounds }| {
            rounds.iter().cycle().take(rounds.len() * *repeats as usize).cloned()
        });
        Ok(witness.with_key(FORMAT, ["phases", "rounds"], rounds.collect()))
    }

    /// The text in the one form from which cases are read: every round listed, every number exact.
    pub(crate) fn spelled_out(json: &str) -> Result<Cow<'_, str>, String> {
        match Head::of(json) {
            Ok(head) if head.format == COMPACT_FORMAT || upgrade::of(&head.claim).is_some() => {
                Ok(Self::read(json)?.to_string().into())
            }
            _ => Ok(with_quoted_numbers(json)),
        }
    }

    /// The id in the text of a witness, without holding its case in memory.
    pub(crate) fn claim_in(json: &str) -> Result<String, String> {
        Head::of(json).map(|head| head.claim)
    }

    /// In another format, with the key `new` in the place of `old`.
    fn with_key(mut self, format: u64, [old, new]: [&str; 2], value: Value) -> Self {
        let place = self.case.keys().position(|key| key == old).unwrap_or(0);
        self.case.shift_remove(old);
        self.case.shift_remove(new);
        self.case.shift_insert(place.min(self.case.len()), new.to_owned(), value);
        Self { format, ..self }
    }
}

#[derive(Deserialize)]
struct Head {
    format: u64,
    claim: String,
}

impl Head {
    fn of(json: &str) -> Result<Self, String> {
        let head: Self = serde_json::from_str(json).map_err(malformed)?;
        match head.format {
            FORMAT | COMPACT_FORMAT => Ok(head),
            other => Err(format!(
                "this release reads witnesses of format {FORMAT} and {COMPACT_FORMAT}, not {other}"
            )),
        }
    }
}

fn malformed(cause: serde_json::Error) -> String {
    format!("not a witness: {cause}")
}

#[derive(Deserialize)]
struct StoredPhase {
    repeats: u64,
    rounds: Vec<Value>,
}

impl StoredPhase {
    fn bytes(&self) -> u64 {
        let block: usize = self.rounds.iter().map(|round| round.to_string().len() + 1).sum();
        self.repeats.saturating_mul(block as u64)
    }
}

/// The text with quotes around each bare number that a JSON reader would round to a double.
fn with_quoted_numbers(json: &str) -> Cow<'_, str> {
    let mut quoted = String::new();
    let mut copied = 0;
    let mut at = 0;
    let bytes = json.as_bytes();
    while let Some(&byte) = bytes.get(at) {
        let start = at;
        at += 1;
        if byte == b'"' {
            while let Some(&byte) = bytes.get(at) {
                at += 1 + usize::from(byte == b'\\');
                if byte == b'"' {
                    break;
                }
            }
        } else if byte == b'-' || byte.is_ascii_digit() {
            at += bytes[at..].iter().take_while(|byte| b"0123456789.eE+-".contains(byte)).count();
            let number = &json[start..at];
            if number.parse::<i64>().is_err() && number.parse::<u64>().is_err() {
                quoted.extend([&json[copied..start], "\"", number, "\""]);
                copied = at;
            }
        }
    }
    if copied == 0 { json.into() } else { (quoted + &json[copied..]).into() }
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
