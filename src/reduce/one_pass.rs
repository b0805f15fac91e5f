//! From the class of a pass, which is all that a dump gives, to the ways in which `opt` may spell it.

use std::cmp::Reverse;

use super::command::Command;
use crate::llvm::arguments::split_flag;
use crate::system::files;

/// How many passes are tried in every spelling. The others are tried as the pipeline has them.
const LIKELY: usize = 6;

/// A pass of a pipeline.
#[derive(Debug, PartialEq)]
struct Element<'p> {
    /// With its parameters.
    text: &'p str,
    /// The adaptors around it, without theirs.
    adaptors: Vec<&'p str>,
}

/// The command with one pass of its pipeline only, for each that may be of the class `pass`. The likeliest and
/// simplest come first.
pub(super) fn candidates(command: &Command, pass: &str) -> Vec<Command> {
    let mut args: Vec<&str> = command.args.iter().map(String::as_str).collect();
    args.extend(["-print-pipeline-passes", "-disable-output"]);
    let printed = command.tool.filter(&args, b"").map(|it| files::decode(&it.stdout)).unwrap_or_default();
    let others = without_pipeline(&command.args);
    let with = |pipeline| command.with_args([&[format!("-passes={pipeline}")], &others[..]].concat());
    spellings(printed.trim(), pass).into_iter().map(with).collect()
}

fn spellings(pipeline: &str, class: &str) -> Vec<String> {
    let mut elements = elements(pipeline);
    elements.sort_by_cached_key(|element| Reverse(likeness(name_of(element.text), class)));
    let mut names: Vec<&str> = elements.iter().map(|element| name_of(element.text)).collect();
    names.dedup();
    names.truncate(LIKELY);
    let mut found: Vec<String> = Vec::new();
    for element in &elements {
        let (name, adaptors) = (name_of(element.text), &element.adaptors);
        let within = |text: &str, adaptors: &[&str]| {
            adaptors.iter().rfold(text.to_owned(), |inner, adaptor| format!("{adaptor}({inner})"))
        };
        // `opt` adds the other adaptors by itself.
        let loops =
            &adaptors[adaptors.iter().position(|it| it.starts_with("loop")).unwrap_or(adaptors.len())..];
        let mut all = vec![within(element.text, loops)];
        if names.contains(&name) {
            all.insert(0, within(name, loops));
            all.push(format!(
                "require<globals-aa>,require<profile-summary>,{}",
                within(element.text, adaptors)
            ));
        }
        all.retain(|it| !found.contains(it));
        all.dedup();
        found.extend(all);
    }
    found
}

/// The passes of a pipeline that `opt` has printed.
fn elements(pipeline: &str) -> Vec<Element<'_>> {
    let (mut found, mut around) = (Vec::new(), Vec::new());
    for piece in pipeline.split_inclusive([',', '(', ')']) {
        let text = piece.trim_end_matches([',', '(', ')']);
        if piece.ends_with('(') {
            around.push(name_of(text));
        } else if !["", "require", "invalidate", "verify", "print"].contains(&name_of(text)) {
            let is_adaptor = |name: &&str| ["cgscc", "function", "loop", "loop-mssa"].contains(name);
            found.push(Element { text, adaptors: around.iter().copied().filter(is_adaptor).collect() });
        }
        if piece.ends_with(')') {
            around.pop();
        }
    }
    found
}

fn name_of(element: &str) -> &str {
    element.split('<').next().unwrap_or(element)
}

/// The share of a name's letters that a class has in the same order, in percent, and their number.
fn likeness(name: &str, class: &str) -> (usize, usize) {
    let (name, class) = (name.replace('-', ""), class.to_lowercase());
    let mut common = vec![0; class.len() + 1];
    for letter in name.bytes() {
        let above = common.clone();
        for (at, other) in class.bytes().enumerate() {
            common[at + 1] = if letter == other { above[at] + 1 } else { above[at + 1].max(common[at]) };
        }
    }
    (100 * common[class.len()] / name.len().max(1), common[class.len()])
}

fn without_pipeline(args: &[String]) -> Vec<String> {
    let mut is_value = false;
    let is_kept = |arg: &&String| match split_flag(arg) {
        _ if std::mem::take(&mut is_value) => false,
        Some(("passes" | "p", value)) => {
            is_value = value.is_none();
            false
        }
        Some((name, _)) => !["O0", "O1", "O2", "O3", "Os", "Oz"].contains(&name),
        None => true,
    };
    args.iter().filter(is_kept).cloned().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_likeliest_pass_comes_first_and_a_loop_pass_keeps_its_adaptor() {
        let pipeline = "ipsccp,cgscc(devirt<4>(inline,function<eager-inv>(dse,loop-mssa(licm<allowspeculation>),\
                        loop(indvars)))),verify";
        assert_eq!(
            spellings(pipeline, "LICMPass")[..3],
            [
                "loop-mssa(licm)",
                "loop-mssa(licm<allowspeculation>)",
                "require<globals-aa>,require<profile-summary>,cgscc(function(loop-mssa(licm<allowspeculation>)))"
            ]
        );
        assert_eq!(spellings(pipeline, "IndVarSimplifyPass")[0], "loop(indvars)");
        assert_eq!(spellings(pipeline, "InlinerPass")[0], "inline");
    }
}
