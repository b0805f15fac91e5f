//! Checks each `.ll` file against its comments: `; error: MESSAGE` marks the line of a fault.

use crate::{faults, files_under, folder};

fn expected(text: &str) -> Vec<(usize, String)> {
    let marked = text
        .lines()
        .zip(1..)
        .filter_map(|(line, number)| Some((number, line.split_once("; error: ")?.1.into())));
    marked.collect()
}

fn found(text: &str) -> Vec<(usize, String)> {
    let line = |offset: u32| text[..offset as usize].matches('\n').count() + 1;
    faults(text).iter().map(|error| (line(error.span().start), error.to_string())).collect()
}

/// Checks every file as `save` writes it, and reports all that differ.
fn check_all(save: fn(&str) -> String) {
    let mut differences = Vec::new();
    for (name, has_faults) in [("valid", false), ("invalid", true)] {
        for (path, text) in files_under(&folder(name)) {
            let (expected, found) = (expected(&text), found(&save(&text)));
            if expected != found || found.is_empty() == has_faults {
                differences.push(format!("{}: expected {expected:?}, found {found:?}", path.display()));
            }
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn files_have_exactly_the_faults_that_they_mark() {
    check_all(str::to_owned);
}

#[test]
fn the_way_that_a_file_is_saved_changes_nothing() {
    check_all(|text| {
        format!("\u{feff}/* déjà vu */{}", text.trim_end().replace('\n', "\r\n").replace("  ", "\t"))
    });
}
