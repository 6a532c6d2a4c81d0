//! From mistakes to risk.
