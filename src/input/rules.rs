//! A file of rules in Alive's language.

use std::ops::Range;
use std::path::Path;

use refines_rule::Rule;

use super::pair::Selection;
use crate::diagnostic::error::{Error, Result};
use crate::diagnostic::excerpt::{Excerpt, LineIndex};
use crate::system::files;

pub(crate) struct RuleFile {
    pub name: String,
    text: String,
    lines: LineIndex,
}

impl RuleFile {
    /// Whether a file's name says that it holds rules.
    pub fn is_named(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("opt"))
    }

    pub fn read(path: &Path) -> Result<Self> {
        let text = files::read_text(path)?;
        Ok(Self { name: path.display().to_string(), lines: LineIndex::new(&text), text })
    }

    /// The rules that are selected, and an error for each that is faulty or missing.
    pub fn rules(&self, selection: &Selection) -> (Vec<Rule>, Vec<Error>) {
        let (mut rules, mut errors) = (Vec::new(), Vec::new());
        for rule in refines_rule::read(&self.text) {
            match rule {
                Ok(rule) => rules.extend(selection.includes(&rule.name).then_some(rule)),
                Err(error) => errors.push(self.error_at(error.span, error.message)),
            }
        }
        let missing = selection.functions.iter().filter(|name| rules.iter().all(|rule| rule.name != **name));
        errors.extend(missing.map(|name| Error::new(format!("{} has no rule named {name}", self.name))));
        if rules.is_empty() && errors.is_empty() {
            errors.push(Error::new(format!("nothing to check: {} has no rule", self.name)));
        }
        (rules, errors)
    }

    pub fn text_of(&self, rule: &Rule) -> &str {
        &self.text[rule.span.clone()]
    }

    pub fn line_of(&self, span: &Range<usize>) -> usize {
        self.lines.number(span.start)
    }

    pub fn excerpt<'l>(&self, labels: impl Iterator<Item = (Range<usize>, &'l str)>) -> Excerpt {
        let remarks = labels.map(|(span, label)| self.lines.remark(&self.text, span, label));
        Excerpt::new(&self.name, &self.text, &self.lines, remarks.collect())
    }

    pub fn error_at(&self, span: Range<usize>, message: String) -> Error {
        Error { message, excerpt: Some(self.excerpt([(span, "here")].into_iter())) }
    }
}
