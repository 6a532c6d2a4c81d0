use std::ops::ControlFlow;

use crate::learner::Fault;
use crate::setting::experts::Round;

/// Looks at one round, and says whether to go on to the next.
pub type Visit<'a> = &'a mut dyn FnMut(&Round) -> Result<ControlFlow<()>, Fault>;

/// Rounds that can be gone through more than once, such as a vector or a file.
pub trait Rounds {
    /// How many there are.
    ///
    /// # Errors
    /// If they cannot be read.
    fn count(&self) -> Result<usize, Fault>;

    /// Hands each round to `visit`, in order, until it breaks.
    ///
    /// # Errors
    /// If they cannot be read, or `visit` fails.
    fn each(&self, visit: Visit<'_>) -> Result<(), Fault>;
}

impl Rounds for Vec<Round> {
    fn count(&self) -> Result<usize, Fault> {
        Ok(self.len())
    }

    fn each(&self, visit: Visit<'_>) -> Result<(), Fault> {
        for round in self {
            if visit(round)?.is_break() {
                break;
            }
        }
        Ok(())
    }
}
