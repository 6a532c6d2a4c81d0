//! One seeded run shows what the forecaster does. Its bound speaks of all runs, and is judged apart.

use rand_chacha::ChaCha8Rng;
use serde::Serialize;

use crate::claim::confidence::{runs_for_mean, runs_for_tail};
use crate::claim::matrix::{Contestant, Promise, Symbols};
use crate::claim::{Case, Evidence, Scope, Stop, Verdict};
use crate::engine::Check;
use crate::engine::trace::{Curve, Side};
use crate::learner::Fault;
use crate::limits::games::USUAL_SIMULATION_STEPS;
use crate::num::{Field, Interval, Number, Quantity, Tally};
use crate::setting::matrix::{Contest, Method, Outcome, Player, play_round};
use crate::setting::random::random_stream;

/// A run in progress, in memory that does not grow with its rounds.
pub(crate) struct Playthrough {
    player: Box<dyn Player<f64>>,
    random: ChaCha8Rng,
    /// Each action's loss, and then the forecaster's.
    totals: Tally<Interval>,
    queries: Option<usize>,
}

/// How one run came out. The sums are certified for the actions that were drawn.
#[derive(Serialize)]
pub(crate) struct Realised {
    pub(crate) regret: Quantity,
    pub(crate) loss: Quantity,
    pub(crate) best_loss: Quantity,
    #[serde(skip)]
    pub(crate) best_action: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) queries: Option<usize>,
}

impl Playthrough {
    pub(crate) fn new(learner: &Contestant, contest: &Contest, seed: u64) -> Result<Self, Fault> {
        let player = (learner.player)(&Symbols::new(contest)).map_err(|stop| match stop {
            Stop::NotApplicable(cause) => Fault::Invalid(cause),
            other => Fault::Undecided(format!("{other:?}")),
        })?;
        let totals = Tally::new(contest.actions() + 1);
        let queries = player.query_probability().map(|_| 0);
        Ok(Self { player, random: random_stream(seed, 0), totals, queries })
    }

    /// The probabilities of the next draw.
    pub(crate) fn distribution(&self) -> &[f64] {
        self.player.distribution()
    }

    /// Plays a round, and returns the action.
    pub(crate) fn play(&mut self, losses: &[Number], signals: &[Number]) -> Result<usize, Fault> {
        if !self.distribution().iter().all(|probability| probability.is_finite()) {
            return Err(Fault::Invalid(
                "the estimates overflow; scale the signals or η down".into(),
            ));
        }
        let doubles = |row: &[Number]| row.iter().map(Number::to_f64).collect::<Vec<_>>();
        let outcome = Outcome { losses: &doubles(losses), signals: &doubles(signals) };
        let (action, queried) = play_round(&mut *self.player, &outcome, &mut self.random);
        self.queries = self.queries.map(|queries| queries + usize::from(queried));
        self.totals
            .add(&losses.iter().chain([&losses[action]]).map(Interval::of).collect::<Vec<_>>());
        Ok(action)
    }

    /// About the regret so far.
    pub(crate) fn regret(&self) -> f64 {
        let (actions, loss) = self.totals.sums().split_at(self.distribution().len());
        (loss[0] - Interval::smallest(actions)).approx()
    }

    pub(crate) fn finish(self) -> Realised {
        let (actions, loss) = self.totals.sums().split_at(self.distribution().len());
        let least = Interval::smallest(actions);
        let is_less = |&a: &usize, &b: &usize| actions[a].approx().total_cmp(&actions[b].approx());
        Realised {
            regret: (loss[0] - least).quantity(),
            loss: loss[0].quantity(),
            best_loss: least.quantity(),
            best_action: (0..actions.len()).min_by(is_less).unwrap_or(0),
            queries: self.queries,
        }
    }
}

/// What its bound says of the regret, in the rounds that it speaks of.
pub(crate) fn promised(learner: &Contestant, contest: &Contest) -> Option<Side> {
    let last = contest.horizon;
    let (kind, curve) = match (learner.promise)(&Symbols::new(contest)).ok()? {
        Promise::InTheMean(bound) => ("in the mean", Curve::point(last, bound)),
        Promise::Likely(bound) => ("with probability 1 − δ", Curve::point(last, bound)),
        Promise::LikelyThroughout(stages) => {
            ("with probability 1 − δ", Curve::point(last, stages.last()?.bound))
        }
    };
    Some(Side { name: format!("{}, {kind}", learner.name()), curve })
}

/// Judges its bound on one sequence: over the whole tree if that is small, and else by simulation.
///
/// It also returns the number of runs, if there were any.
pub(crate) fn check_on_sequence(
    learner: &Contestant,
    mut contest: Contest,
    is_whole: bool,
    seed: u64,
    runs: Option<usize>,
) -> (Check, Option<usize>) {
    let id = learner.name();
    let skipped = |reason: String| {
        let check = Check::not_applicable(id, &reason);
        (Check { verdict: Verdict::Undecided, evidence: Evidence::Statistical, ..check }, None)
    };
    let needed = match ((learner.promise)(&Symbols::new(&contest)), &contest.parameters.delta) {
        (Err(Stop::NotApplicable(reason)), _) => return (Check::not_applicable(id, &reason), None),
        _ if !is_whole => return skipped("the file is past the limit for a simulation".into()),
        (Ok(Promise::InTheMean(bound)), _) => runs_for_mean(contest.regret_spread(), bound),
        (_, delta) => delta.as_ref().map_or(0, runs_for_tail),
    };
    let is_simulated = runs.is_some() || contest.validate().is_err();
    let simulated = is_simulated.then_some(runs.unwrap_or(needed));
    if let Some(count) = simulated {
        contest.method = Method::Simulation { seed, runs: count };
        if let Err(limit) = contest.validate() {
            return skipped(format!("cannot simulate {count} runs: {limit}"));
        }
        let steps = count as f64 * contest.horizon as f64 * contest.actions() as f64;
        if runs.is_none() && steps > USUAL_SIMULATION_STEPS {
            return skipped(format!(
                "it takes a long simulation; ask for that with --runs {count}"
            ));
        }
    }
    let outcome = (learner.trial)(contest).decide(&Scope::final_bounds());
    (Check::new(id, outcome), simulated)
}
