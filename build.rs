//! Embeds every file of `theorems/witnesses`, so that an installed `verify` replays them too.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=theorems/witnesses");
    let mut names = Vec::new();
    for file in fs::read_dir("theorems/witnesses")? {
        let name = file?.file_name().to_string_lossy().into_owned();
        names.extend(name.strip_suffix(".json").map(str::to_owned));
    }
    names.sort();
    let mut table = String::new();
    for name in names {
        let path = format!("/theorems/witnesses/{name}.json");
        writeln!(
            table,
            "({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {path:?}))),"
        )?;
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("witnesses.rs"), format!("&[{table}]"))?;
    Ok(())
}
