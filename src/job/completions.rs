use clap::Command;
use clap_complete::Shell;

use super::{Context, Ended};
use crate::report::completions::Completions;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  source <(regretcheck completions bash)
  regretcheck completions fish > ~/.config/fish/completions/regretcheck.fish")]
pub(super) struct Args {
    /// The shell that will read the script
    shell: Shell,
}

pub(super) fn execute(args: &Args, mut command: Command, context: &Context) -> Ended {
    // Given standard output itself, `generate` would panic on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "regretcheck", &mut script);
    let script = String::from_utf8_lossy(&script).into_owned();
    context.inform(Completions { shell: args.shell.to_string(), script })
}
