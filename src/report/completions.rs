use std::fmt::{self, Display};

use serde::Serialize;

/// A shell's script that completes the commands and their options.
#[derive(Serialize)]
pub(crate) struct Completions {
    pub(crate) shell: String,
    pub(crate) script: String,
}

impl Display for Completions {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.script)
    }
}
