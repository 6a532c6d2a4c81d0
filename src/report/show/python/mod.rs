//! A script that recomputes a case with mpmath, and shares no code with this library.
//!
//! Whatever the case is about is first put in the form of a theorem file, by `stated`. The
//! statements of that file then become Python, one by one.

mod formula;
mod rounds;
mod stated;
mod statements;

use crate::claim::Witness;
use crate::engine::Check;
use stated::Stated;

const RUNTIME: &str = include_str!("runtime.py");

/// The digits of each side that a script prints.
const DIGITS: usize = 30;

/// # Errors
/// If the claim is no inequality on one run, or the learner has no form in the language.
pub(super) fn script(witness: &Witness, check: &Check) -> Result<String, String> {
    let stated = Stated::of(witness)?;
    let (start, round) = statements::translated(&stated)?;
    let id = serde_json::Value::from(check.id.as_str());
    let mut main = format!("judge = Judge({id})\n{}\n", start.join("\n"));
    if stated.setting.is_some() {
        main += "for t, data in enumerate(rounds, 1):\n";
        main += &indented(&round.join("\n"));
    }
    main += &format!("judge.report({DIGITS})\n");
    let data = rounds::data(&stated.game.rounds, &stated.plays);
    Ok(format!(
        "\"\"\"Recomputes one case of regretcheck. It needs only mpmath.\"\"\"\n\n{}\n\n\n{data}\n\n\
         def main():\n{}\n\nmain()\n",
        runtime_for(&format!("{data}{main}")),
        indented(&main)
    ))
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("    {line}\n")).collect()
}

/// The runtime's functions and classes, each with its name. The imports have none.
fn definitions() -> impl Iterator<Item = (&'static str, &'static str)> {
    let code = RUNTIME.split_once("\n\n").map_or(RUNTIME, |(_, code)| code);
    code.trim_end().split("\n\n\n").map(|text| {
        let rest = text.strip_prefix("def ").or(text.strip_prefix("class "));
        (rest.and_then(|rest| words(rest).next()).unwrap_or_default(), text)
    })
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
}

/// Whether the runtime has a function or a class of this name.
fn defines(name: &str) -> bool {
    definitions().any(|(own, _)| own == name)
}

/// The part of the runtime that this code needs.
fn runtime_for(code: &str) -> String {
    let mut needed = vec![code];
    let is_called = |needed: &[&str], name| needed.iter().any(|it| words(it).any(|it| it == name));
    while let Some((_, text)) =
        definitions().find(|(name, text)| !needed.contains(text) && is_called(&needed, *name))
    {
        needed.push(text);
    }
    let kept = definitions().map(|(_, text)| text).filter(|text| needed.contains(text));
    Vec::from_iter(kept).join("\n\n\n")
}
