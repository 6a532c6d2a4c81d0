//! The command-line tool.

mod audit;
mod completions;
mod conform;
mod console;
mod game;
mod hunt;
mod merge;
mod options;
mod outputs;
mod replay;
mod run;
mod serve;
mod vectors;
mod verify;
mod witness;

use std::process::ExitCode;

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::report::catalogue::{Explanation, List};
use console::{Console, Ended, Failure};

const EXIT_CODES: &str = "\
Exit codes:
  0  Something was checked, and all came out as expected
  1  A violation, a mismatch, or a subject that crashed, hung or broke the protocol
  2  Bad usage or input
  3  Nothing violated, but a check is undecided, or nothing applied";

/// Checks the regret, mistake and risk bounds of online learning with certified arithmetic.
#[derive(Parser)]
#[command(name = "regretcheck", version, after_help = EXIT_CODES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON report on standard output, and nothing else
    #[arg(long, global = true, display_order = 100)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// List the claims in the catalogue
    List,
    /// Show one claim with its hypotheses, source and tightest known input
    Explain {
        /// The claim, as `list` names it
        id: String,
    },
    /// Check the catalogue on generated, adversarial and stored cases
    Verify(verify::Args),
    /// Join the JSON reports of the shards of a `verify`
    Merge(merge::Args),
    /// Run a reference learner on a file, and judge every bound that applies
    Run(Box<run::Args>),
    /// Judge another program's logged predictions
    Audit(Box<audit::Args>),
    /// Test another program live, and say what is wrong with it
    Conform(Box<conform::Args>),
    /// Answer the wire protocol as the reference
    Serve,
    /// Export test vectors, each of which exposes a known fault
    Vectors(vectors::Args),
    /// Search for the input that comes closest to a bound, or breaks it
    Hunt(Box<hunt::Args>),
    /// Judge a stored case again
    Replay(replay::Args),
    /// Turn an input that a fuzz target saved into a witness
    Witness(witness::Args),
    /// Solve a zero-sum game exactly
    Game(game::Args),
    /// Print a script with which a shell completes the commands and options
    Completions(completions::Args),
}

/// Runs the command in the process's arguments.
pub fn main() -> ExitCode {
    let matches = Cli::command().get_matches();
    let Cli { command, json } =
        Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let given = matches.subcommand().map_or(&matches, |(_, given)| given);
    let console = Console::new(json);
    let ended =
        options::refuse_foreign_flags(&matches).and_then(|()| execute(command, given, &console));
    console.exit_code(ended)
}

fn execute(command: Command, given: &ArgMatches, console: &Console) -> Ended {
    match command {
        Command::List => console.report(&List::new()),
        Command::Explain { id } => console.report(&Explanation::of(&id)?),
        Command::Verify(args) => verify::execute(&args, console),
        Command::Merge(args) => merge::execute(&args, console),
        Command::Run(args) => run::execute(&args, console),
        Command::Hunt(args) => hunt::execute(&args, given, console),
        Command::Audit(args) => audit::execute(&args, console),
        Command::Conform(args) => conform::execute(&args, console),
        Command::Serve => serve::execute(),
        Command::Vectors(args) => vectors::execute(&args, console),
        Command::Replay(args) => replay::execute(&args, console),
        Command::Witness(args) => witness::execute(&args, console),
        Command::Game(args) => game::execute(&args, console),
        Command::Completions(args) => completions::execute(&args, console),
    }
}
