//! Finds the pairs of functions to check in one module or two.

use std::collections::HashSet;
use std::sync::Arc;

use refines_check::Definition;
use refines_ir::{Function, GlobalId};

use crate::diagnostic::error::Error;
use crate::input::Job;
use crate::input::document::Document;
use crate::input::modules::Modules;
use crate::input::passes::Step;
use crate::verdict::Side;

/// A function that has a body, and the module that holds it.
#[derive(Clone)]
pub(crate) struct Version {
    pub document: Arc<Document>,
    id: GlobalId,
}

/// The question whether `target` refines `source`.
#[derive(Clone)]
pub(crate) struct Pair {
    pub source: Version,
    pub target: Version,
    /// The run of a pass that made one from the other.
    pub step: Option<Arc<Step>>,
    /// The modules around it, unless the question is about the two functions alone.
    pub modules: Option<Arc<Modules>>,
}

/// Which functions the user asks about. The default is all.
#[derive(Clone, Debug, Default)]
pub(crate) struct Selection {
    /// Names of source functions.
    pub functions: Vec<String>,
    pub source: Option<String>,
    pub target: Option<String>,
}

/// The pairs of some input, and the errors and warnings about the rest of it.
#[derive(Default)]
pub(crate) struct Pairing {
    pub pairs: Vec<Pair>,
    /// The two modules, if they are compared as a whole.
    pub modules: Option<Arc<Modules>>,
    pub errors: Vec<Error>,
    pub warnings: Vec<String>,
}

impl Version {
    pub fn new(document: &Arc<Document>, function: &Function) -> Self {
        Self { document: Arc::clone(document), id: function.id }
    }

    pub fn function(&self) -> &Function {
        self.document.module.global(self.id).as_function().expect("a version is made from a function")
    }

    pub fn definition(&self) -> Definition<'_> {
        Definition { module: &self.document.module, function: self.function() }
    }

    /// The mutable variables, private to the module, that the function or one of its callees refers to.
    pub fn internal_variables(&self) -> impl Iterator<Item = GlobalId> {
        let module = &self.document.module;
        let (mut seen, mut waiting) = (HashSet::from([self.id]), vec![self.id]);
        let reachable = std::iter::from_fn(move || {
            let id = waiting.pop()?;
            waiting.extend(module.references(id).into_iter().filter(|&next| seen.insert(next)));
            Some(id)
        });
        reachable.filter(|&id| {
            let global = module.global(id);
            global.linkage.is_local() && global.as_variable().is_some_and(|variable| !variable.is_constant)
        })
    }

    pub fn text(&self) -> &str {
        self.document.module.slice(self.function().span)
    }
}

impl Pair {
    /// The instructions on both sides.
    pub fn size(&self) -> usize {
        let bodies = [&self.source, &self.target].into_iter().flat_map(|side| &side.function().body);
        bodies.map(|body| body.instructions().count()).sum()
    }

    pub fn side(&self, side: Side) -> &Version {
        match side {
            Side::Source => &self.source,
            Side::Target => &self.target,
        }
    }

    /// What reports call the text of one side.
    pub fn file(&self, side: Side) -> String {
        file_name(&self.side(side).document, self.step.as_deref(), side)
    }
}

/// What reports call a document that is one side of a comparison.
pub(crate) fn file_name(document: &Document, step: Option<&Step>, side: Side) -> String {
    match (step, side) {
        (None, _) => document.name.clone(),
        (Some(step), Side::Source) => format!("before {}", step.pass.name),
        (Some(step), Side::Target) => format!("after {}", step.pass.name),
    }
}

impl Selection {
    pub fn includes(&self, name: &str) -> bool {
        self.functions.is_empty() || self.functions.iter().any(|wanted| wanted == name)
    }

    fn names_a_pair(&self) -> bool {
        self.source.is_some() || self.target.is_some()
    }
}

impl Pairing {
    /// Pairs each `@src` with the `@tgt` that has the same suffix.
    pub fn within(document: &Arc<Document>, selection: &Selection) -> Self {
        if selection.names_a_pair() {
            let names =
                [selection.source.as_deref().unwrap_or("src"), selection.target.as_deref().unwrap_or("tgt")];
            return Self::named([document, document], names);
        }
        let mut found = Self::by_prefixes(document, ["src", "tgt"], selection);
        for function in document.definitions().filter(|function| selection.includes(&function.name)) {
            let lacks = |own: &str, other: &str| {
                let suffix = function.name.strip_prefix(own).filter(|suffix| is_conventional(suffix))?;
                let partner = format!("{other}{suffix}");
                let message = format!("@{} has no partner: @{partner} is not defined", function.name);
                document.definition(&partner).is_none().then_some(message)
            };
            found
                .errors
                .extend(lacks("src", "tgt").map(|message| document.error_at(function.header_span, message)));
            found.warnings.extend(lacks("tgt", "src"));
        }
        found.finish(&[document], selection, || {
            format!(
                "nothing to check: {} has no @src and @tgt pair; give a second file, or --passes=PIPELINE",
                document.name
            )
        })
    }

    /// Pairs the functions whose names differ only in these prefixes, and passes over all others.
    pub fn by_prefixes(document: &Arc<Document>, prefixes: [&str; 2], selection: &Selection) -> Self {
        let mut found = Self::default();
        for source in document.definitions().filter(|function| selection.includes(&function.name)) {
            let partner =
                source.name.strip_prefix(prefixes[0]).map(|suffix| format!("{}{suffix}", prefixes[1]));
            if let Some(target) = partner.and_then(|name| document.definition(&name)) {
                found.add([document, document], [source, target]);
            }
        }
        found
    }

    /// Compares two modules as a whole, unless the user names functions.
    pub fn of_modules(before: &Arc<Document>, after: &Arc<Document>, selection: &Selection) -> Self {
        if selection.names_a_pair() || !selection.functions.is_empty() {
            return Self::between(before, after, selection);
        }
        let modules = Modules::new(before, after, None);
        let is_local =
            |function: &Function, own: &Document| own.module.global(function.id).linkage.is_local();
        let mut found = Self::by_names(before, after, selection, |function, own| !is_local(function, own));
        found.pairs.iter_mut().for_each(|pair| pair.modules = Some(Arc::clone(&modules)));
        Self { modules: Some(modules), ..found }
    }

    /// The pairs, and then the rest of the modules if there is any to check.
    pub fn into_jobs(self) -> Vec<Job> {
        let rest = self.modules.filter(|modules| modules.has_rest()).map(Job::Rest);
        self.pairs.into_iter().map(Job::Check).chain(rest).collect()
    }

    /// Pairs the functions of two modules by name.
    pub fn between(before: &Arc<Document>, after: &Arc<Document>, selection: &Selection) -> Self {
        Self::by_names(before, after, selection, |_, _| true)
    }

    /// `is_missed` says whether a function without a partner is worth a warning.
    fn by_names(
        before: &Arc<Document>,
        after: &Arc<Document>,
        selection: &Selection,
        is_missed: impl Fn(&Function, &Document) -> bool,
    ) -> Self {
        if let Some(either) = selection.source.as_deref().or(selection.target.as_deref()) {
            return Self::named([before, after], [either, selection.target.as_deref().unwrap_or(either)]);
        }
        let mut found = Self::default();
        let lonely = |function: &Function, own: &Document, other: &Document| {
            format!("@{} of {} has no partner in {}", function.name, own.name, other.name)
        };
        for (source, target) in partners(before, after).filter(|(source, _)| selection.includes(&source.name))
        {
            match target {
                Some(target) => found.add([before, after], [source, target]),
                None if selection.functions.is_empty() => {
                    found.warnings.extend(is_missed(source, before).then(|| lonely(source, before, after)))
                }
                None => found.errors.push(Error::new(lonely(source, before, after))),
            }
        }
        if selection.functions.is_empty() {
            let new = partners(after, before)
                .filter(|(target, source)| source.is_none() && is_missed(target, after));
            found.warnings.extend(new.map(|(target, _)| lonely(target, after, before)));
        }
        found.finish(&[before, after], selection, || {
            format!("nothing to check: no function is defined in both {} and {}", before.name, after.name)
        })
    }

    fn named(documents: [&Arc<Document>; 2], names: [&str; 2]) -> Self {
        let mut found = Self::default();
        let functions = [0, 1].map(|side| {
            let function = documents[side].definition(names[side]);
            found.errors.extend(function.is_none().then(|| undefined(documents[side], names[side])));
            function
        });
        if let [Some(source), Some(target)] = functions {
            found.add(documents, [source, target]);
        }
        found
    }

    fn add(&mut self, documents: [&Arc<Document>; 2], functions: [&Function; 2]) {
        let [source, target] = [0, 1].map(|side| Version::new(documents[side], functions[side]));
        let broken = [&source, &target].into_iter().filter(|version| version.function().is_broken);
        let faults: Vec<Error> = broken.filter_map(|it| it.document.fault_in(&it.function().name)).collect();
        if faults.is_empty() {
            self.pairs.push(Pair { source, target, step: None, modules: None });
        }
        self.errors.extend(faults);
    }

    /// Adds the errors that belong to no pair.
    fn finish(
        mut self,
        documents: &[&Arc<Document>],
        selection: &Selection,
        nothing: impl Fn() -> String,
    ) -> Self {
        if selection.functions.is_empty() {
            let told: HashSet<String> = self.errors.iter().map(Error::to_string).collect();
            let faults = documents.iter().flat_map(|document| document.faults()).map(|(_, fault)| fault);
            self.errors.extend(faults.filter(|fault| !told.contains(&fault.to_string())));
        }
        let missing = selection.functions.iter().filter(|name| documents[0].definition(name).is_none());
        self.errors.extend(missing.map(|name| undefined(documents[0], name)));
        if self.errors.is_empty() {
            let is_paired =
                |name: &&String| self.pairs.iter().any(|pair| pair.source.function().name == **name);
            let unpaired = selection.functions.iter().filter(|name| !is_paired(name));
            self.errors
                .extend(unpaired.map(|name| Error::new(format!("@{name} is not the source of a pair"))));
        }
        if self.pairs.is_empty() && self.errors.is_empty() {
            self.errors.push(Error::new(nothing()));
        }
        self
    }
}

/// Each definition of `before`, with the one in `after` that has its name.
///
/// A pass may renumber the functions that have no name, so those pair in order, provided none came or went.
pub(crate) fn partners<'d>(
    before: &'d Document,
    after: &'d Document,
) -> impl Iterator<Item = (&'d Function, Option<&'d Function>)> {
    let is_unnamed =
        |document: &Document, function: &Function| document.module.global(function.id).is_numbered;
    let unnamed =
        move |document: &'d Document| document.definitions().filter(move |it| is_unnamed(document, it));
    let as_many = unnamed(before).count() == unnamed(after).count();
    let mut unnamed_after = unnamed(after).filter(move |_| as_many);
    before.definitions().map(move |source| {
        (
            source,
            if is_unnamed(before, source) { unnamed_after.next() } else { after.definition(&source.name) },
        )
    })
}

fn undefined(document: &Document, name: &str) -> Error {
    Error::new(format!("{} does not define @{name}", document.name))
}

/// Whether `@src` with this suffix is surely meant as half of a pair, unlike `@srcmp`.
fn is_conventional(suffix: &str) -> bool {
    !suffix.starts_with(char::is_alphabetic)
}
