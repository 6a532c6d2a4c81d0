//! The files that a command writes beside its report.

use std::path::{Path, PathBuf};

use super::{Context, Failure};
use crate::io::{InputError, probe_output, write_whole};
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

impl Context<'_> {
    /// Refuses, before any work, an output that cannot be written or would replace an input or
    /// another output. The theorem files of the job are inputs too, whenever they are opened.
    pub(super) fn vet(
        &self,
        outputs: &[&Option<PathBuf>],
        inputs: &[PathBuf],
    ) -> Result<(), InputError> {
        let outputs: Vec<PathBuf> = outputs.iter().copied().flatten().cloned().collect();
        let mut files = self.files();
        files.add_inputs(inputs)?;
        files.add_outputs(&outputs)?;
        let mut targets = Vec::new();
        for path in &outputs {
            let target = probe_output(path).map_err(|cause| unwritable(path, cause))?;
            if target.is_some() && targets.contains(&target) {
                return Err(InputError::new(&path.to_string_lossy(), "is named for two outputs"));
            }
            targets.push(target);
        }
        Ok(())
    }
}

pub(super) fn unwritable(path: &Path, cause: std::io::Error) -> InputError {
    InputError::new(&path.to_string_lossy(), format!("cannot be written: {cause}"))
}

/// Writes a text file whole or not at all.
pub(super) fn save(path: &Path, text: &str) -> Result<(), InputError> {
    write_whole(path, |out| out.write_all(text.as_bytes()).map_err(|cause| unwritable(path, cause)))
}
