//! Records as Markdown, to paste into a pull request. Users' text stands only in code, where it stays text.

use super::human::{Painter, plain, subject};
use super::record::Record;

/// A record: its verdict, its pair, and all that the usual report says of it.
pub(super) fn record(record: &Record) -> String {
    let answer = &record.answer;
    let mut text = format!("**{}** {}", answer.verdict.name(), inline(&subject(record)));
    text.extend(answer.widths.iter().map(|widths| format!(", widths: {widths}")));
    text += "\n\n";
    text.extend(record.code.iter().map(|code| block("llvm", code)));
    let details = Painter::PLAIN.record(record, false);
    if !answer.reason.is_empty() || details.trim_end().contains('\n') {
        text += &block("text", &details);
    }
    text
}

/// The command that this process was started with.
pub(super) fn command() -> String {
    let arguments = std::env::args_os().skip(1).map(|it| it.to_string_lossy().into_owned());
    let words: Vec<String> = ["refines".to_owned()].into_iter().chain(arguments).collect();
    block("sh", &shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default())
}

/// Lines in a fence that nothing in them can close.
pub(crate) fn block(language: &str, text: &str) -> String {
    let lines: Vec<String> = text.trim_end().lines().map(|line| plain(&line.replace('\t', "  "))).collect();
    let fence = "`".repeat(longest_run(text).max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}\n\n", lines.join("\n"))
}

pub(crate) fn inline(text: &str) -> String {
    let (fence, gap) = ("`".repeat(longest_run(text) + 1), if text.contains('`') { " " } else { "" });
    format!("{fence}{gap}{text}{gap}{fence}")
}

/// The most backticks in a row.
fn longest_run(text: &str) -> usize {
    text.split(|it| it != '`').map(str::len).max().unwrap_or(0)
}
