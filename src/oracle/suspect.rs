//! The departures that may each become a finding, and which of them are one fault.

use std::rc::Rc;

use super::Kind;
use super::diagnose::Diagnosis;
use super::phase::Phase;
use super::record::{Departure, Record, Symptom};
use super::script::Script;

/// The first departure of its symptom.
pub(super) struct Suspect {
    pub(super) scenario: &'static str,
    pub(super) departure: Departure,
    pub(super) record: Rc<Record>,
    /// The runs before it in the same process.
    pub(super) earlier: Vec<Rc<Script>>,
    /// Its cause, once that has been looked for.
    pub(super) diagnosis: Diagnosis,
    /// Whether a fault that the user accepts reproduces its whole run.
    pub(super) is_accepted: bool,
}

impl Suspect {
    /// Whether another one would add nothing to this one, even before their causes are known.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        let marks = |Self { departure, diagnosis, .. }: &Self| {
            (departure.symptom, departure.breaks_invariant(), diagnosis.id)
        };
        marks(self) == marks(other)
    }

    /// The symptom, where a first round that begins a wrong run counts as an ordinary one.
    fn class(&self) -> Symptom {
        match self.departure.symptom {
            (kind, Phase::FirstRound) if self.record.wrong > 2 => (kind, Phase::Ordinary),
            symptom => symptom,
        }
    }

    /// Whether the other one is best taken for a further sign of this one's fault.
    fn accounts_for(&self, other: &Self) -> bool {
        let (kind, phase) = self.class();
        let (other_kind, other_phase) = other.class();
        let is_about_values = |kind| matches!(kind, Kind::Mismatch | Kind::NotFinite);
        let is_extreme = |(kind, phase): Symptom| {
            phase > Phase::Ordinary && (is_about_values(kind) || kind == Kind::Crash)
        };
        let are_extreme = is_extreme(self.class()) && is_extreme(other.class());
        // An unknown fault that shows on ordinary input may cause anything later.
        let is_plain = kind == Kind::Mismatch
            && (phase == Phase::Ordinary
                || phase == Phase::FirstRound && self.diagnosis.id.is_none());
        match other.diagnosis.id {
            Some(id) => self.diagnosis.id == Some(id) && self.is_accepted == other.is_accepted,
            // An overflow ends in an error in some runs, which leaves no play to reproduce.
            None if self.is_accepted => are_extreme && other_kind == Kind::Crash,
            None if is_plain => {
                is_about_values(other_kind) || other_kind == Kind::Tie || is_extreme(other.class())
            }
            None => {
                are_extreme
                    || kind == other_kind && (phase == other_phase || phase == Phase::Ordinary)
            }
        }
    }
}

/// Keeps one suspect for each fault, in the order in which they showed. One with a known cause is
/// preferred, then one that breaks a plain rule of distributions, and then the least extreme one.
pub(super) fn distinct(all: Vec<Suspect>) -> Vec<Suspect> {
    let mut ranked: Vec<_> = all.into_iter().enumerate().collect();
    ranked.sort_by_key(|(_, suspect)| {
        let (kind, phase) = suspect.class();
        let is_unknown = suspect.diagnosis.id.is_none();
        let is_subtle = !suspect.departure.breaks_invariant();
        is_unknown.then_some((kind != Kind::Mismatch, phase > Phase::Ordinary, is_subtle, phase))
    });
    let mut kept: Vec<(usize, Suspect)> = Vec::new();
    for (at, suspect) in ranked {
        if !kept.iter().any(|(_, known)| known.accounts_for(&suspect)) {
            kept.push((at, suspect));
        }
    }
    kept.sort_by_key(|(at, _)| *at);
    kept.into_iter().map(|(_, suspect)| suspect).collect()
}
