//! The `regretcheck` command.

fn main() -> std::process::ExitCode {
    regretcheck::cli::main()
}
