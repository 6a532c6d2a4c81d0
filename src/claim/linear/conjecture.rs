use super::{Bound, Measures};
use crate::adversary::linear as cases;
use crate::claim::{Draw, Origin, Statement, Stop};
use crate::num::{Expr, Real};
use crate::setting::linear::{Algorithm, Sequence};

/// A user's bound on the mistakes, as a formula of `n`, `d`, `D`, `X`, `U`, and `eta` or `p`.
///
/// It speaks of every comparator other than zero, and for Winnow of those that are not negative.
pub(crate) struct MistakeBound(pub(crate) Expr);

impl MistakeBound {
    /// The variables that a bound on this classifier may use.
    pub(crate) fn variables(classifier: &Algorithm) -> Vec<&'static str> {
        let parameter = match classifier {
            Algorithm::Winnow(_) => Some("eta"),
            Algorithm::PNorm(_) => Some("p"),
            _ => None,
        };
        ["n", "d", "D", "X", "U"].into_iter().chain(parameter).collect()
    }
}

impl Bound for MistakeBound {
    const INEQUALITY: &'static str = "M ≤ the conjectured bound";

    fn statement(&self) -> Statement {
        Statement::new("conjecture", Origin::Conjecture)
    }

    fn generate(&self, draw: &mut Draw) -> Sequence {
        cases::perceptron(draw)
    }

    fn bound<T: Real>(&self, run: &Measures<T>) -> Result<T, Stop> {
        let invalid = |cause: crate::num::ExprError| Stop::NotApplicable(cause.to_string());
        self.0.allow_only(&Self::variables(&run.algorithm)).map_err(invalid)?;
        if matches!(run.algorithm, Algorithm::Winnow(_)) {
            run.eta()?;
        }
        let is_zero = |value: &T| value.sign().map(|sign| sign.is_eq());
        Stop::unless(!run.n.is_zero(), "there are no examples")?;
        Stop::unless(is_zero(&run.U).map(|zero| !zero), "the comparator must not be zero")?;
        let value = self.0.finite_value(&|name| match name {
            "n" => Some(run.n.clone()),
            "d" => Some(run.d.clone()),
            "D" => Some(run.D.clone()),
            "X" => Some(run.X.clone()),
            "U" => Some(run.U.clone()),
            _ => run.parameter.clone(),
        });
        let reason = "the formula has no finite value here";
        value.map_err(invalid)?.ok_or_else(|| Stop::NotApplicable(reason.to_owned()))
    }

    fn baseline<T: Real>(&self, run: &Measures<T>) -> T {
        if self.0.uses("D") { run.D.clone() } else { T::zero() }
    }
}
