//! Files that earlier releases wrote. They are never edited.

use serde_json::Value;

use crate::regretcheck;

#[test]
fn a_witness_of_format_1_replays() {
    let report = regretcheck("replay tests/fixtures/format-1/witness.json --json", "").json();
    let check = &report["checks"][0];
    assert_eq!(check["verdict"], "holds");
    // The regret is 1/2 after the first round, and then falls to 1/(1 + e^−½) − 1/2.
    assert_eq!((&check["round"], &check["lhs"]["lo"]), (&1.into(), &"0.5".into()));
}

#[test]
fn a_witness_of_format_2_replays() {
    let report = regretcheck("replay tests/fixtures/format-2/witness.json --json", "").json();
    // At η = ln 2 a pair of turns costs 1/2 + 2/3, and the streak then costs 1/2 + 1/3.
    let check = &report["checks"][0];
    assert_eq!(check["round"], 8);
    assert!(check["lhs"]["lo"].as_str().unwrap().starts_with("1.33333333333"), "{check}");
}

#[test]
fn phases_that_stand_for_too_many_rounds_are_refused() {
    let text = stored("tests/fixtures/format-2/witness.json").to_string();
    let huge = text.replace(r#""repeats":3"#, r#""repeats":3000000000"#);
    regretcheck("replay -", &huge).assert_refused(&["phases stand for more than"]);
}

#[test]
fn shards_of_format_1_merge() {
    let shard = |index| format!("tests/fixtures/format-1/verify-shard-{index}.json");
    let whole = regretcheck(&format!("merge {} {} --json", shard(1), shard(2)), "").json();
    let [first, second] = [1, 2].map(|index| stored(&shard(index)));
    assert_has_keys(&whole["checks"], &second["checks"], "checks");
    let cases = |report: &Value| report["checks"][0]["cases"].as_u64().unwrap();
    assert_eq!(cases(&whole), cases(&first) + cases(&second));
    assert_eq!(whole["checks"][1]["verdict"], "violated");
}

#[test]
fn reports_keep_the_keys_of_format_1() {
    for (name, command) in [
        ("run-hedge", "run hedge examples/forecasts.csv"),
        ("run-perceptron", "run perceptron examples/labelled.libsvm --select"),
        ("run-exp3", "run exp3 examples/losses.csv"),
        ("game", "game examples/game.csv --play 10"),
        ("hunt", "hunt hedge --bound 0 --cases 50 --rounds 5"),
        ("audit", "audit hedge tests/fixtures/format-1/log.csv --prediction mine --eta 1"),
        ("explain", "explain no-free-lunch"),
    ] {
        let old = stored(&format!("tests/fixtures/format-1/reports/{name}.json"));
        assert_eq!(old["format"], 1, "{name}");
        assert_has_keys(&regretcheck(&format!("{command} --json"), "").json(), &old, name);
    }
}

#[test]
#[should_panic(expected = "report.checks.id is gone")]
fn a_lost_key_is_noticed() {
    let with = |key: &str| serde_json::json!({"checks": [{key: 1}]});
    assert_has_keys(&with("name"), &with("id"), "report");
}

fn stored(path: &str) -> Value {
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    std::fs::read_to_string(path).unwrap().parse().unwrap()
}

/// Every key of the old report is in the new one, with a value of the same type.
fn assert_has_keys(new: &Value, old: &Value, path: &str) {
    let is_alike = std::mem::discriminant(new) == std::mem::discriminant(old);
    assert!(is_alike || old.is_null(), "{path} was {old} and is {new}");
    for (key, old) in old.as_object().into_iter().flatten() {
        let path = format!("{path}.{key}");
        assert_has_keys(new.get(key).unwrap_or_else(|| panic!("{path} is gone")), old, &path);
    }
    if let Some(old) = old.get(0) {
        assert_has_keys(&new[0], old, path);
    }
}
