use crate::learner::Fault;

/// Why a check ended before its last comparison. None of these leads to a pass.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// The judge has seen enough. Only a [`Judge`](super::Judge) makes this; pass it on with `?`.
    Judged,
    /// The claim speaks of another learner or tuning, so `run` does not list it.
    OtherLearner(&'static str),
    /// The data or a parameter misses a hypothesis.
    NotApplicable(String),
    /// This arithmetic cannot go on, for want of a sign.
    Undecided(String),
    /// The game turns on two values that agree at the highest precision.
    Tied(String),
    /// The file is at fault: its play has no value or is illegal, or an index is out of range.
    Illegal(String),
}

impl Stop {
    /// `Ok` if the hypothesis is met, and else not applicable with this reason.
    ///
    /// # Errors
    /// `is_met` is `None` where the arithmetic cannot tell, which is undecided.
    pub fn unless(is_met: impl Into<Option<bool>>, reason: &str) -> Result<(), Self> {
        match is_met.into() {
            Some(true) => Ok(()),
            Some(false) => Err(Self::NotApplicable(reason.to_owned())),
            None => Err(Self::Undecided(format!("cannot tell whether it applies: {reason}"))),
        }
    }
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Undecided(cause) => Self::Undecided(cause),
            Fault::Tied(cause) => Self::Tied(cause),
            Fault::Invalid(cause) => Self::NotApplicable(cause),
            Fault::Illegal(cause) => Self::Illegal(cause),
        }
    }
}
