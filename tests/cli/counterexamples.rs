//! Compares the report for each pair in `tests/counterexamples/` with the `.out` file beside it.
//!
//! Each pair has one smallest counterexample, apart from its addresses, which are masked. Run the tests
//! with `REFINES_BLESS=1` to write the files anew, and read what changed.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use crate::sandbox::{REFINES, project_file};

#[test]
fn reports_match_their_snapshots() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/counterexamples");
    let files = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
    let pairs: Vec<_> = files.filter(|path| path.extension().is_some_and(|it| it == "ll")).collect();
    assert!(!pairs.is_empty());
    for pair in pairs {
        let mut command = Command::new(REFINES);
        let output =
            command.arg(pair.file_name().unwrap()).arg("--timeout=60").current_dir(&folder).output().unwrap();
        let (report, snapshot) =
            (masked(&String::from_utf8_lossy(&output.stdout)), pair.with_extension("out"));
        assert_eq!(output.status.code(), Some(1), "{}:\n{report}", pair.display());
        if env::var_os("REFINES_BLESS").is_some() {
            fs::write(&snapshot, &report).unwrap();
        }
        assert!(report == fs::read_to_string(&snapshot).unwrap(), "{} is now:\n{report}", snapshot.display());
    }
}

#[test]
fn the_manual_shows_a_real_report() {
    assert!(
        project_file("docs/counterexamples.md").contains(&project_file("tests/counterexamples/flag.out"))
    );
}

/// The report without its summary, and with `ADDRESS` for each address. A float's bits follow a bracket,
/// and a byte has two digits.
fn masked(report: &str) -> String {
    let mask = |word: &str| {
        let digits = word.strip_prefix("0x").unwrap_or_default();
        let rest = digits.trim_start_matches(|it: char| it.is_ascii_hexdigit());
        if digits.len() - rest.len() > 2 { format!("ADDRESS{rest}") } else { word.to_owned() }
    };
    let lines = report.lines().take_while(|line| !line.is_empty());
    lines.map(|line| line.trim_end().split(' ').map(mask).collect::<Vec<_>>().join(" ") + "\n").collect()
}
