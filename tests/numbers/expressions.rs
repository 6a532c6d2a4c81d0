//! The expression language.

use regretcheck::num::{Expr, Field, Interval, Precise};

use crate::{number, value};

#[test]
fn operators_bind_as_on_paper() {
    for (formula, expected) in [
        ("1 + 2 * 3", "7"),
        ("(1 + 2) * 3", "9"),
        ("10 - 3 - 2", "5"),
        ("12 / 3 / 2", "2"),
        ("-2^2", "-4"),
        ("2^3^2", "512"),
        ("2**-1 * 4", "2"),
        ("--+1", "1"),
        ("1.5e1 + .5 + 2. + 1E-1", "17.6"),
        ("min(3, 1, 2) + max (3, 5, 4)", "6"),
        ("exp(ln(sqrt(49)))", "7"),
        ("3² · √4 − log(1)", "18"),
        ("abs(-2) + sign(-3) + floor(-1/2) + pos(-4)", "0"),
        ("if(1 < 2 <= 2 and (1 = 2 or 1 != 3), 5, ln(0))", "5"),
        ("if(1 > 2 and ln(0) > 0, 5, 6)", "6"),
        ("1 / (1 + 1/0)", "0"),
        ("min(1/2, sqrt(2/0))", "1/2"),
    ] {
        assert_eq!(value::<Precise>(formula).to_number(), Some(number(expected)), "{formula}");
    }
    assert_eq!(value::<f64>("e"), std::f64::consts::E);
}

#[test]
fn a_fault_is_marked_where_it_stands() {
    for (formula, message, column) in [
        ("", "expected a number, a name or '('", 0),
        ("1 + ", "expected a number, a name or '('", 3),
        ("2n", "expected an operator such as '*'", 1),
        ("η + (1", "expected an operator or ')'", 6),
        ("1 + sqr(2)", "unknown function 'sqr'; did you mean 'sqrt'?", 4),
        ("n(n + 1)", "unknown function 'n'; a product is written n * (…)", 0),
        ("1 + (n < 2)", "a condition has no value; write if(…, 1, 0)", 4),
        ("if(n, 1, 2)", "expected a comparison such as '<='", 4),
        ("sqrt 2", "expected '(' after sqrt", 5),
        ("ln(1, 2)", "ln takes one argument", 0),
        ("min(1)", "min takes two or more arguments", 0),
        ("1e9999", "this number has an exponent beyond the limit of ±1000", 0),
    ] {
        let expected = format!("{message}\n  {}\n  {}^", formula.trim(), " ".repeat(column));
        assert_eq!(formula.parse::<Expr>().unwrap_err().to_string(), expected);
    }
    assert!(!"1\u{1b}[2J".parse::<Expr>().unwrap_err().to_string().contains('\u{1b}'));
}

#[test]
fn length_and_nesting_are_limited() {
    let refusal = |text: String| text.parse::<Expr>().err().map(|error| error.to_string());
    for (open, close) in
        [("(", ")"), ("-", ""), ("+", ""), ("1^", ""), ("ln(", ")"), ("min(1,", ")")]
    {
        let nested = |depth| format!("{}1{}", open.repeat(depth), close.repeat(depth));
        assert_eq!(refusal(nested(32)), None);
        assert!(refusal(nested(33)).unwrap().starts_with("nested deeper"), "{open}");
    }
    assert_eq!(refusal("1+".repeat(499) + "10"), None);
    assert!(refusal("1+".repeat(500) + "1").unwrap().starts_with("longer than the limit"));
}

#[test]
fn variables_are_looked_up_and_checked() {
    let formula: Expr = "n / L_2".parse().unwrap();
    assert_eq!(formula.evaluate(&|name| Some(if name == "n" { 6.0 } else { 4.0 })), Ok(1.5));
    assert_eq!(["n", "L_2", "N"].map(|name| formula.uses(name)), [true, true, false]);
    assert_eq!(formula.allow_only(&["L_2", "n"]), Ok(()));
    let refusal = |names| formula.allow_only(names).unwrap_err().to_string();
    assert!(
        refusal(&["n", "t"]).starts_with("unknown variable 'L_2'; the variables here are n, t")
    );
    assert!(refusal(&[]).starts_with("unknown variable 'n'; no variables are known here"));
}

#[test]
fn an_expression_is_stored_as_written() {
    let formula: Expr = serde_json::from_str(r#"" sqrt(2 / n) ""#).unwrap();
    assert_eq!(serde_json::to_string(&formula).unwrap(), r#""sqrt(2 / n)""#);
    assert_eq!(formula, "sqrt(2/n)".parse().unwrap());
    assert_ne!(formula, "sqrt(2/N)".parse().unwrap());
    assert_eq!(Expr::from(number("-2/6")).to_string(), "-1/3");
}

#[test]
fn a_value_beyond_doubles_is_still_a_value() {
    assert_eq!(value::<f64>("18 - exp(9^3) * 0"), 18.0);
    for formula in ["-1e400", "20 - exp(10^3)"] {
        let steered = value::<f64>(formula);
        assert!(steered.is_finite() && steered < -1e300, "{formula}");
        assert!(value::<Interval>(formula).is_negative(), "{formula}");
    }
}

#[test]
fn an_open_condition_encloses_both_branches() {
    let either = value::<Interval>("if(sqrt(2)^2 < 2, 1, 3)");
    assert_eq!((either.lo(), either.hi()), (1.0, 3.0));
    assert_eq!(value::<Precise>("if(sqrt(2)^2 < 2, 1, 3)").to_number(), Some(number("3")));
    for formula in ["if(1 / (sqrt(2)^2 - 2) < 2, 1, 3)", "if(sqrt(2)^2 < 2, 1, ln(0))"] {
        assert_eq!(value::<Interval>(formula).sign(), None, "{formula}");
    }
}

#[test]
fn greek_letters_are_their_latin_names() {
    let formula: Expr = "η₀ * Δ * π".parse().unwrap();
    let lookup = |name: &str| ["eta0", "Delta"].contains(&name).then_some(1.0);
    assert_eq!(formula.evaluate(&lookup), Ok(std::f64::consts::PI));
}

#[test]
fn formulas_are_equal_up_to_spelling() {
    let parsed = |text: &str| text.parse::<Expr>().unwrap();
    assert_eq!(parsed("sqrt(((2*ln(N))/n))"), parsed("sqrt(2 * log(N) / n)"));
    for (left, right) in [
        ("a - (b - c)", "a - b - c"),
        ("min(a, max(b, c))", "min(max(a, b, c))"),
        ("-a^2", "(-a)^2"),
    ] {
        assert_ne!(parsed(left), parsed(right));
    }
}
