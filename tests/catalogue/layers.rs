//! Imports run one way.

use std::fs;
use std::path::{Path, PathBuf};

const LAYERS: [&str; 15] = [
    "limits",
    "num",
    "setting",
    "learner",
    "adversary",
    "claim",
    "language",
    "proof",
    "theorems",
    "engine",
    "oracle",
    "io",
    "report",
    "job",
    "cli",
];

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(folder).unwrap_or_else(|cause| panic!("{folder:?}: {cause}"));
    entries.map(|entry| entry.unwrap().path())
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    let within = |path: PathBuf| if path.is_dir() { sources(&path) } else { vec![path] };
    entries(folder).flat_map(within).collect()
}

fn first_name(path: &str) -> &str {
    path.trim_start()
        .split(|symbol: char| !symbol.is_alphanumeric() && symbol != '_')
        .next()
        .unwrap()
}

/// The modules that follow `crate::`, alone or in braces.
fn imported(code: &str) -> Vec<&str> {
    let mut modules = Vec::new();
    for path in code.split("crate::").skip(1) {
        modules.push(first_name(path));
        let mut depth = 0;
        for (at, symbol) in path.char_indices() {
            match symbol {
                '{' => depth += 1,
                '}' => depth -= 1,
                _ => {}
            }
            if depth == 0 {
                break;
            }
            if depth == 1 && matches!(symbol, '{' | ',') {
                modules.push(first_name(&path[at + 1..]));
            }
        }
    }
    modules.retain(|module| !module.is_empty());
    modules
}

#[test]
fn imports_are_seen_in_every_form() {
    let code =
        "use crate::{\n    io::{cli, job},\n    report,\n};\nfn f() { g(crate::num::pi(), x) }";
    assert_eq!(imported(code), ["io", "report", "num"]);
}

#[test]
fn every_folder_is_a_layer() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for folder in entries(&source).filter(|path| path.is_dir()) {
        assert!(LAYERS.iter().any(|layer| folder.ends_with(layer)), "{folder:?} is no layer");
    }
}

#[test]
fn no_layer_imports_a_later_one() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    for (at, layer) in LAYERS.iter().enumerate() {
        let parent = if *layer == "theorems" { root.to_owned() } else { root.join("src") };
        let files = sources(&parent.join(layer));
        assert!(!files.is_empty(), "{layer} has no files");
        for path in files {
            let text = fs::read_to_string(&path).unwrap();
            // Unit tests may borrow a later layer's generators.
            let lines = text.lines().take_while(|line| *line != "mod tests {");
            let code: String = lines.filter(|line| !line.trim().starts_with("//")).collect();
            for module in imported(&code) {
                assert!(!LAYERS[at + 1..].contains(&module), "{path:?} imports {module}");
            }
        }
    }
}

#[test]
fn only_the_ways_into_the_library_ask_for_the_built_in_catalogue() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut asking = Vec::new();
    for path in sources(&source) {
        let text = fs::read_to_string(&path).unwrap();
        let lines = text.lines().take_while(|line| *line != "mod tests {");
        let code: String = lines.filter(|line| !line.trim().starts_with("//")).collect();
        let calls_a_function = code.split("theorems::").skip(1).any(|rest| {
            rest.starts_with("{self") || rest[first_name(rest).len()..].starts_with('(')
        });
        if calls_a_function || code.contains("Catalogue::built_in") {
            asking.push(path.strip_prefix(&source).unwrap().to_owned());
        }
    }
    asking.sort();
    // Two parsers of flags run before there is a job.
    let ways_in =
        ["job/mod.rs", "job/selection.rs", "job/target.rs", "oracle/case.rs", "oracle/plan.rs"];
    assert_eq!(asking, ways_in.map(PathBuf::from));
}
