use regretcheck::claim::Draw;
use regretcheck::learner::linear::{Classifier, Tuning};
use regretcheck::learner::risk::Selection;
use regretcheck::num::Number;
use regretcheck::setting::Setup;
use regretcheck::setting::linear::*;

/// The definition, for every t and in integers: the least Uₜ, with its t and its errors.
fn by_definition(rows: &[([i64; 2], i64)], delta: f64) -> (f64, usize, usize) {
    let (log, mut w) = (f64::ln(3.0 * rows.len() as f64 / delta), [0, 0]);
    let candidate = |t: usize| {
        let errs = |(x, y): &&([i64; 2], i64)| y * (w[0] * x[0] + w[1] * x[1]) <= 0;
        let (errors, is_mistake) = (rows[t..].iter().filter(errs).count(), errs(&&rows[t]));
        if is_mistake {
            w = [0, 1].map(|i| w[i] + rows[t].1 * rows[t].0[i]);
        }
        let e = errors as f64;
        ((e + f64::sqrt(2.0 * e * log) + log) / (rows.len() - t) as f64, t, errors)
    };
    (0..rows.len()).map(candidate).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
}

#[test]
fn the_choice_is_the_minimiser_over_all_rounds() {
    for index in 0..40 {
        let mut draw = Draw::seeded(1, "selection", index);
        let row = |_| {
            let x = [draw.integer(-5..=5), draw.integer(-5..=5)];
            (x, if (2 * x[0] > x[1]) != draw.one_in(8) { 1 } else { -1 })
        };
        let rows: Vec<_> = (0..1 + 5 * index).map(row).collect();
        let example = |(x, y): &([i64; 2], i64)| Example {
            x: Vector::dense(x.map(Number::from)),
            y: Number::from(*y).try_into().unwrap(),
        };
        let setup = Setup::new("perceptron", 2);
        let sample: Vec<_> = rows.iter().map(example).collect();
        let chosen = Selection::new(&setup, &sample, &Number::ratio(1, 10)).unwrap();
        let (bound, round, errors) = by_definition(&rows, 0.1);
        assert_eq!((chosen.round(), chosen.errors()), (round, errors));
        assert!((chosen.risk_bound::<f64>() - bound).abs() < 1e-12);
        let mut perceptron = Classifier::new(Tuning::new(&setup).unwrap());
        let errs = |example: &&Example| perceptron.play(example).unwrap() != Some(example.y);
        let m = sample.iter().filter(errs).count() as f64;
        let n = rows.len() as f64;
        let log = f64::ln(30.0 * n);
        let promised = (m + 5.0 * (2.0 * m * log).sqrt() + 34.0 * log) / n;
        assert!((chosen.guarantee::<f64>() - promised).abs() < 1e-10);
    }
}
