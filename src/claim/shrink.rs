//! Makes a counterexample simpler for as long as it stays one.

use std::time::Instant;

use super::Case;

/// What trying any case costs, in numbers of a case.
const OVERHEAD: usize = 20;

/// Follows `simpler` for as long as the case `fails`, spending at most `budget` on the sizes tried.
///
/// The budget counts work instead of time, so that without a deadline a result repeats anywhere.
pub(crate) fn shrink<C: Case>(
    mut case: C,
    mut budget: usize,
    deadline: Option<Instant>,
    refit: &dyn Fn(&C, &mut C),
    fails: &dyn Fn(&C) -> bool,
) -> C {
    // Going on from the last success keeps a pass linear; a pass from the start ends the search.
    let mut resume = 0;
    loop {
        let mut is_spent = false;
        let candidates = case.simpler().enumerate().skip(resume).map(|(at, mut candidate)| {
            refit(&case, &mut candidate);
            (at, candidate)
        });
        let affordable = candidates.take_while(|(_, candidate)| {
            budget = budget.saturating_sub(candidate.size().saturating_add(OVERHEAD));
            is_spent = budget == 0 || deadline.is_some_and(|end| Instant::now() > end);
            !is_spent
        });
        let found = { affordable }.find(|(_, candidate)| fails(candidate));
        match found {
            Some((at, simpler)) => {
                resume = at;
                case = simpler;
            }
            None if resume > 0 && !is_spent => resume = 0,
            None => return case,
        }
    }
}
