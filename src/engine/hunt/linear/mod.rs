//! The search among a classifier's runs: over strategies, comparators and parameters.

mod moves;
mod openings;
mod pins;

use super::climb::{Space, class};
use super::search::search;
use super::{Coverage, Found, Hunt, estimated};
use crate::adversary::linear::{Phase, Rule, Strategy, Target};
use crate::claim::{Draw, Entry, Estimate, Trial};
use crate::engine::Progress;
use crate::learner::Fault;
use crate::learner::linear::Tuning;
use crate::limits::HUNTED_VALUES;
use crate::setting::linear::{Algorithm, Eta, KernelKind, Sequence, Setup, Tie};
use moves::*;
use pins::Pins;

const MOST_PHASES: usize = 6;
/// The most features, unless the size is pinned.
const MOST_FEATURES: usize = 4_096;
/// The values in a run, unless its pinned size or its two features need more.
const USUAL_VALUES: usize = 270_000;
/// The values in a run for a claim that is an equality, and so needs exact arithmetic.
const IDENTITY_VALUES: usize = 64;
/// Rounds times values with the linear kernel and with another: each round meets every mistake.
const KERNEL_WORK: [usize; 2] = [18_000_000, 1_000_000];

#[derive(Clone)]
enum Plan {
    Played(Box<Strategy>),
    /// A case of the claim's own generator, for hypotheses that no strategy meets.
    Generated(u64),
}

impl From<Strategy> for Plan {
    fn from(strategy: Strategy) -> Self {
        Self::Played(Box::new(strategy))
    }
}

struct Runs<'a> {
    claim: &'a dyn Entry,
    limits: &'a Hunt,
    pins: Pins,
    /// The user's classifier, or else setups from the claim's generator, which meet its hypotheses.
    setups: Vec<Setup>,
    /// Whether the claim is an equality in every case, so that a long run brings it no closer.
    is_identity: bool,
}

pub(super) fn hunt(
    claim: &dyn Entry,
    limits: &Hunt,
    progress: &dyn Progress,
) -> Result<Found, Fault> {
    let generated = |index| {
        let trial = claim.generated(&mut Draw::seeded(limits.seed, "setups", index));
        let mut setup = Setup { passes: 1, ..trial.case::<Sequence>()?.setup.clone() };
        if let Algorithm::Winnow(Eta::Tuned(hinge_bound)) = &mut setup.algorithm {
            *hinge_bound = None;
        }
        Some(setup)
    };
    let (mut pins, mut setups) = match &limits.classifier {
        Some(setup) => (Pins::all_of(setup), vec![setup.clone()]),
        None => {
            let pins = Pins::of(limits)?;
            let setups = pins.select((0..64).filter_map(generated).collect())?;
            (pins, setups)
        }
    };
    for setup in setups.iter_mut() {
        pins.apply(setup);
    }
    pins.eta.take_if(|_| limits.sets.contains_key("eta"));
    pins.p.take_if(|_| limits.sets.contains_key("p"));
    let sample = Setup { size: limits.size.unwrap_or(MOST_FEATURES), ..setups[0].clone() };
    if sample.passes > limits.rounds {
        return Err(Fault::Invalid("the passes alone are more than the rounds".to_owned()));
    }
    if limits.classifier.is_some() && !sample.algorithm.looks_ahead() {
        Tuning::online(&sample, limits.rounds)?;
    }
    let ratio = |index| claim.generated(&mut Draw::seeded(limits.seed, "setups", index)).steer();
    let is_identity = limits.classifier.is_none() && (0..64).all(|index| ratio(index) == Some(1.0));
    let runs = Runs { claim, limits, pins, setups, is_identity };
    let mut found = search(std::slice::from_ref(&runs), limits, progress)?;
    if is_identity {
        found.notes.push(
            "no case comes closer to this claim than another, so only short runs are tried"
                .to_owned(),
        );
    }
    let longest = runs.longest(&sample, 1) * sample.passes;
    if matches!(sample.algorithm, Algorithm::Kernel(_)) && longest < limits.rounds / 2 {
        found
            .notes
            .push(format!("with this kernel, no run of more than {longest} rounds is tried"));
    }
    Ok(found)
}

impl Runs<'_> {
    /// The most examples, if each has so many values.
    fn longest(&self, setup: &Setup, width: usize) -> usize {
        let values = match self.limits.size {
            _ if self.is_identity => IDENTITY_VALUES,
            Some(_) => HUNTED_VALUES,
            None => USUAL_VALUES.max(self.limits.rounds.saturating_mul(2)),
        };
        let affordable = match &setup.algorithm {
            Algorithm::Kernel(kernel) => {
                (KERNEL_WORK[usize::from(*kernel != KernelKind::Linear)] / width / setup.passes)
                    .isqrt()
            }
            _ => values / width,
        };
        (self.limits.rounds / setup.passes).min(affordable).max(1)
    }

    fn longest_like(&self, plan: &Strategy) -> usize {
        let values = |phase: &Phase| phase.rule.values(phase.width.min(plan.setup.size));
        self.longest(&plan.setup, plan.phases.iter().map(values).max().unwrap_or(1))
    }

    fn setup(&self, size: usize, draw: &mut Draw) -> Setup {
        Setup { size: self.limits.size.unwrap_or(size), ..draw.pick(&self.setups) }
    }

    /// The plan within the limits. The longest phase or the padding gives way.
    fn confined(&self, mut plan: Strategy) -> Strategy {
        let plan_size = plan.setup.size;
        self.pins.apply(&mut plan.setup);
        if let Some([least, most]) = self.limits.sizes() {
            resize(&mut plan, plan_size.clamp(least, most));
        }
        confine_parameter(&mut plan, &self.limits.sets);
        if self.is_identity && self.limits.size.is_none() {
            plan.setup.size = plan.setup.size.min(IDENTITY_VALUES.isqrt());
        }
        let longest = self.longest_like(&plan);
        plan.phases.truncate(longest.min(MOST_PHASES));
        while let Some(over) = plan.length().checked_sub(longest).filter(|over| *over > 0) {
            match plan.phases.iter_mut().max_by_key(|phase| phase.length) {
                Some(phase) if phase.length > plan.padding => {
                    phase.length -= over.min(phase.length / 2)
                }
                _ => plan.padding -= over.min(plan.padding.div_ceil(2)),
            }
        }
        plan
    }

    fn vary_once(&self, plan: &mut Strategy, draw: &mut Draw) {
        let size = plan.setup.size;
        let length = plan.length();
        let at = draw.between(0..=plan.phases.len() - 1);
        let has_scale = plan.setup.intercept
            || matches!(plan.setup.algorithm, Algorithm::Winnow(_) | Algorithm::Kernel(_));
        match draw.below(32) {
            0 | 1 => stretch(plan, draw.factor()),
            2 => stretch(plan, self.longest_like(plan) as f64 / length as f64),
            3 | 4 if self.limits.classifier.is_none() || !self.limits.sets.is_empty() => {
                scale_parameter(plan, draw.factor())
            }
            5 => scale_instances(plan, draw.factor()),
            3 | 4 | 6 | 7 if has_scale => scale_instances(plan, draw.factor()),
            8..=10 if self.limits.size.is_none() => {
                let sizes = [draw.nudged_count(size), draw.nudged_count(size), 2 * size];
                resize(plan, draw.pick(&sizes).min(MOST_FEATURES));
            }
            11 if self.limits.classifier.is_none() => match draw.below(4) {
                0 => plan.setup.tie = draw.pick(&Tie::ALL),
                1 => {
                    plan.setup.intercept = draw.one_in(3);
                    plan.setup.signed = draw.one_in(3);
                }
                _ => plan.setup = self.setup(size, draw),
            },
            12 | 13 => {
                let phase = any_phase(size, draw.length(1..=length), draw);
                plan.phases.insert(at + draw.between(0..=1), phase);
            }
            14 if plan.phases.len() > 1 => drop(plan.phases.remove(at)),
            15 => plan.phases[at] = any_phase(size, plan.phases[at].length, draw),
            16 => {
                let lengths =
                    [0, draw.nudged_count(plan.padding), draw.length(0..=self.limits.rounds)];
                plan.padding = draw.pick(&lengths);
            }
            17 if draw.one_in(2) => plan.places = draw.pick(&[6, 6, 0, 1, 3, 9]),
            18..=24 => vary_target(&mut plan.target, size, draw),
            _ => vary_phase(&mut plan.phases[at], size, draw),
        }
    }

    /// Whether a generated case is among those that the user asked for.
    fn is_wanted(&self, case: &Sequence) -> bool {
        let mut pinned = case.setup.clone();
        self.pins.apply(&mut pinned);
        pinned == case.setup
            && self.limits.sets.is_empty()
            && case.rounds.iter().any(|example| example.x.span() > 0)
            && self.limits.size.is_none_or(|size| size == pinned.size)
            && case.horizon() <= self.limits.rounds
    }
}

impl<'a> Space<'a> for Runs<'a> {
    type Plan = Plan;

    fn openings(&self, _: &mut Draw) -> Vec<Plan> {
        let generated = (0..16).filter(|_| self.limits.classifier.is_none()).map(Plan::Generated);
        generated.chain(self.classic_plans().into_iter().map(Plan::from)).collect()
    }

    fn fresh(&self, draw: &mut Draw) -> Plan {
        let size = if draw.one_in(2) { draw.length(1..=512) } else { 2 };
        let setup = self.setup(size, draw);
        let size = setup.size;
        let longest = self.longest(&setup, setup.size);
        let length = if draw.one_in(8) { longest } else { draw.length(1..=longest) };
        let mut phases = vec![any_phase(size, length, draw)];
        for _ in 0..draw.below(3) {
            let phase = any_phase(size, draw.length(1..=length), draw);
            phases.insert(draw.between(0..=phases.len()), phase);
        }
        let mut plan = Strategy::new(setup, phases, Target::new(any_shape(size, draw)));
        if draw.one_in(2) {
            scale_instances(&mut plan, draw.factor() * draw.factor());
        }
        self.confined(plan).into()
    }

    fn varied(&self, plan: &Plan, draw: &mut Draw) -> Plan {
        let Plan::Played(plan) = plan else { return Plan::Generated(draw.below(1 << 32)) };
        let mut plan = Strategy::clone(plan);
        for _ in 0..draw.pick(&[1, 1, 1, 2, 3]) {
            self.vary_once(&mut plan, draw);
            plan = self.confined(plan);
        }
        plan.into()
    }

    fn attempt(&self, plan: &Plan) -> Option<(Trial<'a>, Estimate)> {
        let trial = match plan {
            Plan::Played(strategy) => {
                // Instances that are all zero make M, D and many a bound equal, which shows nothing.
                let has_values = |case: &Sequence| case.rounds.iter().any(|e| e.x.span() > 0);
                self.claim.trial_of(Box::new(strategy.case().filter(has_values)?))
            }
            Plan::Generated(index) => {
                let trial =
                    self.claim.generated(&mut Draw::seeded(self.limits.seed, "cases", *index));
                self.is_wanted(trial.case()?).then_some(trial)
            }
        };
        trial.map(estimated)
    }

    fn measure(&self, trial: &Trial, coverage: &mut Coverage) {
        let Some(case) = trial.case::<Sequence>() else { return };
        coverage.include_game(case.horizon(), case.setup.size);
        let name = if matches!(case.setup.algorithm, Algorithm::PNorm(_)) { "p" } else { "eta" };
        if let Some(value) =
            Tuning::online(&case.setup, case.horizon()).ok().and_then(|tuning| tuning.parameter())
        {
            coverage.include(name, value);
        }
    }

    fn admits(&self, case: &dyn std::any::Any) -> bool {
        let size = case.downcast_ref().map(|case: &Sequence| case.setup.size);
        size.zip(self.limits.sizes())
            .is_none_or(|(size, [least, most])| (least..=most).contains(&size))
    }

    fn niche(&self, plan: &Plan) -> u64 {
        let Plan::Played(plan) = plan else { return 0 };
        let Some(main) = plan.phases.iter().max_by_key(|phase| phase.length) else { return 0 };
        let rule = match main.rule {
            Rule::Boundary { .. } => 1,
            Rule::Units | Rule::Line => 2,
            _ => 3,
        };
        let length = class(plan.length() - plan.padding, &[8, 100, 2000]);
        100 * rule + 10 * length + class(main.width.min(plan.setup.size), &[2, 32])
    }
}
