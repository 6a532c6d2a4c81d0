//! Games and limited feedback.
