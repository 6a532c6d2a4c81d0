use std::cmp::Ordering;

use regretcheck::claim::Draw;
use regretcheck::learner::linear::*;
use regretcheck::learner::{Driver, Fault, Step};
use regretcheck::num::{Field, Interval, Number, Precise, Rational, Real};
use regretcheck::setting::linear::*;
use regretcheck::setting::{Round, Setup};
use regretcheck::theorems;

use super::{examples, kernel, p_norm, perceptron, vector, winnow};

#[derive(Debug)]
struct Sequence {
    setup: Setup,
    rounds: Vec<Example>,
}

fn sequence(mut setup: Setup, rows: &[&str]) -> Sequence {
    setup.size = rows[0].split(' ').count() - 1;
    Sequence { setup, rounds: examples(rows) }
}

/// The textbook loop on dense vectors, with weights sgn(R)|R|^(p−1) and every tie a mistake.
fn textbook<T: Field>(case: &Sequence, p: u64) -> Vec<usize> {
    let mut sums = vec![T::zero(); case.setup.size];
    let errs = |round: &usize| {
        let Example { x, y } = &case.rounds[*round];
        let step: Vec<T> =
            x.to_dense(sums.len()).iter().map(|x| T::of(x) * T::int(*y as i64)).collect();
        let weights: Vec<T> = sums.iter().map(|sum| sum.magnitude().power(p - 2) * sum).collect();
        let errs = !T::dot(&weights, &step).is_positive();
        if errs {
            sums.iter_mut().zip(step).for_each(|(sum, step)| *sum = step + &*sum);
        }
        errs
    };
    (0..case.rounds.len()).filter(errs).collect()
}

/// The predictions under the driver, which are the same whether the rounds are dense or sparse.
fn predictions(case: &Sequence) -> Result<Vec<Option<Label>>, Fault> {
    let learner = &theorems::learner(&case.setup.algorithm).unwrap().learner;
    let mut dense = Driver::<Interval>::new(learner, &case.setup, case.rounds.len())?;
    let mut sparse = dense.clone();
    let predicted = |step: Step<Interval>| match step {
        Step::Classifier(step) => step.prediction,
        _ => unreachable!(),
    };
    let mut predictions = Vec::new();
    for example in &case.rounds {
        let round = Round::advice(example.x.to_dense(case.setup.size), example.y.into());
        let prediction = predicted(dense.round(&round)?);
        assert_eq!(predicted(sparse.round(&example.into())?), prediction);
        predictions.push(prediction);
    }
    Ok(predictions)
}

fn mistakes(case: &Sequence) -> Vec<usize> {
    let predictions = predictions(case).unwrap();
    (0..predictions.len()).filter(|t| predictions[*t] != Some(case.rounds[*t].y)).collect()
}

/// The sign of the score of `x` after an update on each row.
fn sign_after(algorithm: Setup, updates: &[&str], x: &str) -> Result<Ordering, Fault> {
    let case = sequence(algorithm, updates);
    let mut classifier = Classifier::new(Tuning::new(&case.setup)?);
    case.rounds.iter().for_each(|example| classifier.update(&example.x, example.y));
    classifier.sign(&vector(x))
}

fn random(seed: u64, algorithm: Setup, value: impl Fn(&mut Draw) -> String) -> Sequence {
    let draw = &mut Draw::seeded(seed, "signs", 0);
    let mut row = |_| format!("{} {} {}", value(draw), value(draw), draw.pick(&["+", "-"]));
    let rows: Vec<String> = (0..200).map(&mut row).collect();
    sequence(algorithm, &rows.iter().map(String::as_str).collect::<Vec<_>>())
}

fn one_decimal(draw: &mut Draw) -> String {
    format!("{:.1}", draw.integer(-9..=9) as f64 / 10.0)
}

#[test]
fn the_four_points_that_tie_in_tenths() {
    let rows = ["0.3 -0.1 +", "0.1 0.3 +", "-0.1 -0.3 +", "0.1 0.3 +"];
    let case = sequence(perceptron(), &rows);
    assert_eq!(mistakes(&case), [0, 1, 2, 3]);
    assert_eq!(textbook::<Rational>(&case, 2), [0, 1, 2, 3]);
}

#[test]
fn one_decimal_data_follows_the_rational_loop_where_floats_do_not() {
    let mut floats_fail = 0;
    for seed in 0..60 {
        for (algorithm, p) in [(perceptron(), 2), (kernel("linear"), 2), (p_norm("3"), 3)] {
            let case = random(seed, algorithm, one_decimal);
            let exact = textbook::<Rational>(&case, p);
            assert_eq!(mistakes(&case), exact, "seed {seed}, {}", case.setup);
            floats_fail += usize::from(textbook::<f64>(&case, p) != exact);
        }
    }
    assert!(floats_fail > 30, "floats failed only {floats_fail} of 180 runs");
}

#[test]
fn extreme_and_mixed_magnitudes_follow_the_rational_loop() {
    let values = [
        "0",
        "1",
        "-1",
        "1/3",
        "-2/3",
        "1e-17",
        "-1e-170",
        "1e-330",
        "1e170",
        "-1e320",
        "0.1",
        "0.30000000000000004",
    ];
    for seed in 0..24 {
        let pool = &values[seed % 5..7 + seed % 6];
        let mut case = random(seed as u64, perceptron(), |draw| draw.pick(pool).to_owned());
        case.rounds.truncate(60);
        assert_eq!(mistakes(&case), textbook::<Rational>(&case, 2), "seed {seed}");
    }
}

#[test]
fn the_intercept_and_doubling_equal_changed_data() {
    for (seed, algorithm) in
        (0..).zip([perceptron(), p_norm("5/2"), winnow("1/2"), kernel("poly:2")])
    {
        let mut case = random(seed, algorithm.clone(), one_decimal);
        let widened = case.rounds.iter().map(|Example { x, y }| {
            let [a, b] = [x.get(0), x.get(1)];
            Example {
                x: Vector::dense([a.clone(), b.clone(), 1.into(), -&a, -&b, (-1).into()]),
                y: *y,
            }
        });
        let mut by_hand = Sequence { setup: algorithm, rounds: widened.collect() };
        by_hand.setup.size = 6;
        (case.setup.intercept, case.setup.signed) = (true, true);
        assert_eq!(mistakes(&case), mistakes(&by_hand), "{}", case.setup);
    }
}

#[test]
fn tie_rules_and_passes() {
    let mut case = sequence(perceptron(), &["1 0 +", "0 1 -"].repeat(4));
    let (plus, minus) = (Some(Label::Plus), Some(Label::Minus));
    for (tie, first_pass, errs) in [
        (Tie::Mistake, [None, None], &[0, 1][..]),
        (Tie::Plus, [plus, plus], &[1]),
        (Tie::Minus, [minus, minus], &[0]),
    ] {
        case.setup.tie = Some(tie);
        let expected = [first_pass, [plus, minus], [plus, minus], [plus, minus]].concat();
        assert_eq!(predictions(&case).unwrap(), expected);
        assert_eq!(mistakes(&case), errs);
    }
}

#[test]
fn zeros_between_irrational_terms_are_exact() {
    for (algorithm, updates, x) in [
        (winnow("1/3"), &["0.1 0.3 0.7 +", "0.2 0 0 +"][..], "0.3 -0.3 0"),
        (winnow("sqrt(2)"), &["1 1 2 2 +"], "0.1 -0.1 1/3 -1/3"),
        (winnow("ln(2)"), &["1 0 +"], "0.1 -0.2"),
        (kernel("gaussian:1/2"), &["0.1 0.7 +", "0.5 0.5 -"], "0 0"),
        (p_norm("3/2"), &["8 3 2 12 +"], "1 2 -2 -1"),
        (p_norm("e"), &["0.3 -0.3 0.1 +"], "1 1 0"),
    ] {
        assert_eq!(sign_after(algorithm.clone(), updates, x), Ok(Ordering::Equal), "{algorithm:?}");
    }
}

#[test]
fn a_term_far_below_the_smallest_double_decides() {
    assert_eq!(sign_after(winnow("1"), &["400000 400000 0 +"], "1 -1 -1"), Ok(Ordering::Less));
    let far = ["1 0 +", "0 1 -", "900 0 +"];
    assert_eq!(sign_after(kernel("gaussian:1"), &far, "0 0"), Ok(Ordering::Greater));
    // e is 2.71828182845904523536028747…
    let near_e = |digits| {
        sign_after(winnow("1"), &["1 0 +"], &format!("1 -2.718281828459045235360287{digits}"))
    };
    assert_eq!((near_e(4), near_e(5)), (Ok(Ordering::Greater), Ok(Ordering::Less)));
}

#[test]
fn a_sign_that_cannot_be_told_is_reported() {
    // This η is ln 2, in a form that exact arithmetic does not see through.
    let case = sequence(winnow("ln(2)+e-e"), &["1 0 -", "2 -1 +"]);
    let cause = "cannot tell the sign of the score";
    assert_eq!(predictions(&case), Err(Fault::Undecided(cause.to_owned())));
}

#[test]
fn parameters_outside_their_domain_are_refused() {
    for algorithm in
        [p_norm("1"), p_norm("ln(0)"), winnow("0"), winnow("-1"), winnow("1/0"), winnow("tuned")]
    {
        let result = predictions(&sequence(algorithm, &["1 0 +"]));
        assert!(matches!(result, Err(Fault::Invalid(_))), "{result:?}");
    }
}

#[test]
fn the_incremental_form_agrees_for_irrational_parameters() {
    let case = examples(&[
        "0.3 -0.1 0.7 1 +",
        "0.9 0.2 -0.4 0.5 -",
        "-1 0.6 0.1 0.8 +",
        "0.2 0.2 0.5 -0.9 +",
    ]);
    let (p, eta) = (Precise::one().exp(), Precise::int(2).sqrt());
    let mut norm = Incremental::new(HalfSquaredNorm(p.clone()), Precise::one(), 4);
    let mut exponential = Incremental::new(SumOfExponentials, eta.clone(), 4);
    let mut sums = vec![Precise::zero(); 4];
    for Example { x, y } in &case {
        norm.update(x, *y);
        exponential.update(x, *y);
        x.entries().for_each(|(i, value)| sums[i] = y.times(Precise::of(value)) + &sums[i]);
    }
    let direct = HalfSquaredNorm(p)
        .gradient(&sums)
        .into_iter()
        .chain(sums.iter().map(|sum| (sum.clone() * &eta).exp()));
    for (weight, direct) in norm.weights().iter().chain(exponential.weights()).zip(direct) {
        let difference = (direct - weight).quantity();
        assert!(difference.contains(&Number::ZERO) && difference.width() < 1e-12, "{difference:?}");
    }
}

#[test]
fn every_number_type_encloses_the_same_score() {
    fn score<T: Real>(case: &Sequence) -> T {
        let mut classifier = Reference::<T>::new(&Tuning::new(&case.setup).unwrap());
        case.rounds[..20].iter().for_each(|example| classifier.update(&example.x, example.y));
        classifier.score(&vector("0.7 -0.2")).unwrap()
    }
    for algorithm in [perceptron(), p_norm("7/3"), winnow("1/2"), kernel("gaussian:2")] {
        let case = random(3, algorithm, one_decimal);
        let (rough, precise) = (score::<Interval>(&case), score::<Precise>(&case));
        assert!(rough.quantity().overlaps(&precise.quantity()) && rough.quantity().width() < 1e-10);
        assert!((score::<f64>(&case) - precise.approx()).abs() < 1e-10);
    }
}

#[test]
fn a_sum_that_cancels_keeps_its_rounding_error() {
    // The first weight returns to 0 by way of large values, and is then off by more than the score.
    for (big, bigger) in [("1000000.1", "1000000.3"), ("70000000.7", "70000000.9")] {
        for last in ["1000 0.000000000001 +", "-1000 0.000000000001 +", "1000 0 +", "-1000 0 +"] {
            let (up, down) = (format!("{big} 1 +"), format!("-{bigger} 0 +"));
            let case = sequence(perceptron(), &[&up, &down, "0.2 0 +", last]);
            assert_eq!(mistakes(&case), textbook::<Rational>(&case, 2), "{case:?}");
        }
    }
}

#[test]
fn a_score_that_misses_zero_by_a_hair_has_its_own_sign() {
    // After one mistake the weights are (1/e, 1). This is e cut after 70 decimals, so a little less.
    let e = "2.7182818284590452353602874713526624977572470936999595749669676277240766";
    let above = format!("{e}999");
    for (value, expected) in [(e, vec![0]), (&above, vec![0, 1])] {
        let case = sequence(winnow("1"), &["1 0 -", &format!("{value} -1 -")]);
        assert_eq!(mistakes(&case), expected, "{value}");
    }
    // The nearer of two stored examples gives the sign.
    for (x, expected) in [("-1e-70 +", vec![0, 1]), ("1e-70 +", vec![0, 1, 2])] {
        let case = sequence(kernel("gaussian:1/3"), &["-1 +", "1 -", x]);
        assert_eq!(mistakes(&case), expected, "{x}");
    }
}

#[test]
fn any_scorer_learns_from_its_mistakes_alone() {
    let case = sequence(perceptron(), &["1 0 +", "1 1 +", "1 2 -", "1 -1 +"]);
    let mut scorer = Incremental::new(HalfSquaredNorm(2.0), 1.0, 2);
    let mut mistakes = Vec::new();
    for (round, example) in case.rounds.iter().enumerate() {
        if example.y.times(scorer.score(&example.x).unwrap()) <= 0.0 {
            Scorer::update(&mut scorer, &example.x, example.y);
            mistakes.push(round);
        }
    }
    assert_eq!(mistakes, [0, 2]);
    assert_eq!(scorer.weights(), [0.0, -2.0]);
}

#[test]
fn the_generic_classifiers_play_in_exact_rationals() {
    fn mistakes_of(mut scorer: impl Scorer<Rational>, case: &Sequence) -> Vec<usize> {
        let mut mistakes = Vec::new();
        for (round, Example { x, y }) in case.rounds.iter().enumerate() {
            if !y.times(scorer.score(x).unwrap()).is_positive() {
                scorer.update(x, *y);
                mistakes.push(round);
            }
        }
        mistakes
    }
    for seed in 0..10 {
        let case = random(seed, perceptron(), one_decimal);
        let expected = textbook::<Rational>(&case, 2);
        assert_eq!(mistakes_of(Additive::new(Spherical), &case), expected);
        assert_eq!(mistakes_of(KernelPerceptron::new(LinearKernel), &case), expected);
    }
}
