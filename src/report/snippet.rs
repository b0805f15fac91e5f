//! Draws an excerpt and its remarks, through miette.

use std::collections::BTreeMap;
use std::ops::Range;

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, MietteError, MietteSpanContents,
    NamedSource, SourceCode, SourceSpan, SpanContents,
};

use super::human::plain;
use crate::diagnostic::excerpt::{Excerpt, Remark};

/// The framed lines, then a plain line for each remark whose place the excerpt does not hold.
pub(super) fn render(excerpt: &Excerpt, colour: bool) -> String {
    let skipped = excerpt.lines.first().map_or(0, |line| line.number.saturating_sub(1));
    let (text, lines) = restore(excerpt, skipped);
    let mut labels = Vec::new();
    let mut unplaced = String::new();
    for (index, remark) in excerpt.labels.iter().enumerate() {
        let message = plain(&remark.message);
        match lines.get(&remark.line).and_then(|line| place(&text, line, remark)) {
            Some(span) if index == 0 => labels.push(LabeledSpan::new_primary_with_span(Some(message), span)),
            Some(span) => labels.push(LabeledSpan::at(span, message)),
            None => {
                unplaced +=
                    &format!("  {}:{}:{}: {message}\n", plain(&excerpt.file), remark.line, remark.column)
            }
        }
    }
    let diagnostic = miette::Report::new(MietteDiagnostic::new("").with_labels(labels))
        .with_source_code(NamedSource::new(plain(&excerpt.file), Tail { text, skipped }));
    let theme = if colour { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let mut drawn = String::new();
    GraphicalReportHandler::new_themed(theme).render_report(&mut drawn, diagnostic.as_ref()).ok();
    // The first line is miette's headline. One headline may stand over several files, so we write our own.
    elide(drawn.split_once('\n').map_or("", |(_, frame)| frame), &lines) + &unplaced
}

/// Puts one mark in the place of each run of lines that the excerpt does not hold, which are drawn empty.
fn elide(frame: &str, held: &BTreeMap<usize, Range<usize>>) -> String {
    let mut kept = String::new();
    for row in frame.lines() {
        let plain_row = console::strip_ansi_codes(row);
        let gutter = plain_row.split_once('│').map_or("", |(gutter, _)| gutter);
        match gutter.trim().parse() {
            Ok(number) if !held.contains_key(&number) && kept.ends_with("⋮\n") => {}
            Ok(number) if !held.contains_key(&number) => kept += &format!("{:1$}⋮\n", "", gutter.len()),
            _ => kept += &format!("{row}\n"),
        }
    }
    kept
}

/// The end of a file. miette reads a text from its start for each remark.
struct Tail {
    text: String,
    /// How many lines come before it.
    skipped: usize,
}

impl SourceCode for Tail {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        before: usize,
        after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let it = self.text.read_span(span, before, after)?;
        let (line, count) = (it.line() + self.skipped, it.line_count() + self.skipped);
        Ok(Box::new(MietteSpanContents::new(it.data(), *it.span(), line, it.column(), count)))
    }
}

/// A text in which the excerpt's lines have their own numbers less `skipped`, and the bytes of each of them.
fn restore(excerpt: &Excerpt, skipped: usize) -> (String, BTreeMap<usize, Range<usize>>) {
    let mut text = String::new();
    let mut ranges = BTreeMap::new();
    let mut written = skipped;
    for line in &excerpt.lines {
        text += &"\n".repeat(line.number.saturating_sub(written + 1));
        let start = text.len();
        for character in line.text.chars() {
            if character.is_control() && character != '\t' {
                text += &"?".repeat(character.len_utf8());
            } else {
                text.push(character);
            }
        }
        ranges.insert(line.number, start..text.len());
        text.push('\n');
        written = line.number;
    }
    (text, ranges)
}

fn place(text: &str, line: &Range<usize>, remark: &Remark) -> Option<Range<usize>> {
    let start = line.start + remark.column.checked_sub(1)?;
    let span = start..(start + remark.length).min(line.end);
    text.get(span.clone()).map(|_| span)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::excerpt::LineIndex;

    fn draw(text: &str, word: &str) -> String {
        let (index, start) = (LineIndex::new(text), text.find(word).unwrap());
        let remark = index.remark(text, start..start + word.len(), "this");
        render(&Excerpt::new("a.ll", text, &index, vec![remark]), false)
    }

    #[test]
    fn lines_keep_their_numbers_and_lose_their_control_characters() {
        let drawn = draw("one\r\ntwo\r\nthree \x1b[2J\r\nfour\r\nfive\r\nsix", "four");
        let expected = [
            "   ╭─[a.ll:4:1]",
            " 3 │ three ?[2J",
            " 4 │ four",
            "   · ──┬─",
            "   ·   ╰── this",
            " 5 │ five",
            "   ╰────",
        ];
        assert_eq!(drawn.lines().collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_remark_far_along_a_huge_line_is_given_by_its_column() {
        assert_eq!(draw(&format!("{}end", " ".repeat(100_000)), "end"), "  a.ll:1:100001: this\n");
    }
}
