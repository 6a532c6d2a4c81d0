//! Games and limited feedback.

use crate::claim::Entry;

pub(super) const ALL: &[&dyn Entry] = &[];
