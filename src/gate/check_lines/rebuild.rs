//! Rebuilds the module that a test's CHECK lines expect.
//!
//! Each pattern becomes IR on its own line, and the input's version is blanked. So a counterexample points at
//! the CHECK line.

use std::collections::{HashMap, HashSet};

use refines_ir::Function;

use super::pattern::{Directive, variable_for, variables};
use crate::input::document::Document;

/// The numbers of attribute groups and of metadata from CHECK lines start here, clear of the input's.
const FIRST_NUMBER: usize = 1 << 24;

/// The expected module for one set of prefixes.
pub(super) struct Expected {
    pub text: String,
    pub functions: Vec<ExpectedFunction>,
}

/// A function of the input that has a `CHECK-LABEL`.
pub(super) struct ExpectedFunction {
    pub name: String,
    pub prefix: String,
    /// The line of its label.
    pub line: usize,
    /// Whether its lines spell out a whole body, which is then in the module.
    pub is_whole: bool,
    /// Whether they name attributes of calls, or metadata, without defining them.
    pub drops_attributes: bool,
    /// Whether they name any that other lines define, which may differ from prefix to prefix.
    pub uses_definitions: bool,
}

/// A directive, with the index of its line.
type Placed<'t> = (usize, Directive<'t>);

/// What the variables of a function's patterns stand for.
struct Names<'a> {
    /// The attribute groups and the metadata that the lines define, each with its number.
    numbered: &'a HashMap<&'a str, usize>,
    /// Values and labels, without their sigil.
    locals: HashMap<&'a str, String>,
    drops_attributes: bool,
}

impl Expected {
    pub fn of(input: &Document, prefixes: &[String]) -> Self {
        let text = input.module.text();
        let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
        let all = text
            .lines()
            .enumerate()
            .filter_map(|(index, line)| Some((index, Directive::on(line, prefixes)?)));
        let (outside, inside): (Vec<Placed<'_>>, Vec<Placed<'_>>) =
            all.partition(|(_, it)| is_outside_function(it));
        let defined = outside
            .iter()
            .filter(|(_, it)| !it.pattern.contains("{{"))
            .filter_map(|(_, it)| variables(it.pattern).next());
        let numbered: HashMap<&str, usize> =
            defined.filter(|it| it.after.starts_with(" = ")).map(|it| it.name).zip(FIRST_NUMBER..).collect();

        for (index, directive) in &outside {
            let mut names = Names { numbered: &numbered, locals: HashMap::new(), drops_attributes: false };
            let Some(line) = names.resolve(directive.pattern).filter(|it| !it.contains("{{")) else {
                continue;
            };
            let global = line
                .strip_prefix('@')
                .and_then(|rest| input.module.find_global(rest.split_once(" = ")?.0.trim_matches('"')));
            if let Some(id) = global {
                blank(&mut lines, input, input.module.global(id).span);
            }
            lines[*index] = line;
        }

        let mut functions = Vec::new();
        for block in
            inside.chunk_by(|_, (_, next)| next.kind != "LABEL").filter(|block| block[0].1.kind == "LABEL")
        {
            let (index, label) = block[0];
            let Some(function) = labelled(input, label.pattern) else { continue };
            let mut names = Names { numbered: &numbered, locals: HashMap::new(), drops_attributes: false };
            let rebuilt = names
                .function(input, function, block)
                .filter(|_| functions.iter().all(|it: &ExpectedFunction| it.name != function.name));
            functions.push(ExpectedFunction {
                name: function.name.clone(),
                prefix: label.prefix.to_owned(),
                line: index + 1,
                is_whole: rebuilt.is_some(),
                drops_attributes: names.drops_attributes,
                uses_definitions: block
                    .iter()
                    .flat_map(|(_, it)| variables(it.pattern))
                    .any(|it| numbered.contains_key(it.name)),
            });
            if let Some(rebuilt) = rebuilt {
                blank(&mut lines, input, function.span);
                rebuilt.into_iter().for_each(|(index, line)| lines[index] = line);
            }
        }
        Self { text: lines.join("\n"), functions }
    }
}

/// Whether a directive expects a global, an attribute group or metadata.
fn is_outside_function(directive: &Directive<'_>) -> bool {
    let pattern = directive.pattern;
    let is_metadata =
        pattern.starts_with("[[") && (pattern.contains("]] = !") || pattern.contains("]] = distinct !"));
    directive.kind.is_empty()
        && (pattern.starts_with('@') || pattern.starts_with("attributes #") || is_metadata)
}

/// Empties the lines of a part of the input.
fn blank(lines: &mut [String], input: &Document, span: refines_ir::Span) {
    let first = input.line_of(span) - 1;
    lines[first..first + input.module.slice(span).lines().count()].iter_mut().for_each(String::clear);
}

/// The function that a label names.
fn labelled<'d>(input: &'d Document, pattern: &str) -> Option<&'d Function> {
    let (_, name) = pattern.rsplit_once('@')?;
    input.definition(name.split('(').next()?.trim().trim_matches('"')).filter(|function| !function.is_broken)
}

/// The label that a pattern is, as it is written, if it is one.
fn literal_label(pattern: &str) -> Option<&str> {
    pattern.strip_suffix(':').filter(|name| !name.contains([' ', '[']))
}

impl<'a> Names<'a> {
    /// The lines of a function, by their indices, if its directives spell it out.
    fn function(
        &mut self,
        input: &Document,
        function: &Function,
        block: &[Placed<'a>],
    ) -> Option<Vec<(usize, String)>> {
        let (same, body) =
            block[1..].split_at(block[1..].iter().take_while(|(_, it)| it.kind == "SAME").count());
        let is_label =
            |pattern: &str| pattern.ends_with(':') && !pattern.contains(' ') || pattern.ends_with(":.*:]]");
        let is_generated = |(_, it): &Placed<'_>| match it.kind {
            "" => is_label(it.pattern),
            kind => kind == "NEXT" && !it.pattern.contains("{{"),
        };
        if body.first().is_none_or(|(_, first)| first.kind != "NEXT") || !body.iter().all(is_generated) {
            return None;
        }
        let body: Vec<Placed<'_>> =
            body.iter().copied().filter(|(_, it)| !it.pattern.starts_with("#dbg_")).collect();
        let entry = self.bind(function, same, &body)?;

        let own = input
            .module
            .slice(function.header_span)
            .split(['\r', '\n'])
            .map(|line| line.split(';').next().unwrap_or_default());
        let own = own.collect::<Vec<_>>().join(" ");
        let header = match same {
            [] => own,
            _ => {
                // Without its definition, an attribute group is taken to be the input's.
                let label =
                    block[0].1.pattern.replace("{{[^@]+}}", own.strip_prefix("define")?.split('@').next()?);
                let patterns: String = same.iter().map(|(_, it)| it.pattern).collect();
                let header = self.resolve(&(label + patterns.trim_end_matches('{')))?;
                let groups = input
                    .module
                    .tokens(function.header_span)
                    .map(|it| it.text)
                    .filter(|it| it.starts_with('#'));
                let spans = function.attributes.iter().map(|it| it.span);
                let inline = spans.filter(|it| function.header_span.range().contains(&(it.start as usize)));
                let kept =
                    groups.chain(inline.map(|it| input.module.slice(it))).collect::<Vec<_>>().join(" ");
                if std::mem::take(&mut self.drops_attributes) {
                    with_function_attributes(&header, &kept)
                } else {
                    header
                }
            }
        };
        let mut lines = vec![(block[0].0, format!("{header} {{ {entry}"))];
        for (index, directive) in &body {
            lines.push((
                *index,
                match literal_label(directive.pattern) {
                    Some(label) => {
                        format!("{}:", self.locals.get(&*variable_for(label)).map_or(label, |name| name))
                    }
                    None => self.resolve(directive.pattern)?,
                },
            ));
        }
        lines.last_mut()?.1 += " }";
        Some(lines)
    }

    /// Gives each variable for a value or a label its name. Returns the label that the entry block needs, if any.
    fn bind(&mut self, function: &Function, same: &[Placed<'a>], body: &[Placed<'a>]) -> Option<String> {
        let own = function.body.as_ref()?;
        let parameters: Vec<&str> =
            (0..function.params.len()).map(|at| &*own.values[own.argument(at)].name).collect();
        let labels: Vec<&str> = body.iter().filter_map(|(_, it)| literal_label(it.pattern)).collect();
        let firsts =
            body.iter().filter_map(|(_, it)| variables(it.pattern).next().filter(|it| it.before.is_empty()));
        let is_definition = |after: &str| after.starts_with(" = ") || after == ":" || after.is_empty();
        let mut defined: HashSet<&str> =
            firsts.filter(|it| is_definition(it.after)).map(|it| it.name).collect();
        defined.extend(same.iter().flat_map(|(_, it)| variables(it.pattern)).map(|it| it.name));

        let mut entry = String::new();
        for variable in same.iter().chain(body).flat_map(|(_, it)| variables(it.pattern)) {
            let is_local = variable.regex.is_some_and(|regex| regex.starts_with(['%', '.']));
            if !is_local || self.locals.contains_key(variable.name) {
                continue;
            }
            let named = |names: &[&str]| {
                names
                    .iter()
                    .find(|name| variable_for(name) == variable.name.trim_start_matches('_'))
                    .map(|it| (*it).to_owned())
            };
            let is_taken =
                same.is_empty() && parameters.contains(&variable.name) || labels.contains(&variable.name);
            let fresh = format!("{}{}", variable.name, if is_taken { ".new" } else { "" });
            let name = match (named(&labels), named(&parameters).filter(|_| same.is_empty())) {
                _ if defined.contains(variable.name) => fresh,
                (Some(label), _) if label.parse::<u32>().is_ok() => fresh,
                (Some(name), _) | (None, Some(name)) => name,
                (None, None) if entry.is_empty() && literal_label(body[0].1.pattern).is_none() => {
                    entry = format!("{fresh}:");
                    fresh
                }
                (None, None) => return None,
            };
            self.locals.insert(variable.name, name);
        }
        Some(entry)
    }

    /// A pattern as IR, without the attribute groups and the attachments that no line defines.
    fn resolve(&mut self, pattern: &str) -> Option<String> {
        let (mut line, mut rest) = (String::new(), pattern);
        for variable in variables(pattern) {
            self.push_text(&mut line, variable.before);
            rest = variable.after;
            match (self.locals.get(variable.name), self.numbered.get(variable.name)) {
                (Some(name), _) if variable.regex == Some(".*:") => line += &format!("{name}:"),
                (Some(name), _) if line.ends_with('%') || line.is_empty() && rest == ":" => line += name,
                (Some(name), _) => line += &format!("%{name}"),
                (_, Some(number)) => {
                    line += &format!("{}{number}", if line.ends_with('#') { "" } else { "!" })
                }
                _ => self.drop_reference(&mut line)?,
            }
        }
        self.push_text(&mut line, rest);
        Some(line)
    }

    /// Adds literal text. A number after `#` or `!` counts in the output, which is not at hand.
    fn push_text(&mut self, line: &mut String, text: &str) {
        for (position, word) in text.split(' ').enumerate() {
            line.extend((position > 0).then_some(' '));
            let bare = word.trim_end_matches(',');
            let is_reference =
                bare.strip_prefix(['#', '!']).is_some_and(|number| number.parse::<u32>().is_ok());
            line.extend((is_reference && bare.starts_with('#')).then_some('#'));
            let is_dropped = is_reference && self.drop_reference(line).is_some();
            *line += if is_dropped { &word[bare.len()..] } else { word };
        }
    }

    /// Takes back the `#` or the `, !kind` that ends the line. Nothing if it ends otherwise.
    fn drop_reference(&mut self, line: &mut String) -> Option<()> {
        let last = line.trim_end().rsplit(' ').next()?;
        let kept = line
            .trim_end()
            .strip_suffix(last)
            .filter(|_| last == "#" || last.starts_with('!') && !last.contains('{'))?;
        let (length, is_debug) =
            (kept.trim_end().trim_end_matches(',').len(), last == "!dbg" || last == "!prof");
        self.drops_attributes |= !is_debug;
        line.truncate(length);
        Some(())
    }
}

/// A header with those function attributes, which go before a section or a personality.
fn with_function_attributes(header: &str, attributes: &str) -> String {
    let later = [" section ", " comdat", " gc ", " prefix ", " prologue ", " personality ", " !"];
    let end = later.iter().filter_map(|word| header.find(word)).min().unwrap_or(header.len());
    format!("{} {attributes}{}", &header[..end], &header[end..])
}
