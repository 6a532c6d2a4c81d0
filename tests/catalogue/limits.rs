//! The manual's page of limits, made from each constant of `src/limits` and its documentation.

use std::fmt::Write;
use std::fs;
use std::path::Path;

const INTRODUCTION: &str = "# Limits

The limits are set far above ordinary use, so that a mistake ends in a quick message and not in a
hang. What happens past one depends on its kind.

- Input that is too large is refused, with exit code 2 and a message that names the limit.
- A check that would need more work or precision than a limit allows is `undecided`, which is no pass.

`.ci/limits` tries inputs on both sides of the main limits, with 1 GiB of memory.
";

/// A constant's value as a reader would write it.
fn spelled(value: &str, is_bytes: bool) -> String {
    let shifts = [("10", "KiB"), ("20", "MiB"), ("30", "GiB")];
    if let Some((count, shift)) = value.split_once(" << ").filter(|_| is_bytes) {
        let unit = shifts.iter().find(|unit| unit.0 == shift).expect("a shift by 10, 20 or 30").1;
        return format!("{count} {unit}");
    }
    let Some((factor, power)) = value.split_once('e') else {
        return value.trim_end_matches(".0").replace('_', ",");
    };
    let raised = |letter| "⁰¹²³⁴⁵⁶⁷⁸⁹⁻".chars().nth("0123456789-".find(letter)?);
    let power: String = power.chars().filter_map(raised).collect();
    if factor == "1" { format!("10{power}") } else { format!("{factor} × 10{power}") }
}

fn section(source: &str) -> String {
    let title = source.lines().find_map(|line| line.strip_prefix("//! Limits on "));
    let title = title.expect("a file of limits starts with \"Limits on\"").trim_end_matches('.');
    let (initial, rest) = title.split_at(1);
    let mut section =
        format!("\n## {}{rest}\n\n| What | Limit |\n|---|---|\n", initial.to_uppercase());
    let mut words = Vec::new();
    for line in source.lines() {
        words.extend(line.strip_prefix("/// "));
        let Some((_, values)) = line.split_once(" = ").filter(|_| line.contains("const ")) else {
            continue;
        };
        let what = std::mem::take(&mut words).join(" ");
        let values = values.trim_matches(['(', ')', ';']).split(", ");
        let values: Vec<_> = values.map(|value| spelled(value, what.contains("ytes"))).collect();
        writeln!(section, "| {} | {} |", what.trim_end_matches('.'), values.join("; ")).unwrap();
    }
    section
}

pub fn page() -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/limits");
    let mut files: Vec<_> =
        fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect();
    files
        .sort_by_key(|path| (!path.ends_with("input.rs"), !path.ends_with("mod.rs"), path.clone()));
    let sections = files.iter().map(|path| section(&fs::read_to_string(path).unwrap()));
    INTRODUCTION.to_owned() + &sections.collect::<String>()
}
