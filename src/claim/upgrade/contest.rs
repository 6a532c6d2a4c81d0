//! The witnesses of the claims about randomised learners.
//!
//! They held a matrix of losses with a row for each action, a horizon, and parameters of their own.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Keys, Upgrade};

/// Each claim with its learner, and the parameters that had a say in it.
const CLAIMS: [(&str, &str, &[&str]); 9] = [
    ("hannan", "randomised-hedge", &["delta"]),
    ("exp3", "exp3", &["eta"]),
    ("exp3-auer", "exp3-auer", &["gamma"]),
    ("exp3p", "exp3p", &["eta", "gamma", "beta", "delta"]),
    ("label-efficient", "label-efficient", &["budget", "delta"]),
    ("label-efficient-mean", "label-efficient-uncapped", &["budget"]),
    ("label-efficient-rate", "label-efficient-in-epochs", &["budget", "delta"]),
    ("partial-monitoring", "partial-monitoring", &["eta", "gamma", "delta"]),
    ("partial-monitoring-mean", "partial-monitoring-for-the-mean", &["eta", "gamma"]),
];
/// The epochs of the longest game.
const EPOCHS: usize = 19;

pub(super) fn of(claim: &str) -> Option<Upgrade> {
    CLAIMS.iter().any(|(id, ..)| *id == claim).then_some(contest)
}

#[derive(Deserialize)]
struct Contest {
    horizon: usize,
    #[serde(default)]
    parameters: Keys,
    method: Value,
    losses: Vec<Vec<Value>>,
    signals: Option<Vec<Vec<Value>>>,
    opponent: Value,
}

fn contest(claim: &str, keys: &mut Keys) -> Result<(), String> {
    let known = CLAIMS.iter().find(|(id, ..)| *id == claim);
    let Some((_, learner, names)) = known.filter(|_| keys.contains_key("losses")) else {
        return Ok(());
    };
    let old: Contest =
        serde_json::from_value(std::mem::take(keys).into()).map_err(|cause| cause.to_string())?;
    let mut setup = json!({"algorithm": learner, "size": old.losses.len(), "rounds": old.horizon});
    for &name in *names {
        let given = old.parameters.get(name).filter(|value| !value.is_null());
        match (name, given) {
            ("budget", _) => setup[name] = budget(claim, &old.parameters)?,
            (_, Some(value)) => setup[name] = value.clone(),
            // A claim that was given no δ did not apply, as it does not to a δ of 0.
            ("delta", None) => setup[name] = json!(0),
            (_, None) => {}
        }
    }
    let mut outcomes: Vec<_> = columns(&old.losses)?.map(|it| json!({"losses": it})).collect();
    if let Some(signals) = old.signals.filter(|_| claim.starts_with("partial-monitoring")) {
        for (outcome, column) in outcomes.iter_mut().zip(columns(&signals)?) {
            outcome["signals"] = column;
        }
        setup["partial-monitoring"] = json!({"losses": old.losses, "signals": signals});
    }
    keys.insert("setup".to_owned(), setup);
    keys.insert("for".to_owned(), json!({}));
    keys.insert("method".to_owned(), old.method);
    keys.insert("opponent".to_owned(), json!({"outcomes": outcomes, "reply": old.opponent}));
    Ok(())
}

fn columns(rows: &[Vec<Value>]) -> Result<impl Iterator<Item = Value>, String> {
    let width = rows.first().map_or(0, Vec::len);
    if width == 0 || rows.iter().any(|row| row.len() != width) {
        return Err("a matrix needs at least one cell, and rows of one length".to_owned());
    }
    Ok((0..width).map(|column| rows.iter().map(|row| row[column].clone()).collect()))
}

/// The one budget, or those of the epochs as a formula of k. One that did not fit becomes 0.
fn budget(claim: &str, parameters: &Keys) -> Result<Value, String> {
    let budgets = parameters.get("budgets").map_or(Ok(Vec::new()), Vec::<u64>::deserialize);
    let budgets = budgets.map_err(|cause| cause.to_string())?;
    if claim != "label-efficient-rate" {
        return Ok(json!(if let [only] = budgets[..] { only } else { 0 }));
    }
    let mut formula = "0".to_owned();
    for (k, budget) in (1..=EPOCHS).zip(budgets).filter(|(k, budget)| *budget <= 1 << k) {
        formula += &format!("+if(k={k},{budget},0)");
    }
    Ok(json!(formula))
}
