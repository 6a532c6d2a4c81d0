//! The stored form of a proof by induction, and its check. Nothing here searches.

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use super::kernel::obligations::{Guess, Task};
use super::kernel::round::Losses;
use super::kernel::step::{Guide, Question, Step, Take};
use crate::claim::game::OnGames;
use crate::claim::{Case, Scope, Verdict, decide};
use crate::language::TheoremFile;
use crate::language::outline::{Extent, Outline};
use crate::limits::proof::{LEMMA_DEPTH, PROOF_STEPS, USED_LEMMAS};
use crate::proof::checker::certificate::{self as boxes, CERTIFICATE};
use crate::setting::experts::Loss;
use crate::setting::{Game, Setting};

/// The format number. Format 1 holds a proof by boxes.
pub(crate) const FORMAT: u64 = 2;

/// Checks the text of a theorem file, which may name a built-in learner. Its name comes first.
pub(crate) type Parse<'a> = &'a (dyn Fn(&str, &str) -> Result<TheoremFile, String> + Sync);

/// A theorem file, the lemmas that it uses, and a proof of some of its claims.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Certificate {
    format: u64,
    claim: String,
    pub(crate) name: String,
    pub(crate) file: String,
    pub(crate) lemmas: Vec<Support>,
    pub(crate) proofs: Vec<Proof>,
}

/// Why a lemma may be used. Each holds those that it uses in turn, so none can rest on itself.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Support {
    Boxes(boxes::Certificate),
    Steps(Certificate),
    /// There is no reason. What uses it only follows from it.
    Assumed {
        name: String,
        file: String,
    },
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Proof {
    pub(crate) id: String,
    /// A real game that meets the hypotheses, so that the claim says something.
    pub(super) example: Game,
    /// One for all losses, or one for each.
    pub(super) arguments: Vec<Argument>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Argument {
    losses: Losses,
    guesses: Vec<Guess>,
    steps: Vec<Answer>,
}

/// The step that settles the kernel's next question, or the number of questions that get none.
#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged)]
enum Answer {
    Skip(usize),
    Step(Step),
}

/// What the check of one claim's proof has shown. Nothing outside this file can make one.
#[derive(Clone)]
#[non_exhaustive]
pub(crate) struct Accepted {
    /// The lemmas that are not proved. The claim is proved if there are none, and else follows from them.
    pub(crate) assumed: Vec<String>,
    pub(crate) steps: usize,
}

/// A lemma as an instance needs it.
pub(crate) struct Usable {
    pub(crate) name: String,
    /// The statement of each of its claims.
    claims: Vec<Outline>,
    assumed: Vec<String>,
}

/// Checks certificates. It remembers the lemmas that it has accepted, by their whole text.
pub(crate) struct Checker<'a> {
    pub(super) parse: Parse<'a>,
    accepted: Mutex<HashMap<String, Arc<Usable>>>,
}

impl Argument {
    pub(super) fn new(losses: Losses, guesses: Vec<Guess>, answers: Vec<Option<Step>>) -> Self {
        let mut steps = Vec::new();
        for answer in answers {
            match (answer, steps.last_mut()) {
                (Some(step), _) => steps.push(Answer::Step(step)),
                (None, Some(Answer::Skip(count))) => *count += 1,
                (None, _) => steps.push(Answer::Skip(1)),
            }
        }
        Self { losses, guesses, steps }
    }
}

/// Gives the kernel the stored steps.
struct Replay<'a> {
    steps: std::slice::Iter<'a, Answer>,
    skips: usize,
    is_rejected: bool,
}

impl Guide for Replay<'_> {
    fn answer(&mut self, _: &Question, take: Take) {
        if self.skips > 0 || self.is_rejected {
            self.skips = self.skips.saturating_sub(1);
            return;
        }
        match self.steps.next() {
            Some(Answer::Skip(count @ 1..)) => self.skips = count - 1,
            Some(Answer::Step(step)) if take(self, step) => {}
            _ => self.is_rejected = true,
        }
    }
}

/// The ways in which arguments can cover the losses that a claim names, the widest first.
pub(super) fn coverings(outline: &Outline) -> Vec<Vec<Losses>> {
    if outline.setting != Some(Setting::Experts) {
        return vec![vec![Losses::Linear]];
    }
    let own = outline
        .losses
        .iter()
        .map(|loss| Losses::SINGLE.into_iter().find(|it| it.loss() == Some(*loss)));
    // Of an unbounded loss, the tester may ask less than that each lies in the set.
    let is_covered = |loss: &Loss| {
        let is_in_set = loss.facts().is_bounded || !loss.has_advice();
        loss.facts().is_convex && (is_in_set || matches!(outline.inputs, Extent::Free))
    };
    let together = outline.losses.iter().all(is_covered).then(|| vec![Losses::Convex]);
    together.into_iter().chain(own.collect::<Option<_>>()).collect()
}

/// Whether the tester finds that a claim says something true of this game.
pub(super) fn is_example(claim: &OnGames, game: &Game) -> bool {
    let has_rounds = claim.most_rounds() == 0 || !game.rounds.is_empty();
    has_rounds && game.validate().is_ok() && {
        let outcome = decide(claim, game, &Scope::default());
        outcome.verdict == Verdict::Holds || outcome.is_tie()
    }
}

/// The outline of a claim, whose `use` lines may name these lemmas.
pub(super) fn outline(
    file: &TheoremFile,
    place: usize,
    lemmas: &[Arc<Usable>],
) -> Result<Outline, String> {
    let variables_of = |name: &str| {
        let claim = lemmas.iter().find(|it| it.name == name).and_then(|it| it.claims.first());
        let claim = claim.ok_or_else(|| format!("there is no lemma {name}"))?;
        Ok(claim.variables.iter().map(|variable| variable.name.clone()).collect())
    };
    file.outline(place, Some(&variables_of)).map_err(|cause| cause.to_string())
}

/// The lemmas as the kernel takes them.
pub(super) fn statements(lemmas: &[Arc<Usable>]) -> Vec<(&str, &[Outline])> {
    lemmas.iter().map(|lemma| (&lemma.name[..], &lemma.claims[..])).collect()
}

impl Proof {
    pub(crate) fn losses(&self) -> Vec<Losses> {
        self.arguments.iter().map(|argument| argument.losses).collect()
    }

    pub(super) fn check(
        &self,
        file: &TheoremFile,
        lemmas: &[Arc<Usable>],
    ) -> Result<Accepted, String> {
        let place = file.place_of(&self.id).ok_or("the file has no such claim")?;
        let outline = &outline(file, place, lemmas)?;
        let is_step = |answer: &&Answer| matches!(answer, Answer::Step(_));
        let steps = self.arguments.iter().flat_map(|it| &it.steps).filter(is_step).count();
        if steps > PROOF_STEPS {
            return Err(format!("it has more than the limit of {PROOF_STEPS} steps"));
        } else if !coverings(outline).contains(&self.losses()) {
            return Err("it does not cover the losses of the claim".to_owned());
        }
        for Argument { losses, guesses, steps } in &self.arguments {
            let lemmas = &statements(lemmas);
            let task = Task { outline, lemmas, losses: *losses, guesses, lists_all: false };
            let mut replay = Replay { steps: steps.iter(), skips: 0, is_rejected: false };
            if guesses.len() > 2 * outline.states.len() {
                return Err("it guesses more invariants than there can be".to_owned());
            }
            match task.run(&mut replay) {
                Ok(_) if !replay.is_rejected && replay.skips == 0 && replay.steps.len() == 0 => {}
                Ok(_) => return Err("its steps are not those that the file calls for".to_owned()),
                Err(open) => {
                    let left = open.first().map_or("", |open| &open.gap.what);
                    return Err(format!("its steps leave this open: {left}"));
                }
            }
        }
        if !is_example(&file.registered().claims[place], &self.example) {
            return Err("its example does not meet the hypotheses".to_owned());
        }
        let used = lemmas.iter().filter(|lemma| file.lemmas(&[place]).contains(&lemma.name));
        Ok(Accepted { assumed: distinct(used.flat_map(|lemma| lemma.assumed.clone())), steps })
    }
}

fn distinct(names: impl Iterator<Item = String>) -> Vec<String> {
    std::collections::BTreeSet::from_iter(names).into_iter().collect()
}

impl Support {
    /// The name and the text of the lemma's file.
    pub(crate) fn file(&self) -> (&str, &str) {
        match self {
            Self::Boxes(certificate) => certificate.file(),
            Self::Steps(Certificate { name, file, .. }) | Self::Assumed { name, file } => {
                (name, file)
            }
        }
    }

    /// The lemmas that it takes for granted, at any level.
    pub(crate) fn assumed(&self) -> Vec<String> {
        match self {
            Self::Boxes(_) => Vec::new(),
            Self::Steps(certificate) => distinct(certificate.lemmas.iter().flat_map(Self::assumed)),
            Self::Assumed { name, .. } => vec![name.trim_end_matches(".regret").to_owned()],
        }
    }

    /// Reads the text of a certificate of either format.
    ///
    /// # Errors
    /// If it is malformed, or of a later format.
    pub(crate) fn read(json: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Head {
            format: u64,
        }
        let malformed = |cause| format!("not a certificate: {cause}");
        match serde_json::from_str::<Head>(json).map_err(malformed)?.format {
            FORMAT => serde_json::from_str(json).map(Self::Steps).map_err(malformed),
            other if other > FORMAT => Err(format!(
                "this release reads certificates of format 1 and {FORMAT}, not {other}"
            )),
            _ => boxes::Certificate::read(json).map(Self::Boxes),
        }
    }
}

impl Certificate {
    pub(super) fn new(file: &TheoremFile, lemmas: Vec<Support>, proofs: Vec<Proof>) -> Self {
        let name = format!("{}.regret", file.name());
        Self {
            format: FORMAT,
            claim: CERTIFICATE.to_owned(),
            name,
            file: file.text().to_owned(),
            lemmas,
            proofs,
        }
    }

    pub(super) fn require_limits(&self) -> Result<(), String> {
        let (count, depth) = self.extent();
        if count > USED_LEMMAS || depth > LEMMA_DEPTH {
            return Err(format!(
                "it passes the limits of {USED_LEMMAS} lemmas in {LEMMA_DEPTH} levels"
            ));
        }
        Ok(())
    }

    /// How many lemmas it holds at all levels, and how many levels those are.
    fn extent(&self) -> (usize, usize) {
        self.lemmas.iter().fold((0, 0), |(count, depth), lemma| {
            let (more, below) = if let Support::Steps(own) = lemma { own.extent() } else { (0, 0) };
            (count + 1 + more, depth.max(1 + below))
        })
    }
}

impl<'a> Checker<'a> {
    pub(crate) fn new(parse: Parse<'a>) -> Self {
        Self { parse, accepted: Mutex::default() }
    }

    /// The file of a certificate, and the outcome of each of its proofs.
    ///
    /// # Errors
    /// If its text is no theorem file, or it holds no proof.
    pub(crate) fn check(
        &self,
        certificate: &Certificate,
    ) -> Result<(TheoremFile, Vec<Result<Accepted, String>>), String> {
        certificate.require_limits()?;
        if certificate.proofs.is_empty() || certificate.format != FORMAT {
            return Err("it holds no proof".to_owned());
        }
        let file = (self.parse)(&certificate.name, &certificate.file)?;
        let lemmas: Result<Vec<_>, _> =
            certificate.lemmas.iter().map(|it| self.usable(it)).collect();
        let check = |proof: &Proof| proof.check(&file, lemmas.as_ref().map_err(String::clone)?);
        let outcomes = certificate.proofs.iter().map(check).collect();
        Ok((file, outcomes))
    }

    /// Checks that every claim of a lemma is proved, unless the lemma is only assumed.
    pub(crate) fn usable(&self, support: &Support) -> Result<Arc<Usable>, String> {
        let key = serde_json::to_string(support).map_err(|cause| cause.to_string())?;
        let accepted = || self.accepted.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = accepted().get(&key) {
            return Ok(known.clone());
        }
        let (name, text) = support.file();
        let file = (self.parse)(name, text)?;
        let name = file.name().to_owned();
        let ids = file.registered().claims.iter().map(|claim| claim.words().id);
        if !file.is_lemma() || ids.len() == 0 {
            return Err(format!("{name} is no lemma with a claim"));
        }
        let in_lemma = |fault: String| format!("in the lemma {name}, {fault}");
        let assumed = match support {
            Support::Assumed { .. } => vec![name.clone()],
            Support::Boxes(certificate) => {
                certificate
                    .check()?
                    .into_iter()
                    .collect::<Result<Vec<_>, _>>()
                    .map_err(in_lemma)?;
                Vec::new()
            }
            Support::Steps(certificate)
                if ids.clone().eq(certificate.proofs.iter().map(|it| it.id.as_str())) =>
            {
                let outcomes = self.check(certificate)?.1.into_iter();
                let outcomes = outcomes.collect::<Result<Vec<_>, _>>().map_err(in_lemma)?;
                distinct(outcomes.into_iter().flat_map(|accepted| accepted.assumed))
            }
            Support::Steps(_) => return Err(in_lemma("a claim has no proof".to_owned())),
        };
        let claims =
            (0..ids.len()).map(|place| file.outline(place, None).map_err(|it| it.to_string()));
        let usable = Arc::new(Usable { claims: claims.collect::<Result<_, _>>()?, name, assumed });
        accepted().insert(key, usable.clone());
        Ok(usable)
    }
}

impl fmt::Display for Certificate {
    /// A part to a line. No string can hold the bare quotes at which the lines are broken.
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = serde_json::to_string(self).map_err(|_| fmt::Error)?;
        let keys = [
            "\"file\":",
            "\"lemma\":",
            "\"lemmas\":",
            "\"proofs\":",
            "\"arguments\":",
            "{\"absurd\":",
            "{\"box\":",
        ];
        out.write_str(
            &keys.into_iter().fold(text, |text, key| text.replace(key, &format!("\n {key}"))),
        )
    }
}
