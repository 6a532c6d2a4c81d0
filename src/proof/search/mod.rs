//! Branch and bound: looks for a proof of some goals, and for a point at which one fails.
//!
//! It works in intervals of doubles and is trusted with nothing. The checker takes each step again.

mod descent;
mod points;
mod tactics;

use std::collections::{BTreeSet, VecDeque};

use self::descent::{Descent, History, SAMPLES};
use self::points::Point;
use super::checker::certificate::Step;
use super::checker::enclosure::Encloser;
use super::checker::goal::Goal;
use super::checker::region::Region;
use super::checker::term::Term;
use crate::limits::proof::PROOF_STEPS;
use crate::num::{Field, Interval};

/// The effort that the boxes which are open at one time may share, and the least that each gets.
const EFFORT: (usize, usize) = (400, 40);
/// Points of a whole goal at which a counterexample is looked for first.
const FIRST_SAMPLES: usize = 300;

/// A box of the search, with the steps that prove it from its parts.
#[derive(Default)]
struct Node {
    steps: Vec<Step>,
    parts: std::ops::Range<usize>,
}

/// A box that is not proved yet.
struct Open {
    node: usize,
    /// The goal that it is a part of.
    root: usize,
    goal: Goal,
    history: History,
    /// Its share of the work, if every cut gave equal parts.
    share: f64,
}

/// Why [`Search::run`] came back.
pub(super) enum Stop {
    /// This goal certainly fails at this point. It is dropped, and the search may go on.
    Fails(usize, Vec<Term>),
    /// No box is left that could be cut.
    Finished,
    Interrupted,
    Full,
}

pub(super) struct Search {
    /// The first are the goals.
    nodes: Vec<Node>,
    open: VecDeque<Open>,
    /// Boxes that are too small to be cut.
    stuck: Vec<Open>,
    goals: Vec<Goal>,
    steps: usize,
    /// The effort so far, and that at which whole goals are next tried again.
    effort: (usize, usize),
    /// The boxes that are proved, and their share of the work.
    pub(super) proved: (usize, f64),
}

impl Search {
    pub(super) fn new<'a>(goals: impl Iterator<Item = &'a Goal>) -> Self {
        let goals: Vec<_> = goals.cloned().collect();
        let count = goals.len();
        let history = History::default();
        let open = |(root, goal): (usize, &Goal)| Open {
            node: root,
            root,
            goal: goal.clone(),
            history,
            share: 1.0 / count as f64,
        };
        let nodes = (0..count).map(|_| Node::default()).collect();
        let open = goals.iter().enumerate().map(open).collect();
        Self {
            nodes,
            open,
            stuck: Vec::new(),
            goals,
            steps: 0,
            effort: (0, 4 * EFFORT.0),
            proved: (0, 0.0),
        }
    }

    /// Takes the boxes from the largest on. `goes_on` is told the share that is proved.
    pub(super) fn run(&mut self, goes_on: &dyn Fn(f64) -> bool) -> Stop {
        while let Some(next) = self.open.pop_front() {
            // An open box takes the memory of about three steps.
            let is_full =
                self.steps + 3 * (self.open.len() + self.stuck.len()) > PROOF_STEPS * 9 / 10;
            if is_full || !goes_on(self.proved.1) {
                self.open.push_front(next);
                return if is_full { Stop::Full } else { Stop::Interrupted };
            }
            let root = next.root;
            if let Some(point) = self.visit(next, goes_on) {
                self.open.retain(|other| other.root != root);
                return Stop::Fails(root, point);
            }
            if self.effort.0 > self.effort.1 {
                self.retry(goes_on);
            }
        }
        Stop::Finished
    }

    /// Tries the goals whole again with more effort, since cuts can spoil an argument that fits all.
    fn retry(&mut self, goes_on: &dyn Fn(f64) -> bool) {
        let roots: BTreeSet<_> = self.unproved().map(|(root, _)| root).collect();
        let proved = self.proved.1;
        let limit = self.effort.0.min(PROOF_STEPS / 20) / roots.len().max(1);
        for root in roots {
            let mut descent = Descent { effort: 0, goes_on: &|| goes_on(proved) };
            if let Some(steps) = descent.reason(&self.goals[root], History::default(), limit) {
                self.open.retain(|other| other.root != root);
                self.stuck.retain(|other| other.root != root);
                self.steps += steps.len();
                self.nodes[root] = Node { steps, parts: 0..0 };
            }
        }
        self.effort.1 = 4 * self.effort.0;
    }

    /// Proves a box or cuts it, unless it finds a point at which the goal fails.
    fn visit(&mut self, open: Open, goes_on: &dyn Fn(f64) -> bool) -> Option<Vec<Term>> {
        let Open { node, root, goal, history, share } = &open;
        if let Some(rule) = tactics::closing(goal) {
            self.close(&open, vec![Step::new(goal, rule)]);
            return None;
        }
        let variables = points::variables(goal);
        let cuts = history.cuts.iter().sum::<usize>();
        let count = if node == root { FIRST_SAMPLES } else { SAMPLES / variables.len().max(1) };
        let samples = points::samples(&goal.region, &variables, count);
        let is_hard = tactics::is_hard(goal, &samples);
        if let Some(point) = counterexample(goal, &samples, is_hard) {
            return Some(point);
        }

        let touch = tactics::cut_at_touch(goal);
        let proved = self.proved.1;
        let mut descent = Descent { effort: 0, goes_on: &|| goes_on(proved) };
        let limit = ((EFFORT.0 + self.effort.0.min(PROOF_STEPS / 20) / 4) / (1 + self.open.len()))
            .max(EFFORT.1);
        // A goal may also be tight where no sample shows it, so a few boxes try their luck.
        let is_lucky = cuts % 6 == 0 && self.open.len() < 20;
        let steps = if variables.len() == 1 && touch.is_some() {
            None
        } else if is_hard || touch.is_some() {
            descent.reason(goal, *history, limit)
        } else if is_lucky {
            descent.reason(goal, *history, limit / 10)
        } else {
            tactics::plain_descent(goal)
                .and_then(|rule| descent.apply(goal, &rule, *history, EFFORT.1))
        };
        self.effort.0 += 1 + descent.effort;
        if let Some(steps) = steps {
            self.close(&open, steps);
            return None;
        }

        let cut = touch.filter(|_| cuts < 200).or_else(|| tactics::bisection(goal, &history.cuts));
        let Some((parts, rule)) =
            cut.and_then(|rule| Some((rule.premises::<Interval>(goal)?, rule)))
        else {
            self.stuck.push(open);
            return None;
        };
        let first = self.nodes.len();
        self.nodes[*node] =
            Node { steps: vec![Step::new(goal, rule.clone())], parts: first..first + parts.len() };
        let history = history.after(&rule);
        let share = share / parts.len() as f64;
        for (goal, node) in parts.into_iter().zip(first..) {
            self.nodes.push(Node::default());
            self.open.push_back(Open { node, root: *root, goal, history, share });
        }
        self.steps += 1;
        None
    }

    fn close(&mut self, open: &Open, steps: Vec<Step>) {
        self.steps += steps.len();
        self.proved = (self.proved.0 + 1, self.proved.1 + open.share);
        self.nodes[open.node].steps = steps;
    }

    /// The steps of a goal that is proved, each before those of its premises.
    pub(super) fn take_steps(&mut self, root: usize) -> Vec<Step> {
        let mut steps = Vec::new();
        let mut pending = vec![root];
        while let Some(node) = pending.pop() {
            steps.append(&mut self.nodes[node].steps);
            pending.extend(self.nodes[node].parts.clone().rev());
        }
        steps
    }

    /// The boxes that are not proved, each with the goal that it is a part of.
    pub(super) fn unproved(&self) -> impl Iterator<Item = (usize, &Goal)> {
        self.stuck.iter().chain(&self.open).map(|open| (open.root, &open.goal))
    }
}

/// A simple point at which the goal certainly fails, near a sample or among the box's simplest.
fn counterexample(goal: &Goal, samples: &[Point], is_tight: bool) -> Option<Vec<Term>> {
    let fails = |point: &Vec<Term>| {
        let rough: Point = point.iter().map(points::enclosure).collect();
        let may_fail = goal.alternatives.iter().all(|one| !one.term.value(&rough).is_positive());
        may_fail && goal.fails_at(point) == Some(true)
    };
    let near = |sample: &Point| {
        let distances = (-2..28).map(|power| 0.25f64.powi(power));
        distances.map(|distance| points::simplest_near(&goal.region, sample, distance)).find(fails)
    };
    let simplest = Some(goal.region.0.iter().map(points::simplest).collect()).filter(fails);
    let seen =
        || samples.iter().filter(|sample| points::seems_false(goal, sample)).take(3).find_map(near);
    // Doubles cannot see a tiny violation, so a tight box has its corners and middle tried exactly.
    let unseen = || {
        let corners =
            samples.iter().take(1 + (1 << points::variables(goal).len())).filter(|_| is_tight);
        corners.map(|corner| points::simplest_near(&goal.region, corner, 1e-12)).find(fails)
    };
    simplest.or_else(seen).or_else(unseen)
}

/// A certified lower bound on a term over a box, which may be −∞.
pub(super) fn lower_bound(term: &Term, region: &Region) -> f64 {
    let mut encloser = Encloser::<Interval>::new(region);
    let plain = encloser.enclose(term).lo.map(|lo| lo.value.lo());
    let bounds = plain.into_iter().chain(encloser.taylor_bound(term).map(|bound| bound.lo()));
    bounds.fold(f64::NEG_INFINITY, f64::max)
}

/// The least box that holds these, which are at least one.
pub(super) fn hull(mut regions: impl Iterator<Item = Region>) -> Option<Region> {
    let first = regions.next()?;
    Some(regions.fold(first, |mut all, next| {
        for (all, next) in all.0.iter_mut().zip(next.0) {
            let (lo, hi) = points::ends(all);
            let (next_lo, next_hi) = points::ends(&next);
            if next_lo < lo {
                all.lo = next.lo;
            }
            if next_hi > hi {
                all.hi = next.hi;
            }
        }
        all
    }))
}
