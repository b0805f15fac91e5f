//! Regions, tried on small pairs too, prove nothing that is wrong.

use std::path::Path;
use std::time::Duration;

use refines_ir::{Module, parse};
use refines_relation::Definition;

use crate::functions::apart::by_regions;
use crate::settings::{Liberties, Settings};

/// For each pair of a file, its name, its expected verdict, and whether regions prove it.
fn outcomes(text: &str, module: &Module, seconds: u64) -> Vec<(String, String, bool)> {
    let version = text.split_once("--llvm-version=").and_then(|(_, rest)| rest[..2].parse().ok());
    let mut settings = Settings { timeout: Duration::from_secs(seconds), ..Settings::default() };
    if let Some(llvm_version) = version {
        let liberties = if text.contains("--strict") { Liberties::Refused } else { Liberties::Granted };
        settings = Settings { llvm_version, liberties, ..settings };
    }
    let pairs = module.functions().filter(|it| it.body.is_some()).filter_map(|source| {
        let target = module.find_function(&format!("tgt{}", source.name.strip_prefix("src")?))?;
        let expectation = text[..source.span.start as usize].rsplit_once("; expect: ")?.1;
        let [before, after] = [source, target].map(|function| Definition { module, function });
        let proof = by_regions([before, after], &settings);
        Some((source.name.clone(), expectation.split([',', '\n']).next()?.to_owned(), proof.is_some()))
    });
    pairs.collect()
}

fn outcomes_in(folder: &str, seconds: u64) -> Vec<(String, String, bool)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../suites").join(folder);
    let texts = folder.read_dir().unwrap().filter_map(|it| std::fs::read_to_string(it.unwrap().path()).ok());
    texts.filter_map(|text| Some(outcomes(&text, &parse(text.clone()).ok()?, seconds))).flatten().collect()
}

#[test]
fn the_pairs_written_for_regions_are_proved_just_when_they_are_right() {
    let outcomes = outcomes_in("regions", 20);
    assert!(outcomes.len() > 20);
    let wrong: Vec<_> =
        outcomes.iter().filter(|(_, verdict, is_proved)| (verdict == "proved") != *is_proved).collect();
    assert!(wrong.is_empty(), "{wrong:?}");
}

/// `REFINES_TOPICS` names other folders of `suites`, with spaces between.
#[test]
fn no_incorrect_pair_about_memory_or_calls_is_proved() {
    let topics = std::env::var("REFINES_TOPICS").unwrap_or_else(|_| "aliasing calls".to_owned());
    let outcomes: Vec<_> = topics.split(' ').flat_map(|it| outcomes_in(it, 1)).collect();
    assert!(outcomes.iter().any(|it| it.2));
    let wrong: Vec<_> =
        outcomes.iter().filter(|(_, verdict, is_proved)| verdict == "incorrect" && *is_proved).collect();
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
fn a_store_that_is_dead_across_a_convergent_call_rests_on_an_assumption() {
    let body = "call void @meet()\n store i8 2, ptr %p\n ret void\n}";
    let module = parse(format!(
        "declare void @meet() convergent nounwind willreturn memory(none)
         define void @src(ptr %p) convergent {{\n store i8 1, ptr %p\n {body}
         define void @tgt(ptr %p) convergent {{\n {body}"
    ))
    .unwrap();
    let sides =
        ["src", "tgt"].map(|it| Definition { module: &module, function: module.find_function(it).unwrap() });
    let proof = by_regions(sides, &Settings::default()).unwrap();
    assert!(proof.basis().assumptions.contains(&refines_relation::Assumption::Convergence));
}
