//! Saves a pair that is incorrect or causes a panic, cut down to what it needs, with the command that checks it again.

use std::collections::HashSet;
use std::path::Path;

use refines_check::Liberties;
use refines_ir::GlobalId;

use crate::checker::Checker;
use crate::diagnostic::error::{Context, Result};
use crate::input::modules::Modules;
use crate::input::pair::{Pair, Version};
use crate::input::passes::Step;
use crate::system::{digest, files};

/// How much of a function's name goes into the names of its files.
const LONGEST_STEM: usize = 60;

/// Writes the two sides into `folder`, and returns the command.
pub(crate) fn save(folder: &Path, pair: &Pair, checker: &Checker) -> Result<String> {
    let texts = [&pair.source, &pair.target].map(cut_down);
    let [source, target] = [&pair.source, &pair.target].map(|version| spell(&version.function().name));
    let choice = if source == target {
        vec![format!("--func={source}")]
    } else {
        vec![format!("--src-fn={source}"), format!("--tgt-fn={target}")]
    };
    let stem = stem(&pair.source.function().name, pair.step.as_deref(), &texts);
    write(folder, &stem, &texts, &[choice, flags(checker)].concat())
}

/// Saves two modules whole, for a fault in `subject` that may rest on any part of them.
pub(crate) fn save_modules(
    folder: &Path,
    modules: &Modules,
    subject: &str,
    checker: &Checker,
) -> Result<String> {
    let texts = [&modules.before, &modules.after].map(|document| document.module.text().to_owned());
    write(folder, &stem(subject, modules.step.as_deref(), &texts), &texts, &flags(checker))
}

fn write(folder: &Path, stem: &str, texts: &[String; 2], flags: &[String]) -> Result<String> {
    let names = ["src", "tgt"].map(|side| format!("{stem}.{side}.ll"));
    // A path that starts with a dash would be read as a flag.
    let is_dashed = folder.as_os_str().as_encoded_bytes().starts_with(b"-");
    let folder = Path::new(if is_dashed { "." } else { "" }).join(folder);
    let paths = names.clone().map(|name| folder.join(name).display().to_string());
    let command = |files: &[String; 2]| {
        let words = [vec!["refines".to_owned()], files.to_vec(), flags.to_vec()].concat();
        shlex::try_join(words.iter().map(String::as_str)).cannot("quote", "the command for a saved pair")
    };
    let comment = format!("; To check this pair again, from this folder:\n;   {}\n\n", command(&names)?);
    for (path, text) in paths.iter().zip(texts) {
        files::replace(Path::new(path), &format!("{comment}{text}"))?;
    }
    command(&paths)
}

/// The function and all that it refers to. The verdict may rest on the bodies of its callees, and on
/// whether other code lets one of its internal variables escape, so those stay.
fn cut_down(version: &Version) -> String {
    let module = &version.document.module;
    let variables: HashSet<GlobalId> = version.internal_variables().collect();
    let shares_one = |&id: &GlobalId| {
        !variables.is_empty() && module.references(id).iter().any(|it| variables.contains(it))
    };
    let sharers = module.globals().map(|(id, _)| id).filter(shares_one);
    module.extract(&sharers.chain([version.function().id]).collect::<Vec<_>>(), |_| true)
}

/// A name that is safe as a file's, and that differs between pairs.
fn stem(subject: &str, step: Option<&Step>, texts: &[String; 2]) -> String {
    let safe = |name: &str| -> String {
        name.chars().take(LONGEST_STEM).map(|it| if it.is_ascii_alphanumeric() { it } else { '_' }).collect()
    };
    let pass = step.map(|step| format!("-{}", safe(&step.pass.name))).unwrap_or_default();
    format!("{}{pass}-{:08x}", safe(subject), digest(texts) as u32)
}

pub(super) fn flags(checker: &Checker) -> Vec<String> {
    let settings = &checker.settings;
    let mut flags = Vec::new();
    // Naming a release would grant its liberties.
    if settings.liberties != Liberties::Undecided {
        flags.push(format!("--llvm-version={}", settings.llvm_version));
    }
    flags.push(format!("--timeout={}", settings.timeout.as_secs_f64()));
    flags.extend(settings.unroll.map(|depth| format!("--unroll={depth}")));
    let switches = [
        (checker.equivalent, "--equivalent"),
        (settings.liberties == Liberties::Refused, "--strict"),
        (settings.forced_vectorization, "--forced-vectorization"),
        (!settings.undef_inputs, "--disable-undef-input"),
        (!settings.poison_inputs, "--disable-poison-input"),
    ];
    flags.extend(switches.iter().filter(|(on, _)| *on).map(|(_, flag)| (*flag).to_owned()));
    flags
}

/// A function's name as `--func` reads it, in characters that survive a terminal.
fn spell(name: &str) -> String {
    if !name.starts_with(['@', '"']) && !name.contains(char::is_control) {
        return name.to_owned();
    }
    let escape = |byte: u8| match byte {
        b' '..=b'~' if !matches!(byte, b'"' | b'\\') => char::from(byte).to_string(),
        _ => format!("\\{byte:02X}"),
    };
    format!("@\"{}\"", name.bytes().map(escape).collect::<String>())
}
