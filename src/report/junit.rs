//! A report on a subject as JUnit XML: a test for each scenario and for each bound.

use std::fmt::{self, Display};

use super::text::Detail;
use crate::claim::Verdict;
use crate::engine::Status;
use crate::oracle::{Coverage, Report};

pub(crate) struct Junit<'a>(pub(crate) &'a Report);

struct Test {
    name: String,
    /// `failure`, `error` or `skipped`, with its text. A test that passed has none.
    outcome: Option<(&'static str, String)>,
}

/// Text as XML character data, without colours or the control characters that XML forbids.
fn escaped(text: &str) -> String {
    let entity = |letter: char| match letter {
        '<' | '>' | '&' | '"' => format!("&#{};", u32::from(letter)),
        '\n' | '\t' | ' '..='\u{fffd}' | '\u{10000}'.. => letter.to_string(),
        _ => letter.escape_debug().to_string(),
    };
    anstream::adapter::strip_str(text).flat_map(str::chars).map(entity).collect()
}

impl Junit<'_> {
    fn conformance(&self) -> Vec<Test> {
        let Self(report) = self;
        let findings = |keep: &dyn Fn(&str) -> bool| {
            let own = report.findings.iter().filter(|finding| keep(&finding.scenario));
            Some(own.map(ToString::to_string).collect::<String>()).filter(|text| !text.is_empty())
        };
        let scenario = |Coverage { name, runs, failed, .. }: &Coverage| {
            let elsewhere =
                || format!("{failed} of {runs} runs went wrong; see the other failures");
            let outcome = match (failed, runs) {
                (1.., _) if !report.findings.is_empty() => {
                    Some(("failure", findings(&|of| of == name).unwrap_or_else(elsewhere)))
                }
                (_, 0) => Some(("skipped", "unsupported".to_owned())),
                _ => None,
            };
            Test { name: name.clone(), outcome }
        };
        let unplaced = findings(&|of| report.scenarios.iter().all(|scenario| scenario.name != of));
        let outcome = match report.conformance() {
            Status::Inconclusive => Some(("error", report.notes.join("\n"))),
            _ => unplaced.map(|text| ("failure", text)),
        };
        let session = Test { name: "the session".to_owned(), outcome };
        report.scenarios.iter().map(scenario).chain([session]).collect()
    }

    fn guarantees(&self) -> Vec<Test> {
        let test = |check: &crate::engine::Check| {
            let element = match check.verdict {
                Verdict::Holds => None,
                Verdict::Violated => Some("failure"),
                Verdict::Undecided | Verdict::Error => Some("error"),
                Verdict::NotApplicable => Some("skipped"),
            };
            Test {
                name: check.id.clone(),
                outcome: element.map(|name| (name, Detail(check).to_string())),
            }
        };
        self.0.checks.iter().map(test).collect()
    }
}

impl Display for Junit<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"regretcheck\">"
        )?;
        for (answer, tests) in
            [("conformance", self.conformance()), ("guarantees", self.guarantees())]
        {
            let suite = format!("{}.{answer}", self.0.algorithm);
            let [failures, errors, skipped] = ["failure", "error", "skipped"].map(|element| {
                tests
                    .iter()
                    .flat_map(|test| &test.outcome)
                    .filter(|(name, _)| *name == element)
                    .count()
            });
            let counts =
                format!("failures=\"{failures}\" errors=\"{errors}\" skipped=\"{skipped}\"");
            writeln!(out, "  <testsuite name=\"{suite}\" tests=\"{}\" {counts}>", tests.len())?;
            for Test { name, outcome } in &tests {
                write!(out, "    <testcase classname=\"{suite}\" name=\"{}\">", escaped(name))?;
                if let Some((element, text)) = outcome {
                    let message = escaped(text.lines().next().unwrap_or_default());
                    write!(out, "<{element} message=\"{message}\">{}</{element}>", escaped(text))?;
                }
                writeln!(out, "</testcase>")?;
            }
            writeln!(out, "  </testsuite>")?;
        }
        writeln!(out, "</testsuites>")
    }
}
