//! Scenarios with bandit feedback.

use super::{DEFICIT, Maker, Tactic, bit, first_and_rest, values};
use crate::adversary::Draw;
use crate::learner::Fault;
use crate::oracle::Start;
use crate::oracle::preset::Preset;
use crate::oracle::script::Round;

fn random(start: &Start, draw: &mut Draw, _: usize) -> Round {
    Round::new(values(start, || draw.double()), 0.0)
}

pub(super) fn add_all(maker: &mut Maker) -> Result<(), Fault> {
    maker.add_plain("random", &[3, 2, 5, 2, 4, 8, 3, 17], 60, random)?;
    maker.add_repeats(random)?;
    maker.add_plain("exact ties", &[2, 3, 4], 60, |start, draw, _| {
        Round::new(values(start, || bit(draw)), 0.0)
    })?;
    for (name, eta, gamma) in [("small rate", 1.0 / 4096.0, 1.0 / 1024.0), ("large rate", 4.0, 1.0)]
    {
        let preset = Preset { gamma: Some(gamma), ..maker.preset_at(3, 60, eta) };
        maker.add(name, preset, Tactic::Plain, random)?;
    }
    let preset = maker.preset(3, 20);
    let scale = 0.5f64.powi(maker.precision.reach() / 2);
    maker.add("tiny scale", preset, Tactic::Plain, |start, draw, _| {
        Round::new(values(start, || scale * (1.0 + draw.double())), 0.0)
    })?;
    maker.add_plain("many actions", &[130], 20, random)?;
    maker.add_plain("many actions", &[1_100], 5, random)?;
    for size in [2, 4] {
        let preset = maker.preset(size, 100);
        maker.add("hostile", preset, Tactic::Hostile, random)?;
        let preset = Preset { gamma: Some(1.0 / 64.0), ..maker.preset_at(size, 100, 0.5) };
        maker.add("unlikely actions", preset, Tactic::Rarest, random)?;
    }
    for (size, lead) in [(2, 0.8), (5, 0.5)] {
        let preset = Preset { gamma: Some(0.25), ..maker.preset_at(size, 3_000, 0.0625) };
        maker.add("steady weights", preset, Tactic::Steady { lead }, random)?;
    }
    let preset = Preset { gamma: Some(0.5), ..maker.preset_at(2, 12_000, 0.5) };
    maker.add("swinging weights", preset, Tactic::Hostile, random)?;
    let rounds = maker.plan.rounds.unwrap_or(10_500);
    let preset = Preset { gamma: Some(0.0625), ..maker.preset_at(3, rounds, 1.0 / 128.0) };
    maker.add("long run", preset, Tactic::Plain, random)?;
    if maker.has_softmax {
        return add_deficits(maker);
    }
    // An index policy returns to each worse action ever more rarely, which shows its bonus.
    maker.add_plain("constant losses", &[2, 3, 5], 400, |start, _, _| {
        Round::new(
            (0..start.size).map(|i| 0.875 - 0.75 * i as f64 / start.size as f64).collect(),
            0.0,
        )
    })?;
    Ok(())
}

fn add_deficits(maker: &mut Maker) -> Result<(), Fault> {
    let name = DEFICIT;
    let is_on_losses = !maker.explores;
    let preset = Preset { gamma: Some(0.75), ..maker.preset_at(2, 4_000, 0.5) };
    let lead = maker.rounds_past_range(preset, 1.4)?;
    // Every estimate drifts the same way, so that weights which are never rescaled leave the range.
    let common = Preset { rounds: lead * 5 / 4, ..preset };
    maker.add("a large common loss or gain", common, Tactic::Plain, |start, _, _| {
        Round::new(vec![if is_on_losses { 1.0 } else { 0.0 }; start.size], 0.0)
    })?;
    if is_on_losses {
        let preset = maker.preset_at(2, 4_000, 16.0);
        let preset = Preset { rounds: 500 + maker.rounds_past_range(preset, 1.5)?, ..preset };
        let depth = 1.3 * maker.precision.exp_range();
        return maker.add(name, preset, Tactic::Bury { depth, is_done: false }, random);
    }
    maker.add(name, Preset { rounds: lead * 7 / 3, ..preset }, Tactic::Plain, |start, _, t| {
        let first = if t < lead.min(start.rounds * 3 / 7) { 0.0 } else { 1.0 };
        Round::new(first_and_rest(start, first, 1.0 - first), 0.0)
    })
}
