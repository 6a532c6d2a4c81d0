//! Names the known fault or convention that reproduces a subject's plays.

use super::judge::{Part, Phase};
use super::quirk::Quirk;
use super::record::{Departure, Record, Turn};
use super::{Blame, Family, Kind, Play, Precision, Start};
use crate::setting::linear::Tie;

/// Rounds past a departure that an explanation has to reproduce too.
pub(super) const SEQUEL: usize = 60;
/// Values up to a departure, past which no rate is fitted.
const FITTED_VALUES: usize = 20_000;
/// The most rates that are fitted to one play.
const FITTED_RATES: usize = 3;
/// A classifier shows one bit a round, so fewer rounds than this fit too many explanations.
const FEWEST_SIGNS: usize = 30;

#[derive(Clone, Debug, Default)]
pub(super) struct Diagnosis {
    pub(super) blame: Option<Blame>,
    pub(super) id: Option<&'static str>,
    pub(super) cause: Option<String>,
}

/// Some rounds of a run.
#[derive(Clone, Copy)]
struct Excerpt<'a> {
    record: &'a Record,
    /// Plays before this index are followed but not compared.
    from: usize,
    to: usize,
    precision: Precision,
}

/// How far another play is from the subject's, as a share of the scale of `x`.
pub(super) fn distance(start: &Start, x: &[f64], shown: &Play, other: &Play) -> f64 {
    let apart = |a: f64, b: f64, scale: f64| match (a.is_finite(), b.is_finite()) {
        (true, true) => (a - b).abs() / a.abs().max(scale),
        (false, false) => 0.0,
        _ => f64::INFINITY,
    };
    match (shown.prediction, other.prediction) {
        (Some(a), Some(b)) if start.algorithm.family() == Family::Linear => f64::from(a != b),
        (Some(a), _) => {
            let average = || x.iter().zip(other.shares()).map(|(x, weight)| x * weight).sum();
            let scale = x.iter().fold(f64::MIN_POSITIVE, |top, x| x.abs().max(top));
            apart(a, other.prediction.unwrap_or_else(average), scale)
        }
        // One infinite weight makes the rest NaN or 0, as the order of operations has it.
        _ if [shown, other].iter().all(|play| play.shares().iter().any(|w| !w.is_finite())) => 0.0,
        _ => shown
            .shares()
            .iter()
            .zip(other.shares())
            .map(|(a, b)| apart(*a, *b, 1.0))
            .fold(0.0, f64::max),
    }
}

impl<'a> Excerpt<'a> {
    fn turns(&self) -> impl Iterator<Item = (&'a super::case::Round, &'a Turn)> {
        self.record.script.rounds.iter().zip(&self.record.turns).take(self.to)
    }

    fn worst(&self, plays: impl Iterator<Item = Play>) -> f64 {
        let start = &self.record.script.start;
        let mut on_ties = None;
        let compared = self.turns().zip(plays).skip(self.from).map(|((round, turn), mut other)| {
            // A classifier may show anything on a tie, but one that always ties explains nothing.
            if start.algorithm.family() == Family::Linear && other.prediction == Some(0.0) {
                other.prediction = *on_ties.get_or_insert(turn.play.prediction);
            }
            ((round, turn), other)
        });
        compared
            .map(|((round, turn), other)| distance(start, &round.x, &turn.play, &other))
            .fold(0.0, f64::max)
    }

    fn plays(&self, quirk: Quirk, tie: Option<Tie>) -> impl Iterator<Item = Play> + use<'a> {
        let start = &self.record.script.start;
        let mut mimic =
            quirk.mimic(&Start { tie: start.tie.or(tie), ..start.clone() }, self.precision);
        let turns = self.record.script.rounds.iter().zip(&self.record.turns).take(self.to);
        turns.map(move |(round, turn)| {
            let play = mimic.play(&round.x);
            if turn.play.shares().iter().all(|weight| weight.is_finite()) {
                mimic.learn(round, &turn.play);
            }
            play
        })
    }

    /// How far the exact plays are from the subject's.
    fn departure(&self) -> f64 {
        self.worst(self.turns().map(|(_, turn)| turn.expected.clone()))
    }

    /// How far the quirk's plays are from the subject's, if that is within noise.
    fn residual(&self, quirk: Quirk, tie: Option<Tie>, blur: f64) -> Option<f64> {
        let residual = self.worst(self.plays(quirk, tie));
        let noise =
            self.precision.either(1e-9, 1e-3) + 4.0 * blur + self.departure().min(1.0) / 1e4;
        (residual <= noise).then_some(residual)
    }

    /// The factors on the rate that reproduce the play in the last round. A play need not be
    /// monotone in the rate, so there may be several.
    fn fitted_factors(&self, part: Part) -> Vec<f64> {
        let Some((round, turn)) = self.turns().last() else { return Vec::new() };
        let value = |play: &Play| match (part, play.prediction) {
            (Part::Weight(index), None) => play.value(Some(index)),
            (_, Some(prediction)) => prediction,
            _ => round.x.iter().zip(play.shares()).map(|(x, weight)| x * weight).sum(),
        };
        let is_above = |log: f64| {
            let play = self.plays(Quirk::Scaled(log.exp2()), None).last();
            play.is_some_and(|play| value(&play) > value(&turn.play))
        };
        let bisected = |(mut low, side): (f64, bool)| {
            let mut high = low + 0.5;
            for _ in 0..52 {
                let middle = (low + high) / 2.0;
                *if is_above(middle) == side { &mut low } else { &mut high } = middle;
            }
            low.exp2()
        };
        let logs = (-32..=32).map(|step| f64::from(step) / 2.0);
        let sides: Vec<_> = logs.map(|log| (log, is_above(log))).collect();
        let mut crossings: Vec<_> =
            sides.windows(2).filter(|pair| pair[0].1 != pair[1].1).map(|pair| pair[0]).collect();
        crossings.sort_by(|a, b| a.0.abs().total_cmp(&b.0.abs()));
        crossings.into_iter().take(FITTED_RATES).map(bisected).collect()
    }
}

/// The likely cause of a departure. `evidence` holds other runs of the subject, and `blur` is the
/// share of the advice by which printing may have moved a prediction.
pub(super) fn diagnose(
    record: &Record,
    departure: &Departure,
    evidence: &[&Record],
    precision: Precision,
    blur: f64,
) -> Diagnosis {
    let (start, (kind, phase)) = (&record.script.start, departure.symptom);
    match kind {
        Kind::Mismatch | Kind::NotFinite => {}
        Kind::Crash if phase > Phase::Ordinary => return unexplained(phase, kind, 1.0, false),
        _ => return Diagnosis::default(),
    }
    // A fault of the first round alone has a finding of its own.
    let from = usize::from(departure.round > 1);
    let origin = Excerpt { record, from, to: departure.round + SEQUEL, precision };
    let others: Vec<Excerpt> =
        evidence.iter().map(|record| Excerpt { record, to: SEQUEL, ..origin }).collect();
    let is_linear = start.algorithm.family() == Family::Linear;
    let rounds: usize = others.iter().chain([&origin]).map(|excerpt| excerpt.turns().count()).sum();
    // Mimics take a score this near 0 for a tie, so that even one without a quirk would fit.
    let is_blurred =
        is_linear && origin.residual(Quirk::Scaled(1.0), Some(Tie::Mistake), blur).is_some();
    let is_telling = !is_blurred
        && record.turns.len() >= departure.round
        && rounds >= if is_linear { FEWEST_SIGNS } else { departure.round + from * 2 };

    let best = |origin: Excerpt, others: &[Excerpt], quirks: &mut dyn Iterator<Item = Quirk>| {
        let ties = if is_linear { &[Some(Tie::Mistake), Some(Tie::Plus)][..] } else { &[None] };
        let error = origin.departure().min(1.0);
        let bar = f64::min(error / 4.0, error / 100.0 + 2.0 * blur + 8.0 * precision.epsilon());
        let residual = |quirk: Quirk, tie: Option<Tie>| {
            let residual = origin.residual(quirk, tie, blur).filter(|residual| *residual <= bar)?;
            let holds = |other: &Excerpt| {
                !quirk.suits(&other.record.script.start)
                    || other.residual(quirk, tie, blur).is_some()
            };
            others.iter().all(holds).then_some((quirk, residual))
        };
        let matches = quirks
            .filter(|quirk| quirk.suits(start))
            .flat_map(|quirk| ties.iter().map(move |tie| (quirk, *tie)));
        // A later quirk displaces an earlier one only by fitting clearly better.
        let matches = matches.filter_map(|(quirk, tie)| residual(quirk, tie));
        matches
            .reduce(|best, next| if 100.0 * next.1 + 1e-14 < best.1 { next } else { best })
            .map(|best| best.0)
    };
    let known = || Quirk::ALL.iter().copied();
    let fitted = || {
        let part = departure.detail.as_ref().ok().filter(|_| !is_linear && from == 1)?.part;
        let is_short = departure.round * start.size <= FITTED_VALUES
            && origin.turns().count() >= departure.round + 2;
        let ends = is_short.then_some(departure.round..=departure.round + 1)?;
        let factors = ends.flat_map(|to| Excerpt { to, ..origin }.fitted_factors(part));
        // The factor may be another one in every run, as for a rate that ignores what it is told.
        best(origin, &[], &mut factors.map(Quirk::Scaled))
    };
    let at_first = || {
        let firsts: Vec<Excerpt> = others.iter().map(|other| Excerpt { to: 1, ..*other }).collect();
        best(Excerpt { to: 1, ..origin }, &firsts, &mut known().filter(|_| from == 0 && !is_linear))
    };
    let quirk =
        is_telling.then(|| best(origin, &others, &mut known()).or_else(fitted).or_else(at_first));
    if let Some(quirk) = quirk.flatten() {
        let (id, words) = quirk.describe(start);
        let cause = format!("It matches {} {words}", start.algorithm.title());
        return Diagnosis { blame: Some(quirk.blame()), id: Some(id), cause: Some(cause) };
    }
    let size = match &departure.detail {
        Ok(gap) if is_linear => gap.margin.map_or(1.0, f64::abs),
        _ => others.iter().chain([&origin]).map(Excerpt::departure).fold(0.0, f64::max),
    };
    unexplained(phase, kind, size, is_linear)
}

/// What the circumstances suggest, where no quirk fits. `size` is the relative size of the error.
fn unexplained(phase: Phase, kind: Kind, size: f64, is_linear: bool) -> Diagnosis {
    let (blame, cause) = match phase {
        Phase::Underflow => (
            Some(Blame::Numerics),
            "It goes wrong once the weights differ by more than the precision can hold, so one \
             underflows, overflows or is clamped; keep log-weights, and subtract the largest before exp",
        ),
        Phase::Overflow => (
            Some(Blame::Numerics),
            "It goes wrong once the weights overflow or underflow together, though only their ratios \
             matter; subtract the largest exponent before exp",
        ),
        Phase::Scale => (
            Some(Blame::Numerics),
            "It goes wrong on very small or very large inputs; look for a fixed threshold, an added \
             constant or clipping",
        ),
        _ if kind != Kind::Mismatch => return Diagnosis::default(),
        _ if is_linear && 0.0 < size && size < 1e-3 => (
            None,
            "It is wrong only near the boundary; look for a slightly wrong parameter, a threshold, \
             or lower precision than it declares",
        ),
        _ if !is_linear && size < 1e-4 => (
            Some(Blame::Numerics),
            "The error is small; look for an added constant, rounded output, or lower precision than \
             it declares (\"precision\":\"f32\" declares singles)",
        ),
        _ => (Some(Blame::Formula), "No known fault or convention explains it"),
    };
    Diagnosis { blame, id: None, cause: Some(cause.to_owned()) }
}
