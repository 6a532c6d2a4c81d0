use std::ops::RangeInclusive;

use super::rounds::*;
use crate::claim::at_most;
use crate::learner::linear::{Measures, Norms};

struct KernelMistakes;

pub(super) fn forms() -> Vec<OnGames> {
    let form = |kernel| {
        OnGames::new(Learner::new(MistakeDriven::Kernel), KernelMistakes)
            .tried_with(vec![Parameter::fixed("kernel", kernel)], &[])
    };
    ["linear", "poly:2", "gaussian:1/2"].map(form).into()
}

impl Theorem for KernelMistakes {
    fn statement(&self) -> Statement {
        Statement::new("kernel-mistakes", Origin::Explicit)
            .cites(sources::SLIDES)
            .of_learner("kernel-perceptron")
            .source("Kernel Perceptron")
            .given("The kernel Perceptron, with K positive semidefinite and κ = max K(xₜ,xₜ). Any f = Σ αⱼK(zⱼ,·)")
            .claims("M − D ≤ κ‖f‖² + ‖f‖√(κD)")
            .note("It is perceptron-mistakes in the kernel's feature space, where X = √κ.")
    }

    /// The comparator f is an expansion, or a vector u that stands for K(u, ·).
    fn choices(&self, _: &Setup) -> Vec<(String, Set)> {
        vec![("u".to_owned(), Set::Free)]
    }

    fn inputs(&self, _: &Setup) -> Option<Set> {
        Some(Set::Free)
    }

    fn sizes(&self) -> RangeInclusive<usize> {
        1..=usize::MAX
    }

    /// Each round meets every earlier mistake, and the bound is met in the first rounds already.
    fn most_rounds(&self) -> usize {
        100
    }

    fn monitor<T: Real>(
        &self,
        setup: &Setup,
        chosen: &Values,
    ) -> Result<Box<dyn Monitor<T>>, Stop> {
        let f = chosen.get("u").ok_or(Stop::NotApplicable("it needs a comparator".to_owned()))?;
        let mut f = Measures::<T>::new(Norms::of(Some(MistakeDriven::Kernel), setup)?, setup, f)?;
        Ok(each_example::<T>(move |example, step, judge| {
            f.observe(&example.x, example.y);
            let D = &f.hinge;
            let a = f.radius() * &f.length;
            let bound = a.square() * T::ratio(1, judge.or_wrong(1, 2)) + a * D.sqrt() + D;
            let comparison = at_most("M ≤ D + κ‖f‖² + ‖f‖√(κD)", T::count(step.mistakes), bound);
            judge.check(comparison.vacuous_from(T::count(step.round)).measured_from(D))
        }))
    }
}
