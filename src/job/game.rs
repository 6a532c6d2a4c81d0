use std::path::PathBuf;

use super::options::FileFormat;
use super::{Context, Ended, Failure};
use crate::engine::matrix::Solved;
use crate::io::matrix::GameFile;
use crate::learner::matrix::most_self_play;
use crate::report::matrix::GameReport;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  regretcheck game losses.csv
  regretcheck game poker.nfg --play 10000")]
pub(super) struct Args {
    /// A CSV matrix of the row player's losses, a Gambit .nfg file of payoffs, or - for standard input
    file: PathBuf,
    /// Also let Hedge play itself for so many rounds, and check that the duality gap closes
    #[arg(long, value_name = "n", value_parser = clap::value_parser!(u64).range(1..))]
    play: Option<u64>,
    #[command(flatten)]
    format: FileFormat,
}

pub(super) fn execute(args: &Args, context: &Context) -> Ended {
    let source = args.format.open(&args.file, context)?;
    let game = GameFile::read(source.clone())?;
    let rounds = args.play.unwrap_or(0);
    let most = most_self_play(&game.losses);
    if rounds > most as u64 {
        return Err(Failure::usage(format!(
            "--play is past the limit of {most} rounds for this game"
        )));
    }
    let solved =
        Solved::new(&game.losses, rounds as usize, context).map_err(|cause| source.error(cause))?;
    context.report(GameReport::new(source.name().to_owned(), game, solved))
}
