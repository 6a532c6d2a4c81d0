//! The rules by which a phase picks each round's losses, gradient or instance.
//!
//! A rule knows nothing of the learner. It sees the play and the totals, and it places each entry
//! between the phase's two levels.

use crate::adversary::Draw;
use crate::adversary::members::{entry, norm};
use crate::learner::linear;

/// The significant digits of a point on the boundary.
pub(super) const BOUNDARY_DIGITS: u32 = 8;
/// Entries that add to its score lose this share, so that rounding leaves the score below zero.
const BOUNDARY_GAP: f64 = 2e-7;

/// The vector to which a rule reacts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Key {
    /// The learner's weights or point. For a classifier, its weights or its scores of the unit vectors.
    Play,
    /// Minus the total of the losses or gradients. For a classifier, Σ y·x over its mistakes.
    Lead,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Rule {
    /// These rows in turn, whatever the levels. The last value of a row serves any further entries.
    Block(Vec<Vec<f64>>),
    /// So many entries with the largest key are high. The first may be spared.
    Top { key: Key, count: usize, spares_first: bool },
    /// The first entry is high while its play is above this level, and else all the others are.
    Balance(f64),
    /// The entries after the first whose regret is above this level are high, or else the first.
    Regretted(f64),
    /// All are high but half of those that share the lead.
    Halving,
    /// So many neighbours are high in turn, and the others are as near to zero as they can be.
    Rotation(usize),
    /// The key's direction, turned towards the first axis: 0 is along it and 1 at a right angle.
    Turn { key: Key, turn: f64 },
    /// A point of the cube that is orthogonal to the play: the light entries rise and the heavy ones
    /// fall. With `pushes` the first rises before any other. It may be brought to length 1.
    Boundary { pushes: bool, is_normalised: bool },
    /// The rows of Sylvester's Hadamard matrix in turn.
    Hadamard,
    /// Each entry is high by a fair coin.
    Coins(u64),
    /// Each entry drifts between the levels and back in so many rounds, and they peak in turn.
    Wave(usize),
    /// Each entry walks at random, in steps of this share of the distance between the levels.
    Walk(u64, f64),
}

/// What a rule may see of a game.
pub(super) struct View<'a> {
    /// The round within the phase, from 0.
    pub(super) round: usize,
    pub(super) play: &'a [f64],
    pub(super) lead: &'a [f64],
    /// The learner's total loss.
    pub(super) own: f64,
    /// The p of the norm in which the learner measures its inputs.
    pub(super) exponent: f64,
}

impl Rule {
    /// Whether it needs the learner's play or loss.
    pub(super) fn is_adaptive(&self) -> bool {
        self.reads_play() || matches!(self, Self::Regretted(_))
    }

    pub(super) fn reads_play(&self) -> bool {
        matches!(
            self,
            Self::Top { key: Key::Play, .. }
                | Self::Turn { key: Key::Play, .. }
                | Self::Balance(_)
                | Self::Boundary { .. }
        )
    }

    /// The coins that it tosses.
    pub(super) fn coins(&self) -> Draw<'static> {
        match self {
            Self::Coins(seed) | Self::Walk(seed, _) => Draw::seeded(*seed, "coins", 0),
            _ => Draw::from_bytes(&[]),
        }
    }

    /// Overwrites `values`, which hold what it wrote in the round before.
    pub(super) fn fill(
        &self,
        values: &mut [f64],
        [low, high]: [f64; 2],
        view: &View,
        coins: &mut Draw,
    ) {
        let width = values.len();
        let round = view.round;
        let level = |is_high: bool| if is_high { high } else { low };
        let mut set = |value: &mut dyn FnMut(usize, f64) -> f64| {
            for (at, old) in values.iter_mut().enumerate() {
                *old = value(at, *old);
            }
        };
        match *self {
            Self::Block(ref rows) => set(&mut |at, _| entry(&rows[round % rows.len()], at)),
            Self::Top { key, count, spares_first } => {
                let first = usize::from(spares_first).min(width - 1);
                let key = view.vector(key, width);
                let last = last_of_top(key, first, count);
                set(&mut |at, _| level(at >= first && (key[at], at) >= (key[last], last)));
            }
            Self::Balance(mark) => set(&mut |at, _| level((view.play[0] > mark) == (at == 0))),
            Self::Regretted(mark) => {
                let is_regretted = |at: usize| view.own + view.lead[at] > mark;
                let any = (1..width).any(is_regretted);
                set(&mut |at, _| level(if at == 0 { !any } else { is_regretted(at) }));
            }
            Self::Halving => {
                let lead = view.vector(Key::Lead, width);
                let most = lead.iter().copied().fold(f64::MIN, f64::max);
                let mut spared = lead.iter().filter(|lead| **lead == most).count().div_ceil(2);
                set(&mut |at, _| {
                    let is_spared = lead[at] == most && spared > 0;
                    spared -= usize::from(is_spared);
                    level(!is_spared)
                });
            }
            Self::Rotation(count) => {
                let rest = if low * high < 0.0 { 0.0 } else { low };
                let behind = width - 1 - (round * count) % width;
                // It runs from the last entry down, since the first is most often the comparator's.
                set(&mut |at, _| if (width + behind - at) % width < count { high } else { rest });
            }
            Self::Turn { key, turn } => {
                let direction = turned(view.vector(key, width), turn);
                set(&mut |at, _| low.midpoint(high) + (high - low) / 2.0 * direction[at]);
            }
            Self::Boundary { pushes, is_normalised } => {
                let row = orthogonal(view.vector(Key::Play, width), pushes);
                let length = if is_normalised { linear::norm(&row, &view.exponent) } else { 1.0 };
                let reach = (high - low) / 2.0 / length.max(1e-9);
                set(&mut |at, _| low.midpoint(high) + reach * row[at]);
            }
            Self::Hadamard => set(&mut |at, _| level((round & at).count_ones().is_multiple_of(2))),
            Self::Coins(_) => set(&mut |_, _| level(coins.one_in(2))),
            Self::Wave(period) => set(&mut |at, _| {
                let turn = (round as f64 / period as f64 + at as f64 / width as f64).fract();
                low + (high - low) * (1.0 - (2.0 * turn - 1.0).abs())
            }),
            Self::Walk(_, step) => set(&mut |_, old| {
                let old = if round == 0 { low.midpoint(high) } else { old };
                let step = (high - low) * if coins.one_in(2) { step } else { -step };
                (old + step).clamp(low.min(high), low.max(high))
            }),
        }
    }
}

impl View<'_> {
    fn vector(&self, key: Key, width: usize) -> &[f64] {
        &(if key == Key::Play { self.play } else { self.lead })[..width]
    }
}

/// The index of the least of the `count` largest keys from `first` on. Ties go to the later entry.
fn last_of_top(key: &[f64], first: usize, count: usize) -> usize {
    let order = |a: &usize, b: &usize| (key[*b] + 0.0).total_cmp(&(key[*a] + 0.0)).then(b.cmp(a));
    if count <= 1 {
        return (first..key.len()).min_by(order).unwrap_or(0);
    }
    let mut places: Vec<usize> = (first..key.len()).collect();
    let rank = count.min(places.len()) - 1;
    *places.select_nth_unstable_by(rank, order).1
}

/// A point of the cube [−1, 1]^d that is all but orthogonal to the weights.
fn orthogonal(weights: &[f64], pushes: bool) -> Vec<f64> {
    let side = |at: usize| if weights[at] < 0.0 { -1.0 } else { 1.0 };
    let mut row = Vec::from_iter((0..weights.len()).map(|at| -side(at)));
    let mut order = Vec::from_iter(0..weights.len());
    order[usize::from(pushes)..].sort_by(|a, b| weights[*a].abs().total_cmp(&weights[*b].abs()));
    // The score starts at its lowest, and each entry in turn uses up what is left to zero.
    let mut room: f64 = weights.iter().map(|weight| weight.abs()).sum();
    for at in order.into_iter().skip(usize::from(pushes && weights[0] < 0.0)) {
        let weight = weights[at].abs();
        let rise = if 2.0 * weight <= room { 2.0 } else { room / weight };
        row[at] += side(at) * rise;
        room = (room - rise * weight).max(0.0);
        if row[at] * weights[at] > 0.0 {
            row[at] *= 1.0 - BOUNDARY_GAP;
        }
    }
    row
}

/// A unit vector at `turn` right angles from `key`, on the side of the first axis.
fn turned(key: &[f64], turn: f64) -> Vec<f64> {
    let unit = |mut vector: Vec<f64>, spare_axis: usize| {
        let length = norm(vector.iter().copied());
        for (at, value) in vector.iter_mut().enumerate() {
            *value = if length > 1e-100 { *value / length } else { f64::from(at == spare_axis) };
        }
        vector
    };
    let along = unit(key.to_vec(), key.len() - 1);
    if turn == 0.0 {
        return along;
    }
    let across = along.iter().enumerate().map(|(at, x)| f64::from(at == 0) - along[0] * x);
    let across = unit(across.collect(), 1);
    let share = 1.0 - (1.0 - turn).abs();
    unit(along.iter().zip(across).map(|(x, y)| (1.0 - turn) * x + share * y).collect(), 0)
}
