//! The learner and the claim of any witness, as the statements of a theorem file.

use serde::Deserialize;

use super::super::dense_rounds;
use crate::claim::Witness;
use crate::claim::game::{CONJECTURE, OnGames};
use crate::language::link::Parent;
use crate::language::{TheoremFile, on_one_line};
use crate::learner::linear::MistakeDriven;
use crate::num::{Expr, Number};
use crate::setting::{Game, Setting, Value};
use crate::theorems::Catalogue;

/// Who makes the plays.
pub(super) enum Player {
    File(TheoremFile),
    /// A learner of the slides.
    Native,
    /// Another program, whose plays the witness holds.
    Recorded,
}

pub(crate) struct Stated {
    pub(super) catalogue: &'static Catalogue,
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
    pub(crate) fn of(witness: &Witness, catalogue: &'static Catalogue) -> Result<Self, String> {
        let id = witness.claim();
        let no_script =
            || format!("{id:.80} is no bound on one run, so no script is written for it");
        let bound = witness.get("bound").and_then(|bound| bound.as_str());
        let of_slides = catalogue.find(id).ok().and_then(|claim| claim.about().formula);
        let mut game: Game = serde_json::from_str(&witness.to_string()).map_err(|_| no_script())?;
        let name = game.setup.algorithm.clone();
        let horizon = game.horizon();
        game.rounds = dense_rounds(witness)?.unwrap_or_default();
        let native = catalogue.learner(&name).ok().filter(|_| game.file.is_none());
        if let Some(learner) = native.map(|it| &it.learner).filter(|it| it.is_built_in_and_sparse())
        {
            let is_listed = |value: &Value| !matches!(value, Value::Sparse(_));
            if game.rounds.iter().any(|round| round.prediction.is_some())
                || !game.chosen.values().all(is_listed)
            {
                return Err("a script needs the learner's own run, and listed weights".into());
            }
            game.setup = learner.setup_in(&game).map_err(|cause| cause.to_string())?.into_owned();
            game.setup.parameters = learner.spelled_out(&game.setup);
        }
        let attached = attached_file(id, &name, catalogue).filter(|_| game.file.is_none());
        if let (Some(file), Ok(native)) = (attached, catalogue.learner(&name)) {
            // The file's `learner` line fixes the parameters that it does not declare.
            let declared = file.registered().learner.declaration();
            game.setup.parameters = native.learner.spelled_out(&game.setup);
            game.setup.parameters.retain(|name, _| declared.find(name).is_some());
        }
        let file = match &game.file {
            Some(text) => catalogue.parse(&format!("{name}.regret"), text).ok(),
            None => catalogue.file(&name).or(attached).cloned(),
        };
        let plays = witness.get("plays").and_then(|plays| Vec::deserialize(plays).ok());
        let mut setting = Some(recorded_setting(&game));
        let mut sees_horizon = true;
        if file.as_ref().is_some_and(TheoremFile::is_lemma) {
            setting = None;
        } else if plays.is_none() {
            let known = catalogue.stored_learner(&name, game.file.as_deref(), None);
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
            catalogue,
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

/// The variables of a mistake bound, in the dual norms of the classifier.
fn mistake_measures(game: &Game) -> String {
    let kind = MistakeDriven::named(&game.setup.algorithm).filter(|_| game.file.is_none());
    let [of_x, of_u] = match (kind, game.setup.parameters.get("p")) {
        (Some(MistakeDriven::Winnow), _) => ["inf", "1"].map(str::to_owned),
        (Some(MistakeDriven::PNorm), Some(p)) => {
            let p = on_one_line(&p.to_string());
            [format!("({p})"), format!("({p}) / (({p}) - 1)")]
        }
        _ => ["2", "2"].map(str::to_owned),
    };
    format!(
        "for u in free\nstate X = 0\nstate D = 0\nlet d = N\nlet U = norm(u, {of_u})\n\
         update X = max(X, norm(x, {of_x}))\nupdate D = D + pos(1 - y * dot(u, x))\n"
    )
}

/// The file of a claim about this learner in Rust, or about the file's own tuning of one.
fn attached_file(
    id: &str,
    learner: &str,
    catalogue: &'static Catalogue,
) -> Option<&'static TheoremFile> {
    catalogue.files_of_claim(id).iter().find(|file| match file.linked().parent.as_deref() {
        Some(Parent::Native(native)) => native.name() == learner || file.name() == learner,
        _ => false,
    })
}

fn typed_bound(bound: &str, setting: Option<Setting>, game: &Game) -> Bound {
    let measures = match setting {
        Some(Setting::Classifier) => mistake_measures(game) + "let left_side = M",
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
