//! What a search has tried, so that a pass can say what it covers.

use std::fmt;

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::adversary::rounded;

/// A value within this share of an end of its span lies at that end.
const EDGE: f64 = 0.03;
/// The rounds from this share of the longest game on are its last.
const LAST_ROUNDS: f64 = 0.9;

/// The least and the greatest value tried of `rounds`, `size` and each parameter.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Coverage(Vec<(String, [f64; 2])>);

impl Coverage {
    /// The least and the greatest value tried under this name.
    pub fn get(&self, name: &str) -> Option<[f64; 2]> {
        self.0.iter().find(|(known, _)| known == name).map(|(_, span)| *span)
    }

    pub(super) fn include(&mut self, name: &str, value: f64) {
        match self.0.iter_mut().find(|(known, _)| known == name) {
            _ if !value.is_finite() => {}
            Some((_, [least, most])) => {
                *least = least.min(value);
                *most = most.max(value);
            }
            None => self.0.push((name.to_owned(), [value; 2])),
        }
    }

    pub(super) fn include_game(&mut self, rounds: usize, size: usize) {
        self.include("rounds", rounds as f64);
        self.include("size", size as f64);
    }

    pub(super) fn merge(&mut self, other: &Self) {
        for (name, span) in &other.0 {
            for end in span.iter() {
                self.include(name, *end);
            }
        }
    }

    /// A note for each way in which the closest case, measured alone, lies at an edge.
    pub(super) fn edges(&self, closest: &Self) -> Vec<String> {
        let note = |(name, [least, most]): &(String, [f64; 2])| {
            let [low, high] = closest.get(name)?;
            let is_near = |value: f64, end: f64| (value - end).abs() <= EDGE * end.abs();
            let (value, edge) = match name.as_str() {
                "rounds" if high >= LAST_ROUNDS * most => {
                    return Some(format!(
                        "the closest case lies at the edge of the scope, in round {high} of at most \
                         {most}. A longer game may break the bound: try --rounds {}",
                        most * 10.0
                    ));
                }
                _ if is_near(*least, *most) => return None,
                "rounds" => return None,
                _ if is_near(high, *most) => (high, "greatest"),
                "size" => return None,
                _ if is_near(low, *least) => (low, "least"),
                _ => return None,
            };
            let value = short(value);
            Some(format!(
                "the closest case lies at the edge of the scope: {name} = {value} is about the \
                 {edge} tried"
            ))
        };
        self.0.iter().filter_map(note).collect()
    }
}

fn short(value: f64) -> String {
    if value.fract() == 0.0 && value.abs() < 1e9 {
        value.to_string()
    } else {
        rounded(value, 4).to_string()
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let span = |(name, [least, most]): &(String, [f64; 2])| {
            if least == most {
                format!("{name} {}", short(*least))
            } else {
                format!("{name} {} to {}", short(*least), short(*most))
            }
        };
        out.write_str(&self.0.iter().map(span).collect::<Vec<_>>().join(", "))
    }
}

impl Serialize for Coverage {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(self.0.len()))?;
        for (name, span) in &self.0 {
            match name.as_str() {
                "rounds" | "size" => map.serialize_entry(name, &span.map(|count| count as u64))?,
                _ => map.serialize_entry(name, span)?,
            }
        }
        map.end()
    }
}
