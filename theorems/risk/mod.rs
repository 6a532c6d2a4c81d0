//! From mistakes to risk.
//!
//! n examples are drawn independently from a distribution of finite support, so every risk is a
//! rational. Hₜ is a classifier's hypothesis after t of them, and M counts its mistakes.

mod average_risk;
mod average_risk_as_printed;
mod bernstein;
mod ensemble_selection;
mod finite_class;
mod risk_martingale;

use super::slides::Stated;

pub(super) const ALL: &[Stated] = &[
    Stated::Claim(&risk_martingale::RiskMartingale),
    Stated::Claim(&bernstein::Bernstein),
    Stated::Claim(&average_risk::AverageRisk),
    Stated::Claim(&ensemble_selection::EnsembleSelection),
    Stated::Claim(&finite_class::FiniteClass),
    Stated::Claim(&average_risk_as_printed::AverageRiskAsPrinted),
];

/// What nearly every file here uses.
mod prelude {
    pub(super) use crate::theorems::sources;
    pub(super) use serde::{Deserialize, Serialize};

    pub(super) use crate::adversary::risk::*;
    pub(super) use crate::claim::confidence::runs_for_tail;
    pub(super) use crate::claim::risk::*;
    pub(super) use crate::claim::tail::{confidence, failure, tail_at_most};
    pub(super) use crate::claim::{Case, Claim, Draw, Judge, Origin, Statement, Stop};
    pub(super) use crate::claim::{at_most, equal};
    pub(super) use crate::learner::risk::*;
    pub(super) use crate::num::{Field, Number, Rational, Real};
    pub(super) use crate::setting::risk::*;
}
