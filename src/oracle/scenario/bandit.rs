//! Scenarios with bandit feedback.

use super::{Maker, Tactic, bit, first_and_rest, values};
use crate::adversary::Draw;
use crate::learner::Fault;
use crate::oracle::case::Round;
use crate::oracle::plan::Wish;
use crate::oracle::{Algorithm, Start};

fn random(start: &Start, draw: &mut Draw, _: usize) -> Round {
    Round::new(values(start, || draw.double()), 0.0)
}

pub(super) fn add_all(maker: &mut Maker) -> Result<(), Fault> {
    for size in [3, 2, 5, 2, 4, 8, 3, 17] {
        let wish = maker.wish(size, 60);
        maker.add("random", wish, Tactic::Plain, random)?;
    }
    maker.add_repeats(random)?;
    for size in [2, 3, 4] {
        let wish = maker.wish(size, 60);
        maker.add("exact ties", wish, Tactic::Plain, |start, draw, _| {
            Round::new(values(start, || bit(draw)), 0.0)
        })?;
    }
    for (name, eta, gamma) in [("small rate", 1.0 / 4096.0, 1.0 / 1024.0), ("large rate", 4.0, 1.0)]
    {
        let wish = Wish { gamma: Some(gamma), ..maker.wish_at(3, 60, eta) };
        maker.add(name, wish, Tactic::Plain, random)?;
    }
    let (wish, scale) = (maker.wish(3, 20), 0.5f64.powi(maker.precision.reach() / 2));
    maker.add("tiny scale", wish, Tactic::Plain, |start, draw, _| {
        Round::new(values(start, || scale * (1.0 + draw.double())), 0.0)
    })?;
    for (size, rounds) in [(130, 20), (1_100, 5)] {
        let wish = maker.wish(size, rounds);
        maker.add("many actions", wish, Tactic::Plain, random)?;
    }
    for size in [2, 4] {
        let wish = maker.wish(size, 100);
        maker.add("hostile", wish, Tactic::Hostile, random)?;
        let wish = Wish { gamma: Some(1.0 / 64.0), ..maker.wish_at(size, 100, 0.5) };
        maker.add("unlikely actions", wish, Tactic::Rarest, random)?;
    }
    for (size, lead) in [(2, 0.8), (5, 0.5)] {
        let wish = Wish { gamma: Some(0.25), ..maker.wish_at(size, 3_000, 0.0625) };
        maker.add("steady weights", wish, Tactic::Steady { lead }, random)?;
    }
    let wish = Wish { gamma: Some(0.5), ..maker.wish_at(2, 12_000, 0.5) };
    maker.add("swinging weights", wish, Tactic::Hostile, random)?;
    let rounds = maker.plan.rounds.unwrap_or(10_500);
    let wish = Wish { gamma: Some(0.0625), ..maker.wish_at(3, rounds, 1.0 / 128.0) };
    maker.add("long run", wish, Tactic::Plain, random)?;
    add_deficits(maker)
}

fn add_deficits(maker: &mut Maker) -> Result<(), Fault> {
    let name = "a change of leader after a deep deficit";
    let is_on_losses = maker.plan.algorithm == Algorithm::Exp3;
    let wish = Wish { gamma: Some(0.75), ..maker.wish_at(2, 4_000, 0.5) };
    let lead = maker.rounds_past_range(wish, 1.4)?;
    // Every estimate drifts the same way, so that weights which are never rescaled leave the range.
    let common = Wish { rounds: lead * 5 / 4, ..wish };
    maker.add("a large common loss or gain", common, Tactic::Plain, |start, _, _| {
        Round::new(vec![if is_on_losses { 1.0 } else { 0.0 }; start.size], 0.0)
    })?;
    if is_on_losses {
        let wish = maker.wish_at(2, 4_000, 16.0);
        let wish = Wish { rounds: 500 + maker.rounds_past_range(wish, 1.5)?, ..wish };
        let depth = 1.3 * maker.precision.exp_range();
        return maker.add(name, wish, Tactic::Bury { depth, is_done: false }, random);
    }
    maker.add(name, Wish { rounds: lead * 7 / 3, ..wish }, Tactic::Plain, |start, _, t| {
        let first = if t < lead.min(start.rounds * 3 / 7) { 0.0 } else { 1.0 };
        Round::new(first_and_rest(start, first, 1.0 - first), 0.0)
    })
}
