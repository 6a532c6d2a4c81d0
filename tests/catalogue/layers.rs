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

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

#[test]
fn no_layer_imports_a_later_one() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    for (at, layer) in LAYERS.iter().enumerate() {
        let files = sources(&if *layer == "theorems" {
            root.join(layer)
        } else {
            root.join("src").join(layer)
        });
        for path in files {
            let text = fs::read_to_string(&path).unwrap();
            // Unit tests may borrow a later layer's generators.
            let lines = text.lines().take_while(|line| *line != "mod tests {");
            let code: String = lines.filter(|line| !line.trim().starts_with("//")).collect();
            for later in &LAYERS[at + 1..] {
                assert!(!code.contains(&format!("crate::{later}")), "{path:?} imports {later}");
            }
        }
    }
}
