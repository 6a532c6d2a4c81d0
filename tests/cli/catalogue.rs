use crate::regretcheck;

#[test]
fn list_names_every_claim() {
    let (text, json) = (regretcheck("list", "").out, regretcheck("list --json", "").json());
    for (at, claim) in regretcheck::theorems::all().enumerate() {
        assert!(text.contains(claim.about().id));
        assert_eq!(json["claims"][at]["id"], claim.about().id);
    }
}

#[test]
fn explain_shows_the_hypotheses_and_the_witness() {
    insta::assert_snapshot!(regretcheck("explain taylor-potential-as-printed", "").out);
    regretcheck("explain blakwell", "").assert_refused(&["did you mean blackwell"]);
}

#[test]
fn verify_prints_a_table_without_colour() {
    let output = regretcheck("verify worked-example taylor-potential-as-printed --cases 0", "");
    assert_eq!((output.code, &*output.err), (0, ""));
    insta::assert_snapshot!(output.out);
}

#[test]
fn verify_has_the_keys_of_the_contract() {
    let report = regretcheck("verify hoeffding-regret --seed 9 --cases 30 --json", "").json();
    let check = &report["checks"][0];
    assert_eq!(report["format"], 1);
    assert_eq!(
        [&check["id"], &check["verdict"], &check["expected"]],
        ["hoeffding-regret", "holds", "holds"]
    );
    assert_eq!(check["undecided"], 0);
    assert!(check["cases"].as_u64() > check["vacuous_cases"].as_u64().max(Some(30)));
    assert!((0.9..1.0).contains(&check["ratio"].as_f64().unwrap()));
    assert!(check["lhs"]["hi"].is_string() && check["rhs"]["lo"].is_string());
}

#[test]
fn a_failure_prints_the_round_the_case_and_a_command_that_replays_it() {
    let output = regretcheck("verify exponential-tuned --scale 0.3 --cases 20", "");
    assert_eq!(output.code, 1);
    for part in ["exponential-tuned: violated in round ", "  lhs  ", "  rhs  ", "\"rounds\": ["] {
        assert!(output.out.contains(part), "{}", output.out);
    }
    let command =
        output.out.lines().find_map(|line| line.strip_prefix("  Replay it: regretcheck "));
    let (command, path) = (command.unwrap(), command.unwrap().split(' ').nth(1).unwrap());
    assert_eq!(regretcheck(command, "").code, 1);
    assert_eq!(regretcheck(&format!("replay {path}"), "").code, 0);
    std::fs::remove_file(path).unwrap();
}

#[test]
fn replay_refuses_what_is_no_witness() {
    let witness = |setup: &str, rounds: &str| {
        format!(
            r#"{{"format":1,"claim":"hoeffding-regret","setup":{{"algorithm":"hedge","loss":"linear",{setup}}},"rounds":[{rounds}]}}"#
        )
    };
    let refusals = [
        ("[".repeat(100_000), "not a witness"),
        (r#"{"format":2,"claim":"blackwell"}"#.to_owned(), "format 1, not 2"),
        (witness(r#""size":2"#, r#"{"losses":["0"]}"#), "round 1 has 1 values"),
        (witness(r#""size":2"#, r#"{"losses":["0","1/0"]}"#), "zero"),
        (witness(r#""size":99999999999"#, ""), "from 1 to"),
    ];
    for (text, cause) in refusals {
        regretcheck("replay -", &text).assert_refused(&["standard input", cause]);
    }
    assert_eq!(regretcheck("replay -", &witness(r#""size":2"#, r#"{"losses":["0","2"]}"#)).code, 3);
}
