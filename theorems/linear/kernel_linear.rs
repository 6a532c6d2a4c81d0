use super::rounds::*;
use crate::learner::linear::Classifier;
use crate::num::{Field, Rational};
use crate::setting::linear::{Label, Tie, Vector};

struct KernelLinear;

pub(super) fn forms() -> Vec<OnGames> {
    let perceptron = Learner::new(MistakeDriven::Perceptron);
    vec![OnGames::new(perceptron, KernelLinear).tried_with(Vec::new(), &[])]
}

impl Theorem for KernelLinear {
    fn statement(&self) -> Statement {
        Statement::new("kernel-linear", Origin::Printed)
            .cites(sources::SLIDES)
            .of_learner("perceptron")
            .source("Checking applicability of kernels")
            .given("The Perceptron")
            .claims("The linear kernel reproduces its predictions, and rotating the instances changes none of them. Winnow's do change")
            .note("The rotation is the reflection along u, and then along the first axis.")
            .step()
    }

    fn choices(&self, _: &Setup) -> Vec<(String, Set)> {
        vec![("u".to_owned(), Set::Free)]
    }

    fn inputs(&self, _: &Setup) -> Option<Set> {
        Some(Set::Free)
    }

    /// Every round is an equality, so a longer game comes no closer.
    fn most_rounds(&self) -> usize {
        20
    }

    fn monitor<T: Real>(
        &self,
        setup: &Setup,
        chosen: &Values,
    ) -> Result<Box<dyn Monitor<T>>, Stop> {
        let size = setup.dimension();
        let u = chosen.get("u").and_then(|u| u.vector(size)).unwrap_or_default();
        let u: Vec<Rational> = u.to_dense(size).iter().map(Number::to_rational).collect();
        Stop::unless(u.iter().any(|weight| !weight.is_zero()), "u must not be zero")?;
        let mut kernel = classifier(&Setup::new("kernel-perceptron", size), setup.tie)?;
        let mut turned = classifier(&Setup::new("perceptron", size), setup.tie)?;
        let winnow_changes = rotation_changes_winnow()?;
        Ok(each_example::<T>(move |example, step, judge| {
            for (label, prediction) in [
                ("the linear kernel predicts alike", kernel.play(example)?),
                ("the rotated run predicts alike", turned.play(&rotated(example, &u))?),
            ] {
                judge.check(equal(
                    label,
                    T::int((prediction == step.prediction).into()),
                    T::one(),
                ))?;
            }
            judge.check_that("a rotation of (1,0) changes Winnow's prediction", winnow_changes)
        }))
    }
}

fn classifier(setup: &Setup, tie: Option<Tie>) -> Result<Classifier, Stop> {
    Ok(Classifier::new(Tuning::new(&Setup { tie, ..setup.clone() })?))
}

fn rotation_changes_winnow() -> Result<bool, Stop> {
    let mut winnow = classifier(&Setup::new("winnow", 2).with("eta", "1"), None)?;
    let example = Example { x: Vector::dense([Number::ONE]), y: Label::Plus };
    let turned = rotated(&example, &[Rational::int(1), Rational::int(2)]);
    Ok(winnow.predict(&example.x)? != winnow.predict(&turned.x)?)
}

fn rotated(example: &Example, u: &[Rational]) -> Example {
    let x: Vec<Rational> = example.x.to_dense(u.len()).iter().map(Number::to_rational).collect();
    let step = Rational::int(2) * Rational::dot(&x, u) / Rational::dot(u, u);
    let mut x: Vec<Rational> = x.into_iter().zip(u).map(|(x, u)| x - step.clone() * u).collect();
    x[0] = -x[0].clone();
    Example { x: Vector::dense(x.into_iter().map(Number::from)), y: example.y }
}
