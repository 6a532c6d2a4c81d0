//! The labels in a file, and which of them is positive.

use std::collections::BTreeMap;

use super::cell::{is_missing, value};
use super::error::{encoding_advice, listed};
use super::{InputError, Source, quoted};
use crate::num::Number;
use crate::setting::linear::Label;

/// A label by its meaning: `1.0` is `+1`, and `Yes` is `yes`. The larger of two is positive.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Meaning {
    Number(Number),
    Word(Vec<u8>),
}

impl Meaning {
    fn of(text: &[u8], number: Option<Number>) -> Self {
        // Bytes that are not UTF-8 have no known letter case, and are compared as they are.
        let word = || str::from_utf8(text).map_or(text.to_vec(), |text| text.to_lowercase().into());
        number.map_or_else(|| Self::Word(word()), Self::Number)
    }
}

/// The distinct values of a column of labels, numbered in the order in which they first occur.
#[derive(Default)]
pub(super) struct Classes {
    pub(super) column: Option<String>,
    numbers: BTreeMap<Meaning, usize>,
    /// Each class as it is first written, and on which line.
    firsts: Vec<(Vec<u8>, u64)>,
    rows: Vec<u32>,
}

impl Classes {
    /// Takes the next row's label, with its value if it is a number.
    pub(super) fn add(
        &mut self,
        text: &[u8],
        number: Option<Number>,
        line: u64,
    ) -> Result<(), String> {
        if number.is_none() && is_missing(text) {
            return Err(format!(
                "{} is no label",
                if text.is_empty() { "an empty cell".to_owned() } else { quoted(text) }
            ));
        }
        let class = *self.numbers.entry(Meaning::of(text, number)).or_insert_with(|| {
            self.firsts.push((text.to_vec(), line));
            self.firsts.len() - 1
        });
        self.rows.push(class as u32);
        Ok(())
    }

    pub(super) fn by_row(&self) -> impl Iterator<Item = usize> + '_ {
        self.rows.iter().map(|&class| class as usize)
    }

    /// The sign of each class.
    pub(super) fn signs(
        &self,
        source: &Source,
        positive: Option<&str>,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Label>, InputError> {
        let all = || listed(self.numbers.values().map(|&class| &self.firsts[class].0));
        let chosen = match (positive.map(str::trim), self.numbers.last_key_value()) {
            (Some(name), _) => {
                let text = name.as_bytes();
                let class = self.numbers.get(&Meaning::of(text, value(text, b'.').ok()));
                let cause = || {
                    let all = all();
                    let name = quoted(name);
                    format!("has no label {name}; its labels are {all}{}", encoding_advice(&all))
                };
                Some(*class.ok_or_else(|| source.error(cause()))?)
            }
            _ if self.firsts.len() > 2 => {
                let cause = format!(
                    "is a third label. The labels are {}; --positive LABEL sets one against the rest",
                    all()
                );
                return Err(self.error(source, 2, &cause));
            }
            (_, Some((Meaning::Number(only), _)))
                if self.firsts.len() == 1 && *only <= Number::ZERO =>
            {
                None
            }
            (_, Some((Meaning::Word(_), &class))) => {
                let name = quoted(&self.firsts[class].0);
                notes.push(format!("the label {name} is taken as +1; --positive names another"));
                Some(class)
            }
            (_, largest) => largest.map(|entry| *entry.1),
        };
        let sign = |class| if Some(class) == chosen { Label::Plus } else { Label::Minus };
        Ok((0..self.firsts.len()).map(sign).collect())
    }

    /// Each row's value as a prediction: all are labels of the file, or else all are −1, 0 or 1.
    pub(super) fn as_predictions(
        &self,
        source: &Source,
        labels: &Self,
        signs: &[Label],
    ) -> Result<Vec<Option<Label>>, InputError> {
        let are_labels = self.numbers.keys().all(|meaning| labels.numbers.contains_key(meaning));
        let mut by_class = vec![None; self.firsts.len()];
        for (meaning, &class) in &self.numbers {
            by_class[class] = match meaning {
                _ if are_labels => labels.numbers.get(meaning).map(|&label| signs[label]),
                Meaning::Number(sign) if matches!(sign.to_integer(), Some(-1..=1)) => {
                    Label::try_from(sign.clone()).ok()
                }
                _ => {
                    let is_foreign = |entry: &(&Meaning, _)| !labels.numbers.contains_key(entry.0);
                    let class = self
                        .numbers
                        .iter()
                        .filter(is_foreign)
                        .map(|entry| *entry.1)
                        .min()
                        .unwrap_or(class);
                    let cause =
                        "is no label of this file; predictions are all labels, or all -1, 0 or 1";
                    return Err(self.error(source, class, cause));
                }
            };
        }
        Ok(self.by_row().map(|class| by_class[class]).collect())
    }

    fn error(&self, source: &Source, class: usize, cause: &str) -> InputError {
        let (text, line) = &self.firsts[class];
        let error = source.error(format!("{} {cause}", quoted(text))).in_row(*line);
        self.column.iter().fold(error, |error, column| error.in_column(column))
    }
}
