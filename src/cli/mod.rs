//! The command-line tool: it hands its arguments to [`Job`], and prints what comes back.

mod console;
mod meter;

use std::ffi::OsString;
use std::process::ExitCode;

use crate::job::Job;
use console::Console;
pub use meter::Meter;

/// Runs the command in the process's arguments.
pub fn main() -> ExitCode {
    run(std::env::args_os().skip(1)).into()
}

/// Runs a command, given without the program's name, and returns its exit code.
pub fn run(words: impl IntoIterator<Item = OsString>) -> u8 {
    let job = Job::parse(words.into_iter().collect()).unwrap_or_else(|error| error.exit());
    let console = Console::new(job.wants_json());
    console.finish(job.execute(&console.meter))
}
