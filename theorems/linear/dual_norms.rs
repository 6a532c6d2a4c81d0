use super::prelude::*;

/// `dual-norms`
pub struct DualNorms;

impl Theorem for DualNorms {
    fn statement(&self) -> Statement {
        Statement::new("dual-norms", Origin::Explicit)
            .cites(sources::P_NORM)
            .source("Comparison between poly. and exp. potential")
            .given("d ≥ 3 and p = 2 ln d. Neither u nor every instance is zero")
            .claims("X∞‖u‖₁/√e ≤ Xₚ‖u‖_q ≤ √e·X∞‖u‖₁")
            .note("The ends are reached where one of x and u has a single value other than zero, and all of the other have one magnitude.")
    }

    fn generate(&self, draw: &mut Draw) -> Sequence {
        let mut case = cases::perceptron(draw);
        case.rounds.truncate(4);
        case.rounds.push(Example { x: Vector::dense([Number::ONE]), y: Label::Plus });
        case.setup = Setup::new(Algorithm::Perceptron, case.setup.size.max(3));
        case
    }

    fn check<T: Real>(&self, run: &Transcript, judge: &mut Judge<T>) -> Result<(), Stop> {
        let (u, top) = (run.comparator()?, run.largest_coordinate::<T>());
        let has_values = u.span() > 0 && run.instances.iter().any(|e| e.x.span() > 0);
        Stop::unless(
            run.case.setup.dimension() >= 3 && has_values,
            "it needs d ≥ 3, and u and x other than 0",
        )?;
        let d = T::count(run.case.setup.dimension());
        let p = T::int(2) * d.ln();
        let (q, root_e) =
            (p.clone() / (p.clone() - T::one()), T::ratio(1, judge.or_wrong(2, 3)).exp());

        // In units of X∞ and ‖u‖₁. A power mean is a norm over d^(1/p) = √e, and exactly 1 at the ends.
        let total = T::total(u.values().iter().map(|value| T::of(value).magnitude()));
        let shares = |v: &Vector, unit: &T| -> Vec<T> {
            v.values().iter().map(|value| T::of(value).magnitude() / unit).collect()
        };
        let mean = |v: &[T], p: &T| {
            (T::total(v.iter().map(|value| value.pow(p))) / &d).pow(&(T::one() / p))
        };
        let largest = |size: &dyn Fn(&[T]) -> T| {
            run.instances.iter().fold(T::zero(), |best, e| best.larger(&size(&shares(&e.x, &top))))
        };
        let (x_norm, x_mean) = (largest(&|x| norm(x, &p)), largest(&|x| mean(x, &p)));
        let (u_norm, u_mean) =
            (norm(&shares(&u, &total), &q), mean(&shares(&u, &(total.clone() / &d)), &q));

        let (outer, inner) = (top.clone() * &total, x_norm.clone() * &u_norm * &top * total);
        let (low, high) = (outer.clone() / &root_e, outer * root_e);
        let slack = (x_norm * u_mean - T::one()) * &low;
        judge.check(at_most("X∞‖u‖₁/√e ≤ Xₚ‖u‖_q", low, inner.clone()).with_slack(slack))?;
        let slack = (T::one() - x_mean * u_norm) * &high;
        judge.check(at_most("Xₚ‖u‖_q ≤ √e·X∞‖u‖₁", inner, high).with_slack(slack))
    }
}
