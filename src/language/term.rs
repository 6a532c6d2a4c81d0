//! The words in which a file wrote a value, for messages about one that is missing.

use std::sync::{Arc, OnceLock};

use super::source::Source;
use crate::num::syntax::Span;

/// A part of a formula.
#[derive(Debug)]
pub(super) struct Term {
    source: Arc<Source>,
    span: Span,
    /// Few terms are ever named, and a search names those in every case.
    text: OnceLock<Arc<str>>,
}

impl Term {
    pub(super) fn new(source: Arc<Source>, span: Span) -> Self {
        Self { source, span, text: OnceLock::new() }
    }

    pub(super) fn text(&self) -> Arc<str> {
        self.text.get_or_init(|| self.source.quote(&self.span).into()).clone()
    }
}
