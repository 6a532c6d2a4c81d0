use crate::learner::Fault;
use crate::setting::experts::Round;

/// Rounds that can be gone through more than once, such as a vector or a file.
pub trait Rounds {
    /// How many there are.
    ///
    /// # Errors
    /// If they cannot be read.
    fn count(&self) -> Result<usize, Fault>;

    /// Hands each round to `visit`, in order.
    ///
    /// # Errors
    /// If they cannot be read, or `visit` fails.
    fn each(&self, visit: &mut dyn FnMut(&Round) -> Result<(), Fault>) -> Result<(), Fault>;
}

impl Rounds for Vec<Round> {
    fn count(&self) -> Result<usize, Fault> {
        Ok(self.len())
    }

    fn each(&self, visit: &mut dyn FnMut(&Round) -> Result<(), Fault>) -> Result<(), Fault> {
        self.iter().try_for_each(visit)
    }
}
