//! One fault of a subject, as a report holds it.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::diagnose::Diagnosis;
use super::judge::{Gap, Part};
use super::record::{Departure, Record};
use super::{Case, Traces};
use crate::claim::Witness;
use crate::num::{Field, Quantity};

/// Rounds of a [`Trace`].
const TRACED: usize = 10_000;
/// Rounds of a witness that the text of a finding shows, from its start and from its end.
const SHOWN: (usize, usize) = (5, 4);
/// Characters in each line of it.
const LINE_LENGTH: usize = 150;

/// What went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Kind {
    /// A play is further from the exact one than rounding explains.
    Mismatch,
    /// A play holds NaN or an infinity.
    NotFinite,
    /// The tie rule changes from run to run.
    Tie,
    /// The actions are not drawn from the stated weights.
    Draws,
    /// A reply is not the message that the protocol asks for.
    Protocol,
    /// The subject ended or panicked.
    Crash,
    /// The subject did not reply in time.
    Hang,
}

/// Where to look for a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Blame {
    /// It would be wrong in exact arithmetic too.
    Formula,
    /// The formula is right, but floating point defeats it.
    Numerics,
}

/// The value that went wrong, in each round up to the finding's. A value that is not finite is `None`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Trace {
    /// Which value, such as "the prediction".
    pub of: String,
    /// The round of the first entries, from 1.
    pub from: usize,
    /// About the exact values.
    pub expected: Vec<Option<f64>>,
    /// The subject's.
    pub received: Vec<Option<f64>>,
}

/// One fault, with the smallest input found that shows it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// What went wrong.
    pub kind: Kind,
    /// The round of the witness or the log, from 1.
    pub round: usize,
    /// What happened, and the likely cause.
    pub message: String,
    /// The scenario that first showed it.
    pub scenario: String,
    /// Whether the formula or its numerics is at fault, if that can be told.
    pub blame: Option<Blame>,
    /// The id of the known fault or convention that reproduces the subject's plays.
    pub explanation: Option<String>,
    /// The right value.
    pub expected: Option<Quantity>,
    /// The subject's.
    pub received: Option<f64>,
    /// How far apart rounding could have put the two.
    pub tolerance: Option<f64>,
    /// The offending line of the subject's output.
    pub line: Option<String>,
    /// The end of its standard error.
    pub stderr: Option<String>,
    /// Whether a new subject showed it again on the witness, if that was tried.
    pub reproduced: Option<bool>,
    /// The input, as `replay` reads it.
    pub witness: Option<Witness>,
    /// The expected and the received values on that input.
    pub trace: Option<Trace>,
}

impl Part {
    fn name(self) -> String {
        match self {
            Self::Prediction => "the prediction".to_owned(),
            Self::Weight(index) => format!("weights[{index}]"),
            Self::Total => "the sum of the weights".to_owned(),
        }
    }
}

fn described(Gap { part, expected, received, tolerance, margin }: &Gap) -> String {
    let (part, right) = (part.name(), expected.approx());
    match margin {
        Some(0.0) => format!(
            "{part} is {received} on a score of exactly 0, where its tie rule gives {right}"
        ),
        Some(margin) if margin.abs() < 1e-3 => format!(
            "{part} is {received}, but should be {right}: the score is {margin:.1e} times the size of its terms"
        ),
        Some(_) => format!("{part} is {received}, but should be {right}"),
        None => {
            format!("{part} is {received:?}, but should be {right:?} to within {tolerance:.1e}")
        }
    }
}

impl Finding {
    pub(super) fn new(departure: &Departure, scenario: &str, diagnosis: Diagnosis) -> Self {
        let Departure { symptom: (kind, _), round, detail, traces } = departure;
        let Diagnosis { blame, id, cause } = diagnosis;
        let Traces { line, stderr } = traces.clone();
        let event = detail.as_ref().map_or_else(String::clone, described);
        let gap = detail.as_ref().ok();
        Self {
            kind: *kind,
            round: (*round).max(1),
            message: cause.map_or_else(|| event.clone(), |cause| format!("{event}. {cause}")),
            scenario: scenario.to_owned(),
            blame,
            explanation: id.map(str::to_owned),
            expected: gap.map(|gap| gap.expected.quantity()),
            received: gap.map(|gap| gap.received),
            tolerance: gap.filter(|gap| gap.margin.is_none()).map(|gap| gap.tolerance),
            line,
            stderr,
            reproduced: None,
            witness: None,
            trace: None,
        }
    }

    /// Adds the values of the rounds that lead up to the departure. `lift` gives them their unit.
    pub(super) fn traced(
        mut self,
        record: &Record,
        departure: &Departure,
        lift: impl Fn(f64) -> f64,
    ) -> Self {
        let part = match departure.detail {
            Ok(Gap { part: part @ Part::Weight(_), .. }) => part,
            _ if record.turns.iter().any(|turn| turn.play.prediction.is_some()) => Part::Prediction,
            _ => Part::Weight(0),
        };
        let index = if let Part::Weight(index) = part { Some(index) } else { None };
        let Some(turns) = record.turns.get(..departure.round).filter(|turns| !turns.is_empty())
        else {
            return self;
        };
        let skipped = turns.len().saturating_sub(TRACED);
        let value =
            |play: &super::Play| Some(lift(play.value(index))).filter(|value| value.is_finite());
        let pairs = turns[skipped..].iter().map(|turn| (value(&turn.expected), value(&turn.play)));
        let (expected, received) = pairs.unzip();
        self.trace = Some(Trace { of: part.name(), from: skipped + 1, expected, received });
        self
    }

    pub(super) fn witnessed(self, case: &Case, reproduced: Option<bool>) -> Self {
        Self { witness: Some(case.witness()), reproduced, ..self }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(out)
    }
}

/// A subject's text, cut short and with everything escaped that a terminal would act on.
fn tame(text: &str) -> String {
    let shown = |letter: char| match letter {
        '"' | '\'' | '\\' => letter.to_string(),
        _ => letter.escape_debug().to_string(),
    };
    let cut = if text.chars().nth(LINE_LENGTH).is_some() { "…" } else { "" };
    text.chars().take(LINE_LENGTH).map(shown).collect::<String>() + cut
}

impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let blame = match self.blame {
            Some(Blame::Formula) => ", a fault of the formula",
            Some(Blame::Numerics) => ", a fault of the numerics",
            None => "",
        };
        writeln!(out, "{} in round {}{blame} ({})", self.kind, self.round, self.scenario)?;
        writeln!(out, "  {}.", self.message)?;
        self.line.iter().try_for_each(|line| writeln!(out, "  Its line: {}", tame(line)))?;
        if let Some(stderr) = &self.stderr {
            writeln!(out, "  The end of its standard error:")?;
            let lines: Vec<&str> = stderr.lines().collect();
            let last = &lines[lines.len().saturating_sub(12)..];
            last.iter().try_for_each(|line| writeln!(out, "    {}", tame(line)))?;
        }
        let Some(witness) = &self.witness else { return Ok(()) };
        let remark =
            if self.reproduced == Some(false) { ", on which it did not fail again" } else { "" };
        writeln!(out, "  Witness{remark}:")?;
        let text = witness.to_string();
        let lines: Vec<&str> = text.lines().collect();
        let hidden = SHOWN.0..lines.len().saturating_sub(SHOWN.1);
        for (at, line) in lines.iter().enumerate() {
            if hidden.len() < 2 || !hidden.contains(&at) {
                writeln!(out, "    {}", tame(line))?;
            } else if at == hidden.start {
                writeln!(out, "      … {} more lines", hidden.len())?;
            }
        }
        Ok(())
    }
}
