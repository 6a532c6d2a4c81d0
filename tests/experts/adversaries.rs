use regretcheck::adversary::lower_bound::{LowerBound, fair_coin_regret};
use regretcheck::num::{Field, Interval, Rational};

use crate::number;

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
