//! `conform` sends what a theorem file and the pins say, covers the declared sets, and says so.

use regretcheck::engine::Status;
use regretcheck::language::TheoremFile;
use regretcheck::learner::Fault;
use regretcheck::oracle::{
    Blame, Feedback, Play, Precision, Report, Start, Subject, TestPlan, conform,
};
use regretcheck::setting::Set;
use regretcheck::theorems;

/// What a subject keeps through a run: two vectors that start at 0, and the last instance.
struct State {
    start: Start,
    v: Vec<f64>,
    w: Vec<f64>,
    x: Vec<f64>,
}

/// A subject from two functions.
#[derive(Clone, Copy)]
struct Rule {
    predict: fn(&State) -> Play,
    update: fn(&mut State, &Feedback),
    precision: Precision,
    options: &'static [&'static str],
}

impl Rule {
    fn new(predict: fn(&State) -> Play, update: fn(&mut State, &Feedback)) -> Self {
        Self { predict, update, precision: Precision::F64, options: &[] }
    }

    fn try_test(self, plan: &TestPlan) -> Result<Report, Fault> {
        conform(plan, || Running(self, None))
    }

    fn test(self, plan: &TestPlan) -> Report {
        self.try_test(plan).unwrap()
    }
}

struct Running(Rule, Option<State>);

impl Subject for Running {
    fn start(&mut self, start: &Start) -> bool {
        let zeros = vec![0.0; start.size];
        self.1 = Some(State { start: start.clone(), v: zeros.clone(), w: zeros, x: Vec::new() });
        true
    }

    fn predict(&mut self, x: &[f64]) -> Play {
        let state = self.1.as_mut().unwrap();
        state.x = x.to_vec();
        (self.0.predict)(state)
    }

    fn update(&mut self, feedback: &Feedback) {
        (self.0.update)(self.1.as_mut().unwrap(), feedback);
    }

    fn precision(&self) -> Precision {
        self.0.precision
    }

    fn options(&self) -> Vec<String> {
        self.0.options.iter().map(ToString::to_string).collect()
    }
}

/// A quick test against a file, in which `;` ends a line.
fn file(text: &str) -> TestPlan {
    let file = TheoremFile::parse("mine", &text.replace("; ", "\n")).unwrap();
    let mut plan = TestPlan::from(file.registered());
    plan.quick = true;
    plan
}

fn built_in(name: &str, pins: &[(&str, &str)]) -> TestPlan {
    let mut plan = TestPlan::from(theorems::learner(name).unwrap());
    plan.quick = true;
    plan.parameters.extend(pins.iter().map(|(name, pin)| (name.to_string(), (*pin).into())));
    plan
}

fn vector(feedback: &Feedback) -> &[f64] {
    match feedback {
        Feedback::Gradient(vector) | Feedback::Losses(vector) => vector,
        _ => unreachable!(),
    }
}

fn span(report: &Report, key: &str) -> (f64, f64) {
    let span = report.sent.get(key).unwrap();
    (span.least, span.most)
}

fn point(state: &State) -> Play {
    Play::point(state.v.clone())
}

fn descend(state: &mut State, feedback: &Feedback) {
    state.v.iter_mut().zip(vector(feedback)).for_each(|(x, g)| *x -= g / 2.0);
}

fn uniform(state: &State) -> Play {
    Play::weights(vec![1.0 / state.v.len() as f64; state.v.len()])
}

#[track_caller]
fn assert_passes(report: &Report) {
    assert_eq!(report.status(), Status::Passed, "{report}");
}

const DESCENT: &str = "setting convex; domain free; play -G / 2";

#[test]
fn a_portfolio_that_never_trades_is_caught_within_the_declared_set() {
    let plan = file(
        "setting convex; domain simplex; for g in [1/2, 3/2]^N; state b = ones / N; play b; \
         update b = project(x - pos(dot(x, g) - 1) * (g - mean(g)))",
    );
    let idle = Rule::new(|it| Play::point(vec![1.0 / it.v.len() as f64; it.v.len()]), |_, _| ());
    let report = idle.test(&plan);
    assert_eq!((report.findings[0].round, span(&report, "gradient")), (2, (0.5, 1.5)));
    let witness = report.findings[0].witness.as_ref().unwrap();
    let set: Set = "[1/2,3/2]^N".parse().unwrap();
    for round in witness.get("rounds").unwrap().as_array().unwrap() {
        assert!(set.contains(&serde_json::from_value(round["gradient"].clone()).unwrap()));
    }
}

#[test]
fn gradients_reach_the_ends_of_each_kind_of_set_and_never_leave_it() {
    for (set, least, most) in [
        ("[2, 3]^N", 2.0, 3.0),
        ("[-100, 50]^N", -100.0, 50.0),
        ("[0.1, 0.9]^N", 0.1, 0.9),
        ("(0, 1)^N", 0.0, 1.0),
        ("[0, 1 / 10^15]^N", 0.0, 1e-15),
        ("{-3, 0.1, 7}^N", -3.0, 7.0),
        ("ball(10)", -10.0, 10.0),
        ("ball(1)", -1.0, 1.0),
        ("simplex", 0.0, 1.0),
        ("open simplex", 0.0, 1.0),
    ] {
        for precision in [Precision::F64, Precision::F32] {
            // The claim applies only while the gradients are in the set.
            let plan = file(&format!("for g in {set}; {DESCENT}; claim t <= 99 when t = 24"));
            let report = Rule { precision, ..Rule::new(point, descend) }.test(&plan);
            assert_passes(&report);
            let ((lo, hi), near) = (span(&report, "gradient"), (most - least) / 1000.0);
            assert!(least <= lo && lo < least + near, "{set}: {report}");
            assert!(most - near < hi && hi <= most, "{set}: {report}");
            assert!(!set.starts_with(['(', 'o']) || lo > 0.0, "{set}: {report}");
        }
    }
}

#[test]
fn losses_cover_their_set_with_and_without_full_feedback() {
    for (setting, key) in [("experts", "losses"), ("bandit", "loss")] {
        let plan = file(&format!("setting {setting}; for l in [-5, -2]^N; play ones"));
        let report = Rule::new(uniform, |_, _| ()).test(&plan);
        assert_passes(&report);
        assert_eq!((span(&report, key), report.sent.get("x")), ((-5.0, -2.0), None));
    }
}

fn score_of_bits(state: &State) -> f64 {
    state.v.iter().zip(&state.x).filter(|(_, bit)| **bit != 0.0).map(|(v, _)| v).sum()
}

#[test]
fn the_for_lines_of_a_file_with_no_claim_bind() {
    let on_bits = Rule::new(
        |it| Play::prediction(score_of_bits(it).clamp(-1.0, 1.0)),
        |it, feedback| {
            let Feedback::Outcome(y) = *feedback else { unreachable!() };
            if y * score_of_bits(it) <= 0.0 {
                it.v.iter_mut().zip(&it.x).for_each(|(v, bit)| *v += y * f64::from(*bit != 0.0));
            }
        },
    );
    let perceptron =
        "setting classifier; state v = zeros; play dot(v, x); update v = v + mistake * y * x";
    assert_passes(&on_bits.test(&file(&format!("for x in {{0, 1}}^N; {perceptron}"))));
    assert_eq!(on_bits.test(&file(perceptron)).status(), Status::Failed);

    let scalar = Rule::new(|it| Play::point(vec![it.v[0]]), descend);
    assert_passes(&scalar.test(&file(&format!("for N in 1..1; {DESCENT}"))));
    assert_eq!(scalar.test(&file(DESCENT)).status(), Status::Failed);
}

#[test]
fn a_witness_keeps_to_the_declared_sizes() {
    let report = Rule::new(point, |_, _| ()).test(&file(&format!("for N in 5..10; {DESCENT}")));
    assert_eq!(span(&report, "size"), (5.0, 10.0));
    assert_eq!(report.findings[0].witness.as_ref().unwrap().get("setup").unwrap()["size"], 5);
}

#[test]
fn a_domain_follows_the_parameter_that_it_uses() {
    let plan = file("setting convex; param r in [1, 3] default 2; domain ball(r); play zeros");
    let rule = Rule::new(
        |it| {
            let Some(Set::Ball(radius)) = &it.start.domain else { unreachable!() };
            assert_eq!(Some(radius.to_f64()), it.start.number("r"));
            point(it)
        },
        |_, _| (),
    );
    assert_passes(&rule.test(&plan));
}

fn adagrad_step(state: &mut State, feedback: &Feedback, sign: f32) {
    let [eta, eps] = ["eta", "eps1"].map(|name| state.start.number(name).unwrap() as f32);
    for (i, g) in vector(feedback).iter().map(|g| *g as f32).enumerate() {
        let squares = state.w[i] as f32 + g * g;
        state.w[i] = squares.into();
        state.v[i] = (state.v[i] as f32 - sign * eta * g / (squares + eps).sqrt()).into();
    }
}

fn adagrad(eps: &str) -> TestPlan {
    let mut plan = built_in("adagrad", &[("eps1", eps), ("eps2", "0")]);
    plan.domain = Some(Set::Free);
    plan
}

#[test]
fn a_tiny_pin_is_sent_as_the_nearest_single_and_never_as_zero() {
    let rule = Rule::new(point, |it, feedback| adagrad_step(it, feedback, 1.0));
    let rule = Rule { precision: Precision::F32, ..rule };
    for (pin, sent) in [("1e-7", 1e-7), ("1e-30", 1e-30), ("1e-60", f32::from_bits(1))] {
        let report = rule.test(&adagrad(pin));
        assert_passes(&report);
        assert_eq!(span(&report, "eps1"), (sent.into(), sent.into()));
    }
    assert!(rule.try_test(&adagrad("1e60")).unwrap_err().to_string().contains("too large"));
}

#[test]
fn a_step_uphill_is_a_fault_of_the_formula() {
    let rule = Rule::new(point, |it, feedback| adagrad_step(it, feedback, -1.0));
    let report = Rule { precision: Precision::F32, ..rule }.test(&adagrad("1/8"));
    let finding = &report.findings[0];
    assert_eq!(finding.blame, Some(Blame::Formula), "{report}");
    assert!(finding.message.contains("wrong sign") && !finding.message.contains("--accept"));
}

fn ucb(state: &State, factor: f64) -> Play {
    let rounds: f64 = state.w.iter().sum();
    let index = |i: &usize| match state.w[*i] {
        0.0 => f64::INFINITY,
        pulls => factor * (2.0 * rounds.ln() / pulls).sqrt() - state.v[*i] / pulls,
    };
    Play::action((0..state.v.len()).max_by(|a, b| index(a).total_cmp(&index(b))).unwrap())
}

fn pull(state: &mut State, feedback: &Feedback) {
    let Feedback::Bandit { action, loss } = *feedback else { unreachable!() };
    state.w[action] += 1.0;
    state.v[action] += loss;
}

#[test]
fn an_option_is_varied_if_the_subject_takes_it_and_else_noted() {
    let right = Rule::new(|it| ucb(it, it.start.number("scale").unwrap()), pull);
    let wrong = Rule::new(|it| ucb(it, it.start.number("scale").unwrap().sqrt()), pull);
    let (plan, options) = (built_in("ucb1", &[]), &["scale"]);
    let is_noted = |report: &Report| report.notes.iter().any(|note| note.contains("option scale"));

    let varied = Rule { options, ..right }.test(&plan);
    assert_passes(&varied);
    assert!(!is_noted(&varied), "{varied}");
    assert_eq!(Rule { options, ..wrong }.test(&plan).status(), Status::Failed);

    let kept = wrong.test(&plan);
    assert_passes(&kept);
    assert!(is_noted(&kept) && span(&kept, "scale") == (1.0, 1.0), "{kept}");
}

/// Exp3.P on weights that it multiplies. They are all 0 until the first update.
fn multiplied(state: &State) -> Play {
    let (gamma, size) = (state.start.gamma.unwrap(), state.w.len() as f64);
    let weights =
        if state.w.iter().all(|w| *w == 0.0) { &vec![1.0; state.w.len()] } else { &state.w };
    let total: f64 = weights.iter().sum();
    Play::weights(weights.iter().map(|w| (1.0 - gamma) * w / total + gamma / size).collect())
}

#[test]
fn a_factor_that_overflows_is_not_called_an_underflow() {
    let rule = Rule::new(multiplied, |it, feedback| {
        let Feedback::Bandit { action, loss } = *feedback else { unreachable!() };
        let chance = multiplied(it).weights.unwrap()[action];
        if it.w.iter().all(|w| *w == 0.0) {
            it.w.fill(1.0);
        }
        it.w[action] *= (it.start.eta.unwrap() * (1.0 - loss) / chance).exp();
        let top = it.w.iter().copied().fold(0.0, f64::max);
        it.w.iter_mut().for_each(|w| *w /= top);
    });
    let report = rule.test(&built_in("exp3p", &[("beta", "0"), ("eta", "50"), ("gamma", "1/20")]));
    let finding = report.findings.iter().find(|it| it.message.contains("NaN")).unwrap();
    assert_eq!(finding.explanation.as_deref(), Some("overflow"), "{report}");
}

#[test]
fn a_classifier_that_never_learns_is_called_so() {
    let answers: [fn(&State) -> Play; 2] = [|_| Play::prediction(0.0), |_| Play::prediction(1.0)];
    for (name, predict) in
        ["perceptron", "p-norm", "pa-1"].iter().flat_map(|n| answers.map(|a| (n, a)))
    {
        let report = Rule::new(predict, |_, _| ()).test(&built_in(name, &[]));
        assert_eq!(report.findings[0].explanation.as_deref(), Some("never-learns"), "{report}");
    }
}

#[test]
fn each_claim_of_the_users_must_be_judged() {
    for (claim, status) in [
        ("t <= 0 when t > 10^6", Status::Inconclusive),
        ("sqrt(3 - t) <= 5", Status::Inconclusive),
        ("t <= 3", Status::Failed),
        ("max(g) <= 3 for g in [2, 3]^N", Status::Passed),
        // Only exact arithmetic settles this.
        ("t / 3 + 2 * t / 3 <= t", Status::Passed),
    ] {
        let plan = file(&format!("{DESCENT}; claim t <= t + 1; claim {claim}"));
        let report = Rule::new(point, descend).test(&plan);
        assert_eq!((report.conforms, report.status()), (true, status), "{claim}: {report}");
    }
}

#[test]
fn an_error_in_the_file_is_no_finding() {
    let not_a_number = Rule::new(|it| Play::point(vec![f64::NAN; it.v.len()]), |_, _| ());
    let zeros = Rule::new(point, |_, _| ());
    for (text, rule) in [
        ("setting convex; domain free; play ones * sqrt(-t)", not_a_number),
        ("setting convex; domain free; play zeros * sqrt(3 - t)", zeros),
        ("setting convex; domain ball(1); play ones * if(t > 4, 2, 0)", zeros),
        ("setting bandit; play ones * (5/2 - t)", Rule::new(uniform, |_, _| ())),
        ("setting classifier; play sqrt(3 - t)", Rule::new(|_| Play::prediction(1.0), |_, _| ())),
        ("setting convex; domain free; play zeros; claim g[t] <= 9", zeros),
    ] {
        let ended = rule.try_test(&file(text));
        assert!(matches!(ended, Err(Fault::Illegal(_))), "{text}: {ended:?}");
    }
}

#[test]
fn a_play_need_have_no_value_outside_the_inputs_that_the_file_allows() {
    let plan = file(
        "setting convex; domain free; state v = 0; play zeros * v; update v = sqrt(2 - norm(g))",
    );
    assert_passes(&Rule::new(point, |_, _| ()).test(&plan));
}
