use super::prelude::*;

/// `average-risk`
pub(crate) struct AverageRisk;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Learners {
    method: Method,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[expect(clippy::large_enum_variant, reason = "few cases exist at a time")]
enum Method {
    Programme(GridLearners),
    Simulation(Simulation),
}

impl Case for Learners {
    fn size(&self) -> usize {
        match &self.method {
            Method::Programme(learners) => learners.size(),
            Method::Simulation(simulation) => simulation.size(),
        }
    }

    fn validate(&self) -> Result<(), String> {
        match &self.method {
            Method::Programme(learners) => learners.validate(),
            Method::Simulation(simulation) => simulation.validate(),
        }
    }
}

fn bound<T: Real>(mistakes: usize, delta: &T) -> T {
    penalised(mistakes, &(T::count((mistakes + 1) * (mistakes + 2)) / delta).ln())
}

impl Claim for AverageRisk {
    type Case = Learners;

    fn statement(&self) -> Statement {
        Statement::new("average-risk", Origin::Explicit)
            .cites(sources::RISK)
            .source("Application of Bernstein's bound")
            .given("Any learner, on independent examples from one distribution")
            .claims("With probability ≥ 1−δ, for all n at once, Σ risk(Hₜ₋₁) ≤ M + √(2MΛ) + Λ")
            .note("Λ = ln((M+1)(M+2)/δ). The worst failure probability known is about δ/2.")
    }

    fn generate(&self, draw: &mut Draw) -> Learners {
        let horizon = draw.between(5..=30);
        let method = if draw.one_in(4) {
            // A classifier can fail with probability δ/2, which takes this many runs to tell from δ.
            let seed = draw.below(1 << 32);
            let delta = Number::ratio(1, draw.pick(&[2, 3]));
            Method::Simulation(Simulation {
                seed,
                runs: 10 * runs_for_tail(&delta),
                delta,
                training: training(draw, 4, horizon),
            })
        } else {
            let grid = draw.between(1..=12) as u16;
            let odds = draw.pick(&[2, 5, 20, 100]);
            Method::Programme(GridLearners { horizon, grid, delta: Number::ratio(1, odds) })
        };
        Learners { method }
    }

    fn landmarks(&self) -> Vec<Learners> {
        let delta = Number::ratio(1, 20);
        let training = noisy_plane(10, 200);
        let worst = GridLearners { horizon: 150, grid: 20, delta: delta.clone() };
        let perceptron = Simulation { seed: 1, runs: 600, delta, training };
        [Method::Programme(worst), Method::Simulation(perceptron)]
            .map(|method| Learners { method })
            .into()
    }

    fn usual_cases(&self) -> usize {
        40
    }

    fn check<T: Real>(&self, case: &Learners, judge: &mut Judge<T>) -> Result<(), Stop> {
        match &case.method {
            Method::Programme(learners) => {
                let delta = T::of(confidence(Some(&learners.delta))?);
                let right = |m| bound(m, &delta);
                let wrong = |m| penalised(m, &-delta.ln());
                let failure = learners
                    .worst_failure(judge.or_wrong::<&dyn Fn(usize) -> T>(&right, &wrong))?;
                let is_vacuous = !(T::count(learners.horizon) - bound(0, &delta)).is_positive();
                let label = "P(Σ risk > bound, ever) ≤ δ (dynamic programme)";
                judge.check(tail_at_most(label, failure, &learners.delta, is_vacuous))
            }
            Method::Simulation(simulation) => {
                let label =
                    "(1−δ)-quantile of max Σ risk/bound ≤ 1 (confidence limits of a simulation)";
                simulation.judge(label, &|run| standing(run, simulation), judge)
            }
        }
    }
}

fn standing(run: &Ensemble, simulation: &Simulation) -> Standing {
    let training = &simulation.training;
    let delta = simulation.delta.to_f64();
    let mut total = 0.0;
    let mut ratio = 0.0;
    for (mistakes, member) in run.members.iter().enumerate() {
        let risk: f64 = training.weights.mass(&member.errs);
        let next_mistake = run.members.get(mistakes + 1).map(|next| next.round);
        let last_right = next_mistake.map_or(training.horizon, |round| round - 1);
        // Between two mistakes the bound stands still, so the last round before each is the closest.
        total += risk * (last_right - member.round) as f64;
        ratio = f64::max(ratio, total / bound(mistakes, &delta));
        total += risk;
    }
    Standing { ratio, is_informative: bound(run.mistakes(), &delta) < training.horizon as f64 }
}
