//! The learner and the claim of any witness, as the statements of a theorem file.

use serde::Deserialize;

use super::super::{classifier_run, dense_rounds};
use crate::claim::Witness;
use crate::claim::game::{CONJECTURE, OnGames};
use crate::language::syntax::{Line, Statement};
use crate::language::{TheoremFile, on_one_line};
use crate::learner::experts::Rate;
use crate::learner::linear::Tuning;
use crate::num::{Expr, Number};
use crate::setting::experts::Loss;
use crate::setting::linear::{self, Comparator};
use crate::setting::{Game, Setting, Setup, Value};
use crate::theorems;

/// The bounds of the slides that speak of one run. A mistake bound is judged in the last round.
const BOUNDS: [(&str, &str); 6] = [
    ("mixable-square", "regret <= ln(N) / eta"),
    ("mixable-entropy", "regret <= ln(N) / eta"),
    ("perceptron-mistakes", "M - D <= (X * U)^2 + X * U * sqrt(D)"),
    ("p-norm-mistakes", "M - D <= (p - 1) * (X * U)^2 + X * U * sqrt((p - 1) * D)"),
    ("perceptron-convergence", "M <= (X * U / margin)^2"),
    ("winnow-mistakes", "M <= (D + U * ln(d) / eta) / (1 - eta * U * X^2 / 2)"),
];

/// Who makes the plays.
pub(super) enum Player {
    File(TheoremFile),
    /// A learner of the slides.
    Native,
    /// Another program, whose plays the witness holds.
    Recorded,
}

pub(super) struct Stated {
    pub(super) id: String,
    /// A lemma has none.
    pub(super) setting: Option<Setting>,
    /// Its setup has the learner's defaults.
    pub(super) game: Game,
    pub(super) plays: Vec<Vec<Number>>,
    pub(super) sees_horizon: bool,
    pub(super) player: Player,
    /// The claim, unless the player's own file states it.
    pub(super) bound: Option<Bound>,
}

/// A claim that is written in Rust or was typed, as lines of the language.
pub(super) struct Bound {
    /// The lines that give the variables of its formula their values.
    pub(super) measures: String,
    /// The learner's parameters. Each hides the measure of the same name.
    pub(super) parameters: Vec<String>,
    pub(super) condition: String,
}

impl Bound {
    fn new(measures: &str, condition: &str) -> Self {
        let condition = on_one_line(condition);
        Self { measures: measures.to_owned(), parameters: Vec::new(), condition }
    }
}

impl Stated {
    pub(super) fn of(witness: &Witness) -> Result<Self, String> {
        let id = witness.claim();
        let no_script =
            || format!("{id:.80} is no bound on one run, so no script is written for it");
        let bound = witness.get("bound").and_then(|bound| bound.as_str());
        let of_slides = BOUNDS.iter().find(|(own, _)| *own == id).map(|(_, claim)| *claim);
        let of_slides = of_slides.or_else(|| attached_bound(id));
        if let Some(run) = classifier_run(witness) {
            let claim = bound.map(|bound| format!("M <= {bound}")).or(of_slides.map(Into::into));
            return Self::of_classifier(witness, &run, &claim.ok_or_else(no_script)?);
        }
        let mut game: Game = serde_json::from_str(&witness.to_string()).map_err(|_| no_script())?;
        let name = game.setup.algorithm.clone();
        let horizon = game.horizon();
        let attached = classifier_file(id, &name).filter(|_| game.file.is_none());
        if let (Some(_), Ok(native)) = (attached, theorems::learner(&name)) {
            // The file calls the dimension N, where the classifier's formula may call it d.
            game.setup.parameters = native.learner.spelled_out(&game.setup);
        }
        let file = match &game.file {
            Some(text) => TheoremFile::parse(&format!("{name}.regret"), text).ok(),
            None => theorems::file(&name).or(attached).cloned(),
        };
        let plays = witness.get("plays").and_then(|plays| Vec::deserialize(plays).ok());
        let mut setting = Some(recorded_setting(&game));
        let mut sees_horizon = true;
        if file.as_ref().is_some_and(TheoremFile::is_lemma) {
            setting = None;
        } else if plays.is_none() {
            let known = theorems::stored_learner(&name, game.file.as_deref());
            let known = file.as_ref().map(|file| file.registered().clone()).or(known.ok());
            let known = known.ok_or_else(no_script)?;
            let own = known.claims.iter().find(|claim| bound.is_none() && claim.words().id == id);
            let learner = own.map_or(&known.learner, OnGames::learner);
            game.setup = learner.complete(&game.setup, horizon).map_err(|it| it.to_string())?;
            setting = Some(learner.setting());
            sees_horizon = learner.sees_horizon(&game.setup) || game.chosen.values().any(uses_n);
        }
        let claim = match (bound.filter(|_| id == CONJECTURE), of_slides, &file) {
            (Some(bound), ..) => Some(typed_bound(bound, setting, &game)),
            (None, Some(claim), None) => Some(Bound::new("", claim)),
            (None, _, Some(_)) => None,
            (None, None, None) => return Err(no_script()),
        };
        Ok(Self {
            id: id.to_owned(),
            setting,
            game,
            sees_horizon,
            player: match (file, &plays) {
                (_, Some(_)) => Player::Recorded,
                (Some(file), None) => Player::File(file),
                (None, None) => Player::Native,
            },
            plays: plays.unwrap_or_default(),
            bound: claim,
        })
    }

    fn of_classifier(
        witness: &Witness,
        run: &linear::Sequence,
        claim: &str,
    ) -> Result<Self, String> {
        let (typed, None, Some(Comparator::Weights(u))) =
            (&run.setup, &run.mistakes, &run.comparator)
        else {
            return Err("a script needs the learner's own run, and a comparator's weights".into());
        };
        let mut setup = Setup::new(typed.algorithm.name(), typed.size);
        setup.tie = Some(typed.tie);
        setup.intercept = typed.intercept;
        setup.signed = typed.signed;
        let tuning = Tuning::new(run).map_err(|cause| cause.to_string())?;
        let (name, [of_x, of_u]) = match typed.algorithm {
            linear::Algorithm::Winnow(_) => ("eta", ["inf", "1"]),
            _ => ("p", ["p", "p / (p - 1)"]),
        };
        setup = setup.with(name, tuning.formula().map_or("2".into(), ToString::to_string).as_str());
        for name in ["X", "U", "D"] {
            setup.parameters.extend(tuning.value(name).map(|it| (name.into(), it.clone().into())));
        }
        let mut game = Game::new(setup, dense_rounds(witness)?.unwrap_or_default());
        game.chosen.insert("u".into(), Value::List(typed.lifted(u).to_dense(typed.dimension())));
        let measures = mistake_measures(of_x, of_u);
        Ok(Self {
            id: witness.claim().to_owned(),
            setting: Some(Setting::Classifier),
            game,
            plays: Vec::new(),
            sees_horizon: true,
            player: Player::Native,
            bound: Some(Bound::new(&measures, &format!("{claim} when t = n"))),
        })
    }
}

fn uses_n(value: &Value) -> bool {
    matches!(value, Value::Text(text) if text.parse().is_ok_and(|it: Expr| it.uses("n")))
}

/// A witness of `hunt any` names no learner, and its setup shows the setting.
fn recorded_setting(game: &Game) -> Setting {
    match (&game.setup.domain, game.setup.loss) {
        (Some(_), _) => Setting::Convex,
        (None, None) if game.rounds.iter().any(|round| round.y.is_some()) => Setting::Classifier,
        _ => Setting::Experts,
    }
}

/// The variables of a mistake bound, with these norms for the instances and the comparator.
fn mistake_measures(of_x: &str, of_u: &str) -> String {
    format!(
        "for u in free\nstate X = 0\nstate D = 0\nstate margin = inf\nlet d = N\n\
         let U = norm(u, {of_u})\nupdate X = max(X, norm(x, {of_x}))\n\
         update D = D + pos(1 - y * dot(u, x))\nupdate margin = min(margin, y * dot(u, x))\n"
    )
}

/// The claim of a file about a learner in Rust, if it reads nothing that the file itself defines.
fn attached_bound(id: &str) -> Option<&'static str> {
    let statement = theorems::find(id).ok()?.about();
    let [file] = theorems::files_of_claim(id) else { return None };
    let is_own = |line: &Line| matches!(line.statement, Statement::Let(..) | Statement::State(..));
    (!file.linked().file.lines.iter().any(is_own)).then_some(statement.claim)
}

/// The file of a claim about this classifier in Rust. It has the classifier's parameter as its own.
fn classifier_file(id: &str, learner: &str) -> Option<&'static TheoremFile> {
    let is_classifier = linear::Algorithm::NAMES.contains(&learner);
    let mut files = theorems::files_of_claim(id).iter();
    files.find(|file| is_classifier && file.parent_name() == Some(learner))
}

fn typed_bound(bound: &str, setting: Option<Setting>, game: &Game) -> Bound {
    let measures = match setting {
        Some(Setting::Classifier) => mistake_measures("2", "2") + "let left_side = M",
        Some(Setting::Convex) => {
            let side = if game.chosen.contains_key("u") {
                "for u in free\nlet U = norm(u)\nlet left_side = loss - dot(G, u)"
            } else {
                "let left_side = regret"
            };
            format!(
                "{side}\nstate longest = 0\nupdate longest = max(longest, norm(g))\n\
                 let G = longest\nlet D = diameter"
            )
        }
        Some(Setting::Experts) => "let left_side = true_regret".to_owned(),
        _ => "let left_side = regret".to_owned(),
    };
    let parameters = game.setup.parameters.keys().cloned().collect();
    Bound { parameters, ..Bound::new(&measures, &format!("left_side <= {bound}")) }
}

/// The rule of a learner of the slides. `is_defined` says which parameters have a value already.
pub(super) fn native_rule(
    setup: &Setup,
    is_defined: &dyn Fn(&str) -> bool,
) -> Result<String, String> {
    let value = |name: &str| setup.parameters.get(name).map(ToString::to_string);
    let define = |name: &str| match value(name).filter(|_| !is_defined(name)) {
        Some(value) => format!("let {name} = {}\n", on_one_line(&value)),
        None => String::new(),
    };
    let on_mistakes = |weights: &str| {
        let given: String = ["X", "U", "D", "p", "eta"].map(define).concat();
        format!(
            "let d = N\n{given}state sums = zeros\nplay dot({weights}, x)\n\
             update sums = sums + mistake * y * x"
        )
    };
    let on_gains = |rates: String| {
        format!(
            "{rates}state gains = zeros\nplay (1 - gamma) * softmax(eta * gains) + gamma / N\n\
             update gains = gains + (a * (1 - h) + beta) / w"
        )
    };
    Ok(match setup.algorithm.as_str() {
        "hedge" | "greedy" if is_defined("eta") => "play softmax(-eta * L)".to_owned(),
        "hedge" | "greedy" if is_defined("beta") => "let eta = -ln(beta)\nplay beta^L".to_owned(),
        "hedge" | "greedy" => {
            // With one expert a named rate is 0, and every rate gives the same play.
            let rate =
                Rate::of(setup)?.filter(|rate| setup.size > 1 || !matches!(rate, Rate::Named(_)));
            let rate =
                rate.map_or("1".to_owned(), |rate| rate.formula().replace("Lstar", "min(L)"));
            format!("let eta = {}\nplay softmax(-eta * L)", on_one_line(&rate))
        }
        "polynomial" => define("p") + "play pos(R)^(p - 1)",
        "perceptron" => on_mistakes("sums"),
        "p-norm" => on_mistakes("sign(sums) * abs(sums)^(p - 1)"),
        "winnow" => on_mistakes("softmax(eta * sums)"),
        "exp3" => {
            define("eta")
                + "state estimates = zeros\nplay softmax(-eta * estimates)\n\
                   update estimates = estimates + a * h / w"
        }
        "exp3-auer" => on_gains(define("gamma") + "let eta = gamma / N\nlet beta = 0\n"),
        "exp3p" => {
            let has_beta = is_defined("beta") || value("beta").is_some();
            let usual = if has_beta { "" } else { "let beta = sqrt(ln(N / delta) / (n * N))\n" };
            on_gains(["eta", "gamma", "delta", "beta"].map(define).concat() + usual)
        }
        other => return Err(format!("no script is written for {other:.80}")),
    })
}

/// The prediction of the greedy forecaster in Python, given that language's name for its rate.
pub(super) fn greedy_prediction(loss: Loss, eta: &str) -> String {
    let [zero, one] = [0, 1].map(|y| format!("mixloss(w, loss_of(f, num({y})), {eta})"));
    match loss {
        Loss::Entropy => format!("1 / (1 + exp({one} - {zero}))"),
        _ => format!("(1 + {zero} - {one}) / 2"),
    }
}
