//! Words that keep a simulation's verdict apart from a certified one.

use crate::claim::Evidence;
use crate::engine::Check;

pub(super) const CHANCE_OF_ERROR: &str =
    "Its chance of error is at most 10⁻⁶ for each game that was simulated.";

/// A heading for the `verdicts` of these checks, which says what they rest on.
pub(super) fn verdicts_heading<'a>(
    checks: impl IntoIterator<Item = &'a Check>,
    verdicts: &str,
) -> String {
    let (simulated, others): (Vec<&Check>, Vec<&Check>) =
        checks.into_iter().partition(|check| check.evidence == Evidence::Statistical);
    match (simulated.is_empty(), others.is_empty()) {
        (true, _) => format!("Certified {verdicts}"),
        (false, true) => format!("Statistical {verdicts}"),
        (false, false) => format!("Certified and statistical {verdicts}"),
    }
}
