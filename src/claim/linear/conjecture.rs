use super::{Measures, Theorem, Transcript};
use crate::adversary::linear as cases;
use crate::claim::{Comparison, Draw, Judge, Origin, Statement, Stop, at_most};
use crate::num::{Expr, Extended, Real};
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

impl Theorem for MistakeBound {
    fn statement(&self) -> Statement {
        Statement::new("conjecture", Origin::Conjecture)
    }

    fn generate(&self, draw: &mut Draw) -> Sequence {
        cases::perceptron(draw)
    }

    fn check<T: Real>(&self, run: &Transcript, judge: &mut Judge<T>) -> Result<(), Stop> {
        let run = Measures::<T>::of(run)?;
        let invalid = |cause: crate::num::ExprError| Stop::NotApplicable(cause.to_string());
        self.0.allow_only(&Self::variables(&run.algorithm)).map_err(invalid)?;
        if matches!(run.algorithm, Algorithm::Winnow(_)) {
            run.eta()?;
        }
        let is_zero = |value: &T| value.sign().map(|sign| sign.is_eq());
        Stop::unless(!run.n.is_zero(), "there are no examples")?;
        Stop::unless(is_zero(&run.U).map(|zero| !zero), "the comparator must not be zero")?;
        let value = self.0.extended_value(&|name| match name {
            "n" => Some(run.n.clone()),
            "d" => Some(run.d.clone()),
            "D" => Some(run.D.clone()),
            "X" => Some(run.X.clone()),
            "U" => Some(run.U.clone()),
            _ => run.parameter.clone(),
        });
        let value = value.map_err(invalid)?;
        let label = "M ≤ the conjectured bound";
        let sides = [Extended::Finite(run.M.clone()), value.clone()];
        let Some(comparison) = Comparison::extended(at_most, label, sides) else {
            return judge.check(Comparison::without_value(label, self.0.to_string().into()));
        };
        let comparison = comparison.vacuous_from(run.n);
        judge.check(match value.finite().filter(|_| self.0.uses("D")) {
            Some(value) => comparison.ratio_of(&(run.M - &run.D), &(value - &run.D)),
            None => comparison,
        })
    }
}
