//! Linear classification.
