use super::theorem::{AnyTheorem, Predicate, judge_step};
use crate::claim::{Judge, Outcome, Patience, Scope, Statement, Stop};
use crate::learner::experts::{Step, Tuning};
use crate::num::{Interval, Precise, Real};

/// A number type that certifies.
pub(crate) trait Rung: Real {
    fn predicate<'a>(
        theorem: &'a dyn AnyTheorem,
        run: &Tuning<Self>,
    ) -> Result<Predicate<'a, Self>, Stop>;
}

impl Rung for Interval {
    fn predicate<'a>(
        theorem: &'a dyn AnyTheorem,
        run: &Tuning<Self>,
    ) -> Result<Predicate<'a, Self>, Stop> {
        theorem.in_intervals(run)
    }
}

impl Rung for Precise {
    fn predicate<'a>(
        theorem: &'a dyn AnyTheorem,
        run: &Tuning<Self>,
    ) -> Result<Predicate<'a, Self>, Stop> {
        theorem.precisely(run)
    }
}

/// Judges the final bounds of many theorems on one run, as its rounds arrive.
pub(crate) struct Panel<'a, T> {
    seats: Vec<Seat<'a, T>>,
}

struct Seat<'a, T> {
    statement: Statement,
    judge: Judge<T>,
    predicate: Result<Predicate<'a, T>, Stop>,
}

impl<'a, T: Rung> Panel<'a, T> {
    /// Seats the theorems that speak of this run's forecaster.
    pub(crate) fn new(
        theorems: impl Iterator<Item = &'a dyn AnyTheorem>,
        run: &Tuning<T>,
        patience: Patience,
    ) -> Self {
        let seats = theorems.map(|theorem| Seat {
            statement: theorem.about(),
            judge: Judge::new(&Scope::final_bounds(), patience),
            predicate: T::predicate(theorem, run),
        });
        let is_relevant = |seat: &Seat<T>| !matches!(seat.predicate, Err(Stop::OtherLearner(_)));
        Self { seats: seats.filter(is_relevant).collect() }
    }

    pub(crate) fn observe(&mut self, step: &Step<T>) {
        for Seat { judge, predicate, .. } in &mut self.seats {
            if let Ok(active) = predicate
                && let Err(stop) = judge_step(active, step, judge)
            {
                *predicate = Err(stop);
            }
        }
    }

    pub(crate) fn finish(self) -> Vec<(Statement, Outcome)> {
        let finish = |seat: Seat<T>| (seat.statement, seat.judge.finish(seat.predicate.map(drop)));
        self.seats.into_iter().map(finish).collect()
    }
}
