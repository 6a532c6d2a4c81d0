use super::prelude::*;

/// `ensemble-selection`
pub(crate) struct EnsembleSelection;

impl Claim for EnsembleSelection {
    type Case = Simulation;

    fn statement(&self) -> Statement {
        Statement::new("ensemble-selection", Origin::Explicit)
            .cites(sources::RISK)
            .source("Step 2: pick a good classifier in the ensemble")
            .given(
                "Any classifier, on independent examples from one distribution. For t < n, Eₜ counts \
                 the errors of Hₜ on examples t+1 to n, and Uₜ = (Eₜ + √(2EₜΛ) + Λ)/(n−t)",
            )
            .claims("With probability ≥ 1−δ, the minimiser of Uₜ has risk ≤ Uₜ ≤ (M + 5√(2MΛ) + 34Λ)/n")
            .note("Λ = ln(3n/δ). The last bound is vacuous below n = 338 at δ = 0.05.")
    }

    fn generate(&self, draw: &mut Draw) -> Simulation {
        let seed = draw.below(1 << 32);
        let horizon = draw.between(400..=700);
        let delta = Number::ratio(1, draw.pick(&[2, 3, 8]));
        Simulation {
            seed,
            runs: runs_for_tail(&delta),
            delta,
            training: training(draw, 4, horizon),
        }
    }

    fn landmarks(&self) -> Vec<Simulation> {
        let noisy = |(odds, horizon)| Simulation {
            seed: 1,
            runs: 300,
            delta: Number::ratio(1, 20),
            training: noisy_plane(odds, horizon),
        };
        [(20, 2_000), (4, 100)].map(noisy).into()
    }

    fn usual_cases(&self) -> usize {
        20
    }

    fn check<T: Real>(&self, case: &Simulation, judge: &mut Judge<T>) -> Result<(), Stop> {
        let n = case.training.horizon;
        let weights = &case.training.weights;
        let log: f64 = selection_log(n, &case.delta);
        let share = judge.or_wrong(1.0, 0.01);
        let standing = |run: &Ensemble| {
            let (chosen, u) = run.select(log);
            let risk = weights.mass::<f64>(&chosen.errs);
            let bound = guarantee(run.mistakes(), n, &(share * log));
            Standing { ratio: f64::max(risk / u, u / bound), is_informative: bound < 1.0 }
        };
        let label =
            "(1−δ)-quantile of max(risk/Uₜ, Uₜ/bound) ≤ 1 (confidence limits of a simulation)";
        case.judge(label, &standing, judge)
    }
}
