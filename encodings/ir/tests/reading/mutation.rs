//! Reads seeded mutations of `.ll` files.
//!
//! `REFINES_FUZZ_ROUNDS` sets how many, and `REFINES_FUZZ_DIR` the folder of files to mutate.

use std::io::Write;
use std::process::{Command, Stdio};

use crate::{Random, faults, files_under, folder};

/// Words that the files may lack, or that lie at the edge of what is allowed.
const SURPRISES: &[&str] = &[
    "0",
    "-1",
    "4294967296",
    "18446744073709551615",
    "i1",
    "i65536",
    "void",
    "token",
    "label",
    "metadata",
    "ptr",
    "{}",
    "*",
    "undef",
    "0x",
    "0x.p",
    "1.0e99999999999",
    "\"",
    "/*",
    ";",
    "é",
    "\\",
    "...",
    "!",
    "%",
    "#",
    ":",
    "\n",
];

/// Files with up to `most_edits` words or lines changed.
fn mutants(default_rounds: usize, most_edits: usize) -> impl Iterator<Item = String> {
    let rounds = std::env::var("REFINES_FUZZ_ROUNDS")
        .map_or(default_rounds, |rounds| rounds.parse().expect("a number"));
    let files =
        files_under(&std::env::var_os("REFINES_FUZZ_DIR").map_or_else(|| folder("valid"), Into::into));
    let mut random = Random(0x5eed);
    (0..rounds).map(move |_| {
        let text = files[random.below(files.len())].1.clone();
        (0..=random.below(most_edits)).fold(text, |text, _| mutate(&mut random, &text))
    })
}

fn mutate(random: &mut Random, text: &str) -> String {
    let mut pieces: Vec<&str> = match random.below(6) {
        0 => text.split_inclusive('\n').collect(),
        1 => text.split_inclusive(|_| true).collect(),
        _ => words(text),
    };
    pieces.push("");
    let (place, other) = (random.below(pieces.len()), random.below(pieces.len()));
    let first = pieces[place].chars().next();
    let lookalike =
        pieces[other..].iter().find(|piece| piece.chars().next() == first && **piece != pieces[place]);
    match (random.below(8), lookalike.copied()) {
        (0, _) => _ = pieces.remove(place),
        (1, _) => pieces.swap(place, other),
        (2, _) => _ = pieces.splice(place..place, [pieces[other], " "]),
        (3, _) => pieces[place] = SURPRISES[random.below(SURPRISES.len())],
        (_, lookalike) => pieces[place] = lookalike.unwrap_or(pieces[other]),
    }
    pieces.concat()
}

/// Cuts `text` into names, numbers and keywords, and what lies between them.
fn words(text: &str) -> Vec<&str> {
    let is_word = |byte: &u8| !byte.is_ascii() || byte.is_ascii_alphanumeric() || b"%@!#._-".contains(byte);
    let runs = text.as_bytes().chunk_by(|a, b| is_word(a) == is_word(b));
    runs.map(|run| std::str::from_utf8(run).expect("cuts lie between ASCII characters")).collect()
}

/// Reads `text` and asks of it what a user would. Every span must be a part of the text.
fn exercise(text: &str) {
    let (module, errors) = match refines_ir::parse_recovering(text.into()) {
        Ok((module, errors)) => (Some(module), errors),
        Err(fatal) => (None, vec![fatal]),
    };
    for label in errors.iter().filter_map(miette::Diagnostic::labels).flatten() {
        assert!(text.get(label.offset()..label.offset() + label.len()).is_some());
    }
    let Some(module) = module else { return };
    for (id, _) in module.globals().take(4) {
        module.fingerprint(id);
        let extract = module.extract(&[id], |_| false);
        assert!(!errors.is_empty() || faults(&extract).is_empty(), "an invalid extract:\n{extract}");
    }
    for instruction in
        module.functions().flat_map(|function| &function.body).flat_map(|body| body.instructions())
    {
        module.layout().alloc_size(&instruction.ty);
        module.source_location(instruction);
    }
}

#[test]
fn no_mutant_causes_a_panic() {
    for mutant in mutants(10_000, 3) {
        assert!(std::panic::catch_unwind(|| exercise(&mutant)).is_ok(), "a panic on:\n{mutant}");
    }
}

/// The start of the complaint, if the assembler named by `LLVM_AS` refuses `text`.
fn assembler_refusal(text: &str) -> Option<String> {
    let mut command = Command::new(std::env::var_os("LLVM_AS").unwrap_or("llvm-as-22".into()));
    command
        .arg("--disable-output")
        .env("LLVM_DISABLE_SYMBOLIZATION", "1")
        .stdin(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().expect("an llvm-as to run");
    child.stdin.take().expect("a pipe").write_all(text.as_bytes()).expect("llvm-as reads its input");
    let output = child.wait_with_output().expect("llvm-as ends");
    let complaint = String::from_utf8_lossy(&output.stderr).lines().take(2).collect::<Vec<_>>().join(" ");
    (!output.status.success()).then_some(complaint)
}

/// Prints each difference, and fails on those in which this reader is the stricter one.
#[test]
#[ignore = "runs llvm-as once for each mutant"]
fn what_llvm_accepts_is_accepted() {
    let mut refused = 0;
    for mutant in mutants(1000, 1) {
        match (faults(&mutant).first(), assembler_refusal(&mutant)) {
            (None, Some(complaint)) => println!("only LLVM refuses: {complaint}"),
            (Some(error), None) if !error.to_string().contains("the limit of") => {
                let line = mutant[..error.span().start as usize].matches('\n').count();
                println!("only LLVM accepts: {error}: {}", mutant.lines().nth(line).unwrap_or_default());
                refused += 1;
            }
            _ => {}
        }
    }
    assert_eq!(refused, 0);
}
