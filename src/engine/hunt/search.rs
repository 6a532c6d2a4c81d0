//! A whole search: it shares the time among the claims, and certifies what the climbs find.

use std::time::{Duration, Instant};

use super::climb::{Candidate, PROMISING, Population, Space};
use super::{Coverage, Found, Hunt};
use crate::claim::{Draw, Scope, Trial, Verdict};
use crate::engine::{Check, Progress};
use crate::learner::Fault;

/// Cases that are certified at the end for one claim, at most.
const FINALISTS: usize = 6;
/// What high precision may take once the time is over, beside a fifth of that time.
const GRACE: Duration = Duration::from_millis(400);

/// Searches each space for a counterexample to its own claim, until one is found or the time ends.
pub(super) fn search<'a, S: Space<'a>>(
    spaces: &[S],
    limits: &Hunt,
    progress: &dyn Progress,
) -> Result<Found, Fault> {
    let clock = Clock { limits, progress, started: Instant::now() };
    let mut searches: Vec<_> = spaces.iter().map(|space| Search::new(space, &clock)).collect();
    progress.begin("hunting", 1000);
    let (mut shown, mut cases) = (0, 0);
    for turn in (0..searches.len()).cycle() {
        searches[turn].advance(cases);
        cases = searches.iter().map(|search| search.population.tally.cases).sum();
        let done = (clock.share_done(cases).min(1.0) * 1000.0) as u64;
        progress.advance(done.saturating_sub(std::mem::replace(&mut shown, done)));
        if let Some(best) = searches[turn].population.leaders().next() {
            progress.remark(&format!("best ratio {:.3}", best.ratio()));
        }
        let is_refuted = searches[turn].is_refuted() && !limits.seeks_worst;
        if is_refuted || (turn + 1 == searches.len() && clock.is_over(cases)) {
            break;
        }
    }
    let interruption = progress.is_cancelled().then(|| clock.started.elapsed());
    searches.iter_mut().for_each(Search::conclude);

    let mut found = report(&searches, cases)?;
    if let Some(time) = interruption {
        found.is_interrupted = true;
        found.notes.push(format!("the search was interrupted after {:.1} s", time.as_secs_f64()));
    }
    Ok(found)
}

/// The result of the claim that fares worst, with the checks of the others and the sums of all.
fn report<'a, S: Space<'a>>(searches: &[Search<'a, '_, S>], cases: u64) -> Result<Found, Fault> {
    let urgency = |(_, (_, check)): &(usize, &(Trial, Check))| match check.verdict {
        Verdict::Violated => (2, check.ratio),
        Verdict::Undecided => (1, 0.0),
        _ => (0, check.ratio),
    };
    let results = searches.iter().enumerate();
    let results = results.filter_map(|(at, search)| Some((at, search.best.as_ref()?)));
    let worst =
        results.reduce(|held, next| if urgency(&next) > urgency(&held) { next } else { held });
    let Some((place, (trial, check))) = worst else {
        let reason = searches[0].excuse().reason.map(|reason| format!(": {reason}"));
        let reason = reason.unwrap_or_default();
        return Err(Fault::Invalid(format!(
            "the claim applies to none of the {cases} cases tried{reason}"
        )));
    };
    let mut found = Found::new(check.clone(), trial.witness(), cases);
    for (at, search) in searches.iter().enumerate() {
        found.scope.merge(&search.population.tally.coverage);
        found.undefined_rounds += search.population.tally.undefined_rounds;
        found.undecided += search.undecided;
        if at != place {
            let check = search.best.as_ref().map(|(_, check)| check.clone());
            found.others.push(check.unwrap_or_else(|| search.excuse()));
        }
    }
    if check.verdict == Verdict::Holds {
        let mut closest = Coverage::default();
        searches[place].space.measure(trial, &mut closest);
        found.notes = found.scope.edges(&closest);
    }
    Ok(found)
}

struct Clock<'s> {
    limits: &'s Hunt,
    progress: &'s dyn Progress,
    started: Instant,
}

impl Clock<'_> {
    fn share_done(&self, cases: u64) -> f64 {
        let time =
            self.limits.time_limit().map(|time| self.started.elapsed().div_duration_f64(time));
        let cases = self.limits.cases.map(|most| cases as f64 / most as f64);
        time.into_iter()
            .chain(cases)
            .fold(0.0, |most, share| if share < most { most } else { share })
    }

    fn is_over(&self, cases: u64) -> bool {
        let share = self.share_done(cases);
        share.is_nan() || share >= 1.0 || self.progress.is_cancelled()
    }

    /// Everything as stated, with a fifth of the search's time for high precision.
    fn scope(&self) -> Scope {
        let allowance = self.limits.time_limit().map(|time| GRACE + time / 5);
        Scope {
            deadline: allowance.and_then(|time| Instant::now().checked_add(time)),
            ..Scope::default()
        }
    }
}

/// The search for one claim.
struct Search<'a, 's, S: Space<'a>> {
    space: &'s S,
    clock: &'s Clock<'s>,
    population: Population<'a, 's, S>,
    /// The best of the certified cases.
    best: Option<(Trial<'a>, Check)>,
    /// How many certified cases stayed undecided.
    undecided: u64,
    /// The cases that seemed to break the claim and did not, and likewise those that were doubtful.
    false_leads: [Backoff; 2],
}

/// Lets more and more turns pass after each failure.
#[derive(Clone, Copy, Default)]
struct Backoff {
    failures: u64,
    turns_to_wait: u64,
}

impl Backoff {
    fn is_due(&mut self) -> bool {
        self.turns_to_wait = self.turns_to_wait.saturating_sub(1);
        self.turns_to_wait == 0
    }

    fn fail(&mut self) {
        self.failures += 1;
        self.turns_to_wait = self.failures.pow(2) / 16;
    }
}

/// A counterexample is better than a case that holds, and that is better than an undecided one.
fn merit(check: &Check) -> f64 {
    match check.verdict {
        Verdict::Violated => 1.0 + check.ratio.max(1.0),
        Verdict::Holds => check.ratio,
        _ => f64::MIN,
    }
}

impl<'a, 's, S: Space<'a>> Search<'a, 's, S> {
    fn new(space: &'s S, clock: &'s Clock) -> Self {
        let population = Population::new(space, clock.limits.seed, clock.limits.cases);
        Self { space, clock, population, best: None, undecided: 0, false_leads: Default::default() }
    }

    fn is_refuted(&self) -> bool {
        self.best.as_ref().is_some_and(|(_, check)| check.verdict == Verdict::Violated)
    }

    /// Runs one generation, and certifies the smallest of its leads.
    fn advance(&mut self, cases: u64) {
        let clock = self.clock;
        self.population.advance(&|| clock.is_over(cases));
        let tally = &mut self.population.tally;
        for (kind, lead) in [tally.promising.take(), tally.doubtful.take()].into_iter().enumerate()
        {
            let is_due = self.false_leads[kind].is_due() && !self.is_refuted();
            let Some(lead) = lead.filter(|_| is_due) else { continue };
            self.certify(&lead, &clock.scope());
            if !self.is_refuted() {
                self.false_leads[kind].fail();
                self.population.forget_promising(&lead);
            }
        }
    }

    /// Judges a case, and keeps it if it is the best so far.
    fn certify(&mut self, candidate: &Candidate<'a>, scope: &Scope) {
        let Candidate { trial, estimate, .. } = candidate;
        let round =
            estimate.round.filter(|_| !estimate.is_doubtful || candidate.ratio() > PROMISING);
        let trial =
            round.and_then(|round| trial.up_to(round)).unwrap_or_else(|| Trial::clone(trial));
        // A judge stops at the first violation, which need not be the largest.
        let first_round =
            round.filter(|_| self.clock.limits.seeks_worst && candidate.ratio() > PROMISING);
        let check = check(&trial, &Scope { first_round, ..scope.clone() });
        self.undecided += u64::from(check.verdict == Verdict::Undecided);
        let is_better = self.best.as_ref().is_none_or(|(_, held)| merit(&check) > merit(held));
        if is_better && check.verdict != Verdict::NotApplicable {
            self.best = Some((trial, check));
        }
    }

    /// Certifies the leaders for as long as one could be better, and shrinks a counterexample.
    fn conclude(&mut self) {
        let seeks_worst = self.clock.limits.seeks_worst;
        if seeks_worst || !self.is_refuted() {
            self.certify_leaders();
        }
        let Some((trial, held)) = &mut self.best else { return };
        if held.verdict == Verdict::Violated && !seeks_worst {
            let shrunk = self.space.shrunk(trial, &self.clock.scope());
            let check = check(&shrunk, &self.clock.scope());
            if check.verdict == Verdict::Violated {
                (*trial, *held) = (shrunk, check);
            }
        } else if let Some(shorter) =
            held.sides.as_ref().and_then(|sides| trial.up_to(sides.round?))
        {
            *trial = shorter;
        }
    }

    fn certify_leaders(&mut self) {
        let scope = self.clock.scope();
        let mut finalists: Vec<_> = self.population.leaders().take(FINALISTS).cloned().collect();
        finalists.extend(self.population.tally.clear.clone());
        for finalist in finalists {
            let is_beaten = self.best.as_ref().is_some_and(|(_, check)| {
                check.verdict != Verdict::Undecided && check.ratio * PROMISING >= finalist.ratio()
            });
            if !is_beaten {
                self.certify(&finalist, &scope);
            }
        }
    }

    /// The check of a claim that applied to nothing, with the reason if there is one.
    fn excuse(&self) -> Check {
        let plan = self.space.fresh(&mut Draw::from_bytes(&[]));
        let check = self.space.attempt(&plan).map(|(trial, _)| check(&trial, &self.clock.scope()));
        let (id, reason) = check.map(|check| (check.id, check.reason)).unwrap_or_default();
        Check { reason, ..Check::not_applicable(&id, "") }
    }
}

fn check(trial: &Trial, scope: &Scope) -> Check {
    Check::new(trial.statement().id, trial.decide(scope))
}
