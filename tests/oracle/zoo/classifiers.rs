use regretcheck::oracle::{Algorithm, Feedback, Kernel, Play, Start};

use super::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Way {
    /// Keeps R, and predicts 0 on a tie.
    Sums,
    /// Updates on every tie but shows −1, and adds backwards.
    ShowsMinus,
    TiesToPlus,
    TiesToMinus,
    /// Keeps the mistakes, or for p-norm only the weights, or for Winnow normalised log-weights.
    OtherForm,

    RestsOnTies,
    ZeroOneLabels,
    HiddenIntercept,
    InterceptPerFeature,
    Sigmoid,
    Margin,
    AlwaysUpdates,
    TieRuleBySize,
    DeadZone,
    Shrinks,
    ClipsFeatures,
    SecretlySingle,
    ParameterOffByAMillionth,
    LosesSigns,
    Multiplies,
    NeverShifts,
    Keeps1000Mistakes,
    NoConstantInKernel,
}

use Way::*;

struct Classifier<F> {
    way: Way,
    start: Option<Start>,
    state: Vec<F>,
    intercept: F,
    mistakes: Vec<(Vec<F>, F)>,
    x: Vec<F>,
    score: F,
}

/// The gradient of half the squared p-norm.
fn link<F: Real>(vector: &[F], p: F) -> Vec<F> {
    let norm = vector.iter().map(|value| value.abs().powf(p)).sum::<F>().powf(p.recip());
    let entry = |value: F| value.signum() * value.abs().powf(p - F::one()) / norm.powf(p - of(2.0));
    mapped(vector, |value| if norm.is_zero() { norm } else { entry(value) })
}

impl<F: Real> Classifier<F> {
    fn run(&self) -> &Start {
        self.start.as_ref().unwrap()
    }

    fn parameter(&self) -> F {
        let factor = if self.way == ParameterOffByAMillionth { 1.0 + 1e-6 } else { 1.0 };
        of(factor * self.run().p.or(self.run().eta).unwrap_or(1.0))
    }

    fn kernel(&self, z: &[F]) -> F {
        let (x, constant) = (&self.x, of::<F>(f64::from(self.way != NoConstantInKernel)));
        match self.run().kernel {
            Some(Kernel::Polynomial(degree)) => (constant + dot(x, z)).powi(degree as i32),
            Some(Kernel::Gaussian(g)) if self.way == OtherForm => (-of::<F>(g)
                * (dot(x, x) + dot(z, z) - of::<F>(2.0) * dot(x, z)).max(F::zero()))
            .exp(),
            Some(Kernel::Gaussian(g)) => {
                let distance: F = x.iter().zip(z).map(|(x, z)| (*x - *z).powi(2)).sum();
                (-of::<F>(g) * self.parameter() * distance).exp()
            }
            _ => dot(x, z),
        }
    }

    fn scored(&self) -> F {
        let (state, parameter) = (&self.state, self.parameter());
        let weights = match (self.run().algorithm, self.way) {
            (Algorithm::KernelPerceptron, _) | (Algorithm::Perceptron, OtherForm) => {
                return self.mistakes.iter().map(|(z, y)| *y * self.kernel(z)).sum();
            }
            (Algorithm::PNorm, OtherForm)
            | (Algorithm::Winnow, Multiplies)
            | (Algorithm::Perceptron, _) => state.clone(),
            (Algorithm::PNorm, LosesSigns) => mapped(state, |r| r.abs().powf(parameter - F::one())),
            (Algorithm::PNorm, _) => {
                mapped(state, |r| r.signum() * r.abs().powf(parameter - F::one()))
            }
            (_, OtherForm) => mapped(state, F::exp),
            (_, NeverShifts) => mapped(state, |r| (parameter * r).exp()),
            _ => softmax(&mapped(state, |r| parameter * r)),
        };
        let terms = weights.iter().zip(&self.x).map(|(w, x)| *w * *x);
        self.intercept + if self.way == ShowsMinus { terms.rev().sum() } else { terms.sum() }
    }

    /// The label that a tie goes to, or 0 if every tie is a mistake.
    fn tie(&self) -> f64 {
        match self.way {
            TiesToPlus => 1.0,
            TiesToMinus => -1.0,
            TieRuleBySize => [1.0, -1.0][self.run().size % 2],
            _ => 0.0,
        }
    }
}

impl<F: Real> Subject for Classifier<F> {
    fn precision(&self) -> Precision {
        if self.way == SecretlySingle { Precision::F64 } else { precision::<F>() }
    }

    fn start(&mut self, start: &Start) -> bool {
        let size = (start.size + usize::from(start.intercept)) << usize::from(start.signed);
        self.state = vec![of(f64::from(self.way == Multiplies)); size];
        (self.start, self.intercept, self.mistakes) = (Some(start.clone()), F::zero(), Vec::new());
        true
    }

    fn predict(&mut self, x: &[f64]) -> Play {
        self.x = lifted(x);
        self.x.extend(self.run().intercept.then(F::one));
        if self.run().signed {
            self.x.extend(mapped(&self.x, F::neg));
        }
        if self.way == ClipsFeatures {
            self.x = mapped(&self.x, |x| x.max(of(-1e6)).min(of(1e6)));
        }
        self.score = self.scored();
        let score = self.score.to_f64().unwrap();
        Play::prediction(match self.way {
            Sigmoid if 1.0 / (1.0 + (-score).exp()) <= 0.5 => -1.0,
            DeadZone if score.abs() < 1e-12 => 0.0,
            _ if score > 0.0 => 1.0,
            _ if score < 0.0 => -1.0,
            ShowsMinus | RestsOnTies => -1.0,
            _ => self.tie(),
        })
    }

    fn update(&mut self, feedback: &Feedback) {
        let Feedback::Outcome(label) = *feedback else { unreachable!() };
        let (margin, y) = (label * self.score.to_f64().unwrap(), of::<F>(label));
        let is_due = match self.way {
            RestsOnTies => margin < 0.0,
            ZeroOneLabels => margin <= 0.0 && label > 0.0,
            Margin => margin < 1.0,
            AlwaysUpdates => true,
            _ => margin < 0.0 || (margin == 0.0 || margin.is_nan()) && self.tie() != label,
        };
        if !is_due {
            return;
        }
        let (parameter, state) = (self.parameter(), &self.state);
        let added = |vector: &[F], step: F| -> Vec<F> {
            vector.iter().zip(&self.x).map(|(value, x)| *value + step * *x).collect()
        };
        self.state = match (self.run().algorithm, self.way) {
            (Algorithm::PNorm, OtherForm) => {
                link(&added(&link(state, parameter / (parameter - F::one())), y), parameter)
            }
            (Algorithm::Winnow, OtherForm) => {
                let logs = added(state, y * parameter);
                let total = log_sum_exp(&logs);
                mapped(&logs, |log| log - total)
            }
            (_, Multiplies) => normalised(
                &state
                    .iter()
                    .zip(&self.x)
                    .map(|(w, x)| *w * (parameter * y * *x).exp())
                    .collect::<Vec<_>>(),
            ),
            (_, Shrinks) => added(&mapped(state, |w| w * of(1.0 - 1e-7)), y),
            _ => added(state, y),
        };
        self.intercept = self.intercept
            + y * match self.way {
                HiddenIntercept => F::one(),
                InterceptPerFeature => of(self.x.len() as f64 - 2.0),
                _ => F::zero(),
            };
        self.mistakes.push((self.x.clone(), y));
        if self.way == Keeps1000Mistakes && self.mistakes.len() > 1_000 {
            self.mistakes.remove(0);
        }
    }
}

fn animal<F: Real>((label, plan): &(&str, TestPlan), way: Way) -> Animal {
    Animal::new(plan.clone(), format!("{label}{way:?}"), move || Classifier::<F> {
        way,
        start: None,
        state: Vec::new(),
        intercept: F::zero(),
        mistakes: Vec::new(),
        x: Vec::new(),
        score: F::zero(),
    })
}

fn plans() -> [(&'static str, TestPlan); 8] {
    let with = |algorithm: Algorithm, change: fn(&mut TestPlan)| {
        let mut plan = TestPlan::from(algorithm);
        change(&mut plan);
        plan
    };
    [
        ("", Algorithm::Perceptron.into()),
        ("intercept ", with(Algorithm::Perceptron, |plan| plan.intercept = true)),
        ("", Algorithm::PNorm.into()),
        ("", Algorithm::Winnow.into()),
        ("signed ", with(Algorithm::Winnow, |plan| plan.signed = true)),
        ("", Algorithm::KernelPerceptron.into()),
        (
            "poly ",
            with(Algorithm::KernelPerceptron, |plan| plan.kernel = Some(Kernel::Polynomial(3))),
        ),
        (
            "gaussian ",
            with(Algorithm::KernelPerceptron, |plan| plan.kernel = Some(Kernel::Gaussian(0.5))),
        ),
    ]
}

pub fn correct() -> Vec<Animal> {
    let mut all = Vec::new();
    for (plan, tie) in plans().iter().zip([TiesToPlus, TiesToMinus, ShowsMinus].into_iter().cycle())
    {
        all.extend([
            animal::<f64>(plan, Sums),
            animal::<f64>(plan, OtherForm),
            animal::<f64>(plan, tie),
        ]);
        all.extend([animal::<f32>(plan, ShowsMinus), animal::<f32>(plan, OtherForm)]);
    }
    all
}

pub fn faulty() -> Vec<Animal> {
    let [perceptron, intercept, p_norm, winnow, signed, linear, poly, gaussian] = &plans();
    #[rustfmt::skip]
    let ways: [(_, &[Way]); 8] = [
        (perceptron, &[
            RestsOnTies, ZeroOneLabels, HiddenIntercept, Sigmoid, Margin, AlwaysUpdates, TieRuleBySize,
            DeadZone, Shrinks, ClipsFeatures,
        ]),
        (intercept, &[InterceptPerFeature]),
        (p_norm, &[ParameterOffByAMillionth, LosesSigns, RestsOnTies]),
        (winnow, &[ParameterOffByAMillionth, Multiplies, NeverShifts, AlwaysUpdates, RestsOnTies]),
        (signed, &[RestsOnTies]),
        (linear, &[Keeps1000Mistakes]),
        (poly, &[NoConstantInKernel]),
        (gaussian, &[ParameterOffByAMillionth]),
    ];
    let doubles =
        ways.into_iter().flat_map(|(plan, ways)| ways.iter().map(|way| animal::<f64>(plan, *way)));
    doubles.chain([animal::<f32>(perceptron, SecretlySingle)]).collect()
}
