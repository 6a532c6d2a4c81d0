//! Scenarios that cover the set of inputs which a theorem file declares.

use super::{Maker, Tactic, label};
use crate::adversary::Draw;
use crate::learner::Fault;
use crate::oracle::script::Round;
use crate::oracle::{Start, inputs};
use crate::setting::{Set, Setting};

const ROUNDS: usize = 24;

fn round(start: &Start, x: Vec<f64>, draw: &mut Draw) -> Round {
    let y = if start.setting == Setting::Classifier { label(draw) } else { 0.0 };
    Round::new(x, y)
}

pub(super) fn add_all(maker: &mut Maker) -> Result<(), Fault> {
    // With advice, the losses follow from what is sent.
    if maker.rules.loss.is_some_and(|loss| loss.has_advice()) {
        return Ok(());
    }
    // A stream of their own leaves the other scenarios the same, whatever the file declares.
    let usual = std::mem::replace(&mut maker.draw, Draw::seeded(maker.plan.seed, "declared", 0));
    add_for_learner(maker)?;
    add_for_claims(maker)?;
    maker.draw = usual;
    Ok(())
}

fn add_for_learner(maker: &mut Maker) -> Result<(), Fault> {
    let tested = maker.tested;
    let precision = maker.precision;
    let declared = |start: &Start| tested.declared_inputs(&start.setup());
    let Some(set) = declared(&maker.model) else { return Ok(()) };
    // The other scenarios of these settings already have every sign and scale.
    if set == Set::Free && matches!(maker.model.setting, Setting::Convex | Setting::Classifier) {
        return Ok(());
    }
    for size in [3, 2, 8] {
        let preset = maker.preset(size, ROUNDS);
        maker.add_within(
            "across the declared inputs",
            preset,
            Tactic::Plain,
            |start, draw, _| {
                let set = declared(start).unwrap_or(Set::Free);
                round(start, inputs::anywhere(&set, start.size, draw), draw)
            },
        )?;
        let preset = maker.preset(size, ROUNDS);
        let name = "the ends of the declared inputs";
        maker.add_within(name, preset, Tactic::Plain, |start, draw, _| {
            let set = declared(start).unwrap_or(Set::Free);
            round(start, inputs::corner(&set, start.size, precision, draw), draw)
        })?;
    }
    Ok(())
}

/// A claim with a `for` clause of its own would apply to few of the other runs, or to none.
fn add_for_claims(maker: &mut Maker) -> Result<(), Fault> {
    let tested = maker.tested;
    let precision = maker.precision;
    let setup = maker.model.setup();
    let allowed = tested.allowed_inputs(&setup);
    for claim in tested.claims_of_user().filter(|claim| claim.inputs(&setup) != allowed) {
        let preset = maker.preset(3, ROUNDS);
        maker.add_within("the inputs of a claim", preset, Tactic::Plain, |start, draw, _| {
            let set = claim.inputs(&start.setup());
            let mut x = inputs::anywhere(&set, start.size, draw);
            inputs::confine(&set, &mut x, precision);
            round(start, x, draw)
        })?;
    }
    Ok(())
}
