//! What is wrong with a module's text, and where.

use miette::{Diagnostic, LabeledSpan};

use crate::Span;

/// A fault in the input. It has labelled spans; the caller attaches the text.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", .0.message)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    message: String,
    span: Span,
    notes: Vec<(Span, String)>,
    function: Option<String>,
}

impl Error {
    pub(crate) fn new(span: Span, message: impl Into<String>) -> Self {
        Self(Box::new(Details { message: message.into(), span, notes: Vec::new(), function: None }))
    }

    /// Points at a second place that bears on the fault.
    pub(crate) fn with_note(mut self, span: Span, note: impl Into<String>) -> Self {
        self.0.notes.push((span, note.into()));
        self
    }

    pub(crate) fn in_function(mut self, name: &str) -> Self {
        self.0.function = Some(name.into());
        self
    }

    /// Where the fault is.
    pub fn span(&self) -> Span {
        self.0.span
    }

    /// The name of the function whose body holds the fault, without its `@`.
    pub fn function(&self) -> Option<&str> {
        self.0.function.as_deref()
    }
}

impl Diagnostic for Error {
    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let primary = LabeledSpan::new_primary_with_span(Some("here".into()), self.0.span);
        let notes = self.0.notes.iter().map(|(span, note)| LabeledSpan::at(*span, note));
        Some(Box::new(std::iter::once(primary).chain(notes)))
    }
}
