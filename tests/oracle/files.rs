//! The commands on users' theorem files: their claims' ids, JUnit, and claims that never apply.

use quick_xml::events::Event;
use serde_json::Value;
use tempfile::TempDir;

use crate::tool::{BINARY, tool};

fn written(folder: &TempDir, name: &str, text: &str) -> String {
    let path = folder.path().join(name);
    std::fs::write(&path, text.replace("; ", "\n")).unwrap();
    path.to_str().unwrap().to_owned()
}

#[test]
fn a_claim_may_have_the_id_of_another_kind_of_witness() {
    let folder = TempDir::new().unwrap();
    for id in ["conformance", "conjecture"] {
        for text in [
            "play ones; claim ID: regret <= 1",
            "setting lemma; for x in [0,1]; claim ID: x <= 1/2",
        ] {
            let path = written(&folder, "mine.regret", &text.replace("ID", id));
            let report = tool("hunt --cases 200 --json", &[&path], "").report(1);
            let witness = report["witness"].to_string();
            let check = &tool("replay - --json", &[], &witness).report(1)["checks"][0];
            assert_eq!((&check["id"], &check["verdict"]), (&id.into(), &"violated".into()));
            assert!(tool("show -", &[], &witness).stdout.contains("violated"), "{id}");
        }
    }
}

#[test]
fn junit_keeps_a_name_as_text_and_skips_what_is_untested() {
    let folder = TempDir::new().unwrap();
    let path =
        written(&folder, "R&D's.regret", "setting convex; domain free; play -G; claim t >= 0");
    let junit = written(&folder, "junit.xml", "");
    let rest = [&path, "--junit", &junit, "--", BINARY, "serve", &path];
    let report = tool("conform --quick --json", &rest, "").report(0);

    let xml = std::fs::read_to_string(junit).unwrap();
    let mut reader = quick_xml::Reader::from_str(&xml);
    let (mut names, mut skipped) = (Vec::new(), Vec::<Value>::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) | Event::Empty(tag) => match tag.try_get_attribute("name").unwrap() {
                Some(name) => {
                    names.push(quick_xml::escape::unescape(&name.value).unwrap().into_owned())
                }
                None => skipped.push(names.last().unwrap().as_str().into()),
            },
            Event::Eof => break,
            _ => {}
        }
    }
    assert_eq!(names[1], "R&D's.conformance");
    assert!(skipped.contains(&"long run".into()) && Value::from(skipped) == report["untested"]);
    assert_eq!(xml.matches("<skipped").count(), report["untested"].as_array().unwrap().len());
}

#[test]
fn an_audit_passes_only_if_each_of_the_users_claims_is_judged() {
    let folder = TempDir::new().unwrap();
    let log = "a,b,y,p\n0,1,0,0.500000\n0.25,0.75,1,0.500000\n0,0.5,1,0.250000\n";
    for (text, code) in [
        ("play ones; claim t <= 5", 0),
        ("play ones; claim t <= 5; claim t <= 5 when t > 9", 3),
        ("play ones; claim t <= 5; claim sqrt(1 - t) <= 5", 3),
        ("play ones * sqrt(5/2 - t); claim t <= 5", 2),
    ] {
        let path = written(&folder, "mine.regret", text);
        let ended = tool("audit --prediction p", &[&path, "-"], log);
        assert_eq!(ended.code, Some(code), "{text}: {}{}", ended.stdout, ended.stderr);
    }
}
