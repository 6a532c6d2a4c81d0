//! The ladder of precisions for a run that may be far too long to play precisely.
//!
//! What `f64` intervals leave open nearly always lies in the first rounds, where bounds are met
//! with equality. So only a prefix of the rounds is played again at a higher precision, and the
//! intervals then judge the rest. The prefix grows until nothing after it is open.

use std::ops::ControlFlow::{self, Break, Continue};

use super::{Figures, OnData};
use crate::claim::game::{Checker, UNROUNDED_ROUNDS};
use crate::claim::{Judge, Outcome, Patience, Scope, Verdict, precisions};
use crate::engine::Check;
use crate::learner::Fault;
use crate::limits::PRECISION_BITS;
use crate::num::{Field, Interval, Precise, Real};
use crate::setting::Values;

/// Games of up to so many values are judged in exact arithmetic from the start.
const SMALL_GAME: usize = 400;
/// Games of up to so many values get exact figures, if their totals stay short fractions.
const EXACT_FIGURES: usize = 20_000;
/// A prefix is so many times as long as the round that called for it, so that few are needed.
const PREFIX_GROWTH: usize = 4;

/// A certified run.
pub(crate) struct Run {
    pub(crate) figures: Figures,
    /// The claims that speak of this learner, each with what was chosen once for it.
    pub(crate) checks: Vec<(Check, Values)>,
    /// The precision of the figures, if `f64` intervals were not enough.
    pub(crate) bits: Option<usize>,
}

/// One pass over the rounds, or over a prefix of them.
struct Pass {
    figures: Figures,
    bits: Option<usize>,
    claims: Vec<Judged>,
}

struct Judged {
    id: &'static str,
    chosen: Values,
    outcome: Outcome,
    /// Whether it stopped before the end, as it does at a missed hypothesis.
    has_stopped: bool,
    /// The first round that this pass could not settle.
    first_doubt: Option<usize>,
}

impl Judged {
    fn is_open(&self) -> bool {
        self.outcome.needs_precision() || self.outcome.is_lead()
    }

    /// The result over a prefix and the rest, of which `self` is the rest.
    fn after(mut self, prefix: Self) -> Self {
        let is_decided_early = match (prefix.outcome.verdict, self.outcome.verdict) {
            (Verdict::Violated, _) => true,
            (_, Verdict::Violated) => false,
            (Verdict::Undecided, _) if !prefix.outcome.is_tie() => true,
            (_, rest) => rest == Verdict::NotApplicable && !self.has_stopped,
        };
        self.outcome.ties += prefix.outcome.ties;
        if is_decided_early { prefix } else { self }
    }
}

impl OnData<'_> {
    /// Plays the learner, and judges each claim after every round.
    ///
    /// # Errors
    /// If the setup or a round is invalid, or no precision can tell a sign that a play depends on.
    pub(crate) fn run(&self) -> Result<Run, Fault> {
        let values = self.length.saturating_mul(self.setup.size);
        let mut pass = if values <= SMALL_GAME { self.climb(self.length)? } else { self.long()? };
        if pass.bits.is_none() && values <= EXACT_FIGURES && pass.figures.rounded_from.is_none() {
            let exact = Precise::with_bits(PRECISION_BITS.0, || self.exact_figures());
            pass.figures = exact.unwrap_or(pass.figures);
        }
        let check = |claim: Judged| (Check::new(claim.id, claim.outcome), claim.chosen);
        let checks = pass.claims.into_iter().map(check).collect();
        Ok(Run { figures: pass.figures, checks, bits: pass.bits })
    }

    fn long(&self) -> Result<Pass, Fault> {
        let (mut settled, mut prefix) = (0, None::<Pass>);
        loop {
            let rest = self.judge::<Interval>(None, Patience::Climbing, settled..self.length, true);
            let mut rest = match rest {
                Ok(rest) if rest.figures.are_narrow() => rest,
                Ok(_) | Err(Fault::Undecided(_)) => return self.climb(self.length),
                Err(invalid) => return Err(invalid),
            };
            // A claim that the prefix has refuted needs no more work.
            let is_refuted = |at: usize| {
                prefix.as_ref().is_some_and(|p| p.claims[at].outcome.verdict == Verdict::Violated)
            };
            let open = rest.claims.iter().enumerate();
            let open = open.filter(|(at, claim)| claim.is_open() && !is_refuted(*at));
            let doubts = open.map(|(_, claim)| claim.first_doubt.filter(|round| *round > settled));
            let Some(doubt) = doubts.map(|round| round.unwrap_or(self.length)).max() else {
                if let Some(prefix) = prefix {
                    let both = rest.claims.into_iter().zip(prefix.claims);
                    rest.claims = both.map(|(rest, prefix)| rest.after(prefix)).collect();
                }
                return Ok(rest);
            };
            settled = doubt.saturating_mul(PREFIX_GROWTH).max(UNROUNDED_ROUNDS).min(self.length);
            let precise = self.climb(settled)?;
            if settled == self.length {
                let is_better = precise.figures.are_narrow();
                return Ok(if is_better {
                    precise
                } else {
                    Pass { claims: precise.claims, ..rest }
                });
            }
            prefix = Some(precise);
        }
    }

    /// The first `length` rounds at the least precision that settles them.
    fn climb(&self, length: usize) -> Result<Pass, Fault> {
        let prefix = |may_round, (bits, patience)| {
            let judge = || self.judge::<Precise>(Some(bits), patience, 0..length, may_round);
            Precise::with_bits(bits, judge)
        };
        let (mut best, mut may_round) = (Err(Fault::Undecided(String::new())), true);
        for rung in precisions() {
            let mut pass = prefix(may_round, rung);
            // A violation on rounded plays counts only once an unrounded run confirms it.
            if may_round && pass.iter().flat_map(|p| &p.claims).any(|c| c.outcome.is_lead()) {
                (best, may_round) = (pass, false);
                pass = prefix(may_round, rung);
            }
            match pass {
                Ok(pass)
                    if pass.figures.are_narrow() && !pass.claims.iter().any(Judged::is_open) =>
                {
                    return Ok(pass);
                }
                Err(fault @ (Fault::Invalid(_) | Fault::Illegal(_))) => return Err(fault),
                // The lead stands, as undecided, against an unrounded run that tells nothing.
                _ if !may_round && !pass.as_ref().is_ok_and(has_violation) => {}
                pass => best = pass,
            }
        }
        best
    }

    /// Plays to the end of `rounds`, counted from 0, and judges those within it.
    fn judge<T: Real>(
        &self,
        bits: Option<usize>,
        patience: Patience,
        rounds: std::ops::Range<usize>,
        may_round: bool,
    ) -> Result<Pass, Fault> {
        let mut driver = self.driver::<T>(may_round && rounds.end > UNROUNDED_ROUNDS)?;
        let first_round = (rounds.start > 0).then_some(rounds.start + 1);
        let scope = Scope { first_round, ..Scope::final_bounds() };
        let start = |(claim, chosen): &(&_, Values)| {
            let mut checker = Checker::new(claim, driver.setup(), chosen, patience)?;
            checker.judge = Judge::new(&scope, patience);
            Some((checker, chosen.clone(), None))
        };
        let mut checkers: Vec<_> = self.claims.iter().filter_map(start).collect();
        let stage = bits.map_or("playing".to_owned(), |bits| format!("playing at {bits} bits"));
        self.pass(&stage, &mut driver, &mut |round, driver| {
            let t = driver.step().round();
            for (checker, _, first_doubt) in &mut checkers {
                checker.observe(round, driver);
                if first_doubt.is_none() && (checker.judge.has_doubt() || !checker.is_active()) {
                    *first_doubt = Some(t);
                }
            }
            Ok(stop_if(t >= rounds.end))
        })?;
        let finish = |(checker, chosen, first_doubt): (Checker<T>, _, _)| {
            let (id, has_stopped) = (checker.statement.id, !checker.is_active());
            Judged { id, chosen, outcome: checker.finish(), has_stopped, first_doubt }
        };
        let claims = checkers.into_iter().map(finish).collect();
        Ok(Pass { figures: Figures::of(&driver), bits, claims })
    }

    /// It gives up in the first round whose total is no short fraction, so it is never slow.
    fn exact_figures(&self) -> Option<Figures> {
        let (mut driver, mut is_exact) = (self.driver::<Precise>(false).ok()?, true);
        let played = self.pass("playing exactly", &mut driver, &mut |_, driver| {
            is_exact = driver.step().loss().quantity().exact().is_some();
            Ok(stop_if(!is_exact))
        });
        (played.is_ok() && is_exact).then(|| Figures::of(&driver))
    }
}

fn has_violation(pass: &Pass) -> bool {
    pass.claims.iter().any(|claim| claim.outcome.verdict == Verdict::Violated)
}

fn stop_if(is_done: bool) -> ControlFlow<()> {
    if is_done { Break(()) } else { Continue(()) }
}
