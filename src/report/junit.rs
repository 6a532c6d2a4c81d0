//! A report on a subject as JUnit XML: a test for each scenario and for each bound.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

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

/// Text without colours, and with the characters that XML forbids spelled out.
fn printable(text: &str) -> String {
    let spelled = |letter: char| match letter {
        '\n' | '\t' | ' '..='\u{fffd}' | '\u{10000}'.. => letter.to_string(),
        _ => letter.escape_debug().to_string(),
    };
    anstream::adapter::strip_str(text).flat_map(str::chars).map(spelled).collect()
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
        let is_unlisted = |name: &&String| report.scenarios.iter().all(|one| one.name != **name);
        let untested = report.untested.iter().filter(is_unlisted).map(|name| Test {
            name: name.clone(),
            outcome: Some(("skipped", "untested".to_owned())),
        });
        report.scenarios.iter().map(scenario).chain(untested).chain([session]).collect()
    }

    fn guarantees(&self) -> Vec<Test> {
        let test = |check: &crate::engine::Check| {
            let element = match check.verdict {
                Verdict::Holds => None,
                Verdict::Violated => Some("failure"),
                Verdict::Undecided | Verdict::Error => Some("error"),
                Verdict::NotApplicable if self.0.unjudged.contains(&check.id) => Some("error"),
                Verdict::NotApplicable => Some("skipped"),
            };
            Test {
                name: check.id.clone(),
                outcome: element.map(|name| (name, Detail(check).to_string())),
            }
        };
        let is_unlisted = |id: &&String| self.0.checks.iter().all(|check| check.id != **id);
        let unjudged = self.0.unjudged.iter().filter(is_unlisted).map(|id| Test {
            name: id.clone(),
            outcome: Some(("error", "it never applied".to_owned())),
        });
        self.0.checks.iter().map(test).chain(unjudged).collect()
    }

    /// The text of the file.
    pub(crate) fn xml(&self) -> io::Result<String> {
        let mut writer = Writer::new_with_indent(Vec::new(), ' ', 2);
        writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        let suites = writer.create_element("testsuites").with_attribute(("name", "regretcheck"));
        suites.write_inner_content(|writer| {
            let algorithm = self.0.algorithm;
            write_suite(writer, &format!("{algorithm}.conformance"), &self.conformance())?;
            write_suite(writer, &format!("{algorithm}.guarantees"), &self.guarantees())
        })?;
        String::from_utf8(writer.into_inner()).map(|xml| xml + "\n").map_err(io::Error::other)
    }
}

fn write_suite(writer: &mut Writer<Vec<u8>>, name: &str, tests: &[Test]) -> io::Result<()> {
    let name = printable(name);
    let count = |element: &str| {
        let outcomes = tests.iter().flat_map(|test| &test.outcome);
        outcomes.filter(|(own, _)| *own == element).count().to_string()
    };
    let suite = writer.create_element("testsuite").with_attributes([
        ("name", name.as_str()),
        ("tests", &tests.len().to_string()),
        ("failures", &count("failure")),
        ("errors", &count("error")),
        ("skipped", &count("skipped")),
    ]);
    suite.write_inner_content(|writer| {
        tests.iter().try_for_each(|test| write_test(writer, &name, test))
    })?;
    Ok(())
}

fn write_test(writer: &mut Writer<Vec<u8>>, suite: &str, test: &Test) -> io::Result<()> {
    let name = printable(&test.name);
    let case =
        writer.create_element("testcase").with_attributes([("classname", suite), ("name", &name)]);
    let Some((element, text)) = &test.outcome else { return case.write_empty().map(drop) };
    let text = printable(text);
    let message = text.lines().next().unwrap_or_default();
    case.write_inner_content(|writer| {
        let outcome = writer.create_element(*element).with_attribute(("message", message));
        outcome.write_text_content(BytesText::new(&text)).map(drop)
    })?;
    Ok(())
}
