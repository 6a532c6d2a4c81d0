//! From mistakes to risk.

use crate::claim::Entry;

pub(super) const ALL: &[&dyn Entry] = &[];
