//! Embeds the stored witnesses and certificates, so that an installed `verify` checks them too.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    embed("witnesses")?;
    embed("certificates")
}

/// Writes a table of the names and the texts of the JSON files in this folder of `theorems`.
fn embed(folder: &str) -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=theorems/{folder}");
    let mut names = Vec::new();
    for file in fs::read_dir(format!("theorems/{folder}"))? {
        let name = file?.file_name().to_string_lossy().into_owned();
        names.extend(name.strip_suffix(".json").map(str::to_owned));
    }
    names.sort();
    let mut table = String::new();
    for name in names {
        let path = format!("/theorems/{folder}/{name}.json");
        writeln!(
            table,
            "({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {path:?}))),"
        )?;
    }
    fs::write(
        Path::new(&env::var("OUT_DIR")?).join(format!("{folder}.rs")),
        format!("&[{table}]"),
    )?;
    Ok(())
}
