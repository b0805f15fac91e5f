//! Reads a test's directives as lit does, and gives each RUN line with its `%if`s and definitions expanded.

use super::condition::{self, Features};

/// A line is a directive from the first of these on, whatever comes before it.
const KEYWORDS: [&str; 8] =
    ["RUN:", "DEFINE:", "REDEFINE:", "END.", "XFAIL:", "REQUIRES:", "UNSUPPORTED:", "ALLOW_RETRIES:"];

/// Stands for `%%` while the rest of a line is expanded.
const ESCAPED_PERCENT: &str = "\u{fdd0}";

/// How deep `%if`s may nest, and how often a line is expanded again.
const MAX_DEPTH: usize = 32;

/// The most bytes that a line may expand to.
const MAX_LINE: usize = 1 << 20;

/// A line's number, and what is wrong with it.
pub(super) type Fault = (usize, String);

/// The directives of one test.
#[derive(Default)]
pub(super) struct Script {
    /// The RUN lines and definitions, in order, each joined to the lines that continue it.
    directives: Vec<Directive>,
    pub is_expected_to_fail: bool,
}

struct Directive {
    line: usize,
    keyword: &'static str,
    text: String,
}

impl Script {
    pub fn read(text: &str) -> Self {
        let mut script = Self::default();
        for (text, line) in text.lines().zip(1..) {
            let found = KEYWORDS.into_iter().filter_map(|keyword| Some((text.find(keyword)?, keyword))).min();
            let Some((at, keyword)) = found else { continue };
            let rest = text[at + keyword.len()..].trim_end();
            match keyword {
                "END." if rest.is_empty() => break,
                "XFAIL:" => script.is_expected_to_fail |= rest.split(',').any(|item| item.trim() == "*"),
                "RUN:" | "DEFINE:" | "REDEFINE:" => script.add(line, keyword, &with_line_numbers(rest, line)),
                _ => {}
            }
        }
        script
    }

    pub fn has_run_line(&self) -> bool {
        self.directives.iter().any(|directive| directive.keyword == "RUN:")
    }

    /// Each RUN line with its number. Paths such as `%s` stay as they are, and so does `%%`.
    pub fn expand(&self, features: Features<'_>) -> Result<Vec<(usize, String)>, Fault> {
        // The latest definition comes first, so that its value may use the earlier ones.
        let mut definitions: Vec<(&str, &str)> = Vec::new();
        let mut lines = Vec::new();
        for Directive { line, keyword, text } in &self.directives {
            let fault = |message: String| (*line, message);
            if text.ends_with('\\') {
                return Err(fault(format!("no `{keyword}` line continues this one")));
            }
            if *keyword == "RUN:" {
                lines.push((*line, expand_line(text, &definitions, features).map_err(fault)?));
                continue;
            }
            let parts = text.split_once('=').map(|(name, value)| (name.trim(), value.trim()));
            let (name, value) = parts
                .filter(|(name, _)| is_name(name))
                .ok_or_else(|| fault(format!("write `{keyword} %{{name}} = value`")))?;
            match definitions.iter_mut().find(|(known, _)| *known == name) {
                Some(definition) if *keyword == "REDEFINE:" => definition.1 = value,
                Some(_) => return Err(fault(format!("`{name}` is defined twice"))),
                None if *keyword == "DEFINE:" => definitions.insert(0, (name, value)),
                // The first definition is in lit's configuration, which we do not read.
                None => definitions.push((name, value)),
            }
        }
        Ok(lines)
    }

    fn add(&mut self, line: usize, keyword: &'static str, text: &str) {
        match self.directives.last_mut() {
            Some(last) if last.keyword == keyword && last.text.ends_with('\\') => {
                last.text.pop();
                if keyword == "RUN:" {
                    last.text += text;
                } else {
                    last.text = format!("{} {}", last.text.trim_end(), text.trim_start());
                }
            }
            _ => self.directives.push(Directive { line, keyword, text: text.to_owned() }),
        }
    }
}

fn is_name(name: &str) -> bool {
    name.strip_prefix("%{").and_then(|name| name.strip_suffix('}')).is_some_and(|name| {
        name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
            && name.chars().all(|it| it.is_ascii_alphanumeric() || "-_:".contains(it))
    })
}

/// Replaces `%(line)`, `%(line+N)` and `%(line-N)`.
fn with_line_numbers(text: &str, line: usize) -> String {
    let mut pieces = text.split("%(line");
    let first = pieces.next().unwrap_or_default().to_owned();
    let numbered = |piece: &str| {
        let (offset, rest) = piece.split_once(')')?;
        let offset = if offset.is_empty() { 0 } else { offset.replace(' ', "").parse::<i32>().ok()? };
        Some(format!("{}{rest}", line as i64 + i64::from(offset)))
    };
    pieces.fold(first, |text, piece| text + &numbered(piece).unwrap_or_else(|| format!("%(line{piece}")))
}

/// Expands until nothing changes, as lit does under a `recursiveExpansionLimit`.
fn expand_line(text: &str, definitions: &[(&str, &str)], features: Features<'_>) -> Result<String, String> {
    let mut line = text.replace("%%", ESCAPED_PERCENT);
    for _ in 0..MAX_DEPTH {
        let mut next = choose_branches(&mut line.as_str(), 0, features)?;
        for (name, value) in definitions {
            if next.len() + next.matches(name).count() * value.len() > MAX_LINE {
                return Err(format!("the line expands to more than the limit of {} MiB", MAX_LINE >> 20));
            }
            next = next.replace(name, &value.replace("%%", ESCAPED_PERCENT));
        }
        if next == line {
            return Ok(line.trim().replace(ESCAPED_PERCENT, "%%"));
        }
        line = next;
    }
    Err("a substitution on this line is defined in terms of itself".to_owned())
}

/// Takes text from `rest` up to its end, or up to and with the `%}` that closes a branch if `depth` is above 0.
fn choose_branches(rest: &mut &str, depth: usize, features: Features<'_>) -> Result<String, String> {
    if depth > MAX_DEPTH {
        return Err(format!("`%if` is nested deeper than the limit of {MAX_DEPTH} levels"));
    }
    let mut chosen = String::new();
    loop {
        let text: &str = rest;
        let mut marks = text.match_indices('%').map(|(at, _)| at);
        let mark =
            marks.find(|&at| text[at..].starts_with("%if ") || depth > 0 && text[at..].starts_with("%}"));
        let Some(at) = mark else {
            return if depth == 0 {
                Ok(chosen + text)
            } else {
                Err("a branch of `%if` lacks its `%}`".to_owned())
            };
        };
        chosen += &text[..at];
        let Some(conditional) = text[at..].strip_prefix("%if ") else {
            *rest = &text[at + "%}".len()..];
            return Ok(chosen);
        };
        let (expression, branches) = conditional.split_once("%{").ok_or("`%if` lacks its `%{`")?;
        *rest = branches;
        let first = choose_branches(rest, depth + 1, features)?;
        let mut second = String::new();
        if let Some(other) = rest.trim_start().strip_prefix("%else") {
            *rest = other.trim_start().strip_prefix("%{").ok_or("`%else` lacks its `%{`")?;
            second = choose_branches(rest, depth + 1, features)?;
        }
        chosen += if condition::holds(expression, features)? { &first } else { &second };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expand(text: &str) -> Result<String, Fault> {
        let lines = Script::read(text).expand(&|feature| feature == "yes")?;
        Ok(lines.into_iter().map(|(_, line)| line.replace(' ', "")).collect::<Vec<_>>().join("/"))
    }

    #[test]
    fn lines_expand_as_in_lit() {
        let cases = [
            ("; DEFINE: %{a} = 1\n; DEFINE: %{b} = %{a} \\\n; DEFINE: 2\n; RUN: %{b}", "12"),
            (
                "; DEFINE: %{a} =\n; DEFINE: %{b} = x%{a}\n; RUN: %{b}\n; REDEFINE: %{a} = 3\n; RUN: %{b}",
                "x/x3",
            ),
            ("; RUN: a %if yes %{ b %if !yes %{ c %} %else %{ d %} %} %else %{ e %} f", "abdf"),
            ("; RUN: %if no %{ a %} \\\n; RUN: %else %{ b %}\n; RUN: %if no %{ c %}", "b/"),
            ("; DEFINE: %{a} = 1\n; RUN: %%{a} %%if %s %(line) %(line + 2)", "%%{a}%%if%s24"),
            ("; RUN: a\n; THE END. not yet\n; RUN: b\n; END.\n; RUN: c", "a/b"),
        ];
        for (text, expected) in cases {
            assert_eq!(expand(text).as_deref(), Ok(expected), "{text}");
        }
    }

    #[test]
    fn what_lit_refuses_is_a_fault() {
        let cases = [
            "\n; RUN: a \\",
            "\n; RUN: %if yes %{ a",
            "\n; RUN: %if yes && %{ a %}",
            "\n; DEFINE: %a = 1",
            "; DEFINE: %{a} = 1\n; DEFINE: %{a} = 2",
            "; DEFINE: %{a} = %{a} %{a}\n; RUN: %{a}",
        ];
        for text in cases {
            assert_eq!(expand(text).map_err(|(line, _)| line), Err(2), "{text}");
        }
    }
}
