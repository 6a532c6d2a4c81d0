//! Small random changes to numbers, for searches.

use super::Draw;
use crate::num::Number;

impl Draw<'_> {
    /// A factor around 1: mostly close, and now and then as far as 8 or 1/8.
    pub(crate) fn factor(&mut self) -> f64 {
        pxfm::f_exp((2.0 * self.double() - 1.0) * self.pick(&[0.02, 0.1, 0.3, 0.7, 2.1]))
    }

    /// Another count of at least 1.
    pub(crate) fn nudged_count(&mut self, count: usize) -> usize {
        match (count as f64 * self.factor()).round() as usize {
            same if same == count && self.one_in(2) => count + 1,
            same if same == count => count.saturating_sub(1).max(1),
            other => other.max(1),
        }
    }
}

/// A decimal of so many significant digits near `value`, which keeps witnesses readable.
pub(crate) fn rounded(value: f64, digits: usize) -> Number {
    format!("{value:.*e}", digits.saturating_sub(1)).parse().unwrap_or(Number::ONE)
}
