//! Makes a counterexample simpler for as long as it stays one.

use std::convert::Infallible;
use std::time::Instant;

use super::Case;

/// What trying any case costs, in numbers of a case.
const OVERHEAD: usize = 20;

/// Takes one simpler case after another, until `step` finds none among all the candidates.
///
/// `step` tries a case's candidates from an index on. It gives the one that it takes, and the index
/// at which to go on. That keeps a pass linear, and only a pass from the start ends the search.
pub(crate) fn descend<C, E>(
    mut case: C,
    mut step: impl FnMut(&C, usize) -> Result<Option<(usize, C)>, E>,
) -> Result<C, E> {
    let mut resume = 0;
    loop {
        match step(&case, resume)? {
            Some(simpler) => (resume, case) = simpler,
            None if resume > 0 => resume = 0,
            None => return Ok(case),
        }
    }
}

/// Follows `simpler` for as long as the case `fails`, spending at most `budget` on the sizes tried.
///
/// The budget counts work instead of time, so that without a deadline a result repeats anywhere.
pub(crate) fn shrink<C: Case>(
    case: C,
    mut budget: usize,
    deadline: Option<Instant>,
    refit: &dyn Fn(&C, &mut C),
    fails: &dyn Fn(&C) -> bool,
) -> C {
    let Ok(simplest) = descend::<C, Infallible>(case, |case, resume| {
        for (at, mut candidate) in case.simpler().enumerate().skip(resume) {
            refit(case, &mut candidate);
            budget = budget.saturating_sub(candidate.size().saturating_add(OVERHEAD));
            if budget == 0 || deadline.is_some_and(|end| Instant::now() > end) {
                break;
            }
            if fails(&candidate) {
                return Ok(Some((at, candidate)));
            }
        }
        Ok(None)
    });
    simplest
}
