//! Linear classification.

use crate::claim::Entry;

pub(super) const ALL: &[&dyn Entry] = &[];
