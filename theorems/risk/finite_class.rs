use super::prelude::*;
use crate::limits::games::{PROGRAMME_STATES, PROGRAMME_STEPS, SUPPORT};

/// `finite-class`
pub(crate) struct FiniteClass;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Class {
    horizon: usize,
    delta: Number,
    weights: Weights,
    /// For each member, whether it errs on each point.
    errs: Vec<Vec<bool>>,
}

impl Class {
    fn steps(&self) -> f64 {
        let points = self.weights.len();
        compositions(self.horizon, points) * (points * (self.errs.len() + 10)) as f64
    }
}

impl Case for Class {
    fn size(&self) -> usize {
        (self.steps() / 50.0) as usize
    }

    fn validate(&self) -> Result<(), String> {
        let points = self.weights.len();
        if self.horizon == 0
            || self.errs.is_empty()
            || self.errs.iter().any(|errs| errs.len() != points)
        {
            return Err("there must be examples, and members with an entry for each weight".into());
        }
        within(points as f64, SUPPORT as f64, "points")?;
        let states = self.horizon as f64 * (self.errs.len() + points) as f64;
        within(states, PROGRAMME_STATES, "states in a programme")?;
        within(self.steps(), PROGRAMME_STEPS, "steps in a programme")
    }
}

impl Claim for FiniteClass {
    type Case = Class;

    fn statement(&self) -> Statement {
        Statement::new("finite-class", Origin::Explicit)
            .cites(sources::SLIDES)
            .source("Data-dependent VC theory")
            .given("A finite class, and n independent examples from one distribution")
            .claims("With probability ≥ 1−δ, every member with E errors has risk ≤ (E + √(2EΛ) + Λ)/n")
            .note("Λ = ln(size/δ). It stands in for the slide's bound, whose constants are left open.")
    }

    fn generate(&self, draw: &mut Draw) -> Class {
        let points = draw.between(2..=4);
        let horizon = draw.between(6..=[300, 80, 30][points - 2]);
        let weights = Weights::new((0..points).map(|_| draw.length(1..=200) as u32));
        let errs = (0..draw.between(1..=6))
            .map(|_| (0..points).map(|_| draw.one_in(2)).collect())
            .collect();
        Class { horizon, delta: Number::ratio(1, draw.pick(&[2, 5, 20, 100])), weights, errs }
    }

    fn landmarks(&self) -> Vec<Class> {
        // Each member errs on a point of its own, just likely enough to break the bound if unseen.
        let rare = |horizon, weights: &[u32]| {
            let member = |own| (0..weights.len()).map(|point| point == own).collect();
            let errs = (1..weights.len()).map(member).collect();
            let weights = Weights::new(weights.to_vec());
            Class { horizon, delta: Number::ratio(1, 20), weights, errs }
        };
        vec![rare(1_000, &[997, 3]), rare(100, &[877, 41, 41, 41]), rare(2, &[1, 1])]
    }

    fn usual_cases(&self) -> usize {
        100
    }

    fn check<T: Real>(&self, class: &Class, judge: &mut Judge<T>) -> Result<(), Stop> {
        let n = T::count(class.horizon);
        let delta = confidence(Some(&class.delta))?;
        let log = (T::count(judge.or_wrong(class.errs.len(), 1)) / T::of(delta)).ln();
        let fails_by_errors = |errs: &Vec<bool>| -> Vec<T> {
            let risk: T = class.weights.mass(errs);
            (0..=class.horizon)
                .map(|errors| failure(&risk, &(penalised(errors, &log) / &n)))
                .collect()
        };
        let fails: Vec<_> = class.errs.iter().map(fails_by_errors).collect();
        let any_fails = |counts: &[usize]| {
            class.errs.iter().zip(&fails).fold(T::zero(), |any, (errs, fails)| {
                let errors: usize =
                    counts.iter().zip(errs).map(|(count, &errs)| count * usize::from(errs)).sum();
                any.larger(&fails[errors])
            })
        };
        let probability =
            Sampling::new(&class.weights.probabilities(), class.horizon).mean(&any_fails);
        let label = "P(some risk > bound) ≤ δ (sum over all samples)";
        judge.check(tail_at_most(label, probability, delta, !(n - log).is_positive()))
    }
}
