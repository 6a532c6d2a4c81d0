use super::{Console, Ended, Failure};

#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn execute(_args: &Args, _console: &Console) -> Ended {
    Err(Failure::usage("game is not built yet"))
}
