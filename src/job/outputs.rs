//! The files that a command writes beside its report.

use std::path::{Path, PathBuf};

use super::{Context, Failure};
use crate::io::{InputError, probe_output, would_overwrite, write_whole};
use crate::report::html::Page;

#[derive(clap::Args)]
pub(super) struct PageFile {
    /// Also write a self-contained page with plots
    #[arg(long, value_name = "FILE.html")]
    pub(super) report: Option<PathBuf>,
}

impl PageFile {
    pub(super) fn is_wanted(&self, context: &Context) -> bool {
        self.report.is_some() || context.wants_page()
    }

    /// Makes and writes the page, if one is wanted.
    pub(super) fn write(
        &self,
        context: &Context,
        page: impl FnOnce() -> Result<Page, Failure>,
    ) -> Result<(), Failure> {
        if !self.is_wanted(context) {
            return Ok(());
        }
        let html = page()?.into_html();
        if let Some(path) = &self.report {
            context.catch_interrupts();
            save(path, &html)?;
        }
        context.keep_page(html);
        Ok(())
    }
}

/// Refuses, before any work, an output that cannot be written or would replace an input or another output.
pub(super) fn vet(outputs: &[&Option<PathBuf>], inputs: &[PathBuf]) -> Result<(), InputError> {
    let mut targets = Vec::new();
    for path in outputs.iter().copied().flatten() {
        let refused = |cause| Err(InputError::new(&path.to_string_lossy(), cause));
        if inputs.iter().any(|input| would_overwrite(path, input)) {
            return refused("is the input, so it cannot take the output too");
        }
        let target = probe_output(path).map_err(|cause| unwritable(path, cause))?;
        if target.is_some() && targets.contains(&target) {
            return refused("is named for two outputs");
        }
        targets.push(target);
    }
    Ok(())
}

pub(super) fn unwritable(path: &Path, cause: std::io::Error) -> InputError {
    InputError::new(&path.to_string_lossy(), format!("cannot be written: {cause}"))
}

/// Writes a text file whole or not at all.
pub(super) fn save(path: &Path, text: &str) -> Result<(), InputError> {
    write_whole(path, |out| out.write_all(text.as_bytes()).map_err(|cause| unwritable(path, cause)))
}
