//! Generates the catalogue, the errata and the limits.
//! `UPDATE_DOCS=1 cargo test --test catalogue` writes them.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use regretcheck::claim::{Origin, Scope, Statement};
use regretcheck::theorems::{self, GROUPS, UNCHECKED};

const NOTICE: &str =
    "<!-- Generated from the source by `UPDATE_DOCS=1 cargo test --test catalogue`. -->\n";

const CATALOGUE: &str = "# Catalogue

The claims come from a transcription of lecture slides on online learning, and each names its
slide. [Errata](errata.md) lists those that are false as printed.

| Origin | Meaning |
|---|---|
| as printed | The slide's own claim |
| corrected | The slide's claim, with a slip put right |
| made explicit | The slide leaves a constant or a probability open. The constants are this project's |
| extra | Not in the slides |

There are n rounds and N experts or actions. R is the regret, and L* the best expert's loss.
A classifier makes M mistakes, and D is the total hinge loss of a comparator u.
\"Whp\" means with probability at least 1 − δ.
\"Tightest\" is lhs/rhs on the stored witness that `regretcheck explain ID` shows.
";

const ERRATA: &str = "# Errata

These claims are false as the transcription of the slides prints them; the slip may be the
transcription's. `verify` expects to refute each, and `regretcheck explain ID` shows a certified
counterexample.
";

const MISPRINTS: &str = "
## Misprints that need no check

- The lower bound has a stray 1/n, and \"=\" where \"≥\" is meant.
- Consistency is defined with \"lim\" where \"limsup\" is meant.
- The definition of a mixable loss has 1/η for 1/η*.
- One regret carries the index N for n.
- The p-norm potential lacks its absolute values, and ∇Φ₂(R) is 2R.
- Winnow's update uses the previous round's regret where this round's is meant.
";

fn cell(text: &str) -> String {
    text.replace('|', "\\|").replace('*', "\\*")
}

fn words(statement: &Statement) -> String {
    let Statement { hypotheses, claim, note, .. } = statement;
    let claim = format!("{}: **{}**.", cell(hypotheses), cell(claim));
    format!("{claim} {}", cell(note)).trim_end().to_owned()
}

fn tightest(id: &str) -> String {
    let ratio = theorems::tightest(id).and_then(|trial| trial.decide(&Scope::default()).ratio);
    ratio.map(|ratio| format!("{:.3}", (ratio * 1e3).floor() / 1e3)).unwrap_or_default()
}

fn catalogue() -> String {
    let mut page = format!("{NOTICE}{CATALOGUE}");
    for group in GROUPS {
        let header = "| Id | Origin | Slide | Claim | Tightest |\n|---|---|---|---|---|";
        writeln!(page, "\n## {}\n\n{header}", group.title).unwrap();
        let statements = group.entries.iter().map(|entry| entry.about());
        for statement in statements.filter(|statement| statement.origin != Origin::Erratum) {
            let Statement { id, origin, source, .. } = statement;
            let (words, ratio) = (words(&statement), tightest(id));
            writeln!(page, "| `{id}` | {origin} | {source} | {words} | {ratio} |").unwrap();
        }
    }
    page += "\n## Not checkable\n\n| Id | Slide | Claim | Reason |\n|---|---|---|---|\n";
    for Statement { id, source, claim, note, .. } in UNCHECKED {
        writeln!(page, "| `{id}` | {source} | {} | {} |", cell(claim), cell(note)).unwrap();
    }
    page
}

fn errata() -> String {
    let header = "| Id | Slide | As printed, and why it fails |\n|---|---|---|";
    let mut page = format!("{NOTICE}{ERRATA}\n{header}\n");
    let statements = theorems::all().map(|entry| entry.about());
    for statement in statements.filter(|statement| statement.origin == Origin::Erratum) {
        let Statement { id, source, .. } = statement;
        writeln!(page, "| `{id}` | {source} | {} |", words(&statement)).unwrap();
    }
    page + MISPRINTS
}

#[test]
fn the_generated_pages_are_current() {
    for (name, page) in [
        ("catalogue.md", catalogue()),
        ("errata.md", errata()),
        ("limits.md", NOTICE.to_owned() + &crate::limits::page()),
    ] {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(name);
        if env::var_os("UPDATE_DOCS").is_some() {
            fs::write(&path, &page).unwrap();
        }
        let is_current = fs::read_to_string(&path).unwrap() == page;
        assert!(is_current, "docs/{name} is stale: run UPDATE_DOCS=1 cargo test --test catalogue");
    }
}
