//! Proves lemmas and checks certificates, with results in the form that reports hold.

use std::cell::RefCell;
use std::sync::OnceLock;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{Check, Progress, by_shares};
use crate::claim::{Evidence, Sides, Verdict, Witness};
use crate::parallel;
use crate::proof::{Certificate, Counterexample, Finding, Lemma, Remainder};

/// The time for each lemma of the catalogue, which needs about a hundredth of it.
const CATALOGUE_TIME: Duration = Duration::from_secs(120);

/// The result for one claim of a lemma.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct LemmaCheck {
    #[serde(flatten)]
    pub(crate) check: Check,
    pub(crate) claim: String,
    /// The lemma's `for`, `let` and `assume` lines.
    pub(crate) given: Vec<String>,
    /// The theorems that rest on it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) used_by: Vec<String>,
    /// The steps that the checker accepted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) steps: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) remainder: Option<Remainder>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) witness: Option<Witness>,
}

impl LemmaCheck {
    /// One for each claim of the lemma, from its findings in the same order.
    fn all(lemma: &Lemma, findings: impl IntoIterator<Item = Finding>) -> Vec<Self> {
        let one = |((id, claim), finding): ((&str, &str), Finding)| {
            let mut result = Self {
                check: Check::not_applicable(id, "no point meets the hypotheses"),
                claim: claim.to_owned(),
                given: lemma.hypotheses(),
                used_by: lemma.used_by(),
                steps: None,
                remainder: None,
                witness: None,
            };
            result.record(lemma, finding);
            result
        };
        lemma.ids().zip(lemma.statements()).zip(findings).map(one).collect()
    }

    fn record(&mut self, lemma: &Lemma, finding: Finding) {
        let check = &mut self.check;
        match finding {
            Finding::Vacuous => {}
            Finding::Proved(checked) => {
                check.verdict = Verdict::Holds;
                check.evidence = Evidence::Proof;
                check.reason = None;
                self.steps = Some(checked.steps());
            }
            Finding::Refuted(Counterexample { point, inequality, lhs, rhs }) => {
                if lhs.exact().is_some() && rhs.exact().is_some() {
                    check.evidence = Evidence::Exact;
                }
                check.verdict = Verdict::Violated;
                check.reason = None;
                check.sides = Some(Sides { inequality, round: None, lhs, rhs });
                let point: Map<_, _> =
                    point.into_iter().map(|(name, value)| (name, Value::from(value))).collect();
                let setup = json!({"algorithm": lemma.name(), "size": 1});
                let case =
                    json!({"file": lemma.text(), "setup": setup, "for": point, "rounds": []});
                self.witness = Some(Witness::new(&check.id, case));
            }
            Finding::Undecided(remainder) => {
                check.verdict = Verdict::Undecided;
                check.reason = Some(remainder.reason.clone());
                self.remainder = Some(remainder);
            }
        }
    }
}

/// Tries to prove each claim within `time`. There is a certificate if all are proved.
pub(crate) fn prove(
    lemma: &Lemma,
    time: Duration,
    progress: &dyn Progress,
) -> (Vec<LemmaCheck>, Option<Certificate>) {
    let show = RefCell::new(by_shares(progress, "proving"));
    show.borrow_mut()(0.0);
    let attempt = lemma.prove(time, &|share| {
        // A share of 0 would start the bar anew.
        show.borrow_mut()(share.max(f64::MIN_POSITIVE));
        !progress.is_cancelled()
    });
    (LemmaCheck::all(lemma, attempt.findings), attempt.certificate)
}

/// Proves lemmas of the catalogue, on all cores.
pub(crate) fn prove_all(lemmas: &[&Lemma], progress: &dyn Progress) -> Vec<LemmaCheck> {
    let results: Vec<_> = lemmas.iter().map(|_| OnceLock::new()).collect();
    progress.begin("lemmas", lemmas.len() as u64);
    parallel::for_each(lemmas.len(), &|index| {
        let attempt = lemmas[index].prove(CATALOGUE_TIME, &|_| !progress.is_cancelled());
        results[index].get_or_init(|| LemmaCheck::all(lemmas[index], attempt.findings));
        progress.advance(1);
    });
    results.into_iter().filter_map(OnceLock::into_inner).flatten().collect()
}

/// Checks the text of a certificate. A claim whose proof is rejected is undecided.
pub(crate) fn check_certificate(json: &str) -> Result<Vec<LemmaCheck>, String> {
    let certificate = Certificate::read(json)?;
    let rejected = |fault| Remainder::unchecked(format!("the certificate is rejected: {fault}"));
    let finding = |outcome| match outcome {
        Ok(checked) => Finding::Proved(checked),
        Err(fault) => Finding::Undecided(rejected(fault)),
    };
    Ok(LemmaCheck::all(&certificate.lemma()?, certificate.check()?.into_iter().map(finding)))
}
