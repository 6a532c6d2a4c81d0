//! The witnesses of the claims about classifiers.
//!
//! Each held a classifier's setup, one pass of examples, and a `comparator` for the plain features.

use serde_json::{Value, json};

use super::{Keys, Upgrade};
use crate::learner::linear::{Run, Tuning, norm};
use crate::limits::HUNTED_VALUES;
use crate::num::{Field, Number, Rational};
use crate::setting::linear::{Algorithm, Comparator, Coordinates, Example, Sequence, Vector};

pub(super) fn of(claim: &str) -> Option<Upgrade> {
    rewriter(claim).map(|_| upgrade as Upgrade)
}

/// Gives today's keys for an old case of this claim.
type Rewriter = fn(&str, &Sequence) -> Result<Value, String>;

fn rewriter(claim: &str) -> Option<Rewriter> {
    Some(match claim {
        "hinge-dominates" | "hinge-dominates-as-printed" => closest_score,
        "log-sum" | "log-sum-as-printed" => final_sums,
        "dual-norms" => longest_instance,
        "linear-blackwell" | "linear-blackwell-as-printed" | "legendre-update" => game,
        "p-norm-potential-as-printed" => game,
        "p-norm-potential" | "p-norm-mistakes-as-printed" => game_with_weights,
        "kernel-linear" | "winnow-mistakes-as-printed" => game_with_weights,
        "winnow-potential" | "winnow-potential-as-printed" => game_with_distribution,
        _ => return None,
    })
}

fn upgrade(claim: &str, keys: &mut Keys) -> Result<(), String> {
    let Some(rewrite) = rewriter(claim).filter(|_| !keys.contains_key("for")) else {
        return Ok(());
    };
    let case: Sequence =
        serde_json::from_value(Value::Object(keys.clone())).map_err(|cause| cause.to_string())?;
    if case.horizon().max(1).saturating_mul(case.setup.dimension()) > HUNTED_VALUES {
        return Err(format!("written out, it has more than the limit of {HUNTED_VALUES} values"));
    }
    if let Value::Object(rewritten) = rewrite(claim, &case)? {
        *keys = rewritten;
    }
    Ok(())
}

/// All passes in turn, with a rate that needs no hindsight.
fn game(claim: &str, case: &Sequence) -> Result<Value, String> {
    if case.mistakes.is_some() {
        return Err(format!(
            "{claim} speaks of the classifier's own run, and takes no \"mistakes\""
        ));
    }
    let old = &case.setup;
    let formula = Tuning::new(case).map_err(|cause| cause.to_string())?.formula_in_advance();
    let mut setup = json!({
        "algorithm": old.algorithm.name(),
        "size": old.size,
        "tie": old.tie,
        "intercept": old.intercept,
        "signed": old.signed,
    });
    match &old.algorithm {
        Algorithm::Perceptron if claim.starts_with("p-norm") || claim == "legendre-update" => {
            setup["algorithm"] = json!("p-norm");
            setup["p"] = json!("2");
        }
        Algorithm::Perceptron => {}
        Algorithm::PNorm(_) => setup["p"] = json!(formula),
        Algorithm::Winnow(_) => setup["eta"] = json!(formula),
        Algorithm::Kernel(kernel) => setup["kernel"] = json!(kernel.to_string()),
    }
    let round = |Example { x, y }: &Example| json!({"x": x.to_dense(old.size), "y": y});
    let mut rounds: Vec<Value> = (0..case.horizon()).map(|t| round(case.example(t))).collect();
    if rounds.is_empty() && claim != "linear-blackwell-as-printed" {
        // A claim is judged after a round. A mistake on x = 0 changes neither R nor M − D.
        setup["size"] = json!(old.dimension());
        setup["tie"] = json!("mistake");
        setup["intercept"] = json!(false);
        setup["signed"] = json!(false);
        rounds.push(json!({"x": vec![Number::ZERO; old.dimension()], "y": "1"}));
    }
    Ok(json!({"setup": setup, "for": {}, "rounds": rounds}))
}

fn game_with_weights(claim: &str, case: &Sequence) -> Result<Value, String> {
    let mut keys = game(claim, case)?;
    keys["for"]["u"] = json!(weights(case)?.to_dense(case.setup.dimension()));
    Ok(keys)
}

fn game_with_distribution(claim: &str, case: &Sequence) -> Result<Value, String> {
    let mut keys = game(claim, case)?;
    keys["for"]["u"] = json!(distribution(case)?);
    Ok(keys)
}

/// The example on which the hinge loss is least above what it is held against.
fn closest_score(claim: &str, case: &Sequence) -> Result<Value, String> {
    let u = Coordinates::<Rational>::of(&weights(case)?);
    let scored = case.rounds.iter().map(|e| (u.dot(&case.setup.instance(&e.x)), e.y));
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
fn final_sums(claim: &str, case: &Sequence) -> Result<Value, String> {
    if !matches!(case.setup.algorithm, Algorithm::Winnow(_)) {
        return Err(format!("{claim} needs the η of Winnow"));
    }
    let size = case.setup.dimension();
    let mistakes = match &case.mistakes {
        Some(recorded) => recorded.clone(),
        None => Run::certified(case).map_err(|cause| cause.to_string())?.mistakes().to_vec(),
    };
    let mut sums = vec![Rational::zero(); size];
    for Example { x, y } in mistakes.into_iter().map(|round| case.example(round)) {
        for (index, value) in case.setup.instance(x).entries() {
            sums[index] += y.times(value.to_rational());
        }
    }
    let sums: Vec<Number> = sums.into_iter().map(Number::from).collect();
    let eta = Tuning::new(case).map_err(|cause| cause.to_string())?.formula_in_advance();
    Ok(lemma(claim, size, &json!({"eta": eta, "R": sums, "u": distribution(case)?})))
}

/// The instance with the largest p-norm, for p = 2 ln d.
fn longest_instance(claim: &str, case: &Sequence) -> Result<Value, String> {
    let size = case.setup.dimension();
    let p = 2.0 * crate::num::Real::ln(&(size.max(2) as f64));
    let length = |x: &Vector| norm(&Vec::from_iter(x.doubles().map(|(_, value)| value)), &p);
    let instances = case.rounds.iter().map(|example| case.setup.instance(&example.x));
    let longest = instances.filter(|x| x.span() > 0).max_by(|a, b| length(a).total_cmp(&length(b)));
    let x = longest.unwrap_or_default().to_dense(size);
    Ok(lemma(claim, size, &json!({"x": x, "u": weights(case)?.to_dense(size)})))
}

fn lemma(claim: &str, size: usize, chosen: &Value) -> Value {
    json!({"setup": {"algorithm": claim, "size": size}, "for": chosen, "rounds": []})
}

/// The comparator, after the intercept and doubling.
fn weights(case: &Sequence) -> Result<Vector, String> {
    match &case.comparator {
        Some(Comparator::Weights(u)) => Ok(case.setup.lifted(u)),
        _ => Err("it needs a \"comparator\"".to_owned()),
    }
}

/// The comparator divided by its sum. One that is no multiple of a distribution stays as it is.
fn distribution(case: &Sequence) -> Result<Vec<Number>, String> {
    let u = weights(case)?;
    let entries = u.to_dense(case.setup.dimension());
    if u.span() == 0 || !u.is_nonnegative() {
        return Ok(entries);
    }
    let total = Rational::total(entries.iter().map(Number::to_rational));
    Ok(entries.iter().map(|weight| (weight.to_rational() / &total).into()).collect())
}
