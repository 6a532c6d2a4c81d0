//! The learners on other people's data. `REGRETCHECK_DATA` names the folder.

use regretcheck::num::{Number, Quantity};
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

/// The expected figures are from a reference with 80 digits.
#[test]
#[ignore = "needs REGRETCHECK_DATA"]
fn the_forecasters_of_the_slides_reproduce_twelve_digits() {
    let polls =
        ("polls.csv", "--outcome five_thirty_eight --ignore ordinal_date --range 0:100", 100.0);
    let weekly = ("load_weekly.csv", "--range 30000:90000", 60_000.0);
    let daily = ("load_daily.csv", "--range 0:150000", 150_000.0);
    for ((file, flags, unit), learner, regret, prediction) in [
        (polls, "hedge --eta tuned", "-5.114173836819670", "41.30662872851492"),
        (polls, "hedge --eta anytime", "-5.406509862851990", "41.30662872851492"),
        (polls, "hedge --eta small-loss", "-4.741175586098398", "41.60245958903433"),
        (polls, "hedge --eta 1/2 --loss square", "-0.1383172889449616", "40.96141799227584"),
        (polls, "greedy --eta 2 --loss square", "-0.1440020190195606", "41.31701533623124"),
        (polls, "polynomial --p 2 --loss square", "-0.09064727140260615", "40.7948494"),
        (polls, "polynomial --p 3 --loss square", "-0.09063419605986467", "40.7948494"),
        (weekly, "hedge --eta tuned", "0.02997168700561245", "59982.33047179910"),
        (daily, "hedge --eta anytime", "-0.3363775395651898", "51674.65047528025"),
    ] {
        let report = report(&format!("run {learner} {flags}"), file);
        let checks = report["checks"].as_array().unwrap();
        assert!(
            !checks.is_empty() && checks.iter().all(|check| check["verdict"] == "holds"),
            "{report}"
        );
        for (key, expected, unit) in
            [("regret", regret, 1.0), ("last_prediction", prediction, unit)]
        {
            let found: Quantity = serde_json::from_value(report[key].clone()).unwrap();
            let error = found.approx() / expected.parse::<f64>().unwrap() - 1.0;
            assert!(error.abs() < 1e-12, "{file}, {learner}: {found} for {expected}");
            assert!(found.width() < 1e-9 * unit, "{file}, {learner}: {found}");
        }
    }
}
