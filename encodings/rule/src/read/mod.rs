//! Splits a file into rules, and reads each.

mod builder;
mod cursor;
mod expression;
mod functions;
mod instruction;

use builder::Builder;
pub use cursor::Error;
use cursor::{Cursor, Result};

use crate::rule::{Output, Rule};

/// The most lines that one rule may have.
const MAX_LINES: usize = 1000;

/// The rules of a file. One that is faulty costs only itself.
pub fn read(text: &str) -> Vec<std::result::Result<Rule, Error>> {
    let mut lines = Vec::new();
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let code = line.split(';').next().unwrap_or_default().trim_end();
        let rest = code.trim_start();
        let end = start + code.len();
        lines.extend((!rest.is_empty()).then_some(Cursor { rest, line: end - rest.len()..end }));
        start += line.len();
    }
    // A rule starts at its name or, if it has none, at its precondition.
    let rules = lines.chunk_by(|line, next| {
        !next.rest.starts_with("Name:") && (!next.rest.starts_with("Pre:") || line.rest.starts_with("Name:"))
    });
    rules.enumerate().map(|(index, lines)| read_rule(index + 1, lines)).collect()
}

fn read_rule(number: usize, mut lines: &[Cursor<'_>]) -> Result<Rule> {
    let first = lines[0].clone();
    if lines.len() > MAX_LINES {
        return first.line_error(format!("the rule has more than {MAX_LINES} lines"));
    }
    let mut heading = |label| {
        let mut line = lines.first()?.clone();
        line.eat(label).then(|| lines = &lines[1..]).map(|()| line)
    };
    let (name, precondition) = (heading("Name:"), heading("Pre:"));
    let (source, target) = match lines.split(|line| line.rest == "=>").collect::<Vec<_>>()[..] {
        [source @ [_, ..], target @ [_, ..]] => (source, target),
        [_, _, _, ..] => {
            return first.line_error("the rule has a second `=>`: start each rule with `Name:`".to_owned());
        }
        _ => return first.line_error("a rule needs a source, a line with `=>`, and a target".to_owned()),
    };

    let mut builder = Builder::default();
    builder.rule.name =
        name.map(|it| it.rest).filter(|it| !it.is_empty()).map_or_else(|| number.to_string(), str::to_owned);
    builder.rule.span = first.line.start..target[target.len() - 1].line.end;
    source.iter().try_for_each(|line| builder.read_line(line, Builder::statement))?;
    precondition.iter().try_for_each(|line| builder.read_line(line, Builder::precondition))?;
    builder.in_target = true;
    target.iter().try_for_each(|line| builder.read_line(line, Builder::statement))?;

    let [in_source, in_target] = std::mem::take(&mut builder.definitions);
    let values = in_source.into_iter().rev().filter(|it| !it.name.starts_with('C'));
    for (position, ours) in values.enumerate() {
        match in_target.iter().find(|theirs| theirs.name == ours.name) {
            Some(theirs) => {
                builder.cursor.line = theirs.span.clone();
                builder.unify(ours.operand.ty, theirs.operand.ty)?;
                let values = [(ours.operand, ours.span), (theirs.operand.clone(), theirs.span.clone())];
                builder.rule.outputs.push(Output { values });
            }
            None if position == 0 => {
                let message = format!("the target does not define {}, the source's last value", ours.name);
                return Err(Error { message, span: ours.span });
            }
            None => {}
        }
    }
    if builder.rule.outputs.is_empty() {
        return source[0].line_error("the source defines no value".to_owned());
    }
    Ok(builder.rule)
}
