//! The search for any claim at all: over the choices that its generator draws.

use super::climb::Space;
use super::search::search;
use super::{Coverage, Found, Hunt};
use crate::claim::{Draw, Entry, Estimate, Trial};
use crate::engine::Progress;
use crate::learner::Fault;
use crate::num::{Expr, Number};
use crate::setting::Game;
use crate::setting::matrix::{Contest, Parameters};
use crate::setting::risk::Training;

/// Bytes of choices in a plan.
const LENGTH: usize = 512;

#[derive(Clone)]
enum Plan {
    Landmark(usize),
    Choices(Vec<u8>),
}

struct Choices<'a> {
    claim: &'a dyn Entry,
    landmarks: Vec<Trial<'a>>,
}

pub(super) fn hunt(
    claim: &dyn Entry,
    plan: &Hunt,
    progress: &dyn Progress,
) -> Result<Found, Fault> {
    search(&[Choices { claim, landmarks: claim.landmark_trials() }], plan, progress)
}

impl<'a> Space<'a> for Choices<'a> {
    type Plan = Plan;

    fn openings(&self, _: &mut Draw) -> Vec<Plan> {
        (0..self.landmarks.len()).map(Plan::Landmark).collect()
    }

    fn fresh(&self, draw: &mut Draw) -> Plan {
        Plan::Choices((0..LENGTH).map(|_| draw.below(256) as u8).collect())
    }

    fn varied(&self, plan: &Plan, draw: &mut Draw) -> Plan {
        let Plan::Choices(bytes) = plan else { return self.fresh(draw) };
        let mut bytes = bytes.clone();
        for _ in 0..draw.length(1..=6) {
            // Early choices set the shape of a case, so they are varied most.
            let byte = &mut bytes[draw.length(0..=LENGTH - 1)];
            let options = [byte.wrapping_add(1), byte.wrapping_sub(1), 0, draw.below(256) as u8];
            *byte = draw.pick(&options);
        }
        Plan::Choices(bytes)
    }

    fn attempt(&self, plan: &Plan) -> Option<(Trial<'a>, Estimate)> {
        Some(super::estimated(match plan {
            Plan::Landmark(at) => self.landmarks.get(*at)?.clone(),
            Plan::Choices(bytes) => self.claim.generated(&mut Draw::from_bytes(bytes)),
        }))
    }

    fn measure(&self, trial: &Trial, coverage: &mut Coverage) {
        if let Some(contest) = trial.case::<Contest>() {
            coverage.include_game(contest.horizon, contest.actions());
            let Parameters { delta, eta, gamma, .. } = &contest.parameters;
            let constant = |formula: &Option<Expr>| formula.as_ref()?.evaluate(&|_| None).ok();
            let delta = delta.as_ref().map(Number::to_f64);
            for (name, value) in
                [("delta", delta), ("eta", constant(eta)), ("gamma", constant(gamma))]
            {
                if let Some(value) = value {
                    coverage.include(name, value);
                }
            }
        } else if let Some(training) = trial.case::<Training>() {
            coverage.include_game(training.horizon, training.support.setup.size);
        } else if let Some(game) = trial.case::<Game>() {
            coverage.include_game(game.rounds.len(), game.setup.size);
        }
    }

    fn niche(&self, plan: &Plan) -> u64 {
        match plan {
            Plan::Landmark(_) => 0,
            Plan::Choices(bytes) => 1 + u64::from(bytes[0] % 12),
        }
    }
}
