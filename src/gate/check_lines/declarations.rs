//! Declares the functions that the expected output calls and the input does not have, such as `puts` for `printf`.

use std::collections::HashSet;
use std::sync::Arc;

use crate::diagnostic::error::Result;
use crate::input::document::Document;

/// The module, with a declaration for each callee that a refused body lacks.
pub(super) fn parse_with_callees(name: &str, mut text: String) -> Result<Arc<Document>> {
    let document = Document::parse(name.to_owned(), &text)?;
    let broken = document.definitions().filter(|function| function.is_broken);
    let calls =
        broken.flat_map(|function| document.module.slice(function.span).lines()).filter_map(declaration);
    let mut declared = HashSet::new();
    for (callee, line) in calls {
        if !callee.starts_with("llvm.")
            && document.module.find_global(callee).is_none()
            && declared.insert(callee)
        {
            text += &line;
        }
    }
    if declared.is_empty() {
        Ok(document.clone())
    } else {
        Document::parse(name.to_owned(), &text).or(Ok(document.clone()))
    }
}

/// The callee of a direct call, and a declaration with the call's types.
fn declaration(line: &str) -> Option<(&str, String)> {
    let (before, rest) = line.split_once("call ")?.1.split_once(" @")?;
    let (callee, rest) = rest.split_once('(')?;
    let words = split_outside_brackets(before, ' ');
    let (result, parameters) = match words[..] {
        [.., result, parameters] if parameters.starts_with('(') => (result, parameters.to_owned()),
        [.., result] => {
            let arguments = split_outside_brackets(rest, ',').into_iter().filter(|it| !it.is_empty());
            let types = arguments.map(|argument| split_outside_brackets(argument.trim(), ' ')[0]);
            (result, format!("({})", types.collect::<Vec<_>>().join(", ")))
        }
        [] => return None,
    };
    Some((callee, format!("\ndeclare {result} @{callee}{parameters}")))
}

/// The parts of a text between separators that no bracket encloses, up to a bracket that closes none.
fn split_outside_brackets(text: &str, separator: char) -> Vec<&str> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, character) in text.char_indices().chain([(text.len(), ')')]) {
        depth += i32::from("([{<".contains(character)) - i32::from(")]}>".contains(character));
        if depth < 0 || depth == 0 && character == separator || at == text.len() {
            parts.push(&text[start..at]);
            start = at + 1;
        }
        if depth < 0 {
            break;
        }
    }
    parts
}
