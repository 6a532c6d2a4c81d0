//! The witnesses of the claims about classifiers.
//!
//! Each held a classifier's setup, one pass of examples, and a `comparator` for the plain features.

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::{Keys, Upgrade};
use crate::claim::Case;
use crate::learner::Definition;
use crate::learner::linear::{Classifier, Hindsight, MistakeDriven, Tuning, norm};
use crate::limits::{HUNTED_VALUES, SIZE};
use crate::num::{Field, Number, Rational};
use crate::setting::linear::{Coordinates, Example, Term, Vector};
use crate::setting::{Game, Round, Setup, Value};

/// The most values other than zero that passes are written out to.
const PASSED_VALUES: usize = 10 * HUNTED_VALUES;

pub(super) fn of(claim: &str) -> Option<Upgrade> {
    rewriter(claim).map(|_| upgrade as Upgrade)
}

/// Gives today's keys for an old case of this claim. Its game has every pass, and the comparator.
type Rewriter = fn(&str, Game) -> Result<Json, String>;

fn rewriter(claim: &str) -> Option<Rewriter> {
    Some(match claim {
        "hinge-dominates" | "hinge-dominates-as-printed" => closest_score,
        "log-sum" | "log-sum-as-printed" => final_sums,
        "dual-norms" => longest_instance,
        "linear-blackwell" | "linear-blackwell-as-printed" | "legendre-update" => {
            without_comparator
        }
        "p-norm-potential-as-printed" | "sparse-target" => without_comparator,
        "perceptron-mistakes" | "perceptron-convergence" => with_comparator,
        "kernel-linear" => with_perceptron,
        "p-norm-potential" | "p-norm-mistakes" | "p-norm-mistakes-as-printed" => with_comparator,
        "winnow-mistakes" | "winnow-mistakes-as-printed" | "winnow-tuned" => with_comparator,
        "kernel-mistakes" | "dense-target" | "conjecture" => with_comparator,
        "winnow-potential" | "winnow-potential-as-printed" => with_distribution,
        _ => return None,
    })
}

#[derive(Deserialize)]
struct Old {
    setup: OldSetup,
    rounds: Vec<Round>,
    comparator: Option<Value>,
    expansion: Option<Vec<Term>>,
    /// The rounds, from 1, in which another program erred.
    mistakes: Option<Vec<usize>>,
}

#[derive(Deserialize)]
struct OldSetup {
    passes: Option<usize>,
    /// The D̄ to which Winnow was tuned, if not the comparator's own hinge loss.
    hinge_bound: Option<Number>,
    #[serde(flatten)]
    rest: Setup,
}

fn upgrade(claim: &str, keys: &mut Keys) -> Result<(), String> {
    let name = keys.get("setup").and_then(|setup| setup["algorithm"].as_str());
    let kind = name.and_then(MistakeDriven::named).filter(|_| !keys.contains_key("for"));
    let (Some(rewrite), Some(kind)) = (rewriter(claim), kind) else { return Ok(()) };
    let old = Old::deserialize(Json::Object(keys.clone())).map_err(|cause| cause.to_string())?;
    let hinge_bound = old.setup.hinge_bound.clone();
    let mut game = old.game(kind)?;
    tune(claim, kind, hinge_bound, &mut game);
    if let Json::Object(rewritten) = rewrite(claim, game)? {
        keys.retain(|key, _| key == "bound");
        keys.extend(rewritten);
    }
    Ok(())
}

impl Old {
    fn game(self, kind: MistakeDriven) -> Result<Game, String> {
        let mut game = Game::new(self.setup.rest, self.rounds);
        if !game.rounds.is_empty() {
            game.validate()?;
        } else if !(1..=crate::limits::input::FEATURES).contains(&game.setup.size) {
            return Err("the number of features is past the limit, or 0".to_owned());
        }
        let setup = &game.setup;
        if let Some(name) = setup.parameters.keys().find(|it| kind.declaration().find(it).is_none())
        {
            return Err(format!("{} has no parameter {name:.60}", setup.algorithm));
        }
        let examples: Option<Vec<_>> = game.rounds.iter().map(Round::example).collect();
        let examples = examples.ok_or("a label is -1 or 1")?;
        let has_kernel = kind == MistakeDriven::Kernel;
        let u = match (self.comparator, self.expansion) {
            (None, None) => None,
            (Some(u), None) if !has_kernel => {
                let size = setup.size + usize::from(setup.intercept);
                let u = u.vector(size).ok_or(format!("the comparator must have {size} weights"))?;
                let u = setup.doubled(&u, kind == MistakeDriven::Winnow);
                Some(Value::of_vector(u, setup.dimension()))
            }
            (None, Some(terms))
                if has_kernel && terms.iter().all(|it| it.z.span() <= setup.size) =>
            {
                let term = |Term { alpha, z }| Term { alpha, z: setup.instance(&z) };
                Some(Value::Expansion { expansion: terms.into_iter().map(term).collect() })
            }
            _ => return Err(format!("the comparator does not fit {setup}")),
        };
        game.chosen.extend(u.map(|u| ("u".to_owned(), u)));

        let passes = self.setup.passes.unwrap_or(1);
        let values: usize = examples.iter().map(|example| example.x.values().len() + 1).sum();
        if passes == 0 || (passes > 1 && values.saturating_mul(passes) > PASSED_VALUES) {
            return Err(format!("it needs from one pass to the limit of {PASSED_VALUES} values"));
        }
        let horizon = game.rounds.len() * passes;
        game.rounds = game.rounds.iter().cycle().take(horizon).cloned().collect();
        if let Some(mistakes) = self.mistakes {
            let is_round = |t: &usize| (1..=horizon).contains(t);
            if !mistakes.is_sorted_by(|a, b| a < b) || !mistakes.iter().all(is_round) {
                return Err("\"mistakes\" must list rounds in rising order".to_owned());
            }
            for (t, round) in (1..).zip(&mut game.rounds) {
                let is_mistake = mistakes.binary_search(&t).is_ok();
                round.prediction =
                    round.y.as_ref().map(|y| if is_mistake { -y } else { y.clone() });
            }
        }
        Ok(game)
    }
}

/// Puts the values into a rate that needs hindsight. One that has no value stays, and is no game.
fn tune(claim: &str, kind: MistakeDriven, hinge_bound: Option<Number>, game: &mut Game) {
    let is_kept = claim == "conjecture" && hinge_bound.is_none();
    if is_kept || !kind.looks_ahead(&game.setup) {
        return;
    }
    let Ok(mut hindsight) = Hindsight::of_game(game) else { return };
    let is_tuned = kind.is_tuned(&game.setup);
    if let Some(bound) = hinge_bound.filter(|_| is_tuned) {
        hindsight.hinge = bound;
    }
    if claim == "winnow-tuned" && is_tuned {
        game.setup.algorithm = claim.to_owned();
        game.setup.parameters = hindsight.parameters();
    } else if let Ok(setup) =
        hindsight.tune(&Setup { horizon: Some(game.horizon()), ..game.setup.clone() })
    {
        game.setup.parameters = setup.parameters;
    }
}

fn with_comparator(claim: &str, mut game: Game) -> Result<Json, String> {
    let setup = &mut game.setup;
    let is_of_p_norm = claim.starts_with("p-norm") || claim == "legendre-update";
    if is_of_p_norm && setup.algorithm == "perceptron" {
        *setup = Setup { algorithm: "p-norm".to_owned(), ..setup.clone() }.with("p", "2");
    } else if claim.starts_with("perceptron") && setup.parameters.get("p") == Some(&"2".into()) {
        setup.algorithm = "perceptron".to_owned();
        setup.parameters.clear();
    }
    let needs_no_round = ["linear-blackwell-as-printed", "dense-target", "conjecture"];
    if game.rounds.is_empty() && !needs_no_round.contains(&claim) {
        // A claim is judged after a round. A mistake on x = 0 changes neither R nor M − D.
        *setup = Setup {
            size: setup.dimension(),
            tie: None,
            intercept: false,
            signed: false,
            ..setup.clone()
        };
        let zero = Some(Vector::default());
        game.rounds.push(Round { sparse: zero, y: Some(Number::ONE), ..Round::default() });
    }
    Ok(json!(game))
}

fn without_comparator(claim: &str, mut game: Game) -> Result<Json, String> {
    game.chosen.clear();
    with_comparator(claim, game)
}

/// The claim was about the Perceptron on these instances, whichever classifier the case named.
fn with_perceptron(claim: &str, mut game: Game) -> Result<Json, String> {
    if game.setup.algorithm != "perceptron" {
        "perceptron".clone_into(&mut game.setup.algorithm);
        game.setup.parameters.clear();
        for round in &mut game.rounds {
            round.prediction = None;
        }
    }
    with_comparator(claim, game)
}

fn with_distribution(claim: &str, mut game: Game) -> Result<Json, String> {
    let u = Value::of_vector(distribution(&game)?, game.setup.dimension());
    game.chosen.insert("u".to_owned(), u);
    with_comparator(claim, game)
}

/// The example on which the hinge loss is least above what it is held against.
fn closest_score(claim: &str, game: Game) -> Result<Json, String> {
    let u = Coordinates::<Rational>::of(&weights(&game)?);
    let scored = instances(&game).map(|Example { x, y }| (u.dot(&x), y));
    let closest = scored.min_by_key(|(score, y)| {
        let margin = y.times(score.clone());
        let lhs = if claim == "hinge-dominates" {
            i64::from(!margin.is_positive())
        } else {
            score.sign().map_or(0, |sign| sign as i64)
        };
        // Of two equalities, only 1 ≤ 1 has a ratio.
        (Number::from((Rational::one() - margin).positive_part() - Rational::int(lhs)), -lhs)
    });
    let (score, y) = closest.ok_or("it needs an example")?;
    Ok(lemma(claim, 1, &json!({"s": Number::from(score), "y": y})))
}

/// R after the last mistake.
fn final_sums(claim: &str, game: Game) -> Result<Json, String> {
    let setup = Setup { horizon: Some(game.horizon()), ..game.setup.clone() };
    let mut spelled = MistakeDriven::Winnow.spelled_out(&setup);
    let eta = spelled.remove("eta").ok_or(format!("{claim} needs the η of Winnow"))?;
    let mut winnow = Classifier::new(Tuning::new(&setup).map_err(|cause| cause.to_string())?);
    let mut sums = vec![Rational::zero(); dense_size(&setup)?];
    for (round, example) in game.rounds.iter().zip(instances(&game)) {
        let is_mistake = match &round.prediction {
            Some(_) => round.prediction != round.y,
            None => winnow.play(&example).map_err(|cause| cause.to_string())? != Some(example.y),
        };
        for (index, value) in example.x.entries().filter(|_| is_mistake) {
            sums[index] += example.y.times(value.to_rational());
        }
    }
    let size = sums.len();
    let sums: Vec<Number> = sums.into_iter().map(Number::from).collect();
    // A lemma has no horizon.
    let horizon = |name: &str| (name == "n").then(|| game.horizon().to_string());
    let eta = eta.to_string().parse().map(|eta: crate::num::Expr| eta.rewritten(&horizon));
    let eta = eta.map_err(|cause| cause.to_string())?;
    let u = distribution(&game)?.to_dense(size);
    Ok(lemma(claim, size, &json!({"eta": eta, "R": sums, "u": u})))
}

/// The instance with the largest p-norm, for p = 2 ln d.
fn longest_instance(claim: &str, game: Game) -> Result<Json, String> {
    let size = dense_size(&game.setup)?;
    let p = 2.0 * crate::num::Real::ln(&(size.max(2) as f64));
    let length = |x: &Vector| norm(&Vec::from_iter(x.doubles().map(|(_, value)| value)), &p);
    let instances = instances(&game).map(|example| example.x).filter(|x| x.span() > 0);
    let longest = instances.max_by(|a, b| length(a).total_cmp(&length(b)));
    let x = longest.unwrap_or_default().to_dense(size);
    Ok(lemma(claim, size, &json!({"x": x, "u": weights(&game)?.to_dense(size)})))
}

fn lemma(claim: &str, size: usize, chosen: &Json) -> Json {
    json!({"setup": {"algorithm": claim, "size": size}, "for": chosen, "rounds": []})
}

/// The dimension, for a lemma about dense vectors.
fn dense_size(setup: &Setup) -> Result<usize, String> {
    let size = Some(setup.dimension()).filter(|size| *size <= SIZE);
    size.ok_or_else(|| format!("its dimension is past the limit of {SIZE} for a lemma"))
}

fn instances(game: &Game) -> impl Iterator<Item = Example> {
    game.rounds.iter().filter_map(Round::example).map(|example| game.setup.example(&example))
}

/// The comparator, after the intercept and doubling.
fn weights(game: &Game) -> Result<Vector, String> {
    let u = game.chosen.get("u").and_then(|u| u.vector(game.setup.dimension()));
    u.ok_or_else(|| "it needs a \"comparator\"".to_owned())
}

/// The comparator divided by its sum. One that is no multiple of a distribution stays as it is.
fn distribution(game: &Game) -> Result<Vector, String> {
    let u = weights(game)?;
    if u.span() == 0 || !u.is_nonnegative() {
        return Ok(u);
    }
    let total = Rational::total(u.values().iter().map(Number::to_rational));
    Ok(Vector::rising(u.entries().map(|(at, weight)| (at, (weight.to_rational() / &total).into()))))
}
