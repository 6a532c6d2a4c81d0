//! The search among games with expert advice: over strategies and the forecaster's parameters.

use super::climb::{Space, class};
use super::search::search;
use super::{Coverage, Found, Hunt, estimated};
use crate::adversary::experts::{Phase, Rule, Strategy};
use crate::adversary::rounded;
use crate::claim::{Draw, Entry, Estimate, Trial};
use crate::engine::Progress;
use crate::learner::Fault;
use crate::learner::experts::Tuning;
use crate::limits::HUNTED_VALUES;
use crate::num::Number;
use crate::setting::experts::{Algorithm, Rate, Sequence, Setup};

const MOST_PHASES: usize = 6;
/// The most experts, unless the size is pinned.
const MOST_EXPERTS: usize = 4_096;
/// The values in a game, unless its pinned size or its two experts need more.
const USUAL_VALUES: usize = 120_000;
/// Pairs of values, in hundredths. Narrow ones press on the curvature of a loss.
const LEVELS: [[i64; 2]; 7] = [[0, 100], [40, 60], [47, 53], [25, 75], [50, 100], [0, 10], [0, 1]];

struct Games<'a> {
    claim: &'a dyn Entry,
    limits: &'a Hunt,
    /// Setups from the claim's own generator, which meet its hypotheses.
    setups: Vec<Setup>,
}

pub(super) fn hunt(
    claim: &dyn Entry,
    limits: &Hunt,
    progress: &dyn Progress,
) -> Result<Found, Fault> {
    let setup = |index| {
        let trial = claim.generated(&mut Draw::seeded(limits.seed, "setups", index));
        trial.case::<Sequence>().map(|game| pinned(game.setup.clone(), limits))
    };
    let setups: Vec<Setup> = (0..64).filter_map(setup).collect();
    if let Some(setup) = &setups.first().filter(|_| limits.forecaster.is_some()) {
        Tuning::<f64>::new(setup, limits.rounds)?;
    }
    search(&[Games { claim, limits, setups }], limits, progress)
}

fn pinned(mut setup: Setup, limits: &Hunt) -> Setup {
    setup.horizon = None;
    setup.size = limits.size.unwrap_or(setup.size);
    setup.loss = limits.loss.unwrap_or(setup.loss);
    setup.algorithm = limits.forecaster.clone().unwrap_or(setup.algorithm);
    match (&mut setup.algorithm, &limits.rate, &limits.p) {
        (Algorithm::Hedge(rate) | Algorithm::Greedy(rate), Some(pin), _) => *rate = pin.clone(),
        (Algorithm::Polynomial(p), _, Some(pin)) => *p = pin.clone(),
        _ => {}
    }
    setup
}

fn levels(hundredths: [i64; 2]) -> [Number; 2] {
    hundredths.map(|level| Number::ratio(level, 100))
}

fn any_phase(size: usize, length: usize, draw: &mut Draw) -> Phase {
    let rule = match draw.below(10) {
        0 | 1 => Rule::Winner,
        2 => Rule::Deficit,
        3 | 4 => {
            let counts = [1, size / 2, draw.length(1..=size)];
            Rule::Leaders { count: draw.pick(&counts), spares_first: size > 2 && draw.one_in(2) }
        }
        5 => Rule::Regretted(0.0),
        6 if draw.one_in(2) => Rule::Halving,
        6 => Rule::Coins(draw.below(1 << 32)),
        _ => {
            let steps = draw.pick(&[1, 1, 2, 10]);
            let rounds = draw.length(1..=length.min(8));
            let round = |_| ((0..size.min(8)).map(|_| draw.grid(steps)).collect(), draw.grid(1));
            Rule::Block((0..rounds).map(round).collect())
        }
    };
    Phase::new(rule, length, levels(if draw.one_in(3) { draw.pick(&LEVELS) } else { LEVELS[0] }))
}

fn vary_phase(phase: &mut Phase, size: usize, draw: &mut Draw) {
    match (draw.below(9), &mut phase.rule) {
        (0..=2, _) => phase.length = draw.nudged_count(phase.length),
        (3, Rule::Block(block)) if block.len() < 64 => {
            let (from, to) = (draw.between(0..=block.len() - 1), draw.between(0..=block.len()));
            block.insert(to, block[from].clone());
            phase.length += 1;
        }
        (4, Rule::Block(block)) if block.len() > 1 => {
            drop(block.remove(draw.between(0..=block.len() - 1)))
        }
        (_, Rule::Block(block)) => {
            let at = draw.between(0..=block.len() - 1);
            let (values, y) = &mut block[at];
            let at = draw.between(0..=values.len());
            let value = values.get_mut(at).unwrap_or(y);
            *value = draw.nudged_unit(value);
        }
        (3, Rule::Leaders { count, .. }) => *count = draw.nudged_count(*count),
        (3, Rule::Regretted(level)) => *level += draw.factor() - 1.0,
        (3, Rule::Coins(seed)) => *seed += 1,
        (4, _) if size > 2 => phase.contenders = draw.nudged_count(phase.contenders.min(size)),
        (5, _) => {
            let [low, high] = phase.levels.each_ref().map(Number::to_f64);
            let (middle, reach) = (low.midpoint(high), (high - low) / 2.0 * draw.factor());
            phase.levels = [middle - reach, middle + reach].map(|v| rounded(v.clamp(0.0, 1.0), 4));
        }
        (6, _) if draw.one_in(4) => phase.is_mirrored ^= true,
        _ => {
            let level = &mut phase.levels[draw.between(0..=1)];
            *level = draw.nudged_unit(level);
        }
    }
}

/// Multiplies a numeric η or p. A named tuning stays, unless `unnames`.
fn scale_parameter(plan: &mut Strategy, factor: f64, unnames: bool) {
    let Ok(tuning) = Tuning::<f64>::new(&plan.setup, plan.length()) else { return };
    match (&mut plan.setup.algorithm, tuning.eta, tuning.p) {
        (Algorithm::Hedge(rate) | Algorithm::Greedy(rate), Some(eta), _)
            if unnames || matches!(rate, Rate::Formula(_) | Rate::Base(_)) =>
        {
            *rate = rounded((eta * factor).clamp(1e-6, 1e3), 3).into();
        }
        (Algorithm::Polynomial(formula), _, Some(p)) if unnames || !formula.uses("N") => {
            *formula = rounded((p * factor).clamp(2.0, 50.0), 3).into();
        }
        _ => {}
    }
}

/// The same shape at another scale, in one of the two ways in which regret scales.
fn stretch(plan: &mut Strategy, factor: f64, is_diffusive: bool) {
    let longest = plan.phases.iter().map(|phase| phase.length).max();
    let minor = if is_diffusive { factor.sqrt() } else { factor };
    for phase in &mut plan.phases {
        let factor = if Some(phase.length) == longest { factor } else { minor };
        phase.length = ((phase.length as f64 * factor).round() as usize).max(1);
    }
    if matches!(plan.setup.algorithm, Algorithm::Hedge(_)) {
        scale_parameter(plan, 1.0 / minor, false);
    }
}

impl Games<'_> {
    fn longest(&self, size: usize) -> usize {
        let values = match self.limits.size {
            Some(_) => HUNTED_VALUES,
            None => USUAL_VALUES.max(self.limits.rounds.saturating_mul(2)),
        };
        self.limits.rounds.min(values / size).max(1)
    }

    fn setup(&self, size: usize, draw: &mut Draw) -> Setup {
        Setup { size: self.limits.size.unwrap_or(size), ..draw.pick(&self.setups) }
    }

    /// The plan within the limits. The longest phase gives way, and then the last.
    fn confined(&self, mut plan: Strategy) -> Strategy {
        plan.setup = pinned(plan.setup, self.limits);
        let longest = self.longest(plan.setup.size);
        plan.phases.truncate(longest.min(MOST_PHASES));
        while let Some(over) = plan.length().checked_sub(longest).filter(|over| *over > 0) {
            let Some(phase) = plan.phases.iter_mut().max_by_key(|phase| phase.length) else {
                break;
            };
            phase.length -= over.min(phase.length / 2);
        }
        plan
    }

    fn vary_once(&self, plan: &mut Strategy, draw: &mut Draw) {
        let (size, length) = (plan.setup.size, plan.length());
        let at = draw.between(0..=plan.phases.len() - 1);
        match draw.below(20) {
            0 | 1 => stretch(plan, draw.factor(), draw.one_in(2)),
            2 => stretch(plan, self.longest(size) as f64 / length as f64, draw.one_in(2)),
            3..=5 => scale_parameter(plan, draw.factor(), draw.one_in(4)),
            6 | 7 => plan.setup.size = draw.nudged_count(size).clamp(2, MOST_EXPERTS),
            8 => plan.setup = self.setup(size, draw),
            9 | 10 => {
                let phase = any_phase(size, draw.length(1..=length), draw);
                plan.phases.insert(at + draw.between(0..=1), phase);
            }
            11 if plan.phases.len() > 1 => drop(plan.phases.remove(at)),
            12 => plan.phases[at] = any_phase(size, plan.phases[at].length, draw),
            _ => vary_phase(&mut plan.phases[at], size, draw),
        }
    }
}

impl<'a> Space<'a> for Games<'a> {
    type Plan = Strategy;

    /// Each rule at each length, alone or before a winning streak of 2√n rounds. Short games first.
    fn openings(&self, draw: &mut Draw) -> Vec<Strategy> {
        let sizes = self.limits.size.map_or(vec![2, 3, 32], |size| vec![size]);
        let mut plans = Vec::new();
        for (size, length) in
            [4, 40, 400, usize::MAX].iter().flat_map(|n| sizes.iter().map(move |s| (*s, *n)))
        {
            let length = length.min(self.longest(size));
            let mut phases = vec![(Rule::Winner, 0), (Rule::Regretted(0.0), 0), (Rule::Halving, 0)];
            phases.push((Rule::Leaders { count: 1, spares_first: true }, 0));
            let alternating = Rule::Leaders { count: size / 2, spares_first: false };
            let pairs = if size == sizes[0] { LEVELS.len() } else { 2 };
            phases.extend((0..pairs).map(|pair| (alternating.clone(), pair)));
            for (rule, pair) in phases {
                let main = Phase::new(rule, length, levels(LEVELS[pair]));
                let streak = Phase::new(Rule::Winner, 2 * length.isqrt(), levels(LEVELS[0]));
                for phases in [vec![main.clone()], vec![main, streak]] {
                    plans.push(self.confined(Strategy { setup: self.setup(size, draw), phases }));
                }
            }
        }
        plans
    }

    fn fresh(&self, draw: &mut Draw) -> Strategy {
        let size = if draw.one_in(2) { draw.length(2..=256) } else { draw.between(2..=3) };
        let setup = self.setup(size, draw);
        let longest = self.longest(setup.size);
        let length = if draw.one_in(5) { longest } else { draw.length(1..=longest) };
        let mut phases = vec![any_phase(setup.size, length, draw)];
        for _ in 0..draw.below(3) {
            let phase = any_phase(setup.size, draw.length(1..=length), draw);
            phases.insert(draw.between(0..=phases.len()), phase);
        }
        self.confined(Strategy { setup, phases })
    }

    fn varied(&self, plan: &Strategy, draw: &mut Draw) -> Strategy {
        let mut plan = plan.clone();
        for _ in 0..draw.pick(&[1, 1, 1, 2, 3]) {
            self.vary_once(&mut plan, draw);
            plan = self.confined(plan);
        }
        plan
    }

    fn attempt(&self, plan: &Strategy) -> Option<(Trial<'a>, Estimate)> {
        self.claim.trial_of(Box::new(plan.game())).map(estimated)
    }

    fn measure(&self, trial: &Trial, coverage: &mut Coverage) {
        let Some(game) = trial.case::<Sequence>() else { return };
        coverage.include_game(game.rounds.len(), game.setup.size);
        let Ok(tuning) = Tuning::<f64>::new(&game.setup, game.horizon()) else { return };
        tuning.eta.into_iter().for_each(|eta| coverage.include("eta", eta));
        tuning.p.into_iter().for_each(|p| coverage.include("p", p));
    }

    fn niche(&self, plan: &Strategy) -> u64 {
        let Some(main) = plan.phases.iter().max_by_key(|phase| phase.length) else { return 0 };
        let is_narrow = (main.levels[1].to_f64() - main.levels[0].to_f64()).abs() < 0.4;
        let rule = match main.rule {
            Rule::Leaders { spares_first: false, .. } => u64::from(is_narrow),
            Rule::Leaders { .. } => 2,
            Rule::Regretted(_) => 3,
            Rule::Block(_) => 4,
            _ => 5,
        };
        100 * rule
            + 10 * class(plan.length(), &[8, 100, 2000])
            + class(plan.setup.size, &[2, 12, 500])
    }
}
