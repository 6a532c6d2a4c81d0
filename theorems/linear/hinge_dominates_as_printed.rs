use super::prelude::*;

/// `hinge-dominates-as-printed`
pub struct HingeDominatesAsPrinted;

impl Theorem for HingeDominatesAsPrinted {
    fn statement(&self) -> Statement {
        Statement::new("hinge-dominates-as-printed", Origin::Erratum)
            .cites(sources::P_NORM)
            .differs("It has SGN(u·x) in place of the indicator of a mistake")
            .source("The hinge loss")
            .given("Any u, x and y")
            .claims("max(0, 1 − y u·x) ≥ SGN(u·x)")
            .note("With u = x = y = 1 it reads 0 ≥ 1.")
    }

    fn generate(&self, draw: &mut Draw) -> Sequence {
        super::hinge_dominates::HingeDominates.generate(draw)
    }

    fn check<T: Real>(&self, run: &Transcript, judge: &mut Judge<T>) -> Result<(), Stop> {
        let margins = run.margins::<T>(&run.comparator()?);
        for ((margin, example), round) in margins.into_iter().zip(&run.instances).zip(1..) {
            let sign = example.y.times(margin.clone()).sign();
            let sign = sign.ok_or(Stop::Undecided("cannot tell the sign of u·x".into()))?;
            let hinge = (T::one() - margin).positive_part();
            judge.at_round(round);
            judge.check(at_most("SGN(u·x) ≤ max(0, 1 − y u·x)", T::int(sign as i64), hinge))?;
        }
        Ok(())
    }
}
