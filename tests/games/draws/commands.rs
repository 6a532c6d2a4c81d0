use std::path::Path;

use super::text;

/// The exit code and all that is printed, for arguments that are split at spaces.
fn regretcheck(folder: &Path, arguments: &str) -> (i32, String) {
    let mut command = assert_cmd::cargo::cargo_bin_cmd!("regretcheck");
    let output = command.current_dir(folder).args(arguments.split(' ')).output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code().unwrap(), printed)
}

fn folder_with(lines: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("mine.regret"), text(lines)).unwrap();
    folder
}

#[test]
fn a_statistical_counterexample_is_not_called_certified() {
    let folder = folder_with("play ones; claim loss <= 5 when t >= 14 with probability 0.9");
    let hunt = "hunt mine.regret --cases 40 --rounds 20 --out found.json --report page.html";
    for command in [hunt, "replay found.json --report page.html"] {
        let (code, printed) = regretcheck(folder.path(), command);
        let page = std::fs::read_to_string(folder.path().join("page.html")).unwrap();
        assert_eq!(code, 1, "{printed}");
        for report in [printed, page] {
            assert!(report.contains("statistical counterexample") && report.contains("10⁻⁶"));
            assert!(!report.to_lowercase().contains("certified"), "{report}");
        }
    }
}

#[test]
fn a_parameter_that_is_no_probability_is_an_error_in_the_file() {
    let folder =
        folder_with("param p in [90, 99] default 95; play ones; claim h <= 1 with probability p");
    std::fs::write(folder.path().join("rows.csv"), "1,1\n".repeat(13)).unwrap();
    for command in ["run mine.regret rows.csv", "hunt mine.regret --cases 20", "verify mine.regret"]
    {
        let (code, printed) = regretcheck(folder.path(), command);
        assert!(code == 2 && printed.contains("[0, 1]"), "{command}: {printed}");
    }
}
