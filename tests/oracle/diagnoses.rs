//! A finding names the true cause or none, a narrow subject is still tested, and a pass says what
//! it left out.

use rayon::prelude::*;
use regretcheck::engine::Status;
use regretcheck::oracle::{
    Algorithm, Blame, Feedback, Kernel, Play, Report, Start, Subject, TestPlan, conform,
};
use regretcheck::setting::experts::Loss;
use regretcheck::setting::linear::Tie;

/// What a subject keeps through a run.
#[derive(Default)]
struct State {
    eta: f64,
    gamma: f64,
    /// Totals, regrets or weights.
    v: Vec<f64>,
    /// The instance, or the last weights.
    x: Vec<f64>,
    mistakes: Vec<(Vec<f64>, f64)>,
    label: f64,
}

/// A subject from three functions.
struct Program<P, U> {
    accepts: fn(&Start) -> bool,
    predict: P,
    update: U,
    state: State,
}

impl<P: Fn(&mut State) -> Play, U: Fn(&mut State, &Feedback)> Subject for Program<P, U> {
    fn start(&mut self, start: &Start) -> bool {
        let [eta, gamma] = [start.eta, start.gamma].map(Option::unwrap_or_default);
        self.state = State { eta, gamma, v: vec![0.0; start.size], ..State::default() };
        (self.accepts)(start)
    }

    fn predict(&mut self, x: &[f64]) -> Play {
        self.state.x = x.to_vec();
        let play = (self.predict)(&mut self.state);
        self.state.label = play.prediction.unwrap_or_default();
        play.weights.iter().for_each(|weights| self.state.x.clone_from(weights));
        play
    }

    fn update(&mut self, feedback: &Feedback) {
        (self.update)(&mut self.state, feedback);
    }
}

fn test(
    plan: impl Into<TestPlan>,
    accepts: fn(&Start) -> bool,
    predict: impl Fn(&mut State) -> Play,
    update: impl Fn(&mut State, &Feedback),
) -> Report {
    let make = || Program { accepts, predict: &predict, update: &update, state: State::default() };
    conform(&plan.into(), make).unwrap()
}

fn plan(algorithm: Algorithm, change: impl FnOnce(&mut TestPlan)) -> TestPlan {
    let mut plan = TestPlan::from(algorithm);
    change(&mut plan);
    plan
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn normalised(weights: impl Iterator<Item = f64>) -> Vec<f64> {
    let weights: Vec<_> = weights.collect();
    weights.iter().map(|weight| weight / weights.iter().sum::<f64>()).collect()
}

fn softmax(values: &[f64], rate: f64) -> Vec<f64> {
    let top = values.iter().map(|value| rate * value).fold(f64::MIN, f64::max);
    normalised(values.iter().map(|value| (rate * value - top).exp()))
}

fn is_linear(start: &Start) -> bool {
    start.loss == Some(Loss::Linear) && start.p.is_none_or(|p| p == 2.0)
}

fn add_regrets(state: &mut State, feedback: &Feedback) {
    let Feedback::Losses(losses) = feedback else { unreachable!() };
    let own = dot(&state.x, losses);
    state.v.iter_mut().zip(losses).for_each(|(regret, loss)| *regret += own - loss);
}

/// Regret matching, which plays 1/(N + `more`) unless the positive regrets add up to over `least`.
fn matching(state: &State, least: f64, more: usize) -> Vec<f64> {
    match state.v.iter().map(|regret| regret.max(0.0)).sum::<f64>() > least {
        true => normalised(state.v.iter().map(|regret| regret.max(0.0))),
        false => vec![1.0 / (state.v.len() + more) as f64; state.v.len()],
    }
}

fn label(score: f64, on_tie: f64) -> Play {
    Play::prediction(if score == 0.0 { on_tie } else { score.signum() })
}

fn step_on_mistakes(step: f64) -> impl Fn(&mut State, &Feedback) {
    move |state, feedback| {
        let Feedback::Outcome(y) = *feedback else { unreachable!() };
        if state.label != y {
            state.v.iter_mut().zip(&state.x).for_each(|(w, x)| *w += step * y * x);
            state.mistakes.push((state.x.clone(), y));
        }
    }
}

#[track_caller]
fn only_finding(report: &Report) -> &regretcheck::oracle::Finding {
    assert_eq!(report.findings.len(), 1, "{report}");
    &report.findings[0]
}

#[test]
fn narrow_subjects_with_a_numerical_fault_are_caught_on_ten_seeds() {
    let narrow: [fn(&Start) -> bool; 3] = [
        is_linear,
        |start| is_linear(start) && start.size == 3,
        |start| is_linear(start) && start.size == 7 && start.rounds <= 100,
    ];
    (0..10).into_par_iter().for_each(|seed| {
        for accepts in narrow {
            let plan = plan(Algorithm::Polynomial, |plan| plan.seed = seed);
            let with = |least| {
                test(plan.clone(), accepts, |it| Play::weights(matching(it, least, 0)), add_regrets)
            };
            assert_eq!(with(1e-8).status(), Status::Failed, "seed {seed}");
            assert!(with(0.0).findings.is_empty(), "seed {seed}");
        }
    });
}

#[test]
fn a_perceptron_with_any_step_passes_under_each_tie_rule_on_ten_seeds() {
    (0..10).into_par_iter().for_each(|seed| {
        for (step, on_tie) in
            [0.1, 0.01].into_iter().flat_map(|step| [0.0, 1.0, -1.0].map(|tie| (step, tie)))
        {
            let plan = plan(Algorithm::Perceptron, |plan| plan.seed = seed);
            let report =
                test(plan, |_| true, |it| label(dot(&it.v, &it.x), on_tie), step_on_mistakes(step));
            assert_eq!(report.status(), Status::Passed, "{step}, {on_tie}, {seed}: {report}");
        }
    });
}

#[test]
fn no_tie_rule_is_named_that_was_not_seen() {
    let plan = plan(Algorithm::KernelPerceptron, |plan| {
        (plan.kernel, plan.tie) = (Some(Kernel::Polynomial(2)), Some(Tie::Mistake));
    });
    let predict = |it: &mut State| {
        let score = it.mistakes.iter().map(|(z, y)| y * (1.0 + dot(z, &it.x)).powi(2)).sum();
        label(score, if it.mistakes.is_empty() { 0.0 } else { 1.0 })
    };
    let report = test(plan, |_| true, predict, step_on_mistakes(1.0));
    assert!(!report.conforms || report.tie.is_none(), "{report}");
}

#[test]
fn a_pass_under_pins_says_what_they_leave_untested() {
    let uniform = |it: &mut State| Play::weights(softmax(&it.v, 0.0));
    let idle = test(
        plan(Algorithm::Exp3Auer, |plan| plan.gamma = "1".parse().ok()),
        |_| true,
        uniform,
        |_, _| (),
    );
    assert!(idle.notes.iter().any(|note| note.contains("update is untested")), "{idle}");
    let short = plan(Algorithm::Hedge, |plan| plan.rounds = Some(200));
    let short = test(short, is_linear, |it| Play::weights(softmax(&it.v, it.eta)), add_regrets);
    assert!(short.notes.iter().any(|note| note.contains("longer than 200 rounds")), "{short}");
}

#[test]
fn weights_that_do_not_add_up_are_blamed_before_any_parameter() {
    let report = test(
        Algorithm::Polynomial,
        is_linear,
        |it| Play::weights(matching(it, 0.0, 1)),
        add_regrets,
    );
    let finding = only_finding(&report);
    assert!(finding.round == 1 && finding.message.contains("add up to 0.66"), "{finding}");
}

#[test]
fn regrets_that_are_overwritten_are_one_finding_with_no_word_on_p() {
    let predict = |it: &mut State| {
        it.v = matching(it, 0.0, 0);
        Play::weights(it.v.clone())
    };
    let report = test(Algorithm::Polynomial, is_linear, predict, add_regrets);
    assert!(!only_finding(&report).message.contains("p ="), "{report}");
}

#[test]
fn starting_weights_are_not_taken_for_state_left_behind() {
    let predict = |it: &mut State| {
        let start = it.x.iter().zip(1..).map(|(x, i)| 0.01 * f64::from(i).sin() * x);
        label(dot(&it.v, &it.x) + start.sum::<f64>(), 0.0)
    };
    let report = test(Algorithm::Perceptron, |_| true, predict, step_on_mistakes(1.0));
    assert_eq!(only_finding(&report).explanation.as_deref(), Some("nonzero-start"));
}

#[test]
fn a_wrong_kernel_shows_the_exact_score_and_no_hint_about_the_boundary() {
    let predict = |it: &mut State| {
        let distance = |z: &[f64]| z.iter().zip(&it.x).map(|(z, x)| (z - x).powi(2)).sum::<f64>();
        label(it.mistakes.iter().map(|(z, y)| y * (-distance(z).powi(2)).exp()).sum(), 0.0)
    };
    let plan = plan(Algorithm::KernelPerceptron, |plan| plan.kernel = Some(Kernel::Gaussian(1.0)));
    let report = test(plan, |_| true, predict, step_on_mistakes(1.0));
    let finding = only_finding(&report);
    assert!(finding.score.is_some() && !finding.message.contains("boundary"), "{finding}");
}

#[test]
fn exploration_on_the_last_arm_is_named() {
    let predict = |it: &mut State| {
        let mut weights = softmax(&it.v, it.gamma / it.v.len() as f64);
        weights.iter_mut().for_each(|weight| *weight *= 1.0 - it.gamma);
        *weights.last_mut().unwrap() += it.gamma;
        Play::weights(weights)
    };
    let update = |it: &mut State, feedback: &Feedback| {
        let Feedback::Bandit { action, loss } = *feedback else { unreachable!() };
        it.v[action] += (1.0 - loss) / it.x[action];
    };
    let report = test(Algorithm::Exp3Auer, |_| true, predict, update);
    assert!(only_finding(&report).message.contains("the last action only"), "{report}");
}

#[test]
fn another_algorithm_or_a_convention_comes_with_the_command_that_tests_it() {
    let clipping = |it: &mut State, feedback: &Feedback| {
        add_regrets(it, feedback);
        it.v.iter_mut().for_each(|regret| *regret = regret.max(0.0));
    };
    let hedge_at = |rate: fn(f64) -> f64, accepts| {
        test(
            Algorithm::Hedge,
            accepts,
            |it| Play::weights(softmax(&it.v, rate(it.eta))),
            add_regrets,
        )
    };
    let threshold = |it: &mut State| {
        let weights = Vec::from_iter(it.v.iter().map(|sum| (it.eta * sum).exp()));
        label(dot(&weights, &it.x) - it.x.len() as f64, 0.0)
    };
    for (report, command) in [
        (
            test(
                Algorithm::Polynomial,
                is_linear,
                |it| Play::weights(matching(it, 0.0, 0)),
                clipping,
            ),
            "rm-plus",
        ),
        (hedge_at(|eta| -eta, is_linear), "hedge --accept gains"),
        (
            hedge_at(|eta| -(1.0 - eta).ln(), |start| is_linear(start) && start.eta < Some(1.0)),
            "hedge --accept complement-base",
        ),
        (test(Algorithm::Winnow, |_| true, threshold, step_on_mistakes(1.0)), "winnow-threshold"),
    ] {
        let finding = &report.findings[0];
        assert_eq!(finding.blame, Some(Blame::Convention), "{report}");
        assert!(finding.message.contains(&format!("`regretcheck conform {command}`")), "{finding}");
    }
}

#[test]
fn an_accepted_convention_passes_and_no_other_fault_does() {
    let accepting =
        plan(Algorithm::Hedge, |plan| (plan.accept, plan.quick) = (vec!["gains".into()], true));
    let at = |factor: f64| {
        test(
            accepting.clone(),
            is_linear,
            |it| Play::weights(softmax(&it.v, factor * it.eta)),
            add_regrets,
        )
    };
    assert_eq!([at(-1.0).status(), at(-2.0).status()], [Status::Passed, Status::Failed]);
}

#[test]
fn an_infinite_play_is_called_infinity() {
    let report = test(
        Algorithm::Hedge,
        is_linear,
        |it| Play::weights(vec![f64::INFINITY; it.v.len()]),
        add_regrets,
    );
    assert!(report.findings[0].message.contains("Infinity"), "{report}");
}
