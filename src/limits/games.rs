//! Limits on games and on the probabilistic checks.
