//! The learners of the theorem files on other people's data. `REGRETCHECK_DATA` names the folder.

use regretcheck::num::Number;
use serde_json::Value;

use crate::regretcheck;

fn report(command: &str, file: &str) -> Value {
    let folder = std::env::var("REGRETCHECK_DATA").unwrap();
    regretcheck(&format!("{command} {folder}/{file} --json"), "").json()
}

#[test]
#[ignore = "needs REGRETCHECK_DATA"]
fn the_reference_figures_are_reproduced_to_eight_digits() {
    for (learner, regret, prediction) in [
        ("adahedge --loss square", 0.00033465359, 60642.686),
        ("ml-poly --loss square --gradient", -0.0024957489, 60716.911),
        ("boa --loss absolute", 0.013387560, 60071.921),
        ("rm-plus --loss absolute", -0.062522039, 60760.458),
        ("fixed-share --set eta=20 --set alpha=1/20 --loss pinball:0.9", 0.10726408, 60620.964),
    ] {
        let report = report(&format!("run {learner} --range 30000:90000"), "load_weekly.csv");
        assert_eq!(report["checks"][0]["verdict"], "holds", "{learner}");
        for (key, expected) in [("regret", regret), ("last_prediction", prediction)] {
            let found: Number = report[key]["lo"].as_str().unwrap().parse().unwrap();
            assert!(
                (found.to_f64() / expected - 1.0f64).abs() < 5e-8,
                "{learner}: {key} is {found}"
            );
        }
    }
}

#[test]
#[ignore = "needs REGRETCHECK_DATA"]
fn rounded_plays_follow_the_learners_on_real_forecasts() {
    for (file, flags) in [
        ("polls.csv", "--outcome five_thirty_eight --ignore ordinal_date --range 0:100"),
        ("load_weekly.csv", "--range 30000:90000"),
        ("load_daily.csv", "--range 0:150000"),
    ] {
        for loss in ["absolute", "square"] {
            let learners = "ml-poly rm-plus fixed-share adahedge boa --set m=3";
            let report = report(&format!("run {learners} --loss {loss} {flags}"), file);
            for run in report["runs"].as_array().unwrap() {
                assert!(run.get("strayed_from").is_none(), "{file}, {loss}: {}", run["setup"]);
                for check in run["checks"].as_array().unwrap() {
                    assert_eq!(check["verdict"], "holds", "{file}, {loss}: {check}");
                }
            }
        }
    }
}

#[test]
#[ignore = "needs REGRETCHECK_DATA"]
fn operas_logs_follow_its_own_rules_and_not_the_papers() {
    let audit = |learner: &str, log: &str| {
        report(
            &format!("audit {learner} --gradient --prediction prediction"),
            &format!("logs/opera_{log}.csv"),
        )
    };
    let shares = "fixed-share --set eta=50 --set alpha=0.05 --loss pinball:0.9";
    assert_eq!(audit(shares, "fs_pinball")["conforms"], true);
    for (paper, log) in [("ml-poly", "mlpol"), ("boa", "boa")] {
        assert_eq!(audit(&format!("opera-{paper} --loss square"), log)["conforms"], true, "{log}");
        let findings = audit(&format!("{paper} --loss square"), log)["findings"].clone();
        assert_eq!(findings[0]["explanation"], format!("opera-{paper}"));
    }
}
