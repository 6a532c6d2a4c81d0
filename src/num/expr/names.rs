//! The spelling of names.

use super::syntax::Function;

/// The letters from α to ω. Unicode puts the final sigma among them.
const GREEK: [&str; 25] = [
    "alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa",
    "lambda", "mu", "nu", "xi", "omicron", "pi", "rho", "sigma", "sigma", "tau", "upsilon", "phi",
    "chi", "psi", "omega",
];

/// The name with Greek letters and subscripts spelled out: `η₀` is `eta0`, and `Δ` is `Delta`.
pub(crate) fn latin(name: &str) -> String {
    let spell = |letter: char| match letter {
        'α'..='ω' => GREEK[letter as usize - 'α' as usize].to_owned(),
        'Α'..='Ω' => {
            let (initial, rest) = GREEK[letter as usize - 'Α' as usize].split_at(1);
            initial.to_uppercase() + rest
        }
        '₀'..='₉' => (letter as usize - '₀' as usize).to_string(),
        'ϵ' => "epsilon".to_owned(),
        'ϕ' => "phi".to_owned(),
        'ϑ' => "theta".to_owned(),
        'µ' => "mu".to_owned(),
        '∆' => "Delta".to_owned(),
        'ℓ' => "l".to_owned(),
        '∞' => "inf".to_owned(),
        other => other.to_string(),
    };
    name.chars().map(spell).collect()
}

/// "; did you mean 'x'?" for the known name that a slip of the fingers would explain, or nothing.
pub(crate) fn suggestion<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let lowered = name.to_lowercase();
    let distance = |other: &str| strsim::damerau_levenshtein(&lowered, &other.to_lowercase());
    let allowed = (name.chars().count() + 1) / 3;
    let near = known.into_iter().map(|other| (distance(other), other));
    let nearest = near.filter(|(distance, _)| *distance <= allowed).min();
    nearest.map(|(_, other)| format!("; did you mean '{other}'?")).unwrap_or_default()
}

/// What to say of a name that stands before a bracket and is no function.
pub(super) fn unknown_function(name: &str) -> String {
    let mut known = Function::NAMED.map(|(own, _)| own);
    let mut hint = suggestion(name, known);
    if hint.is_empty() && is_letter(name) {
        hint = format!("; a product is written {name} * (…)");
    } else if hint.is_empty() {
        known.sort_by_cached_key(|other| strsim::damerau_levenshtein(name, other));
        hint = format!("; the nearest are {}", known[..3].join(", "));
    }
    format!("unknown function '{name}'{hint}")
}

/// Whether it is one Latin or Greek letter with any subscript, as the name of a variable mostly is.
fn is_letter(name: &str) -> bool {
    let stem = name.split(|c: char| c == '_' || c.is_ascii_digit()).next().unwrap_or_default();
    stem.chars().count() == 1 || GREEK.contains(&stem.to_lowercase().as_str())
}
