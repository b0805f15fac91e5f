//! FileCheck's directives and variables, as `update_test_checks.py` writes them.

/// One comment that FileCheck reads.
#[derive(Clone, Copy)]
pub(super) struct Directive<'t> {
    pub prefix: &'t str,
    /// Such as `LABEL` or `NEXT`; empty for a plain one.
    pub kind: &'t str,
    pub pattern: &'t str,
}

/// A use or a definition of a variable, which is written `[[NAME]]` or `[[NAME:REGEX]]`.
pub(super) struct Variable<'t> {
    pub name: &'t str,
    pub regex: Option<&'t str>,
    /// The pattern before it, since the last variable, and all of the pattern after it.
    pub before: &'t str,
    pub after: &'t str,
}

impl<'t> Directive<'t> {
    /// The directive on a line, if it has one of those prefixes.
    pub fn on(line: &'t str, prefixes: &[String]) -> Option<Self> {
        let (head, pattern) =
            line.trim_start().strip_prefix(';')?.trim_start_matches([';', ' ', '\t']).split_once(':')?;
        prefixes.iter().find_map(|prefix| {
            let (prefix, rest) = (head.get(..prefix.len()).filter(|it| it == prefix)?, &head[prefix.len()..]);
            let kind = if rest.is_empty() { rest } else { rest.strip_prefix('-')? };
            let is_known = ["", "LABEL", "SAME", "NEXT", "EMPTY", "NOT", "DAG"].contains(&kind)
                || kind.starts_with("COUNT-");
            is_known.then_some(Self { prefix, kind, pattern: pattern.trim() })
        })
    }
}

/// The variables of a pattern, in order.
pub(super) fn variables(mut pattern: &str) -> impl Iterator<Item = Variable<'_>> {
    std::iter::from_fn(move || {
        // In `[[[A]]` the first bracket is text, and so are both in `[[2 x i8] …`.
        let starts_name =
            |at: usize| pattern[at + 2..].starts_with(|it: char| it.is_ascii_uppercase() || it == '_');
        let start =
            (0..pattern.len()).find(|&at| pattern.as_bytes()[at..].starts_with(b"[[") && starts_name(at))?;
        let mut depth = 0;
        let length = pattern[start + 2..].find(|it| {
            depth += i32::from(it == '[') - i32::from(it == ']');
            depth < 0
        })?;
        let inside = &pattern[start + 2..][..length];
        let (name, regex) =
            inside.split_once(':').map_or((inside, None), |(name, regex)| (name, Some(regex)));
        let before = &pattern[..start];
        pattern = pattern.get(start + length + 4..)?;
        Some(Variable { name, regex, before, after: pattern })
    })
}

/// The variable that the script names after a value or a label.
pub(super) fn variable_for(name: &str) -> String {
    let name = name.strip_prefix('.').map_or_else(|| name.to_owned(), |rest| format!("DOT{rest}"));
    let number = if name.bytes().all(|it| it.is_ascii_digit()) { "TMP" } else { "" };
    format!("{number}{}", name.replace(['.', '-'], "_").to_uppercase())
}
