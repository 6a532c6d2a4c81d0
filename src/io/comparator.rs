//! A user's own comparator: a list of numbers, or `index:value` pairs.

use super::cell::{Look, look};
use super::lines::Lines;
use super::{Dataset, InputError, Source, libsvm, quoted};
use crate::learner::Learner;
use crate::learner::linear::MistakeDriven;
use crate::num::Number;
use crate::setting::linear::{Term, Vector};
use crate::setting::{Setup, Value};

impl Dataset {
    /// Reads a comparator for this data, as the `u` of a claim: a weight for each feature and then
    /// the intercept, or for the kernel Perceptron a coefficient for each example.
    ///
    /// # Errors
    /// At the first flaw, or if the count is wrong.
    pub fn comparator(
        &self,
        source: &Source,
        learner: &Learner,
        setup: &Setup,
    ) -> Result<Value, InputError> {
        let kind = MistakeDriven::of(learner);
        if kind == Some(MistakeDriven::Kernel) {
            let alphas = read(source, self.examples.len(), 1, "one for each example")?;
            let term = |(at, alpha): (usize, &Number)| Term {
                alpha: alpha.clone(),
                z: setup.instance(&self.examples[at].x),
            };
            return Ok(Value::Expansion { expansion: alphas.entries().map(term).collect() });
        }
        let meaning = if setup.intercept {
            "one for each feature and then the intercept"
        } else {
            "one for each feature"
        };
        let u = read(source, self.size + usize::from(setup.intercept), self.first_index, meaning)?;
        let u = setup.doubled(&u, kind == Some(MistakeDriven::Winnow));
        Ok(Value::of_vector(u, setup.dimension()))
    }
}

fn read(
    source: &Source,
    size: usize,
    first_index: usize,
    meaning: &str,
) -> Result<Vector, InputError> {
    let mut lines = Lines::new(source);
    let mut entries = Vec::new();
    let mut listed = 0;
    while lines.advance()? {
        let text = lines.text().split(|&byte| byte == b'#').next().unwrap_or_default();
        let point = if text.contains(&b';') && text.contains(&b',') { b',' } else { b'.' };
        let is_gap =
            |byte: &u8| *byte != point && (byte.is_ascii_whitespace() || b",;[]\"".contains(byte));
        let words = text.split(is_gap).filter(|word| !word.is_empty());
        let is_heading = |word: &[u8]| look(word) == Look::Word && !word.contains(&b':');
        if entries.is_empty() && words.clone().next().is_some_and(is_heading) {
            continue;
        }
        for word in words {
            let entry = if word.contains(&b':') {
                libsvm::pair(word).and_then(|(index, value)| {
                    let index = index.checked_sub(first_index).filter(|index| *index < size);
                    let last = size - 1 + first_index;
                    let cause =
                        || format!("{} has an index outside {first_index} to {last}", quoted(word));
                    Ok((index.ok_or_else(cause)?, value))
                })
            } else {
                listed += 1;
                let value = Number::parse(word, point);
                value
                    .map(|value| (listed - 1, value))
                    .map_err(|cause| format!("{} {cause}", quoted(word)))
            };
            entries.push(entry.map_err(|cause| lines.error(cause))?);
            if entries.len() > size {
                return Err(lines.error(format!("has more than {size} numbers, {meaning}")));
            }
        }
    }
    if entries.is_empty() || (listed > 0 && listed != size) {
        return Err(source.error(format!("has {listed} numbers and needs {size}, {meaning}")));
    }
    Vector::sparse(entries).ok_or_else(|| source.error("gives an index twice"))
}
