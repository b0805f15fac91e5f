//! What released builds wrote, and the programs written against them, keep working.
//!
//! `tests/released/` has a folder for each released commit. Never edit one.

use std::fs;

use crate::sandbox::Sandbox;

/// A copy of each release's folder.
fn releases() -> Vec<Sandbox> {
    let copy = |folder: std::io::Result<fs::DirEntry>| {
        let sandbox = Sandbox::with(&[]);
        let folder = folder.unwrap().path();
        sandbox.run(&format!("cp -R {}/. .", shlex::try_quote(folder.to_str().unwrap()).unwrap())).exits(0);
        sandbox
    };
    let folders = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released")).unwrap();
    let releases: Vec<Sandbox> = folders.map(copy).collect();
    assert!(!releases.is_empty());
    releases
}

#[test]
fn old_baselines_and_caches_serve_with_llvm() {
    for release in releases() {
        release.run("refines test tests --opt=opt-22 --baseline=known.txt --cache=cache").exits(0);
    }
}

#[test]
fn old_shard_reports_merge() {
    for release in releases() {
        release.run("refines merge 1.jsonl 2.jsonl --baseline=known.txt").exits(0);
        release.run("refines merge 1.jsonl 2.jsonl").exits(1);
    }
}

mod bdf41b5 {
    include!("../released/bdf41b5/embed.rs");

    #[test]
    fn the_example_of_the_library_runs() {
        main().unwrap();
    }
}
