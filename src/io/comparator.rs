//! A user's own comparator: a list of numbers, or `index:value` pairs.

use super::cell::{Look, look};
use super::lines::Lines;
use super::{Dataset, InputError, Source, libsvm, quoted};
use crate::num::Number;
use crate::setting::linear::{Algorithm, Comparator, Setup, Vector};

impl Dataset {
    /// Reads a comparator for this data: a weight for each feature and then the intercept, or
    /// with a kernel a coefficient for each example.
    ///
    /// # Errors
    /// At the first flaw, or if the count is wrong.
    pub fn comparator(&self, source: &Source, setup: &Setup) -> Result<Comparator, InputError> {
        if matches!(setup.algorithm, Algorithm::Kernel(_)) {
            let alphas = read(source, self.examples.len(), 1, "one for each example")?;
            let terms =
                alphas.entries().map(|(at, alpha)| (alpha.clone(), self.examples[at].x.clone()));
            return Ok(Comparator::Expansion(terms.collect()));
        }
        self.weights(source, setup.intercept).map(Comparator::Weights)
    }

    fn weights(&self, source: &Source, has_intercept: bool) -> Result<Vector, InputError> {
        let meaning = if has_intercept {
            "one for each feature and then the intercept"
        } else {
            "one for each feature"
        };
        read(source, self.size + usize::from(has_intercept), self.first_index, meaning)
    }

    /// The same weights as the `u` of a theorem file.
    #[cfg(feature = "cli")]
    pub(crate) fn dense_comparator(
        &self,
        source: &Source,
        setup: &crate::setting::Setup,
    ) -> Result<crate::setting::Value, InputError> {
        let mut u = vec![Number::ZERO; setup.dimension()];
        for (at, weight) in self.weights(source, setup.intercept)?.entries() {
            u[at] = weight.clone();
        }
        Ok(crate::setting::Value::List(u))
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
