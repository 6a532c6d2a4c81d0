//! A depth-first search for the proof of one goal, with a bound on its effort.

use super::{points, tactics};
use crate::limits::proof::LEMMA_VARIABLES;
use crate::num::Interval;
use crate::proof::checker::certificate::Step;
use crate::proof::checker::goal::Goal;
use crate::proof::checker::rule::Rule;

/// Rules below one another in one attempt.
const DEPTH: usize = 48;
/// Points, beside the corners, at which a goal is tried before any effort goes into it.
pub(super) const SAMPLES: usize = 12;

/// How a goal was reached.
#[derive(Clone, Copy, Default)]
pub(super) struct History {
    pub(super) cuts: [usize; LEMMA_VARIABLES],
    depth: usize,
    is_factored: bool,
    shifts: usize,
    /// A wider range may not be cut again, or the search would go round in circles.
    is_widened: bool,
}

impl History {
    pub(super) fn after(mut self, rule: &Rule) -> Self {
        self.is_factored = match rule {
            Rule::Factor | Rule::Expand => true,
            Rule::Product { .. } | Rule::Widen { .. } => self.is_factored,
            _ => false,
        };
        if let Rule::Split { variable, .. } = rule {
            self.cuts[*variable] += 1;
        }
        self.shifts += usize::from(matches!(rule, Rule::Shift { .. }));
        self.is_widened = matches!(rule, Rule::Widen { .. });
        self
    }
}

pub(super) struct Descent<'a> {
    /// The effort so far, in goals that were looked at. A long formula counts for several.
    pub(super) effort: usize,
    pub(super) goes_on: &'a dyn Fn() -> bool,
}

impl Descent<'_> {
    /// Tries each promising rule other than a bisection, until the effort reaches `limit`.
    pub(super) fn reason(
        &mut self,
        goal: &Goal,
        history: History,
        limit: usize,
    ) -> Option<Vec<Step>> {
        let samples = points::samples(&goal.region, &points::variables(goal), SAMPLES);
        let mut rules = tactics::candidates(goal, &samples, history.is_factored);
        rules.retain(|rule| match rule {
            Rule::Shift { .. } => history.shifts + 1 < goal.region.0.len(),
            Rule::Convex { .. } => true,
            _ => !history.is_widened,
        });
        // A small share first, so that one rule does not use up what a later one needs little of.
        let left = limit.saturating_sub(self.effort);
        let mut shares = vec![left / rules.len().max(1)];
        shares.splice(..0, Some(shares[0] / 8).filter(|share| *share >= 10 && rules.len() > 1));
        for share in shares {
            let mut unfinished = Vec::new();
            for rule in rules {
                let end = limit.min(self.effort + share.max(left.min(20)));
                match self.apply(goal, &rule, history, end) {
                    Some(steps) => return Some(steps),
                    None => unfinished.extend((self.effort >= end).then_some(rule)),
                }
            }
            rules = unfinished;
        }
        None
    }

    pub(super) fn apply(
        &mut self,
        goal: &Goal,
        rule: &Rule,
        history: History,
        limit: usize,
    ) -> Option<Vec<Step>> {
        if self.effort >= limit || history.depth == DEPTH || !(self.goes_on)() {
            return None;
        }
        let premises = rule.premises::<Interval>(goal)?;
        let history = History { depth: history.depth + 1, ..history.after(rule) };
        // One false premise wastes the effort on all the others, so each is sampled first.
        let mut sampled = Vec::new();
        for premise in &premises {
            self.effort +=
                1 + premise.alternatives.iter().map(|one| one.term.size()).sum::<usize>() / 200;
            let closing = tactics::closing(premise).ok_or_else(|| {
                points::samples(&premise.region, &points::variables(premise), SAMPLES)
            });
            let is_false =
                |samples: &Vec<_>| samples.iter().any(|point| points::seems_false(premise, point));
            if closing.as_ref().is_err_and(is_false) {
                return None;
            }
            sampled.push(closing);
        }
        let mut steps = vec![Step::new(goal, rule.clone())];
        for (premise, closing) in premises.iter().zip(sampled) {
            match closing {
                Ok(rule) => steps.push(Step::new(premise, rule)),
                Err(samples) => steps.extend(self.prove(premise, &samples, history, limit)?),
            }
        }
        Some(steps)
    }

    /// Proves a goal that no rule closes at once.
    fn prove(
        &mut self,
        goal: &Goal,
        samples: &[points::Point],
        history: History,
        limit: usize,
    ) -> Option<Vec<Step>> {
        let touch = tactics::cut_at_touch(goal);
        let is_line = points::variables(goal).len() == 1;
        if history.is_widened {
            return self.reason(goal, history, limit);
        }
        let share = self.effort + limit.saturating_sub(self.effort) * 3 / 4;
        let is_hard = tactics::is_hard(goal, samples) || history.is_factored || touch.is_some();
        let steps = if is_line && touch.is_some() {
            None
        } else if is_hard {
            self.reason(goal, history, share)
        } else {
            tactics::plain_descent(goal).and_then(|rule| self.apply(goal, &rule, history, share))
        };
        steps.or_else(|| {
            let cut = touch.or_else(|| tactics::bisection(goal, &history.cuts))?;
            self.apply(goal, &cut, history, limit)
        })
    }
}
