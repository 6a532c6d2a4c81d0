//! Runs a classifier on data, and judges its mistakes against the best comparators that are found.

mod assessment;
mod comparators;
mod descent;
mod features;
mod matrix;
mod objectives;

pub use assessment::{Assessment, Judged, assess, judge_mistakes};
