//! Sets of tie rules.

use crate::setting::linear::Tie;

/// The tie rules that a subject may still be following.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::oracle) struct TieRules([bool; 3]);

impl TieRules {
    pub(in crate::oracle) const ANY: Self = Self([true; 3]);

    pub(super) fn iter(self) -> impl Iterator<Item = Tie> {
        Tie::ALL
            .into_iter()
            .zip(self.0)
            .filter_map(|(rule, is_possible)| is_possible.then_some(rule))
    }

    /// Such as "mistake or plus".
    pub(in crate::oracle) fn names(self) -> String {
        self.iter().map(|rule| rule.to_string()).collect::<Vec<_>>().join(" or ")
    }

    pub(in crate::oracle) fn and(self, other: Self) -> Self {
        Self([0, 1, 2].map(|i| self.0[i] && other.0[i]))
    }

    pub(super) fn or(self, other: Self) -> Self {
        Self([0, 1, 2].map(|i| self.0[i] || other.0[i]))
    }

    pub(in crate::oracle) fn is_empty(self) -> bool {
        self.0 == [false; 3]
    }

    pub(super) fn only(self, keep: impl Fn(Tie) -> bool) -> Self {
        self.and(Self(Tie::ALL.map(keep)))
    }
}
