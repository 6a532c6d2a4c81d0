//! The tool as a part of a shell's work: pipes and completion.

use std::process::Command;

use crate::regretcheck;

#[test]
fn a_closed_pipe_changes_nothing_but_the_output() {
    for (arguments, code) in [
        ("list", 0),
        ("list --json", 0),
        ("--help", 0),
        ("completions zsh", 0),
        ("run hedge examples/forecasts.csv", 0),
        ("hunt hedge --bound 0 --cases 50 --rounds 5", 1),
        ("explain no-such-claim --json", 2),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(env!("CARGO_BIN_EXE_regretcheck"));
        command.current_dir(env!("CARGO_MANIFEST_DIR")).args(arguments.split(' '));
        let status = command.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
        assert_eq!(status.code(), Some(code), "{arguments}");
    }
}

#[cfg(unix)]
#[test]
fn bash_completes_commands_and_flags() {
    let script = regretcheck("completions bash", "").out;
    let complete = |before: &str, word: &str| {
        let ask = format!(
            "COMP_WORDS=(regretcheck {before} {word}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
             _regretcheck regretcheck {word} \"${{COMP_WORDS[COMP_CWORD - 1]}}\"
             echo \"${{COMPREPLY[@]}}\""
        );
        let mut bash = assert_cmd::Command::new("bash");
        String::from_utf8(bash.write_stdin(format!("{script}\n{ask}")).unwrap().stdout).unwrap()
    };
    assert_eq!(complete("", "ver"), "verify\n");
    assert_eq!(complete("verify", "--exh"), "--exhaustive\n");
}

#[test]
fn an_unknown_shell_is_refused_with_the_known_ones() {
    regretcheck("completions csh", "").assert_refused(&["bash", "fish", "zsh", "powershell"]);
}
