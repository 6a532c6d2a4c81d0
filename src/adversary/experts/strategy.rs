//! Games as a few phases of simple rules, so that a search can lengthen or retune them at once.
//!
//! The rules give each expert one of two values and let the outcome be 0. That loses nothing
//! against a forecaster that treats 0 and 1 alike, and a mirrored phase serves the others.

use super::Watcher;
use super::stock::advice;
use crate::adversary::Draw;
use crate::num::Number;
use crate::setting::experts::{Loss, Round, Sequence, Setup};

/// Which experts get the worse value in a round.
#[derive(Clone, Debug)]
pub(crate) enum Rule {
    /// All but the first.
    Winner,
    /// The first alone.
    Deficit,
    /// So many of those with the least loss. The first may be spared.
    Leaders { count: usize, spares_first: bool },
    /// Those of the others against which the regret is above this level, or else the first.
    Regretted(f64),
    /// All but half of those that share the lead.
    Halving,
    /// Each by a fair coin.
    Coins(u64),
    /// No rule: these rounds in turn. The last value of each serves any further experts.
    Block(Vec<(Vec<Number>, Number)>),
}

#[derive(Clone, Debug)]
pub(crate) struct Phase {
    pub(crate) rule: Rule,
    pub(crate) length: usize,
    /// The better and the worse value.
    pub(crate) levels: [Number; 2],
    /// Experts from this index on always get the worse value.
    pub(crate) contenders: usize,
    /// Whether the advice is reflected and the outcome is 1.
    pub(crate) is_mirrored: bool,
}

impl Phase {
    pub(crate) fn new(rule: Rule, length: usize, levels: [Number; 2]) -> Self {
        Self { rule, length, levels, contenders: usize::MAX, is_mirrored: false }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Strategy {
    pub(crate) setup: Setup,
    pub(crate) phases: Vec<Phase>,
}

impl Strategy {
    pub(crate) fn length(&self) -> usize {
        self.phases.iter().map(|phase| phase.length).sum()
    }

    /// The game that it plays.
    pub(crate) fn game(&self) -> Sequence {
        let Setup { size, loss, .. } = self.setup;
        let is_adaptive = self.phases.iter().any(|phase| matches!(phase.rule, Rule::Regretted(_)));
        let mut watcher = Watcher::new(&self.setup, self.length()).ok().filter(|_| is_adaptive);
        let mut standings = Standings { totals: vec![0.0; size], order: Vec::new() };
        let mut rounds = Vec::with_capacity(self.length());
        for phase in &self.phases {
            let is_mirrored = phase.is_mirrored && loss != Loss::Linear;
            let shown = |value: &Number| match is_mirrored {
                true => advice(loss, (Number::ONE.to_rational() - value.to_rational()).into()),
                false => advice(loss, value.clone()),
            };
            let (levels, outcome) = (phase.levels.each_ref().map(shown), i64::from(is_mirrored));
            let coins =
                &mut Draw::seeded(if let Rule::Coins(seed) = phase.rule { seed } else { 0 }, "", 0);
            for t in 0..phase.length {
                let (x, y): (Vec<Number>, _) = match &phase.rule {
                    Rule::Block(block) => {
                        let (values, y) = &block[t % block.len()];
                        let value =
                            |i: usize| advice(loss, values[i.min(values.len() - 1)].clone());
                        ((0..size).map(value).collect(), y.clone())
                    }
                    rule => {
                        let mut is_hit =
                            standings.hit(rule, phase.contenders, watcher.as_ref(), coins);
                        is_hit.resize(size, true);
                        (
                            is_hit.iter().map(|&hit| levels[usize::from(hit)].clone()).collect(),
                            outcome.into(),
                        )
                    }
                };
                let y_double = y.to_f64();
                for (total, value) in standings.totals.iter_mut().zip(&x) {
                    *total += loss.of(&value.to_f64(), &y_double);
                }
                let round =
                    if loss == Loss::Linear { Round::losses(x) } else { Round::advice(x, y) };
                watcher.iter_mut().for_each(|watcher| watcher.observe(&round));
                rounds.push(round);
            }
        }
        Sequence::new(self.setup.clone(), rounds)
    }
}

/// The experts' total losses.
struct Standings {
    totals: Vec<f64>,
    order: Vec<usize>,
}

impl Standings {
    /// Which of the contenders get the worse value.
    fn hit(
        &mut self,
        rule: &Rule,
        contenders: usize,
        watcher: Option<&Watcher>,
        coins: &mut Draw,
    ) -> Vec<bool> {
        let totals = &self.totals[..contenders.clamp(1, self.totals.len())];
        let experts = 0..totals.len();
        match *rule {
            Rule::Winner | Rule::Block(_) => vec![false],
            Rule::Deficit => experts.map(|i| i == 0).collect(),
            Rule::Coins(_) => experts.map(|_| coins.one_in(2)).collect(),
            Rule::Leaders { count, spares_first } => {
                self.order.clear();
                self.order.extend(experts.skip(usize::from(spares_first)));
                if count < self.order.len() {
                    let by_loss =
                        |a: &usize, b: &usize| totals[*a].total_cmp(&totals[*b]).then(b.cmp(a));
                    self.order.select_nth_unstable_by(count, by_loss);
                }
                let mut is_hit = vec![false; totals.len()];
                self.order.iter().take(count).for_each(|&i| is_hit[i] = true);
                is_hit
            }
            Rule::Regretted(level) => {
                let regrets = watcher.map_or_else(|| vec![0.0; totals.len()], Watcher::regrets);
                let mut is_hit: Vec<bool> = experts.map(|i| i > 0 && regrets[i] > level).collect();
                is_hit[0] = !is_hit.contains(&true);
                is_hit
            }
            Rule::Halving => {
                let least = totals.iter().copied().fold(f64::INFINITY, f64::min);
                let mut spared = totals.iter().filter(|&&total| total == least).count().div_ceil(2);
                let is_hit = |&total: &f64| {
                    let is_spared = total == least && spared > 0;
                    spared -= usize::from(is_spared);
                    !is_spared
                };
                totals.iter().map(is_hit).collect()
            }
        }
    }
}
