//! Tests of reading IR, all through the crate's public interface.

mod extract;
mod files;
mod limits;
mod mutation;
mod queries;
mod with_llvm;

use std::path::{Path, PathBuf};

use refines_ir::{Error, Module};

/// The folder `name` beside this test's own.
fn folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(name)
}

/// The path and text of every `.ll` file under `folder`, in order.
fn files_under(folder: &Path) -> Vec<(PathBuf, String)> {
    let mut files = Vec::new();
    for entry in folder.read_dir().expect("a readable folder") {
        let path = entry.expect("a readable entry").path();
        if path.is_dir() {
            files.extend(files_under(&path));
        } else if path.extension().is_some_and(|extension| extension == "ll") {
            let text = std::fs::read_to_string(&path).expect("a readable file");
            files.push((path, text));
        }
    }
    files.sort();
    files
}

/// Every fault in `text`, fatal or not.
fn faults(text: &str) -> Vec<Error> {
    refines_ir::parse_recovering(text.into()).map_or_else(|fatal| vec![fatal], |(_, errors)| errors)
}

#[track_caller]
fn parse(text: &str) -> Module {
    refines_ir::parse(text.into()).unwrap_or_else(|error| panic!("{error}, in:\n{text}"))
}
