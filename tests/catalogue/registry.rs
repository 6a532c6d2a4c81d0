use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use regretcheck::claim::{Scope, Verdict};
use regretcheck::theorems::{self, UNCHECKED};

fn folder(name: &str) -> impl Iterator<Item = std::path::PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(name);
    fs::read_dir(path).unwrap().map(|file| file.unwrap().path())
}

#[test]
fn every_claim_has_its_own_id_file_and_words() {
    let mut ids: BTreeSet<_> = UNCHECKED.iter().map(|claim| claim.id).collect();
    for group in theorems::slide_groups() {
        let files: Vec<_> = folder(&format!("theorems/{}", group.name)).collect();
        for statement in group.entries.iter().map(|entry| entry.about()) {
            let id = statement.id;
            assert!(ids.insert(id), "{id} is listed twice");
            // The claims about the forms of one learner share the file that is named after it.
            let is_form = ["label-efficient", "partial-monitoring"].contains(&statement.learner);
            let stem = if is_form { statement.learner } else { id };
            let names = [format!("{id}.regret"), format!("{}.rs", stem.replace('-', "_"))];
            let own = files.iter().filter(|path| names.iter().any(|name| path.ends_with(name)));
            assert_eq!(own.count(), 1, "{id} needs one file");
            let words =
                [statement.source, statement.citation, statement.hypotheses, statement.claim];
            assert!(words.iter().all(|text| !text.is_empty()), "{id} lacks words");
        }
    }
}

#[test]
fn stored_witnesses_replay_to_the_expected_verdict() {
    for path in folder("theorems/witnesses") {
        let text = fs::read_to_string(&path).unwrap();
        let trial = theorems::read_witness(&text).unwrap_or_else(|e| panic!("{path:?}: {e}"));
        let statement = trial.statement();
        assert!(
            theorems::witnesses(statement.id).any(|stored| stored == text),
            "{path:?} is misnamed"
        );
        assert_eq!(trial.decide(&Scope::default()).verdict, statement.expected(), "{path:?}");
    }
}

/// `UPDATE_DOCS=1` rewrites those that are not.
#[test]
fn long_witnesses_are_stored_compactly() {
    for path in folder("theorems/witnesses") {
        let text = fs::read_to_string(&path).unwrap();
        let compact = format!("{}\n", theorems::read_witness(&text).unwrap().witness().compact());
        if text.len() > 2_000 && 2 * compact.len() < text.len() {
            assert!(std::env::var_os("UPDATE_DOCS").is_some(), "{path:?} can be stored compactly");
            fs::write(&path, compact).unwrap();
        }
    }
}

#[test]
fn an_unknown_id_suggests_the_nearest() {
    let message = theorems::find("hoefding").err().unwrap().to_string();
    assert!(message.contains("did you mean hoeffding-regret"), "{message}");
    assert_eq!(theorems::find(" Blackwell").unwrap().about().expected(), Verdict::Holds);
}
