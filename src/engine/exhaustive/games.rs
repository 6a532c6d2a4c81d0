//! Which games are enumerated for a claim: where they start, and the rounds that can follow.

use crate::adversary::members::Members;
use crate::claim::experts::AnyTheorem;
use crate::claim::game::OnGames;
use crate::claim::{Draw, Entry, Trial};
use crate::learner::Fault;
use crate::limits::ENUMERATED_GAMES;
use crate::num::Number;
use crate::setting::experts::{self, Advice, Loss, Sequence};
use crate::setting::{Game, Round, Set, Setting, Setup, Value};

/// The work that decides the length of the games, in rounds of intervals: 4¹⁰ and their prefixes.
const USUAL_WORK: u64 = 1_400_000;
/// A theorem file is interpreted, and a file's claims are many.
const USUAL_WORK_OF_FILE: u64 = 400_000;
/// The most starts, and the most rounds in an alphabet.
const VARIANTS: usize = 1 << 16;

pub(super) struct Games<'a> {
    pub(super) claim: &'a dyn Entry,
    pub(super) starts: Vec<Start<'a>>,
    pub(super) alphabet: Vec<Round>,
    pub(super) most_rounds: usize,
    pub(super) usual_work: u64,
    /// The setup and the alphabet in words.
    words: String,
}

/// A game before its first round.
pub(super) enum Start<'a> {
    Forecaster(&'a dyn AnyTheorem, experts::Setup),
    Learner(&'a OnGames, Game),
}

impl<'a> Games<'a> {
    pub(super) fn of(claim: &'a dyn Entry, size: usize) -> Result<Option<Self>, Fault> {
        if let Some(claim) = claim.on_games() {
            return Self::of_learner(claim, size).map(Some);
        }
        let Some(theorem) = claim.expert_theorem() else { return Ok(None) };
        let sample = claim.generated(&mut Draw::from_bytes(&[]));
        Ok(sample.case::<Sequence>().map(|sample| {
            let setup = experts::Setup { size, ..sample.setup.clone() };
            // The outcome 1 only mirrors 0, since these losses and forecasters treat the two alike.
            let (alphabet, values) = expert_rounds(setup.loss, size, &[Number::ZERO]);
            let words = format!("{setup}; N = {size}, {values}");
            let starts = vec![Start::Forecaster(theorem, setup)];
            Self { claim, starts, alphabet, most_rounds: usize::MAX, usual_work: USUAL_WORK, words }
        }))
    }

    fn of_learner(claim: &'a OnGames, size: usize) -> Result<Self, Fault> {
        let setup = claim.usual_setup(size);
        let (alphabet, values) = rounds_of(claim, &setup);
        let mut words = format!("{}; N = {}", claim.learner().with_defaults(&setup), setup.size);
        if claim.most_rounds() > 0 {
            words += &format!(", {values}");
        }
        let mut game = Game::new(setup.clone(), Vec::new());
        (game.file, game.chosen) = (claim.file().map(str::to_owned), claim.pinned_choices());
        let mut games = vec![game];
        for (name, set) in claim.choices(&setup) {
            if games[0].chosen.contains_key(&name) {
                continue;
            }
            let values = extreme_values(&set, setup.dimension());
            if games.len() * values.len() > VARIANTS {
                return Err(format!("that is past the limit of {VARIANTS} choices").into());
            }
            words += &format!(", {name} at {} extreme points of {set}", values.len());
            let with = |game: &Game, value: &Value| {
                let mut game = game.clone();
                game.chosen.insert(name.clone(), value.clone());
                game
            };
            games = games.iter().flat_map(|game| values.iter().map(|it| with(game, it))).collect();
        }
        let starts = games.into_iter().map(|game| Start::Learner(claim, game)).collect();
        let (most_rounds, usual_work) = (claim.most_rounds(), USUAL_WORK_OF_FILE);
        Ok(Self { claim, starts, alphabet, most_rounds, usual_work, words })
    }

    /// The games of up to so many rounds, or a number past the limit.
    pub(super) fn count(&self, rounds: usize) -> u64 {
        let longer = |games: u64, _| {
            (games + 1).saturating_mul(self.alphabet.len() as u64).min(ENUMERATED_GAMES + 1)
        };
        (0..rounds.min(64)).fold(0, longer).max(1).saturating_mul(self.starts.len() as u64)
    }

    pub(super) fn in_words(&self, rounds: usize) -> String {
        if rounds == 0 {
            return self.words.clone();
        }
        let longest = self.starts.len() as f64 * (self.alphabet.len() as f64).powi(rounds as i32);
        format!("{}; all {longest} games of {rounds} rounds, and their prefixes", self.words)
    }

    /// The game of these letters, where a learner that needs a horizon is told this one.
    pub(super) fn trial(
        &self,
        start: &Start<'a>,
        letters: &[usize],
        horizon: usize,
    ) -> Option<Trial<'a>> {
        let rounds = letters.iter().map(|&letter| self.alphabet[letter].clone()).collect();
        match start {
            Start::Forecaster(_, setup) => {
                let horizon = setup.algorithm.sees_horizon().then_some(horizon);
                let setup = experts::Setup { horizon, ..setup.clone() };
                self.claim.trial_of(Box::new(Sequence::new(setup, rounds)))
            }
            Start::Learner(claim, game) => {
                let mut game = Game { rounds, ..game.clone() };
                game.setup.horizon = claim.learner().sees_horizon(&game.setup).then_some(horizon);
                Some(Trial::new(*claim, game))
            }
        }
    }
}

/// Every round of extreme values for a claim about any learner, and the same in words.
fn rounds_of(claim: &OnGames, setup: &Setup) -> (Vec<Round>, String) {
    let (inputs, size) = (claim.inputs(setup), setup.size);
    let points = || extreme_points(&inputs, size).into_iter().map(Round::losses);
    let words = |what: &str| format!("{what} at the extreme points of {inputs}");
    let with_each = |count: usize, fill: &dyn Fn(Round, usize) -> Round| -> Vec<Round> {
        points().flat_map(|round| (0..count).map(move |at| fill(round.clone(), at))).collect()
    };
    let (rounds, words) = match claim.learner().setting() {
        Setting::Experts if setup.expert_loss().has_advice() => {
            expert_rounds(setup.expert_loss(), size, &[Number::ZERO, Number::ONE])
        }
        Setting::Bandit if !claim.speaks_of_draws() => {
            let drawn = with_each(size, &|round, at| Round { action: Some(at), ..round });
            (drawn, words("every draw, and losses"))
        }
        Setting::Experts | Setting::Bandit => (points().collect(), words("losses")),
        Setting::Convex => (points().collect(), words("gradients")),
        Setting::Classifier => {
            let labelled = with_each(2, &|round, at| Round::advice(round.x, [1, -1][at].into()));
            (labelled, words("both labels, and instances"))
        }
    };
    if !setup.sleeping {
        return (rounds, words);
    }
    let awake = |expert: usize| (0..size).map(|i| i64::from(i != expert).into()).collect();
    let asleep = |round: &Round, expert| Round { awake: Some(awake(expert)), ..round.clone() };
    let asleep = rounds.iter().flat_map(|round| (0..size).map(move |expert| asleep(round, expert)));
    (rounds.iter().cloned().chain(asleep).collect(), words + ", with at most one expert asleep")
}

fn expert_rounds(loss: Loss, size: usize, outcomes: &[Number]) -> (Vec<Round>, String) {
    let is_open = loss.facts().advice == Advice::Open;
    let [low, high] = if is_open { [1, 3] } else { [0, 4] }.map(|n| Number::ratio(n, 4));
    let values = corners(&[low.clone(), high.clone()], size);
    if !loss.has_advice() {
        return (values.into_iter().map(Round::losses).collect(), "losses of 0 or 1".to_owned());
    }
    let rounds =
        outcomes.iter().flat_map(|y| values.iter().map(|x| Round::advice(x.clone(), y.clone())));
    let outcomes = outcomes.iter().map(Number::to_string).collect::<Vec<_>>().join(" or ");
    (rounds.collect(), format!("advice of {low} or {high} and the outcome {outcomes}"))
}

/// Every vector whose entries are one of the two ends.
fn corners(ends: &[Number], size: usize) -> Vec<Vec<Number>> {
    let corner = |bits: usize| (0..size).map(|i| ends[bits >> i & 1].clone()).collect();
    let count = if ends[0] == ends[1] { 1 } else { VARIANTS.min(1 << size.min(20)) };
    (0..count).map(corner).collect()
}

/// The corners of a box or a simplex, or the ends of a ball's axes. Where a set has no such point,
/// one of moderate size, or one just inside it, stands in.
fn extreme_points(set: &Set, size: usize) -> Vec<Vec<Number>> {
    let members = Members::of(set);
    let [low, high] = members.span();
    let on_axes = |length: f64| {
        let axis =
            move |i| (0..size).map(|j| if i == j { length } else { 0.0 }).collect::<Vec<_>>();
        (0..size).map(axis).map(|point| members.near(&point, 12)).collect::<Vec<_>>()
    };
    match set {
        Set::Ball(_) => [on_axes(high), on_axes(low)].concat(),
        Set::Simplex | Set::OpenSimplex => on_axes(high),
        _ => corners(&members.near(&[low, high], 12), size),
    }
}

fn extreme_values(set: &Set, size: usize) -> Vec<Value> {
    match set.has_vectors() {
        true => extreme_points(set, size).into_iter().map(Value::List).collect(),
        false => extreme_points(set, 1).into_iter().flatten().map(Value::Number).collect(),
    }
}
