use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_regretcheck");

pub struct Ended {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ended {
    /// The JSON report of a command that must have this exit code.
    #[track_caller]
    pub fn report(&self, code: i32) -> Value {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// Runs the tool on `words`, split at spaces, and then on `rest`.
pub fn tool(words: &str, rest: &[&str], input: &str) -> Ended {
    let mut command = assert_cmd::Command::new(BINARY);
    let output = command.args(words.split(' ')).args(rest).write_stdin(input).output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    Ended { code: output.status.code(), stdout, stderr }
}

#[track_caller]
pub fn assert_says(text: &Value, words: &str) {
    assert!(text.as_str().is_some_and(|text| text.contains(words)), "{text} lacks {words:?}");
}
