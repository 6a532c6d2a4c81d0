use super::Args;
use crate::cli::{Console, Ended, Failure};

pub(super) fn execute(_args: &Args, _console: &Console) -> Ended {
    Err(Failure::usage("this algorithm is not built yet"))
}
