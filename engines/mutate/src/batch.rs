//! Joins the mutants of one module's functions in one text, so that one run of a tool serves them all.

use std::collections::HashSet;

use refines_ir::{Module, TokenKind};

use crate::draft::apply;

/// A module, and further functions that use its globals.
pub struct Batch<'m> {
    base: &'m Module,
    text: String,
    declared: HashSet<String>,
    count: usize,
}

impl<'m> Batch<'m> {
    pub fn new(base: &'m Module) -> Self {
        Self { base, text: base.text().to_owned(), declared: HashSet::new(), count: 0 }
    }

    /// Adds a function from a mutant of the base, or of a part of it, and gives its new name.
    pub fn add(&mut self, mutant: &Module, function: &str) -> Option<String> {
        let function = mutant.find_function(function)?;
        let stem: String =
            function.name.chars().take_while(|it| it.is_ascii_alphanumeric() || *it == '_').collect();
        let stem = if stem.starts_with(|it: char| !it.is_ascii_digit()) { &stem } else { "f" };
        let name = loop {
            self.count += 1;
            let name = format!("{stem}.{}", self.count);
            if self.base.find_global(&name).is_none() {
                break name;
            }
        };
        let header: Vec<_> = mutant.tokens(function.header_span).collect();
        let mut edits =
            vec![(header.iter().find(|it| it.kind == TokenKind::Global)?.span, format!("@{name}"))];
        // Without an argument, `comdat` means the one that has the function's name.
        let has_named_comdat = header.iter().any(|it| it.kind == TokenKind::Comdat);
        edits.extend(
            header
                .iter()
                .filter(|it| it.word() == "comdat" && !has_named_comdat)
                .map(|it| (it.span, String::new())),
        );
        let text = apply(&mutant.text()[..function.span.end as usize], edits)?;
        self.text.extend(["\n", &text[function.span.start as usize..], "\n"]);
        for new in
            mutant.functions().filter(|it| it.body.is_none() && self.base.find_global(&it.name).is_none())
        {
            if self.declared.insert(new.name.clone()) {
                self.text.extend([mutant.slice(new.span), "\n"]);
            }
        }
        Some(name)
    }

    pub fn text(&self) -> &str {
        &self.text
    }
}
