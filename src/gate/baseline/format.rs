//! The text of a baseline: one sorted line for each entry, with nothing in it that an unrelated edit changes.

use std::collections::BTreeMap;

const HEADER: &str = "# refines baseline, version 2";

/// Version 1 holds only failures, and escapes only control characters.
const OLD_HEADER: &str = "# refines baseline, version 1";

/// The last field of an entry that is no failure.
const UNDECIDED: &str = "(undecided)";
const BOUNDED: &str = "(bounded)";

/// A pair, or all the runs of one pass on one function in one command.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Step {
    /// The test's path from the baseline's folder.
    pub file: String,
    /// The function with its `@`, and then any pass and flags.
    pub names: Vec<String>,
}

/// How the checks of a [`Step`] fall short of `proved`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Shortfall {
    pub fails: bool,
    /// How many are `unknown` or `unsupported`.
    pub undecided: usize,
    /// How many are that or `bounded`.
    pub unproved: usize,
}

pub(super) type Entries = BTreeMap<Step, Shortfall>;

/// Reads either version. `is_test` says whether a path names a test.
pub(super) fn parse(text: &str, is_test: impl Fn(&str) -> bool) -> Result<Entries, String> {
    let mut lines = text.lines().map(str::trim_end).filter(|line| !line.is_empty());
    let is_old = match lines.next() {
        Some(OLD_HEADER) => true,
        Some(HEADER) | None => false,
        Some(_) => return Err(format!("does not start with `{HEADER}`")),
    };
    let mut entries = Entries::new();
    for line in lines {
        let mut fields: Vec<&str> = line.split('\t').collect();
        let mark =
            fields.pop_if(|last| !is_old && line.contains('\t') && [UNDECIDED, BOUNDED].contains(&*last));
        let mut fields = fields.into_iter().map(|field| unescape(field, is_old));
        let step = Step { file: fields.next().unwrap_or_default(), names: fields.collect() };
        // Version 1 wrote a `#` at the start of a test's name as it is.
        if line.starts_with('#') && !(is_old && !step.names.is_empty() && is_test(&step.file)) {
            continue;
        }
        let shortfall = entries.entry(step).or_default();
        shortfall.fails |= mark.is_none();
        shortfall.undecided += usize::from(mark == Some(UNDECIDED));
        shortfall.unproved += usize::from(mark.is_some());
    }
    Ok(entries)
}

pub(super) fn print(entries: &Entries) -> String {
    let mut all: Vec<String> = entries.iter().flat_map(|(step, &shortfall)| lines(step, shortfall)).collect();
    all.sort_unstable();
    all.into_iter().fold(format!("{HEADER}\n"), |text, line| text + &line + "\n")
}

/// The lines that record `shortfall`.
pub(super) fn lines(step: &Step, shortfall: Shortfall) -> Vec<String> {
    let fields: Vec<String> = std::iter::once(&step.file).chain(&step.names).map(|it| escape(it)).collect();
    let line = fields.join("\t");
    let marked = |mark, count| std::iter::repeat_n(format!("{line}\t{mark}"), count);
    let marked = marked(UNDECIDED, shortfall.undecided)
        .chain(marked(BOUNDED, shortfall.unproved - shortfall.undecided));
    shortfall.fails.then(|| line.clone()).into_iter().chain(marked).collect()
}

/// Writes as `\XX` each character that would be read as something else.
fn escape(field: &str) -> String {
    let mut escaped = String::with_capacity(field.len());
    for (at, character) in field.char_indices() {
        let is_special = match character {
            '#' | '(' => at == 0,
            '\\' => escape_at(&field[at..]).is_some(),
            _ => character.is_control(),
        };
        if is_special {
            escaped += &format!("\\{:02X}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escaped
}

fn unescape(mut field: &str, is_old: bool) -> String {
    let mut text = String::with_capacity(field.len());
    while let Some(first) = field.chars().next() {
        let escaped = escape_at(field).filter(|character| !is_old || character.is_control());
        text.push(escaped.unwrap_or(first));
        field = &field[if escaped.is_some() { "\\XX".len() } else { first.len_utf8() }..];
    }
    text
}

/// The character that a `\XX` at the start of `text` stands for.
fn escape_at(text: &str) -> Option<char> {
    let digits = text.strip_prefix('\\')?.get(..2)?;
    let is_ours = digits.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'A'..=b'F'));
    u8::from_str_radix(digits, 16).ok().filter(|_| is_ours).map(char::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_is_read_as_it_was_written() {
        for name in ["#a", " a", "a\tb\n", "a\\09", "\\\t", "\\\\41", "(bounded)", "é\u{85}"] {
            let step = Step { file: name.to_owned(), names: vec![format!("@{name}"), name.to_owned()] };
            let entries = Entries::from([(step, Shortfall { fails: true, undecided: 2, unproved: 3 })]);
            assert_eq!(parse(&print(&entries), |_| false), Ok(entries), "{name:?}");
        }
    }

    #[test]
    fn version_1_keeps_its_entries_and_loses_its_comments() {
        let old = format!("{OLD_HEADER}\n#a.ll\t@f\n#off.ll\t@f\n# a remark\nb.ll\t@\\01g\\FF\tP\t-x\n");
        let new = format!("{HEADER}\n\\23a.ll\t@f\nb.ll\t@\\01g\\5CFF\tP\t-x\n");
        assert_eq!(print(&parse(&old, |file| file == "#a.ll").unwrap()), new);
    }
}
