use super::prelude::*;

/// `hinge-dominates`
pub struct HingeDominates;

impl Theorem for HingeDominates {
    fn statement(&self) -> Statement {
        Statement::new("hinge-dominates", Origin::Corrected)
            .cites(sources::P_NORM)
            .source("The hinge loss")
            .given("Any u, x and y")
            .claims("max(0, 1 − y u·x) ≥ 1{y u·x ≤ 0}")
            .note("An equality where y u·x is 0, and where it is at least 1.")
    }

    fn generate(&self, draw: &mut Draw) -> Sequence {
        let mut case = cases::perceptron(draw);
        case.rounds.push(Example { x: Vector::dense([draw.unit()]), y: Label::Minus });
        case
    }

    fn check<T: Real>(&self, run: &Transcript, judge: &mut Judge<T>) -> Result<(), Stop> {
        for (margin, round) in run.margins::<T>(&run.comparator()?).into_iter().zip(1..) {
            let is_mistake = margin.at_most(&T::zero());
            let is_mistake =
                is_mistake.ok_or(Stop::Undecided("cannot tell the sign of u·x".into()))?;
            let hinge = (judge.or_wrong(T::one(), T::ratio(1, 2)) - margin).positive_part();
            judge.at_round(round);
            judge.check(at_most(
                "1{y u·x ≤ 0} ≤ max(0, 1 − y u·x)",
                T::int(is_mistake.into()),
                hinge,
            ))?;
        }
        Ok(())
    }
}
