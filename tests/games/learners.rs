//! Expected probabilities are worked out by hand from the update rules.

use regretcheck::learner::matrix::*;
use regretcheck::num::{Field, Precise, Real};
use regretcheck::setting::matrix::{Monitoring, Outcome, Player};

use crate::matrix;

fn observe(player: &mut dyn Player<f64>, action: usize, queried: bool, losses: [f64; 2]) {
    player.observe(action, queried, &Outcome { losses: &losses, signals: &losses });
}

#[track_caller]
fn assert_near(value: f64, expected: f64) {
    assert!((value - expected).abs() < 1e-14, "{value} is not {expected}");
}

#[track_caller]
fn assert_first(player: &dyn Player<Precise>, numerator: i64, denominator: i64) {
    let first = player.distribution()[0].clone();
    assert!((first.clone() - Precise::ratio(numerator, denominator)).is_zero(), "{first:?}");
}

#[test]
fn the_forms_of_exp3_weigh_by_importance() {
    let (ln_2, half) = (Precise::int(2).ln(), Precise::ratio(1, 2));
    // The estimated losses are (2, 0), so the weights are (1/4, 1).
    let mut plain = Exp3::new(2, ln_2.clone());
    plain.update(0, &Precise::one());
    assert_first(&plain, 1, 5);
    // The estimated gains are (3, 1), so the weights are (8, 2); half the mass is uniform.
    let mut optimistic = Exp3::optimistic(2, ln_2, half.clone(), half);
    optimistic.update(0, &Precise::zero());
    assert_first(&optimistic, 13, 20);

    let mut auer = Exp3::auer(2, 0.5);
    auer.update(0, &0.25);
    assert_near(auer.distribution()[0], 0.25 + 0.5 / (1.0 + f64::exp(-0.25 * 1.5)));
}

#[test]
fn the_tunings_follow_their_formulas() {
    let (n, size, lambda) = (1000.0, 4.0, f64::ln(4.0));
    let default = |learner: &str, parameter: &str| {
        let learner = &regretcheck::theorems::learner(learner).unwrap().learner;
        let setup = learner.complete(&learner.setup(4), 1000).unwrap();
        learner.value(&setup, parameter).unwrap().numbers()[0].to_f64()
    };
    assert_near(default("exp3", "eta"), f64::sqrt(2.0 * lambda / (n * size)));
    assert_near(default("exp3p", "eta"), 0.95 * f64::sqrt(lambda / (n * size)));
    assert_near(default("exp3p", "gamma"), 1.05 * f64::sqrt(size * lambda / n));

    let (log, monitor) =
        (f64::ln(60.0), PartialMonitor::confident(4, &Monitoring::BANDIT, 1000, &0.1));
    let s = f64::cbrt(n * n * size * log);
    assert_near(*monitor.gamma(), 2.0 * s / n);
    assert_near(*monitor.eta(), 2.0 * log / s);
    // The first loss is the difference of two signals of 1, so W = 2.
    let pricing = Monitoring::new(&matrix("1 0; 0 1"), &Monitoring::sales(2)).unwrap();
    let t = f64::cbrt(n * n * 2.0 * 2.0 * f64::ln(2.0));
    assert_near(*PartialMonitor::<f64>::tuned(2, &pricing, 1000).gamma(), t / n);
}

#[test]
fn partial_monitoring_reads_only_its_signal() {
    let monitoring = Monitoring::new(&matrix("1 0; 0 1"), &Monitoring::sales(2)).unwrap();
    let mut seller = PartialMonitor::new(2, &monitoring, Precise::int(2).ln(), Precise::zero());
    // A sale at the higher price gives the estimates (−2, 2), so the weights are (4, 1/4).
    seller.observe(
        1,
        false,
        &Outcome { losses: &[], signals: &[Precise::int(99), Precise::one()] },
    );
    assert_first(&seller, 16, 17);
}

#[test]
fn the_randomised_forecaster_lowers_its_rate() {
    let mut forecaster = Randomised::new(2);
    observe(&mut forecaster, 1, false, [1.0, 0.0]);
    assert_near(
        forecaster.distribution()[0],
        1.0 / (1.0 + f64::exp(f64::sqrt(4.0 * f64::ln(2.0)))),
    );
}

#[test]
fn a_label_efficient_forecaster_learns_from_its_budget_alone() {
    let mut forecaster = LabelEfficient::capped(2, 2, 10);
    observe(&mut forecaster, 0, false, [0.0, 1.0]);
    assert_eq!(
        (forecaster.distribution(), forecaster.query_probability()),
        (&[0.5, 0.5][..], Some(&0.1))
    );
    (0..3).for_each(|_| observe(&mut forecaster, 0, true, [1.0, 0.0]));
    assert_eq!(forecaster.query_probability(), None);
    let eta = f64::sqrt(4.0 * f64::ln(2.0));
    assert_near(forecaster.distribution()[0], 1.0 / (1.0 + f64::exp(2.0 * eta)));
}

#[test]
fn epochs_restart_after_rounds_2_and_6() {
    let mut forecaster = Epochs::new(2, &[2, 3, 1]);
    let mut restarts = Vec::new();
    for round in 1..=7 {
        observe(&mut forecaster, 0, true, [1.0, 0.0]);
        if forecaster.distribution()[0] == 0.5 {
            restarts.push((round, forecaster.query_probability().copied()));
        }
    }
    assert_eq!(restarts, [(2, Some(3.0 / 8.0)), (6, Some(1.0 / 16.0))]);
}
