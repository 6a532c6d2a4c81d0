use super::prelude::*;

/// `bernstein`
pub(crate) struct Bernstein;

impl Claim for Bernstein {
    type Case = Martingales;

    fn statement(&self) -> Statement {
        Statement::new("bernstein", Origin::Printed)
            .cites(sources::FREEDMAN)
            .source("Bernstein's bound")
            .given(
                "Martingale differences Z with |Z| ≤ 1 and total conditional variance Vₙ; S, K > 0",
            )
            .claims("P(ΣZ ≥ S and Vₙ ≤ K) ≤ exp(−S²/(2(S/3 + K)))")
            .note(
                "A case covers every martingale that picks its steps from a menu. One fair coin \
                 reaches 0.73 of the bound at S = K = 1, and both sides tend to 1 as S = K → 0.",
            )
    }

    fn generate(&self, draw: &mut Draw) -> Martingales {
        let grid = draw.between(1..=5);
        let variance = draw.length(1..=120);
        let mut part = |most: usize| draw.between(1..=most) as u16;
        let steps = (0..part(6)).map(|_| (part(grid), part(grid))).collect();
        let sum = draw.between(1..=1 + 4 * variance.isqrt());
        let on_grid = |units: usize, grid: usize| Number::ratio(units as i64, grid as i64);
        Martingales {
            grid: grid as u16,
            steps,
            sum: on_grid(sum, grid),
            variance: on_grid(variance, grid * grid),
        }
    }

    fn landmarks(&self) -> Vec<Martingales> {
        let all_on = |grid: u16, sum: Number, variance: Number| {
            let steps = (1..=grid).flat_map(|a| (1..=grid).map(move |b| (a, b))).collect();
            Martingales { grid, steps, sum, variance }
        };
        vec![
            all_on(1, Number::ONE, Number::ONE),
            all_on(20, Number::ratio(1, 20), Number::ratio(1, 20)),
            all_on(1, 80.into(), 1_000.into()),
            all_on(4, 12.into(), 20.into()),
            all_on(10, 5.into(), 2.into()),
        ]
    }

    fn check<T: Real>(&self, case: &Martingales, judge: &mut Judge<T>) -> Result<(), Stop> {
        let s = T::of(&case.sum);
        let k = T::of(&case.variance);
        let bound = (-s.square() / (T::int(judge.or_wrong(2, 1)) * (s / T::int(3) + k))).exp();
        let label = "P(ΣZ ≥ S and Vₙ ≤ K) ≤ exp(−S²/(2(S/3 + K))) (dynamic programme)";
        judge.check(at_most(label, case.worst_tail(), bound))
    }
}
