//! Real forecasts against an 80-digit reference. `REGRETCHECK_DATA` names the folder.

use std::path::PathBuf;

use regretcheck::engine::Status;
use regretcheck::engine::experts::run;
use regretcheck::io::{Columns, Forecasts, Source};
use regretcheck::setting::experts::{Loss, Setup};

use crate::{greedy, hedge, polynomial};

#[test]
#[ignore = "needs REGRETCHECK_DATA"]
fn the_reference_figures_are_reproduced_to_twelve_digits() {
    let (polls, absolute, square) = (("polls.csv", 0, 100), Loss::Absolute, Loss::Square);
    let table = [
        (polls, hedge("tuned"), absolute, "-5.114173836819670", "41.30662872851492"),
        (polls, hedge("anytime"), absolute, "-5.406509862851990", "41.30662872851492"),
        (polls, hedge("small-loss"), absolute, "-4.741175586098398", "41.60245958903433"),
        (polls, hedge("1/2"), square, "-0.1383172889449616", "40.96141799227584"),
        (polls, greedy("2"), square, "-0.1440020190195606", "41.31701533623124"),
        (polls, polynomial("2"), square, "-0.09064727140260615", "40.7948494"),
        (polls, polynomial("3"), square, "-0.09063419605986467", "40.7948494"),
        (
            ("load_weekly.csv", 30_000, 90_000),
            hedge("tuned"),
            absolute,
            "0.02997168700561245",
            "59982.33047179910",
        ),
        (
            ("load_daily.csv", 0, 150_000),
            hedge("anytime"),
            absolute,
            "-0.3363775395651898",
            "51674.65047528025",
        ),
    ];
    let folder = PathBuf::from(std::env::var_os("REGRETCHECK_DATA").unwrap());
    for ((file, lo, hi), algorithm, loss, regret, prediction) in table {
        let mut columns = Columns::default();
        if file == "polls.csv" {
            columns.outcome = Some("five_thirty_eight".into());
            columns.ignore = vec!["ordinal_date".into()];
        }
        let forecasts =
            Forecasts::open(Source::open(&folder.join(file)).unwrap(), &columns).unwrap();
        let mut setup = Setup::new(algorithm, forecasts.experts().len(), loss);
        setup.range = format!("{lo}:{hi}").parse().ok();
        let run = run(&setup, &forecasts, &()).unwrap();
        assert_eq!(Status::of(&run.checks), Status::Passed);

        let last = run.last_prediction.unwrap();
        for (found, expected, unit) in [(run.regret, regret, 1), (last, prediction, hi - lo)] {
            let error = found.approx() / expected.parse::<f64>().unwrap() - 1.0;
            println!(
                "{file} {setup}: relative error {error:.1e}, width {:.1e}",
                found.width() / f64::from(unit)
            );
            assert!(error.abs() < 1e-12, "{file} {setup}: {found} for {expected}");
            assert!(found.width() < 1e-9 * f64::from(unit), "{file} {setup}: {found}");
        }
    }
}
