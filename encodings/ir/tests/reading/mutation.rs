//! Reads seeded mutations of `.ll` files.
//!
//! `REFINES_FUZZ_DIR` names the folder of files to mutate. `REFINES_FUZZ_ROUNDS` sets how many mutants
//! there are, or else `REFINES_FUZZ_SECONDS` for how long they come. `REFINES_FUZZ_SEED` gives others.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use fastrand::Rng;

use crate::{faults, files_under, folder};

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

/// How long one mutant may take before it counts as a hang.
const PATIENCE: Duration = Duration::from_secs(60);

fn setting(name: &str) -> Option<u64> {
    std::env::var(format!("REFINES_FUZZ_{name}")).ok().map(|value| value.parse().expect("a number"))
}

/// The files to mutate, without the lines of comment in which a change would be wasted.
pub fn originals() -> Vec<String> {
    let folder = std::env::var_os("REFINES_FUZZ_DIR").map_or_else(|| folder("valid"), Into::into);
    let code = |text: &str| text.split_inclusive('\n').filter(|line| !line.starts_with(';')).collect();
    files_under(&folder).iter().map(|(_, text)| code(text)).collect()
}

/// The position of a file, and the file with up to `most_edits` words or lines changed.
pub fn mutants(files: &[String], rounds: u64, most_edits: usize) -> impl Iterator<Item = (usize, String)> {
    let end = setting("SECONDS").map(|seconds| Instant::now() + Duration::from_secs(seconds));
    let rounds = setting("ROUNDS").unwrap_or(if end.is_some() { u64::MAX } else { rounds });
    let mut random = Rng::with_seed(0x5eed + setting("SEED").unwrap_or(0));
    (0..rounds).take_while(move |_| end.is_none_or(|end| Instant::now() < end)).map(move |_| {
        let (position, donor) = (random.usize(..files.len()), &files[random.usize(..files.len())]);
        let edits = 0..=random.usize(..most_edits);
        (position, edits.fold(files[position].clone(), |text, _| mutate(&mut random, &text, donor)))
    })
}

/// Changes one piece of `text`. The new piece may come from `donor`.
fn mutate(random: &mut Rng, text: &str, donor: &str) -> String {
    let cut: fn(&str) -> Vec<&str> = match random.usize(..6) {
        0 => |text| text.split_inclusive('\n').collect(),
        1 => |text| text.split_inclusive(|_| true).collect(),
        _ => words,
    };
    let (mut pieces, mut supply) = (cut(text), cut(if random.usize(..4) == 0 { donor } else { text }));
    pieces.push("");
    supply.push("");
    let (place, other) = (random.usize(..pieces.len()), random.usize(..supply.len()));
    let first = pieces[place].chars().next();
    let lookalike =
        supply[other..].iter().find(|piece| piece.chars().next() == first && **piece != pieces[place]);
    match (random.usize(..8), lookalike.copied()) {
        (0, _) => _ = pieces.remove(place),
        (1, _) => {
            let other = other % pieces.len();
            pieces.swap(place, other);
        }
        (2, _) => _ = pieces.splice(place..place, [supply[other], " "]),
        (3, _) => pieces[place] = SURPRISES[random.usize(..SURPRISES.len())],
        (_, lookalike) => pieces[place] = lookalike.unwrap_or(supply[other]),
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
/// Says whether the text is valid.
fn exercise(text: &str) -> bool {
    let (module, errors) = match refines_ir::parse_recovering(text.into()) {
        Ok((module, errors)) => (Some(module), errors),
        Err(fatal) => (None, vec![fatal]),
    };
    for label in errors.iter().filter_map(miette::Diagnostic::labels).flatten() {
        assert!(text.get(label.offset()..label.offset() + label.len()).is_some());
    }
    let Some(module) = module else { return false };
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
    errors.is_empty()
}

#[test]
fn no_mutant_causes_a_panic_or_a_hang() {
    let (to_reader, texts) = mpsc::channel::<String>();
    let (to_watcher, answers) = mpsc::channel();
    std::thread::spawn(move || texts.iter().try_for_each(|text| to_watcher.send(exercise(&text))));
    let (mut count, mut valid) = (0, 0);
    for (_, mutant) in mutants(&originals(), 10_000, 3) {
        to_reader.send(mutant.clone()).expect("the reader waits");
        match answers.recv_timeout(PATIENCE) {
            Ok(is_valid) => (count, valid) = (count + 1, valid + u64::from(is_valid)),
            Err(mpsc::RecvTimeoutError::Timeout) => panic!("a hang on:\n{mutant}"),
            Err(mpsc::RecvTimeoutError::Disconnected) => panic!("a panic on:\n{mutant}"),
        }
    }
    println!("{count} mutants were read, of which {valid} are valid");
    assert!(0 < valid && valid < count);
}
