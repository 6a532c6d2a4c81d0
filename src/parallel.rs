//! Work on all cores. It goes through one function without type parameters, so that the thread
//! pool's code is compiled once and not once for each kind of work.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

/// Calls `work` once with each index below `count`, in no particular order.
pub(crate) fn for_each(count: usize, work: &(dyn Fn(usize) + Sync)) {
    // Pieces of work may differ widely in cost, so any one of them can move to an idle core.
    // After a panic in one, no more are begun.
    (0..count).into_par_iter().with_max_len(1).panic_fuse().for_each(work);
}

/// The result of `work` for each index below `count`, in order.
pub(crate) fn map<R: Send>(count: usize, work: &(dyn Fn(usize) -> R + Sync)) -> Vec<R> {
    let results: Vec<Mutex<Option<R>>> = (0..count).map(|_| Mutex::new(None)).collect();
    for_each(count, &|index| {
        let result = Some(work(index));
        *results[index].lock().unwrap_or_else(PoisonError::into_inner) = result;
    });
    results.into_iter().filter_map(|result| result.into_inner().ok()?).collect()
}
