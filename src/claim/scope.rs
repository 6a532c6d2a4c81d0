use crate::num::Number;

/// What to check. The default is everything, as stated.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Scope {
    /// Skip the steps of the proofs, and report each bound's last round instead of its closest.
    pub final_bounds_only: bool,
    /// Multiply every bound by this, to show that a check can fail.
    pub scale: Option<Number>,
}

impl Scope {
    /// What `run`, `audit` and `conform` judge.
    pub fn final_bounds() -> Self {
        Self { final_bounds_only: true, scale: None }
    }

    /// Every bound multiplied by `factor`.
    pub fn scaled(factor: Number) -> Self {
        Self { final_bounds_only: false, scale: Some(factor) }
    }
}
