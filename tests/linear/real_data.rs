//! Public data sets, against counts from independent implementations.

use std::path::Path;

use serde_json::Value;

use super::bounds::{judged, rhs};

fn report(arguments: &str, name: &str, comparator: &str) -> Value {
    let path = Path::new(&std::env::var("REGRETCHECK_DATA").unwrap()).join(name);
    judged(arguments, &std::fs::read_to_string(path).unwrap(), comparator)
}

#[test]
#[ignore = "needs REGRETCHECK_DATA"]
fn mistakes_in_one_pass() {
    let classifiers = [
        "perceptron",
        "perceptron --tie plus",
        "perceptron --tie minus",
        "perceptron --intercept",
        "p-norm --p 4",
        "winnow --eta 1/4 --signed",
        "kernel-perceptron --kernel poly:2",
        "kernel-perceptron --kernel gaussian:1/2",
    ];
    for (name, expected) in [
        ("wdbc.csv", &[168, 168, 172, 168, 215][..]),
        ("phishing.csv", &[289, 269, 284, 217, 271, 287]),
        ("heart_scale.libsvm", &[71, 66, 71, 69, 76, 73, 76, 75]),
        ("mushrooms.libsvm", &[55, 57, 60, 61, 48, 43]),
    ] {
        for (arguments, mistakes) in classifiers.iter().zip(expected) {
            // A given comparator spares the search.
            assert_eq!(
                report(arguments, name, "1:1")["mistakes"],
                *mistakes,
                "{name}: {arguments}"
            );
        }
    }
}

#[test]
#[ignore = "needs REGRETCHECK_DATA"]
fn the_search_matches_known_comparators() {
    let heart = report("perceptron", "heart_scale.libsvm", "");
    assert!((rhs(&heart, "perceptron-mistakes") / 147.39 - 1.0).abs() < 1e-3);
    let iris = report("perceptron --positive 0 --intercept", "iris.csv", "");
    assert_eq!(iris["mistakes"], 2);
    assert!((rhs(&iris, "perceptron-convergence") / 221.784 - 1.0).abs() < 1e-3);
}
