//! Public data sets, against counts from independent implementations.

use std::path::Path;

use regretcheck::engine::linear::assess;
use regretcheck::io::{Columns, Dataset, Source};
use regretcheck::learner::linear::Run;
use regretcheck::setting::linear::*;

use super::bounds::rhs;
use super::{kernel, p_norm, winnow};

fn load(name: &str, positive: Option<&str>) -> Sequence {
    let path = Path::new(&std::env::var("REGRETCHECK_DATA").unwrap()).join(name);
    let data = Dataset::read(Source::open(&path).unwrap(), &Columns::default(), positive).unwrap();
    Sequence::new(Setup::new(Algorithm::Perceptron, data.size), data.examples)
}

fn mistakes(case: &Sequence, change: impl Fn(&mut Setup)) -> usize {
    let mut case = case.clone();
    change(&mut case.setup);
    Run::certified(&case).unwrap().mistakes().len()
}

#[test]
#[ignore = "needs REGRETCHECK_DATA"]
fn mistakes_in_one_pass() {
    for (name, expected) in [
        ("wdbc.csv", &[168, 168, 172, 168, 215][..]),
        ("phishing.csv", &[289, 269, 284, 217, 271, 287]),
        ("heart_scale.libsvm", &[71, 66, 71, 69, 76, 73, 76, 75]),
        ("mushrooms.libsvm", &[55, 57, 60, 61, 48, 43]),
    ] {
        let changes: [fn(&mut Setup); 8] = [
            |_| (),
            |setup| setup.tie = Tie::Plus,
            |setup| setup.tie = Tie::Minus,
            |setup| setup.intercept = true,
            |setup| setup.algorithm = p_norm("4"),
            |setup| (setup.algorithm, setup.signed) = (winnow("1/4"), true),
            |setup| setup.algorithm = kernel("poly:2"),
            |setup| setup.algorithm = kernel("gaussian:1/2"),
        ];
        let case = load(name, None);
        let found: Vec<usize> =
            changes[..expected.len()].iter().map(|change| mistakes(&case, change)).collect();
        assert_eq!(found, expected, "{name}");
    }
}

#[test]
#[ignore = "needs REGRETCHECK_DATA"]
fn the_search_matches_known_comparators() {
    let heart = assess(load("heart_scale.libsvm", None)).unwrap();
    assert!((rhs(&heart.bounds, "perceptron-mistakes") / 147.39 - 1.0).abs() < 1e-3);
    let mut iris = load("iris.csv", Some("0"));
    iris.setup.intercept = true;
    let iris = assess(iris).unwrap();
    assert_eq!(iris.run.mistakes().len(), 2);
    assert!((rhs(&iris.bounds, "perceptron-convergence") / 221.784 - 1.0).abs() < 1e-3);
}
