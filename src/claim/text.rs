//! Text that is made at run time, for statements, labels and messages.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

/// The same text with the lifetime that a [`Statement`](super::Statement) or a label needs.
///
/// Each distinct text is stored once and kept until the program ends. So call this when a claim is
/// made, with its own words, and never with the values of a case.
///
/// ```
/// use regretcheck::claim::{Origin, Statement, intern};
///
/// let id = format!("mine:{}", 7);
/// assert_eq!(Statement::new(intern(&id), Origin::Conjecture).id, "mine:7");
/// assert!(std::ptr::eq(intern(&id), intern("mine:7")));
/// ```
pub fn intern(text: &str) -> &'static str {
    static TEXTS: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut texts = TEXTS.lock().unwrap_or_else(PoisonError::into_inner);
    texts.get(text).copied().unwrap_or_else(|| {
        let kept: &str = Box::leak(text.into());
        texts.insert(kept);
        kept
    })
}

/// A user's text with everything escaped that would move the cursor or reorder the line.
pub(crate) fn harmless(text: &str) -> String {
    let shown = |letter: char| match letter {
        '"' | '\'' | '\\' => letter.to_string(),
        // An accent that follows its letter is escaped only at the start of a text.
        _ => format!(" {letter}").escape_debug().skip(1).collect(),
    };
    text.chars().map(shown).collect()
}
