//! The potentials and kernels that users can build on, against closed forms.

use regretcheck::learner::linear::*;
use regretcheck::learner::potential::{Exponential, Polynomial};
use regretcheck::setting::linear::{KernelKind, Label, Sparse};

use super::vector;

#[track_caller]
fn assert_near(values: &[f64], expected: &[f64]) {
    let is_near = |(a, b): (&f64, &f64)| (a - b).abs() <= 1e-12 * b.abs();
    let are_near = values.len() == expected.len() && values.iter().zip(expected).all(is_near);
    assert!(are_near, "{values:?} is not {expected:?}");
}

#[test]
fn potentials_and_their_gradients() {
    // ‖(3, 4, 5)‖₃ = 6.
    let regrets = [3.0, 4.0, -7.0, 5.0];
    assert_near(&[Polynomial(3.0).value(&regrets)], &[36.0]);
    assert_near(&[Polynomial(3.0).value(&regrets.map(|r| r * 1e120))], &[36e240]);
    assert_near(&Polynomial(3.0).gradient(&regrets).unwrap(), &[3.0, 16.0 / 3.0, 0.0, 25.0 / 3.0]);
    assert_near(&Polynomial(2.0).gradient(&regrets).unwrap(), &[6.0, 8.0, 0.0, 10.0]);
    let by_definition = (1.5f64.exp() + 2f64.exp()).ln() / 0.5;
    assert_near(&[Exponential(0.5).value(&regrets[..2])], &[by_definition]);

    let (sums, weights) = ([3.0, -4.0, 5.0], [1.5, -16.0 / 6.0, 25.0 / 6.0]);
    assert_near(&HalfSquaredNorm(3.0).gradient(&sums), &weights);
    assert_near(&HalfSquaredNorm(3.0).inverse(&weights), &sums);
}

#[test]
fn the_incremental_winnow_multiplies_its_weights() {
    let mut winnow = Incremental::new(SumOfExponentials, 3f64.ln(), 2);
    winnow.update(&vector("1 -2"), Label::Plus);
    winnow.update(&vector("-1 0"), Label::Minus);
    assert_near(winnow.weights(), &[9.0, 1.0 / 9.0]);
    assert_near(&winnow.terms(&vector("5 18")).unwrap(), &[45.0, 2.0]);
}

#[test]
fn kernels() {
    let point = |text| -> Sparse<f64> { vector(text).to_field() };
    let (x, support) = (point("1 2"), [point("4 6"), point("1 4")]);
    let gaussian: KernelKind = "gaussian:0.3".parse().unwrap();
    assert_near(&[gaussian.value(&x, &support[0])], &[f64::exp(-7.5)]);
    assert_near(&gaussian.relative_values(&x, &support), &[f64::exp(-6.3), 1.0]);
    assert_near(&PolynomialKernel(3).relative_values(&x, &support), &[4913.0, 1000.0]);
}
