//! Correct and faulty learners, written without the library's help.

mod bandits;
mod classifiers;
mod forecasters;

use num_traits::Float;
use regretcheck::oracle::{Precision, Report, Subject, TestPlan, conform};

pub struct Animal {
    pub name: String,
    pub plan: TestPlan,
    pub make: Box<dyn Fn() -> Box<dyn Subject> + Sync>,
}

impl Animal {
    fn new<S: Subject + 'static>(
        plan: impl Into<TestPlan>,
        name: String,
        make: impl Fn() -> S + Sync + 'static,
    ) -> Self {
        let plan = plan.into();
        let name = format!("{} {} {name}", plan.algorithm, make().precision());
        Self { name, plan, make: Box::new(move || Box::new(make())) }
    }

    pub fn test(&self, seed: u64) -> Report {
        let mut plan = self.plan.clone();
        plan.seed = seed;
        conform(&plan, &self.make).unwrap()
    }
}

pub fn correct() -> Vec<Animal> {
    [forecasters::correct(), classifiers::correct(), bandits::correct()]
        .into_iter()
        .flatten()
        .collect()
}

pub fn faulty() -> Vec<Animal> {
    [forecasters::faulty(), classifiers::faulty(), bandits::faulty()]
        .into_iter()
        .flatten()
        .collect()
}

/// `f32` or `f64`.
trait Real: Float + std::iter::Sum + Default + 'static {}
impl Real for f32 {}
impl Real for f64 {}

fn of<F: Real>(value: f64) -> F {
    F::from(value).unwrap()
}

fn lifted<F: Real>(values: &[f64]) -> Vec<F> {
    values.iter().map(|value| of(*value)).collect()
}

fn doubles<F: Real>(values: &[F]) -> Vec<f64> {
    values.iter().map(|value| value.to_f64().unwrap()).collect()
}

fn precision<F: Real>() -> Precision {
    if size_of::<F>() == 4 { Precision::F32 } else { Precision::F64 }
}

fn dot<F: Real>(a: &[F], b: &[F]) -> F {
    a.iter().zip(b).map(|(a, b)| *a * *b).sum()
}

fn largest<F: Real>(values: &[F]) -> F {
    values.iter().copied().fold(F::neg_infinity(), F::max)
}

fn mapped<F: Real>(values: &[F], map: impl Fn(F) -> F) -> Vec<F> {
    values.iter().copied().map(map).collect()
}

fn normalised<F: Real>(weights: &[F]) -> Vec<F> {
    let total: F = weights.iter().copied().sum();
    mapped(weights, |weight| weight / total)
}

fn softmax<F: Real>(exponents: &[F]) -> Vec<F> {
    let top = largest(exponents);
    normalised(&mapped(exponents, |exponent| (exponent - top).exp()))
}

fn log_sum_exp<F: Real>(exponents: &[F]) -> F {
    let top = largest(exponents);
    top + exponents.iter().map(|exponent| (*exponent - top).exp()).sum::<F>().ln()
}
