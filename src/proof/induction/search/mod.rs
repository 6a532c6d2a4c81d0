//! Finds the steps of a proof. It is not trusted: the kernel takes each step before it counts.
//!
//! Its effort is counted in columns of linear programmes, so it finds the same proof in every run.

mod columns;
mod guesses;
mod monomials;
mod products;
mod programme;
mod strategy;

use std::time::Instant;

use self::columns::Columns;
pub(super) use self::guesses::guesses;
use self::monomials::Map;
use self::strategy::Reach;
use super::kernel::context::Context;
use super::kernel::derivation::Multiple;
use super::kernel::polynomial::mix;
use super::kernel::step::{Effort, Guide, Question, Step, Take};

/// For each level, how many columns are added before each programme. A glance solves only the last.
const WIDTHS: [&[usize]; 4] = [
    &[25, 25],
    &[30, 40, 60, 80, 100],
    &[40, 60, 80, 120, 160, 240],
    &[60, 100, 150, 200, 300, 400, 600, 900, 1200],
];

/// When a search must end, and who is asked whether it may go on.
#[derive(Clone, Copy)]
pub(crate) struct Clock<'a> {
    pub(crate) deadline: Instant,
    pub(crate) goes_on: &'a dyn Fn() -> bool,
}

impl Clock<'_> {
    pub(crate) fn is_over(&self) -> bool {
        Instant::now() >= self.deadline || !(self.goes_on)()
    }
}

pub(super) struct Search<'a> {
    /// The step that settled each question, in the order in which they were asked.
    pub(super) answers: Vec<Option<Step>>,
    clock: Clock<'a>,
    /// The columns that one comparison may take, and those that the one in hand has left.
    budget: usize,
    left: usize,
    reach: Reach,
    /// What each context has given at each level.
    known: Map<(u64, usize), Option<Vec<Multiple>>>,
}

impl<'a> Search<'a> {
    pub(super) fn new(clock: Clock<'a>, budget: usize) -> Self {
        Self {
            answers: Vec::new(),
            clock,
            budget,
            left: 0,
            reach: Reach::default(),
            known: Map::default(),
        }
    }

    /// Tries a step, and keeps it with those below it if it settles its question.
    fn offer(&mut self, step: Step, reach: Reach, take: Take) -> bool {
        if (reach.level > 0 && self.left == 0) || self.clock.is_over() {
            return false;
        }
        let mark = self.answers.len();
        self.answers.push(Some(step.clone()));
        let own = std::mem::replace(&mut self.reach, reach);
        let is_taken = take(self, &step);
        self.reach = own;
        if !is_taken {
            self.answers.truncate(mark);
        }
        is_taken
    }

    fn contradiction(&mut self, context: &Context, reach: Reach, take: Take) -> bool {
        let key = context.facts().iter().fold(0, |key, fact| {
            let marks = [fact.is as u64, fact.source as u64, fact.is_global.into()];
            marks.into_iter().fold(mix(key, fact.fingerprint), mix)
        });
        let found = match self.known.get(&(key, reach.level)) {
            Some(found) => found.clone(),
            None => self.absurdity(context, reach.level),
        };
        if found.is_some() || reach.level == 0 || self.left > 0 {
            self.known.insert((key, reach.level), found.clone());
        }
        if found
            .is_some_and(|multiples| self.offer(Step::Absurd(multiples), Reach::default(), take))
        {
            return true;
        }
        let steps =
            if reach.level > 0 { strategy::for_contradiction(context, reach) } else { Vec::new() };
        steps.into_iter().any(|(step, reach)| self.offer(step, reach, take))
    }

    /// Multiples of the facts that add up to 0 > 0.
    fn absurdity(&mut self, context: &Context, level: usize) -> Option<Vec<Multiple>> {
        let mut columns = Columns::new(context, level);
        let mut widths = WIDTHS[level].iter();
        loop {
            let useful = programme::useful(&columns.taken);
            if level > 0 {
                self.left = self
                    .left
                    .checked_sub(1)?
                    .saturating_sub(useful.len() + columns.taken.len() / 8);
            }
            let time = self.clock.deadline.checked_duration_since(Instant::now())?;
            if !useful.is_empty()
                && let Some(solution) = programme::solve(&useful, time)
            {
                return Some(
                    solution.into_iter().map(|(it, scale)| columns.multiple(it, scale)).collect(),
                );
            }
            let mut has_more = columns.widen(*widths.next()?);
            if level == 0 {
                has_more |= widths.by_ref().all(|width| columns.widen(*width));
            }
            if !has_more || self.clock.is_over() {
                return None;
            }
        }
    }
}

impl Guide for Search<'_> {
    fn answer(&mut self, question: &Question, take: Take) {
        let Question { context, sides, effort } = *question;
        let reach = match effort {
            Effort::Glance => Reach::default(),
            Effort::Same => self.reach,
            Effort::Full => {
                self.left = self.budget;
                Reach { level: 2, splits: 3 }
            }
        };
        let is_settled = match sides {
            None => self.contradiction(context, reach, take),
            Some(sides) if effort == Effort::Full => strategy::for_goal(context, sides)
                .into_iter()
                .any(|(step, reach)| self.offer(step, reach, take)),
            Some(_) => self.offer(Step::Deny, reach, take),
        };
        if !is_settled {
            self.answers.push(None);
        }
    }
}
