use crate::claim::Statement;

/// The slides' claims that no program can decide. Each note gives the reason.
pub const UNCHECKED: &[Statement] = &[];
