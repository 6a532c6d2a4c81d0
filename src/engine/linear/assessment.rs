use super::comparators::{candidates, true_claims};
use crate::claim::linear::{Bound, Measures, OnMistakes, Transcript};
use crate::claim::{Case, Claim, Entry, Outcome, Scope, Statement, Stop, Verdict, decide};
use crate::learner::Fault;
use crate::learner::linear::{Run, Tuning};
use crate::num::{Field, Interval, Precise, Quantity};
use crate::setting::linear::{Algorithm, Comparator, Eta, Sequence};
use crate::theorems::linear::{PerceptronConvergence, SparseTarget};

/// Cases with up to this many values also have their measures computed exactly, for display.
const SMALL_CASE: usize = 2_000;

/// One bound on one run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Judged {
    /// The bound in words.
    pub statement: Statement,
    /// The certified outcome.
    pub outcome: Outcome,
    /// The comparator that made the bound smallest, if the bound has one and applies.
    pub comparator: Option<Comparator>,
    /// That comparator's D and U, with the run's X.
    pub measures: Option<Measures<Quantity>>,
}

/// The reference classifier's run on a case, and every bound that speaks of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Assessment {
    /// The p or η that was used.
    pub tuning: Tuning,
    /// The predictions and the rounds of the mistakes.
    pub run: Run,
    /// The bounds.
    pub bounds: Vec<Judged>,
}

/// Runs the reference, and judges each bound with the case's comparator or the best one found.
///
/// ```
/// use regretcheck::adversary::{Draw, linear::orthonormal};
/// use regretcheck::{engine::linear::assess, setting::linear::Algorithm};
///
/// let mut case = orthonormal(&mut Draw::seeded(1, "example", 0), 5).for_classifier(Algorithm::Perceptron);
/// case.comparator = None;
/// let assessment = assess(case)?;
/// assert_eq!(assessment.run.mistakes().len(), 5);
/// let mut equalities = assessment.bounds.iter().filter(|bound| bound.outcome.is_tight);
/// assert!(equalities.any(|bound| bound.statement.id == "perceptron-convergence"));
/// # Ok::<(), regretcheck::learner::Fault>(())
/// ```
///
/// # Errors
/// If the case is malformed, a parameter is outside its domain, or a sign cannot be told.
pub fn assess(mut case: Sequence) -> Result<Assessment, Fault> {
    case.check_shape().map_err(Fault::Invalid)?;
    if case.setup.algorithm.needs_comparator() && case.comparator.is_none() {
        // The best comparator does not depend on the mistakes, which depend on it.
        case.mistakes = Some(Vec::new());
        case.comparator = candidates(&case).pop();
        settle_hinge_bound(&mut case);
    }
    let tuning = Tuning::new(&case)?;
    let run = Run::certified(&case)?;
    let bounds = judge_mistakes(case, run.mistakes().to_vec(), false);
    Ok(Assessment { tuning, run, bounds })
}

/// Tunes to a D̄ just above D, which spares computing D exactly.
fn settle_hinge_bound(case: &mut Sequence) {
    if case.setup.algorithm == Algorithm::Winnow(Eta::Tuned(None)) {
        case.setup.algorithm = Algorithm::Winnow(Eta::Tuned(Some(0.into())));
        let measures = Transcript::of(case).and_then(|run| Measures::<Interval>::of(&run));
        let bound = measures.ok().and_then(|measures| measures.D.quantity().hi().cloned());
        case.setup.algorithm = Algorithm::Winnow(Eta::Tuned(bound));
    }
}

/// Judges the mistakes of any program that claims to be the case's classifier.
///
/// `mistakes` are its rounds, from 0 and rising. Set `is_rounded` if a rounding error made it
/// update where the exact score was right: no theorem covers that, so a bound that fails is then
/// not applicable.
pub fn judge_mistakes(mut case: Sequence, mistakes: Vec<usize>, is_rounded: bool) -> Vec<Judged> {
    case.mistakes = Some(mistakes);
    let comparators = case.comparator.clone().map_or_else(|| candidates(&case), |own| vec![own]);
    let with_estimates = |comparator| {
        let case = case.clone().against(comparator);
        let measures = Transcript::of(&case).and_then(|run| Measures::of(&run));
        (case, measures)
    };
    let tried: Vec<_> = comparators.into_iter().map(with_estimates).collect();
    let mut bounds: Vec<Judged> = true_claims().filter_map(|claim| best(claim, &tried)).collect();

    let sparse_target = OnMistakes(SparseTarget);
    let outcome = decide(&sparse_target, &case, &Scope::final_bounds());
    if outcome.verdict != Verdict::NotApplicable {
        let statement = sparse_target.statement();
        bounds.push(Judged { statement, outcome, comparator: None, measures: None });
    }
    for Judged { outcome, statement, .. } in &mut bounds {
        if case.comparator.is_none()
            && statement.id == PerceptronConvergence.statement().id
            && outcome.verdict == Verdict::NotApplicable
        {
            outcome.reason = Some("no comparator was found that separates the examples".to_owned());
        }
        if is_rounded && outcome.verdict == Verdict::Violated {
            outcome.verdict = Verdict::NotApplicable;
            outcome.sides = None;
            outcome.ratio = None;
            outcome.reason = Some("rounding caused an update that the theorem excludes".to_owned());
        }
    }
    bounds
}

/// The claim with the comparator that makes it smallest, if it bounds this classifier's mistakes.
fn best(bound: &dyn Entry, tried: &[(Sequence, Result<Measures<f64>, Stop>)]) -> Option<Judged> {
    let in_floats = bound.mistake_bound()?;
    let mut ranked = Vec::new();
    for (place, (case, measures)) in tried.iter().enumerate() {
        match measures.as_ref().map_err(Stop::clone).and_then(&in_floats) {
            Err(Stop::OtherLearner(_)) => return None,
            // Of two that floats cannot tell apart, the earlier is the exact one.
            Ok(value) if value >= 0.0 => ranked.push((value * (1.0 + 1e-9 * place as f64), case)),
            _ => ranked.push((f64::INFINITY, case)),
        }
    }
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    let outcome = |case: &Sequence| {
        bound.trial_of(Box::new(case.clone())).map(|trial| trial.decide(&Scope::final_bounds()))
    };
    let mut outcomes = ranked.into_iter().filter_map(|(_, case)| Some((outcome(case)?, case)));
    let is_settled =
        |(outcome, _): &(Outcome, _)| matches!(outcome.verdict, Verdict::Holds | Verdict::Violated);
    let first = outcomes.next()?;
    let (outcome, case) =
        if is_settled(&first) { first } else { outcomes.find(is_settled).unwrap_or(first) };
    let run = Transcript::of(case).ok().filter(|_| outcome.verdict != Verdict::NotApplicable);
    let measures = run.and_then(|run| match case.size() {
        ..=SMALL_CASE if !matches!(case.setup.algorithm, Algorithm::Kernel(_)) => {
            Measures::<Precise>::of(&run).ok().map(Measures::quantities)
        }
        _ => Measures::<Interval>::of(&run).ok().map(Measures::quantities),
    });
    let comparator = case.comparator.clone().filter(|_| measures.is_some());
    Some(Judged { statement: bound.about(), outcome, comparator, measures })
}
