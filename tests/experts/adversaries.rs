use regretcheck::adversary::experts::{Adversary, LowerBound, fair_coin_regret};
use regretcheck::claim::Draw;
use regretcheck::engine::experts::run;
use regretcheck::num::{Field, Interval, Rational};
use regretcheck::setting::experts::{Loss, Setup};

use crate::{hedge, number};

#[test]
fn the_fair_coin_regret_has_its_known_values() {
    assert_eq!(fair_coin_regret::<Rational>(2, 4), Rational::ratio(35, 64));
    for (size, n, share) in [(16, 100, 0.748), (4096, 400, 0.887)] {
        let bound = (n as f64 * (size as f64).ln() / 2.0).sqrt();
        assert!((fair_coin_regret::<Interval>(size, n).approx() / bound - share).abs() < 5e-4);
    }
}

#[test]
fn the_forced_regret_is_half_the_mean_distance_of_a_walk_in_each_block() {
    // Walks of 1, 2, 3 and 4 steps end at a mean distance of 1, 1, 3/2 and 3/2.
    for (size, n, expected) in [(2, 1, (1, 2)), (2, 4, (3, 4)), (4, 5, (5, 4)), (64, 2, (1, 1))] {
        assert_eq!(
            LowerBound::new(size, n).forced_regret(),
            Rational::ratio(expected.0, expected.1)
        );
    }
    // Walks that are level are pushed against the prediction.
    assert_eq!(LowerBound::new(2, 5).outcome(&number("0.4")), number("1"));
    assert_eq!(LowerBound::new(2, 5).outcome(&number("0.6")), number("0"));
}

#[test]
fn each_stock_adversary_presses_the_bound_that_it_is_made_for() {
    let ratio = |adversary: Adversary, eta, size, n| {
        let setup = Setup::new(hedge(eta), size, Loss::Absolute);
        let case = adversary.against(setup, n, &mut Draw::seeded(0, "stock", 0));
        run(&case.setup, &case.rounds, &()).unwrap().checks.last().unwrap().ratio
    };
    assert!(ratio(Adversary::AlternatingThenWinner, "tuned", 2, 10_000) > 0.98);
    assert!(ratio(Adversary::Rotation, "small-loss", 30, 600) > 0.98);
    assert!(ratio(Adversary::Opposite, "tuned", 2, 400) > 0.49);
    assert!(ratio(Adversary::LowerBound, "tuned", 2, 400) > 0.67);
    assert!(ratio(Adversary::DeficitThenChange, "tuned", 2, 400) > 0.49);
    assert!(ratio(Adversary::Unanimous, "tuned", 3, 400).abs() < 1e-12);
}
