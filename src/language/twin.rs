//! The twin of a learner in Rust: the theorem file that makes the same plays.

use super::source::on_one_line;
use super::syntax::{File, Param, Statement};
use crate::learner::Learner;
use crate::learner::experts::Rate;
use crate::setting::{Setup, Value};

/// The twin's statements as they would stand in place of a `learner` line, if there is a twin.
///
/// The lines above have given values to the parameters that are `defined`. Each other parameter
/// becomes a `let` of its value in the setup, with any word or alias spelled out.
pub(crate) fn twin_statements(
    learner: &Learner,
    setup: &Setup,
    defined: &[&str],
) -> Option<String> {
    let twin = File::parse(learner.name(), learner.twin()?).ok()?;
    let values = learner.spelled_out(setup);
    let mut text = String::new();
    for line in &twin.lines {
        match &line.statement {
            Statement::Setting(_) => {}
            Statement::Param(Param { name, .. }) if defined.contains(&name.text.as_str()) => {}
            Statement::Param(Param { name, default, .. }) => {
                let given = rate(setup, defined).or(values.get(&name.text).map(Value::to_string));
                let value = given.or(default.as_ref().map(|it| twin.source.quote(&it.span)))?;
                text += &format!("let {} = {}\n", name.text, on_one_line(&value));
            }
            _ => text += &format!("{}\n", twin.source.quote(&line.span)),
        }
    }
    Some(text)
}

/// Hedge's only parameter, in the words of a file.
fn rate(setup: &Setup, defined: &[&str]) -> Option<String> {
    Some(match Rate::of(setup).ok()?? {
        _ if defined.contains(&"beta") => "-ln(beta)".to_owned(),
        // With one expert a named rate would be 0, and every rate gives the same play.
        Rate::Named(_) if setup.size == 1 => "1".to_owned(),
        // A file's Lstar is a true loss, and that of a rate is the least total that was fed.
        rate => rate.formula().replace("Lstar", "min(L)"),
    })
}
