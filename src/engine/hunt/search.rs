//! The search itself: short hill climbs from the best plan of each niche.
//!
//! The climbs of one generation are independent and are gathered in order, so the number of threads
//! changes nothing. Each gets the same amount of work, so short games get many tries and long ones
//! still get their share.

use std::collections::BTreeMap;
use std::time::Instant;

use rayon::prelude::*;

use super::{Found, Hunt};
use crate::claim::{Draw, Scope, Trial, Verdict};
use crate::engine::{Check, Progress};
use crate::learner::Fault;

/// Climbs in one generation.
const CLIMBS: usize = 32;
/// The work of one climb, in numbers of its cases.
const CLIMB_WORK: usize = 12_000;
/// What trying any case costs, in the same unit.
const OVERHEAD: usize = 30;
/// A float ratio above this is worth certifying at once. It only steers.
const PROMISING: f64 = 1.0 + 1e-9;
/// What a case of twice the size must gain in ratio to be preferred.
const THRIFT: f64 = 1e-6;
/// Plans that are certified at the end, at most.
const FINALISTS: usize = 6;

/// The inputs of one claim, as plans that can be varied a little at a time.
pub(super) trait Space<'a>: Sync {
    type Plan: Clone + Send + Sync;

    /// The plans that a theorist would try first.
    fn openings(&self, draw: &mut Draw) -> Vec<Self::Plan>;

    fn fresh(&self, draw: &mut Draw) -> Self::Plan;

    fn varied(&self, plan: &Self::Plan, draw: &mut Draw) -> Self::Plan;

    /// The case that the plan makes.
    fn trial(&self, plan: &Self::Plan) -> Option<Trial<'a>>;

    /// Plans compete only within their niche, which keeps a slow starter alive.
    fn niche(&self, plan: &Self::Plan) -> u64;
}

struct Scored<P> {
    plan: P,
    /// The ratio, less a trifle that prefers the smaller of two equal cases.
    score: f64,
    is_certified: bool,
}

struct Search<'a, 's, S: Space<'a>> {
    space: &'s S,
    limits: &'s Hunt,
    progress: &'s dyn Progress,
    started: Instant,
    best_of_niche: BTreeMap<u64, Scored<S::Plan>>,
    cases: u64,
}

pub(super) fn search<'a, S: Space<'a>>(
    space: &S,
    limits: &Hunt,
    progress: &dyn Progress,
) -> Result<Found, Fault> {
    let (started, best_of_niche) = (Instant::now(), BTreeMap::new());
    let mut search = Search { space, limits, progress, started, best_of_niche, cases: 0 };
    progress.begin("hunting", 1000);
    let openings = space.openings(&mut Draw::seeded(limits.seed, "openings", 0));
    let mut openings = openings.chunks(CLIMBS);
    let (mut shown, mut finalist) = (0, None);
    for generation in 0.. {
        let climbs: Vec<_> = match openings.next() {
            Some(plans) => plans.par_iter().with_max_len(1).map(|plan| search.open(plan)).collect(),
            None => search.climb_all(generation),
        };
        search.gather(climbs);
        finalist = search.counterexample();

        let done = (search.share_done().min(1.0) * 1000.0) as u64;
        progress.advance(done.saturating_sub(std::mem::replace(&mut shown, done)));
        if let Some(best) = search.ranked().first() {
            progress.remark(&format!("best ratio {:.3}", best.score));
        }
        if finalist.is_some() || search.is_over() {
            break;
        }
    }
    let (trial, check) = finalist.or_else(|| search.closest()).ok_or_else(|| search.excuse())?;
    let trial = match check.verdict {
        Verdict::Violated => trial.shrunk(&Scope::default()),
        _ => check.sides.and_then(|sides| trial.up_to(sides.round?)).unwrap_or(trial),
    };
    Ok(Found {
        check: certify(&trial),
        witness: trial.witness(),
        cases: search.cases,
        notes: Vec::new(),
    })
}

fn certify(trial: &Trial) -> Check {
    Check::new(trial.statement().id, trial.decide(&Scope::default()))
}

/// The best plan of a climb, and how many cases it tried.
type Climb<P> = (Option<Scored<P>>, u64);

impl<'a, S: Space<'a>> Search<'a, '_, S> {
    fn share_done(&self) -> f64 {
        let time =
            self.limits.time_limit().map(|time| self.started.elapsed().div_duration_f64(time));
        let cases = self.limits.cases.map(|cases| self.cases as f64 / cases as f64);
        time.into_iter()
            .chain(cases)
            .fold(0.0, |most, share| if share < most { most } else { share })
    }

    fn is_over(&self) -> bool {
        let share = self.share_done();
        share.is_nan() || share >= 1.0 || self.progress.is_cancelled()
    }

    /// Whether to skip work that has not begun. The first result is always waited for.
    fn can_stop(&self) -> bool {
        !self.best_of_niche.is_empty() && self.is_over()
    }

    /// The plan's score, if the claim applies to it, and the work that this took.
    fn score(&self, plan: S::Plan) -> (Option<Scored<S::Plan>>, usize) {
        let Some(trial) = self.space.trial(&plan) else { return (None, 10 * OVERHEAD) };
        let work = trial.size().saturating_add(OVERHEAD);
        let score = trial.steer().map(|ratio| match ratio > PROMISING {
            true => ratio,
            false => ratio - THRIFT * f64::from(work.ilog2()),
        });
        (score.map(|score| Scored { plan, score, is_certified: false }), work)
    }

    fn open(&self, plan: &S::Plan) -> Climb<S::Plan> {
        if self.can_stop() { (None, 0) } else { (self.score(plan.clone()).0, 1) }
    }

    fn ranked(&self) -> Vec<&Scored<S::Plan>> {
        let mut ranked: Vec<_> = self.best_of_niche.values().collect();
        ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
        ranked
    }

    fn climb_all(&self, generation: usize) -> Vec<Climb<S::Plan>> {
        let ranked = self.ranked();
        let climb = |at: usize| {
            let draw =
                &mut Draw::seeded(self.limits.seed, "hunt", (generation * CLIMBS + at) as u64);
            let rank = (draw.double().powi(3) * ranked.len() as f64) as usize;
            let start = ranked.get(rank).filter(|_| !draw.one_in(6));
            self.climb(start.copied(), draw)
        };
        (0..CLIMBS).into_par_iter().with_max_len(1).map(climb).collect()
    }

    fn climb(&self, start: Option<&Scored<S::Plan>>, draw: &mut Draw) -> Climb<S::Plan> {
        let (mut best, mut work, mut cases) = (None::<Scored<S::Plan>>, 0usize, 0);
        while work < CLIMB_WORK && !self.can_stop() {
            let current = best.as_ref().or(start);
            let plan = match current {
                Some(current) => self.space.varied(&current.plan, draw),
                None => self.space.fresh(draw),
            };
            let (next, cost) = self.score(plan);
            (work, cases) = (work.saturating_add(cost), cases + 1);
            // The first step is kept even if it goes down: it may open another niche.
            let is_kept = |next: &Scored<_>| match current {
                Some(current) => {
                    next.score >= current.score || (best.is_none() && work >= CLIMB_WORK)
                }
                None => true,
            };
            best = next.filter(is_kept).or(best);
        }
        (best, cases)
    }

    fn gather(&mut self, climbs: Vec<Climb<S::Plan>>) {
        for (best, cases) in climbs {
            self.cases += cases;
            let Some(best) = best else { continue };
            let niche = self.space.niche(&best.plan);
            if self.best_of_niche.get(&niche).is_none_or(|held| best.score > held.score) {
                self.best_of_niche.insert(niche, best);
            }
        }
    }

    /// Certifies the smallest plan that seems to break the bound. If floats misled, it loses its rank.
    fn counterexample(&mut self) -> Option<(Trial<'a>, Check)> {
        let space = self.space;
        let promising =
            self.best_of_niche.values_mut().filter(|s| s.score > PROMISING && !s.is_certified);
        let trials = promising.filter_map(|scored| Some((space.trial(&scored.plan)?, scored)));
        let (trial, scored) = trials.min_by_key(|(trial, _)| trial.size())?;
        let check = certify(&trial);
        scored.is_certified = true;
        scored.score = if check.verdict == Verdict::Holds { check.ratio } else { f64::MIN };
        (check.verdict == Verdict::Violated).then_some((trial, check))
    }

    /// The best certified case among the leaders.
    fn closest(&self) -> Option<(Trial<'a>, Check)> {
        let merit = |check: &Check| match check.verdict {
            Verdict::Violated => f64::INFINITY,
            Verdict::Holds => check.ratio,
            _ => f64::MIN,
        };
        let mut best: Option<(Trial, Check)> = None;
        for scored in self.ranked().into_iter().take(FINALISTS) {
            if best.as_ref().is_some_and(|(_, check)| merit(check) * PROMISING >= scored.score) {
                break;
            }
            let Some(trial) = self.space.trial(&scored.plan) else { continue };
            let check = certify(&trial);
            if best.as_ref().is_none_or(|(_, held)| merit(&check) > merit(held)) {
                best = Some((trial, check));
            }
        }
        best
    }

    /// Why nothing was found.
    fn excuse(&self) -> Fault {
        let plan = self.space.fresh(&mut Draw::from_bytes(&[]));
        let reason = self.space.trial(&plan).and_then(|trial| certify(&trial).reason);
        let reason = reason.map(|reason| format!(": {reason}")).unwrap_or_default();
        Fault::Invalid(format!(
            "the claim applies to none of the {} cases tried{reason}",
            self.cases
        ))
    }
}
