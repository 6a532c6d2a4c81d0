//! Each learner in Rust against its twin file, round for round.

use regretcheck::claim::Draw;
use regretcheck::language::TheoremFile;
use regretcheck::learner::{Driver, Learner};
use regretcheck::num::{Field, Number, Precise};
use regretcheck::setting::{Round, Setting, Setup};
use regretcheck::theorems;

/// The weights of each round.
fn plays(learner: &Learner, setup: &Setup, rounds: &[Round]) -> Vec<f64> {
    let mut driver = Driver::<Precise>::new(learner, setup, rounds.len()).unwrap();
    let mut values = Vec::new();
    for round in rounds {
        if learner.setting() == Setting::Classifier {
            values.extend(direction(&mut driver, setup.size));
        }
        if let Some(weights) = driver.play(round).unwrap().weights() {
            values.extend(weights.normalised().iter().map(Field::approx));
        }
        driver.update(round, None).unwrap();
    }
    values
}

/// The scores of a basis, up to a positive factor. That factor depends on which entries of an
/// instance are 0, so none is.
fn direction(driver: &mut Driver<Precise>, size: usize) -> Vec<f64> {
    let mut scores = Vec::new();
    for place in 0..size {
        let x = (0..size).map(|at| Number::from(1 + usize::from(at == place))).collect();
        let play = driver.play(&Round::advice(x, Number::ONE)).unwrap();
        scores.push(play.scalar().unwrap().approx());
    }
    let largest = scores.iter().fold(f64::MIN_POSITIVE, |top, score| top.max(score.abs()));
    scores.iter().map(|score| score / largest).collect()
}

fn rounds(setting: Setting, size: usize, draw: &mut Draw) -> Vec<Round> {
    let mut rounds = Vec::new();
    for _ in 0..6 {
        let mut round = Round::losses((0..size).map(|_| draw.grid(8)).collect());
        round.y = (setting == Setting::Classifier).then(|| Number::from(draw.pick(&[-1i64, 1])));
        round.action = (setting == Setting::Bandit).then(|| draw.between(0..=size - 1));
        rounds.push(round);
    }
    rounds
}

/// Whether the two play alike on seeded games, each with its own values of the parameters.
fn agree(sides: [(&Learner, &[(&str, &str)]); 2]) -> bool {
    let setting = sides[0].0.setting();
    (0..10).all(|index| {
        let draw = &mut Draw::seeded(0, "twins", index);
        let size = draw.between(2..=5);
        let rounds = rounds(setting, size, draw);
        let [left, right] = sides.map(|(learner, values)| {
            let mut setup = learner.setup(size);
            for (name, value) in values {
                setup = setup.with(name, *value);
            }
            plays(learner, &setup, &rounds)
        });
        left.len() == right.len() && left.iter().zip(&right).all(|(a, b)| (a - b).abs() < 1e-12)
    })
}

fn native(name: &str) -> &'static Learner {
    &theorems::learner(name).unwrap().learner
}

fn from_text(text: &str) -> Learner {
    TheoremFile::parse("twin", text).unwrap().registered().learner.clone()
}

const SETUPS: &[(&str, &[(&str, &str)])] = &[
    ("hedge", &[]),
    ("hedge", &[("eta", "2/3")]),
    ("polynomial", &[]),
    ("polynomial", &[("p", "7/2")]),
    ("perceptron", &[]),
    ("p-norm", &[]),
    ("p-norm", &[("p", "3")]),
    ("winnow", &[("eta", "2/3")]),
    ("exp3", &[]),
    ("exp3", &[("eta", "2/3")]),
    ("exp3-auer", &[]),
    ("exp3-auer", &[("gamma", "1/3")]),
    ("exp3p", &[]),
    ("exp3p", &[("gamma", "1/3"), ("delta", "1/7")]),
    ("exp3p", &[("eta", "2/3"), ("gamma", "1/3"), ("beta", "1/5")]),
];

#[test]
fn each_twin_makes_the_plays_of_its_learner() {
    for (name, values) in SETUPS {
        let twin = from_text(native(name).twin().unwrap());
        assert!(agree([(native(name), values), (&twin, values)]), "{name} with {values:?}");
    }
    for known in theorems::learners().filter(|known| known.learner.twin().is_some()) {
        assert!(SETUPS.iter().any(|(name, _)| *name == known.learner.name()));
    }
}

#[test]
fn each_tuning_of_hedge_is_its_twin_with_a_formula() {
    let twin = native("hedge").twin().unwrap();
    for (name, value, formula) in [
        ("eta", "tuned", "sqrt(8 * ln(N) / n)"),
        ("eta", "taylor", "sqrt(2 * ln(N) / n)"),
        ("beta", "1/3", "ln(3)"),
        ("schedule", "anytime", "sqrt(8 * ln(N) / t)"),
        ("schedule", "small-loss", "min(1, sqrt(ln(N) / min(L)))"),
    ] {
        let tuned = from_text(&twin.replace("param eta", &format!("let eta = {formula}\n#")));
        assert!(agree([(native("hedge"), &[(name, value)]), (&tuned, &[])]), "{value}");
    }
}

#[test]
fn a_wrong_twin_is_told_from_its_learner() {
    for (name, right, wrong) in
        [("hedge", "8 *", "2 *"), ("perceptron", "mistake * ", ""), ("exp3", " / w", "")]
    {
        let twin = from_text(&native(name).twin().unwrap().replace(right, wrong));
        assert!(!agree([(native(name), &[]), (&twin, &[])]), "{name}");
    }
}
