//! The ways to simplify a case.

use std::ops::Range;

use super::case::{Case, Round, Script};
use super::{Algorithm, Family, Plan};

/// Grids that values are rounded to, in steps per unit, the coarsest first.
const GRIDS: [f64; 5] = [1.0, 2.0, 4.0, 16.0, 1024.0];
/// Runs of up to so many values also have them simplified one by one.
const FEW_VALUES: usize = 40;

/// One way to simplify a run.
#[derive(Clone, Debug)]
enum Edit {
    DropRounds(Range<usize>),
    DropColumns(Range<usize>),
    /// Rounds the values with these positions in the run to a grid.
    Round(Range<usize>, f64),
    /// Cuts every value to so many leading bits, which keeps its scale.
    Shorten(u32),
    Zero(usize),
    Eta(f64),
    P(f64),
    Gamma(f64),
    Horizon,
}

/// Halves, quarters and so on of `0..length`, down to single items or until there are many.
fn pieces(length: usize) -> impl Iterator<Item = Range<usize>> {
    let widths =
        std::iter::successors(Some(length.div_ceil(2)), |w| (*w > 1).then(|| w.div_ceil(2)));
    let widths = widths.filter(move |width| *width > 0 && length / width <= 64);
    widths
        .flat_map(move |width| (0..length).step_by(width).map(move |at| at..length.min(at + width)))
}

fn edits(Script { start, rounds }: &Script, plan: &Plan) -> Vec<Edit> {
    let values = rounds.len() * (start.size + 1);
    let mut edits: Vec<Edit> = pieces(rounds.len()).map(Edit::DropRounds).collect();
    // A parameter that is a formula of the size or the horizon pins that too, as Exp3.P's β does.
    let is_free = |name: &str| {
        let mut pins = [&plan.eta, &plan.p, &plan.gamma].into_iter().flatten();
        start.algorithm != Algorithm::Exp3P && !pins.any(|pin| pin.uses(name))
    };
    if plan.size.is_none() && is_free("N") && is_free("d") {
        edits.extend(pieces(start.size).map(Edit::DropColumns));
    }
    edits.extend(GRIDS.map(|grid| Edit::Round(0..values, grid)));
    edits.extend([1, 3, 8].map(Edit::Shorten));
    if plan.eta.is_none() && plan.beta.is_none() {
        edits.extend([1.0, 0.5].map(Edit::Eta));
    }
    edits.extend([2.0, 3.0].map(Edit::P).into_iter().filter(|_| plan.p.is_none()));
    edits.extend([0.5, 0.25].map(Edit::Gamma).into_iter().filter(|_| plan.gamma.is_none()));
    if plan.rounds.is_none() && is_free("n") {
        edits.push(Edit::Horizon);
    }
    for at in (0..values).filter(|_| values <= FEW_VALUES) {
        edits.push(Edit::Zero(at));
        edits.extend(GRIDS.map(|grid| Edit::Round(at..at + 1, grid)));
    }
    edits
}

fn values(rounds: &mut [Round]) -> impl Iterator<Item = (usize, &mut f64)> {
    rounds.iter_mut().flat_map(Round::values_mut).enumerate()
}

impl Edit {
    /// The edited run, if it is another one and still valid.
    fn apply(&self, script: &Script) -> Option<Script> {
        let mut edited = script.clone();
        let Script { start, rounds } = &mut edited;

        // A parameter that is as short as the candidates stays, so that edits cannot go in circles.
        let set = |old: &mut Option<f64>, new: f64| {
            old.iter_mut().filter(|old| (**old * 16.0).fract() != 0.0).for_each(|old| *old = new);
        };
        match self {
            Self::DropRounds(range) => drop(rounds.drain(range.clone())),
            Self::DropColumns(range) => {
                let least = if start.algorithm.family() == Family::Linear { 1 } else { 2 };
                start.size = Some(start.size - range.len()).filter(|size| *size >= least)?;
                rounds.retain(|round| round.action.is_none_or(|action| !range.contains(&action)));
                for round in rounds {
                    round.x.drain(range.clone());
                    round
                        .action
                        .iter_mut()
                        .filter(|i| **i >= range.end)
                        .for_each(|i| *i -= range.len());
                }
            }
            Self::Round(range, grid) => values(rounds)
                .filter(|(at, _)| range.contains(at))
                .for_each(|(_, value)| *value = (*value * grid).round() / grid + 0.0),
            Self::Shorten(bits) => values(rounds).for_each(|(_, value)| {
                *value =
                    f64::from_bits(value.to_bits() & (u64::MAX << (f64::MANTISSA_DIGITS - bits)));
            }),
            Self::Zero(position) => {
                values(rounds).filter(|(at, _)| at == position).for_each(|(_, value)| *value = 0.0)
            }
            Self::Eta(eta) => set(&mut start.eta, *eta),
            Self::P(p) => set(&mut start.p, *p),
            Self::Gamma(gamma) => set(&mut start.gamma, *gamma),
            Self::Horizon => start.rounds = rounds.len().max(1),
        }
        (edited != *script && edited.validate().is_ok()).then_some(edited)
    }
}

impl Case {
    /// Simpler cases that keep to the plan's pins, from the one with this index on.
    pub(super) fn simpler(
        &self,
        plan: &Plan,
        from: usize,
    ) -> impl Iterator<Item = (usize, Self)> + use<> {
        let runs = self.earlier.len();
        let dropped = pieces(runs).map(Err);
        let scripts = (0..=runs).rev().map(|run| (run, self.earlier.get(run).unwrap_or(&self.run)));
        let edited = scripts.take(3).flat_map(|(run, script)| {
            edits(script, plan).into_iter().map(move |edit| Ok((run, edit)))
        });
        let (changes, case): (Vec<_>, _) = (dropped.chain(edited).collect(), self.clone());
        changes.into_iter().enumerate().skip(from).filter_map(move |(index, change)| {
            let mut simpler = case.clone();
            match change {
                Err(runs) => drop(simpler.earlier.drain(runs)),
                Ok((run, edit)) => {
                    let script = simpler.earlier.get_mut(run).unwrap_or(&mut simpler.run);
                    *script = edit.apply(script)?;
                }
            }
            Some((index, simpler))
        })
    }
}
