//! The reference oracle: the zoo in process, and the commands on real processes.

mod menagerie;
mod zoo;
