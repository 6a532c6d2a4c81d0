//! The messages of the wire protocol: one JSON object to a line. Unknown keys are ignored.
//!
//! ```
//! use regretcheck::io::wire::{Reply, Request};
//! use regretcheck::oracle::{Feedback, Play};
//!
//! let update = Request::parse(br#"{"type":"update","y":0.5}"#)?;
//! assert_eq!(update, Request::Update(Feedback::Outcome(0.5)));
//! assert_eq!(Reply::Play(Play::prediction(0.25)).to_string(), r#"{"type":"play","prediction":0.25}"#);
//! # Ok::<(), String>(())
//! ```

use std::fmt;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::quoted;
use crate::oracle::{Feedback, Play, Precision, Start};

/// The version of the protocol that this release speaks.
pub const PROTOCOL: u64 = 1;

/// A message to a subject.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Request {
    /// The first message.
    Hello {
        /// The version.
        protocol: u64,
    },
    /// Begins a run, and ends any other.
    Start(Start),
    /// Asks for a play.
    Predict {
        /// The advice or the instance.
        #[serde(skip_serializing_if = "Option::is_none")]
        x: Option<Vec<f64>>,
    },
    /// Ends a round. It gets no reply.
    Update(Feedback),
}

/// A message from a subject.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Reply {
    /// The answer to `hello`.
    Hello {
        /// The version.
        protocol: u64,
        /// What the subject computes in.
        precision: Precision,
    },
    /// It takes on the run.
    Ready,
    /// It skips the run.
    Unsupported,
    /// The answer to `predict`. It holds NaN where the line has `NaN`, `Infinity` or `null`.
    Play(Play),
}

/// The keys of a line.
struct Keys(Map<String, Value>);

impl Keys {
    /// The keys and the type.
    fn parse(line: &[u8]) -> Result<(Self, String), String> {
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
        let value = serde_json::from_slice(line).or_else(|cause| {
            serde_json::from_str(&with_nulls(&String::from_utf8_lossy(line))).map_err(|_| cause)
        });
        let Value::Object(keys) = value.map_err(|cause| format!("is not JSON ({cause})"))? else {
            return Err("is not a JSON object".to_owned());
        };
        let keys = Self(keys);
        let name = keys.get("type", "a string")?.ok_or("has no \"type\"")?;
        Ok((keys, name))
    }

    fn get<T: DeserializeOwned>(&self, key: &str, wanted: &str) -> Result<Option<T>, String> {
        let value = self.0.get(key).map(Option::deserialize).transpose();
        value.map(Option::flatten).map_err(|_| format!("has a {key:?} that is not {wanted}"))
    }

    fn protocol(&self) -> Result<u64, String> {
        self.get("protocol", "a whole number")?.ok_or("has no \"protocol\"".to_owned())
    }

    /// Some languages write a whole number as `1.0`.
    fn action(&self) -> Result<Option<usize>, String> {
        match self.get::<f64>("action", "a number")? {
            Some(action) if action < 0.0 || action.fract() != 0.0 => {
                Err("has an \"action\" that is not a whole number from 0".to_owned())
            }
            action => Ok(action.map(|action| action as usize)),
        }
    }
}

/// The line with `null`, which is what JavaScript writes, for other languages' non-finite numbers.
fn with_nulls(line: &str) -> String {
    let is_separator = |letter: char| ",:[]{}".contains(letter);
    let replaced = |piece: &str| {
        let word = piece.trim_end_matches(is_separator);
        match word.trim().parse::<f64>() {
            Ok(value) if !value.is_finite() => format!("null{}", &piece[word.len()..]),
            _ => piece.to_owned(),
        }
    };
    line.split_inclusive(is_separator).map(replaced).collect()
}

impl Request {
    /// Reads one line.
    ///
    /// # Errors
    /// What is wrong with it, in words that follow "the line".
    pub fn parse(line: &[u8]) -> Result<Self, String> {
        let (keys, name) = Keys::parse(line)?;
        let list = "a list of finite numbers";
        Ok(match name.as_str() {
            "hello" => Self::Hello { protocol: keys.protocol()? },
            "start" => Self::Start(
                serde_json::from_value(keys.0.into())
                    .map_err(|cause| format!("is no start: {cause}"))?,
            ),
            "predict" => Self::Predict { x: keys.get("x", list)? },
            "update" => {
                let (y, losses) = (keys.get("y", "a number")?, keys.get("losses", list)?);
                Self::Update(match (y, losses, keys.action()?.zip(keys.get("loss", "a number")?)) {
                    (_, _, Some((action, loss))) => Feedback::Bandit { action, loss },
                    (Some(y), ..) => Feedback::Outcome(y),
                    (_, Some(losses), _) => Feedback::Losses(losses),
                    _ => Err("has no \"y\", no \"losses\", and no \"action\" with its \"loss\"")?,
                })
            }
            other => Err(format!("has the unknown type {}", quoted(other)))?,
        })
    }
}

impl Reply {
    /// Reads one line.
    ///
    /// # Errors
    /// What is wrong with it, in words that follow "the line".
    pub fn parse(line: &[u8]) -> Result<Self, String> {
        let (keys, name) = Keys::parse(line)?;
        Ok(match name.as_str() {
            "hello" => Self::Hello {
                protocol: keys.protocol()?,
                precision: keys.get("precision", "\"f64\" or \"f32\"")?.unwrap_or_default(),
            },
            "ready" => Self::Ready,
            "unsupported" => Self::Unsupported,
            "play" => {
                let or_nan = |value: Option<f64>| value.unwrap_or(f64::NAN);
                let prediction = keys.get("prediction", "a number")?;
                let weights: Option<Vec<_>> = keys.get("weights", "a list of numbers")?;
                Self::Play(Play {
                    prediction: keys.0.contains_key("prediction").then(|| or_nan(prediction)),
                    weights: weights.map(|weights| weights.into_iter().map(or_nan).collect()),
                    action: keys.action()?,
                })
            }
            other => Err(format!("has the unknown type {}", quoted(other)))?,
        })
    }
}

fn write_line(message: &impl Serialize, out: &mut fmt::Formatter<'_>) -> fmt::Result {
    out.write_str(&serde_json::to_string(message).map_err(|_| fmt::Error)?)
}

/// The line, without its end.
impl fmt::Display for Request {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_line(self, out)
    }
}

/// The line, without its end.
impl fmt::Display for Reply {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_line(self, out)
    }
}

/// The next line that is not blank, cut off just past the limit. It is empty at the end.
#[cfg(feature = "cli")]
pub(crate) fn next_line(input: &mut impl std::io::BufRead) -> std::io::Result<Vec<u8>> {
    use crate::limits::wire::LINE_BYTES;
    use std::io::{BufRead, Read};

    let mut line = Vec::new();
    while input.take(LINE_BYTES as u64 + 1).read_until(b'\n', &mut line)? > 0 {
        if line.len() > LINE_BYTES || !line.trim_ascii().is_empty() {
            break;
        }
        line.clear();
    }
    Ok(line)
}
