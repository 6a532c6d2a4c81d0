//! Joins the reports of the shards of one verification.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::FORMAT;
use super::verify::VerifyReport;

/// A stored report of `verify`.
pub(crate) fn read_report(json: &str) -> Result<VerifyReport, String> {
    #[derive(Deserialize)]
    struct Head {
        format: u64,
    }
    let malformed = |cause| format!("not a JSON report of `verify`: {cause}");
    match serde_json::from_str::<Head>(json).map_err(malformed)?.format {
        FORMAT => serde_json::from_str(json).map_err(malformed),
        other => Err(format!("this release reads reports of format {FORMAT}, not {other}")),
    }
}

/// The report that one run of all the cases gives, from each shard's file name and report.
///
/// A missing, repeated or foreign shard is refused, since any of them would falsify the counts.
pub(crate) fn merge(parts: Vec<(String, VerifyReport)>) -> Result<VerifyReport, String> {
    let campaign = |part: &VerifyReport| {
        let claims: Vec<_> = part.checks.iter().map(|result| result.check.id.clone()).collect();
        let shards = part.shard.map_or(1, |shard| shard.count);
        let cases = (part.seed, part.requested_cases, part.scale.clone(), part.pinned.clone());
        (shards, claims, cases, part.version.clone())
    };
    let (first_name, first) = parts.first().ok_or("there is no report")?;
    let expected = campaign(first);
    let mut names = BTreeMap::new();
    for (name, part) in &parts {
        if campaign(part) != expected {
            return Err(format!(
                "{name} and {first_name} differ in their claims, seed, cases, number of shards or release"
            ));
        }
        let index = part.shard.map_or(1, |shard| shard.index);
        if let Some(other) = names.insert(index, name) {
            return Err(format!("{name} and {other} both hold shard {index}"));
        }
    }
    if let Some(missing) = (1..=expected.0).find(|index| !names.contains_key(index)) {
        return Err(format!("shard {missing}/{} is missing", expected.0));
    }
    let join = |whole: VerifyReport, part: VerifyReport| {
        let checks = whole.checks.into_iter().zip(part.checks).map(|(a, b)| a.merge(b));
        let lemmas = [whole.lemmas, part.lemmas].concat();
        let proofs = [whole.proofs, part.proofs].concat();
        VerifyReport { checks: checks.collect(), lemmas, proofs, ..whole }
    };
    let whole = parts.into_iter().map(|(_, part)| part).reduce(join).ok_or("there is no report")?;
    Ok(VerifyReport { shard: None, saved: BTreeMap::new(), ..whole })
}
