//! Limits on tables and labelled data.
