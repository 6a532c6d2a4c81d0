//! Files with many features, of which few occur.

use super::bounds::{find, judged, rhs};

#[test]
fn a_billion_features_cost_nothing() {
    let data = "1 1:1 1000000000:1\n0 500000000:1\n".repeat(20);
    for (arguments, id) in [
        ("perceptron --intercept", "perceptron-convergence"),
        ("winnow --signed", "winnow-tuned"),
        ("p-norm --p 2*ln(d)", "p-norm-mistakes"),
        ("kernel-perceptron", "kernel-mistakes"),
        ("perceptron --bound 2+D+(X*U)^2", "conjecture"),
    ] {
        let report = judged(arguments, &data, "");
        assert_eq!(report["mistakes"], 2, "{arguments}");
        assert_eq!(find(&report, id)["verdict"], "holds", "{arguments}");
    }
}

#[test]
fn each_bound_has_the_value_of_its_formula_at_any_dimension() {
    for d in [7u32, 101, 128, 1_000_000] {
        // The rounds have 1, 4 and 2 non-zeros. u is 2 on a feature of each, and −1 on one that
        // never occurs. Its margins are 2, 1 and −1, so D = 2. X∞ = 1, X₂² = 13/4 and X₃³ = 25/8.
        let data = format!("1 2:1\n1 1:1 2:1/2 3:-1 {d}:1\n-1 2:1/2 4:1\n");
        let near = |arguments, u, id, expected: f64| {
            let found = rhs(&judged(arguments, &data, u), id);
            assert!((found - expected).abs() < 1e-9, "{id} at {d}: {found} for {expected}");
        };
        let polynomial = |a: f64| 2.0 + a * a + a * 2f64.sqrt();
        near(
            "perceptron",
            "2:2 5:-1",
            "perceptron-mistakes",
            polynomial((13.0f64 * 5.0).sqrt() / 2.0),
        );
        let a = 2f64.sqrt() * (25.0f64 / 8.0).cbrt() * (8f64.sqrt() + 1.0).powf(2.0 / 3.0);
        near("p-norm --p 3", "2:2 5:-1", "p-norm-mistakes", polynomial(a));
        let bound = (2.0 + 3.0 * f64::from(d).ln() * 2.0) / 0.25;
        near("winnow --eta 1/2", "2:2 5:1", "winnow-mistakes", bound);
    }
}

#[test]
fn a_claim_that_counts_the_zeros_still_sees_them() {
    let folder = tempfile::tempdir().unwrap();
    for (sum, value) in [
        ("sum(x + 1)", 202.0),
        ("sum(exp(0 * x))", 200.0),
        ("sum(abs(x))", 2.0),
        ("sum(x^0)", 200.0),
        ("sum(x^(t - 1))", 200.0),
        ("dot(x^0, x)", 2.0),
        ("dot(x^0, x^0)", 200.0),
        ("-sum(-(x^0))", 200.0),
        ("sum(u^0)", 200.0),
    ] {
        let path = folder.path().join("zeros.regret");
        let text = format!(
            "setting classifier\nfor x in free\nfor u in free\nlearner perceptron\nclaim c: M <= {sum}"
        );
        std::fs::write(&path, text).unwrap();
        assert_eq!(rhs(&judged(path.to_str().unwrap(), "1 1:1 200:1\n", ""), "c"), value, "{sum}");
    }
}
