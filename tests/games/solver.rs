use regretcheck::claim::Draw;
use regretcheck::num::{Field, Number, Rational};
use regretcheck::setting::matrix::{GameError, Matrix, Monitoring};

use crate::{matrix, number};

#[test]
fn known_games_have_their_closed_form_values() {
    for (losses, value) in [
        ("0 1 -1; -1 0 1; 1 -1 0", "0"),
        // Without a saddle point a 2×2 game has the value (ad − bc)/(a + d − b − c).
        ("7 -2; -3 5", "29/17"),
        ("7e900 -2e900; -3e900 5e900", "29e900/17"),
        ("1e-900 0; 0 1e-900", "5e-901"),
        // A diagonal game has the value 1/Σ(1/dᵢ).
        ("1 0 0; 0 2 0; 0 0 3", "6/11"),
        ("3 1 4 1 5", "5"),
        ("3; 1; 4", "1"),
        ("2 2; 2 2; 2 2", "2"),
        // Rounding hides which row is better.
        ("0 1.00000000000000000002; 0 1.00000000000000000001; 0 9", "1.00000000000000000001"),
    ] {
        let (losses, (top, bottom)) =
            (matrix(losses), value.split_once('/').unwrap_or((value, "1")));
        let solution = losses.solve().unwrap();
        assert_eq!(
            solution.value.to_rational(),
            number(top).to_rational() / number(bottom).to_rational()
        );
        assert!(solution.is_optimal_for(&losses), "{losses:?}");
    }
}

#[test]
fn games_that_differ_only_in_late_digits_are_solved() {
    for index in 0..60 {
        let mut draw = Draw::seeded(1, "late digits", index);
        let (rows, columns) = (draw.between(1..=8), draw.between(1..=8));
        let losses = Matrix::from_fn(rows, columns, |_, _| {
            Number::ratio(draw.integer(0..=1) * (1 << 50) + draw.integer(-9..=9), 1 << 50)
        });
        assert!(losses.solve().unwrap().is_optimal_for(&losses), "{losses:?}");
    }
}

#[test]
fn a_large_skew_symmetric_game_is_fair() {
    let mut draw = Draw::seeded(1, "skew", 0);
    let noise = Matrix::from_fn(60, 60, |_, _| Number::ratio(draw.integer(0..=1 << 40), 1 << 40));
    let skew =
        |i: usize, y: usize| noise.rows()[i][y].to_rational() - noise.rows()[y][i].to_rational();
    let losses = Matrix::from_fn(60, 60, |i, y| skew(i, y).into());
    let solution = losses.solve().unwrap();
    assert!(solution.value.is_zero() && solution.is_optimal_for(&losses));
}

#[test]
fn the_checker_refuses_a_solution_that_is_off_by_a_hair() {
    let losses = matrix("1 0; 0 1");
    let mut solution = losses.solve().unwrap();
    solution.row =
        vec![number("0.5000000000000000000000001"), number("0.4999999999999999999999999")];
    assert!(!solution.is_optimal_for(&losses));
    // These weights guarantee the value, but they are no distribution.
    let losses = matrix("1; 1");
    let mut solution = losses.solve().unwrap();
    solution.row = vec![number("2"), number("-1")];
    assert!(!solution.is_optimal_for(&losses));
}

#[test]
fn games_past_the_limits_are_refused() {
    assert_eq!(Matrix::from_fn(501, 500, |_, _| Number::ONE).solve(), Err(GameError::TooManyCells));
    let long = Matrix::from_fn(150, 150, |i, y| Number::ratio(1, (1 + 150 * i + y) as i64));
    assert_eq!(long.solve(), Err(GameError::TooHard));
}

#[test]
fn the_pricing_game_factors_by_differences() {
    let mut draw = Draw::seeded(1, "pricing", 0);
    let losses = Matrix::from_fn(5, 5, |_, _| draw.grid(10));
    let loss = |i: usize, y: Option<usize>| {
        y.map_or(Rational::zero(), |y| losses.rows()[i][y].to_rational())
    };
    let differences =
        Matrix::from_fn(5, 5, |i, j| (loss(i, Some(j)) - loss(i, j.checked_sub(1))).into());
    assert_eq!(
        Monitoring::new(&losses, &Monitoring::sales(5)).unwrap().factor(),
        Some(&differences)
    );
}

#[test]
fn the_second_moment_and_a_missing_factor_are_reported() {
    // K has the rows (1, −1) and (0, 1), and both prices sell in the second column.
    let monitoring = Monitoring::new(&matrix("1 0; 0 1"), &Monitoring::sales(2)).unwrap();
    assert_eq!(monitoring.second_moment(), &number("2"));
    let blind = Monitoring::new(&matrix("1 1; 0 1"), &matrix("1 1; 2 2"));
    assert_eq!(blind.unwrap_err(), GameError::NoFactor { action: 1 });
}
