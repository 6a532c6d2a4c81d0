use super::prelude::*;
use crate::learner::linear::Run;
use crate::num::{Field, Rational};

/// `kernel-linear`
pub struct KernelLinear;

impl Theorem for KernelLinear {
    fn statement(&self) -> Statement {
        Statement::new("kernel-linear", Origin::Printed)
            .cites(sources::SLIDES)
            .of_learner("perceptron")
            .source("Checking applicability of kernels")
            .given("The Perceptron")
            .claims("The linear kernel reproduces its predictions, and rotating the instances changes none of them. Winnow's do change")
            .note("The rotation is the reflection along u, and then along the first axis.")
    }

    fn generate(&self, draw: &mut Draw) -> Sequence {
        let mut case = cases::perceptron(draw);
        case.rounds.truncate(20);
        case
    }

    fn check<T: Real>(&self, run: &Transcript, judge: &mut Judge<T>) -> Result<(), Stop> {
        let (u, Setup { tie, passes, .. }) = (run.comparator()?, run.case.setup.clone());
        let u: Vec<Rational> = run.dense(&u)?;
        Stop::unless(u.iter().any(|weight| !weight.is_zero()), "u must not be zero")?;
        let plain = Setup { tie, passes, ..Setup::new(Algorithm::Perceptron, u.len()) };
        let play = |algorithm, rounds| {
            Run::certified(&Sequence::new(Setup { algorithm, ..plain.clone() }, rounds))
        };
        let perceptron = play(Algorithm::Perceptron, run.instances.clone())?;
        let kernel = play(Algorithm::Kernel(KernelKind::Linear), run.instances.clone())?;
        let turned =
            play(Algorithm::Perceptron, run.instances.iter().map(|e| rotated(e, &u)).collect())?;
        if run.case.setup.algorithm == Algorithm::Perceptron {
            let is_same = run.mistakes == kernel.mistakes();
            judge.check_that("the run errs where the linear kernel does", is_same)?;
        }
        for (label, other) in [
            ("rounds in which the linear kernel agrees = n", kernel),
            ("rounds in which the rotated run agrees = n", turned),
        ] {
            let agreeing =
                perceptron.predictions().zip(other.predictions()).filter(|(a, b)| a == b);
            judge.check(equal(label, T::count(agreeing.count()), T::count(run.case.horizon())))?;
        }

        let example = Example { x: Vector::dense([Number::ONE]), y: Label::Plus };
        let winnow = |example| {
            Run::certified(&Sequence::new(
                Setup::new(Algorithm::Winnow(Number::ONE.into()), 2),
                vec![example],
            ))
        };
        let turned = winnow(rotated(&example, &[Rational::int(1), Rational::int(2)]))?;
        judge.check_that(
            "a rotation of (1,0) changes Winnow's prediction",
            winnow(example)? != turned,
        )
    }
}

fn rotated(example: &Example, u: &[Rational]) -> Example {
    let x: Vec<Rational> = example.x.to_dense(u.len()).iter().map(Number::to_rational).collect();
    let step = Rational::int(2) * Rational::dot(&x, u) / Rational::dot(u, u);
    let mut x: Vec<Rational> = x.into_iter().zip(u).map(|(x, u)| x - step.clone() * u).collect();
    x[0] = -x[0].clone();
    Example { x: Vector::dense(x.into_iter().map(Number::from)), y: example.y }
}
