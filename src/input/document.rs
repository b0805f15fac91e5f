//! A parsed module with the name by which reports know it.

use std::io;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use miette::Diagnostic;
use refines_ir::{Function, Module, Span};
use refines_solve::meter::headroom;

use crate::diagnostic::error::{Context, Error, Result};
use crate::diagnostic::excerpt::{Excerpt, LineIndex};
use crate::llvm::tool::Tool;
use crate::system::{digest, files};

/// The first bytes of bitcode, bare and in its wrapper.
const BITCODE_MAGIC: [&[u8]; 2] = [b"BC\xC0\xDE", b"\xDE\xC0\x17\x0B"];

pub(crate) struct Document {
    pub name: String,
    pub module: Module,
    /// What is wrong with each function whose body was refused.
    faults: Vec<refines_ir::Error>,
    lines: OnceLock<LineIndex>,
    digest: OnceLock<u128>,
}

impl Document {
    /// Reads text or bitcode from a file, or from standard input if the path is `-`.
    pub fn read(path: &Path) -> Result<Arc<Self>> {
        let (name, bytes) = read_bytes(path)?;
        let text = text_of(&name, bytes)?;
        Self::parse(name, &text)
    }

    pub fn parse(name: String, text: &str) -> Result<Arc<Self>> {
        let parse = || headroom::guard(|check| refines_ir::parse_watched(text.to_owned(), check));
        let parsed = headroom::exists_for(text.len()).then(parse).flatten();
        match parsed.ok_or(io::ErrorKind::OutOfMemory).cannot("read", &name)? {
            Ok((module, faults)) => {
                Ok(Arc::new(Self { name, module, faults, lines: OnceLock::new(), digest: OnceLock::new() }))
            }
            Err(fault) => Err(locate(&fault, &name, text, &LineIndex::new(text))),
        }
    }

    /// The functions that the text gives a body, even one that was refused.
    pub fn definitions(&self) -> impl Iterator<Item = &Function> {
        self.module.functions().filter(|function| is_defined(function))
    }

    pub fn definition(&self, name: &str) -> Option<&Function> {
        self.module.find_function(name).filter(|function| is_defined(function))
    }

    /// The error of each broken function, with that function's name.
    pub fn faults(&self) -> impl Iterator<Item = (&str, Error)> {
        self.faults.iter().map(|fault| (fault.function().unwrap_or_default(), self.locate(fault)))
    }

    /// Why the body of the function called `name` was refused, if it was.
    pub fn fault_in(&self, name: &str) -> Option<Error> {
        self.faults.iter().find(|fault| fault.function() == Some(name)).map(|fault| self.locate(fault))
    }

    pub fn line_of(&self, span: Span) -> usize {
        self.lines().number(span.start as usize)
    }

    /// The lines of `labels`, shown under the name `file`.
    pub fn excerpt<'l>(&self, file: &str, labels: impl Iterator<Item = (Span, &'l str)>) -> Excerpt {
        let (text, lines) = (self.module.text(), self.lines());
        Excerpt::new(
            file,
            text,
            lines,
            labels.map(|(span, label)| lines.remark(text, span.range(), label)).collect(),
        )
    }

    pub fn error_at(&self, span: Span, message: String) -> Error {
        Error { message, excerpt: Some(self.excerpt(&self.name, [(span, "here")].into_iter())) }
    }

    /// A digest of the whole text: a verdict can rest on any function or global in it.
    pub fn digest(&self) -> u128 {
        *self.digest.get_or_init(|| digest(self.module.text()))
    }

    fn lines(&self) -> &LineIndex {
        self.lines.get_or_init(|| LineIndex::new(self.module.text()))
    }

    fn locate(&self, fault: &refines_ir::Error) -> Error {
        locate(fault, &self.name, self.module.text(), self.lines())
    }
}

/// The name and contents of an input.
pub(crate) fn read_bytes(path: &Path) -> Result<(String, Vec<u8>)> {
    if path == Path::new("-") {
        let bytes = files::read_limited(0, io::stdin()).cannot("read", "standard input")?;
        return Ok(("<stdin>".to_owned(), bytes));
    }
    Ok((path.display().to_string(), files::read(path)?))
}

pub(crate) fn is_bitcode(bytes: &[u8]) -> bool {
    BITCODE_MAGIC.iter().any(|magic| bytes.starts_with(magic))
}

fn text_of(name: &str, bytes: Vec<u8>) -> Result<String> {
    if !is_bitcode(&bytes) {
        return files::decode_within_memory(&bytes).cannot("read", name);
    }
    let disassembler = Tool::find("llvm-dis", None).cannot("read the bitcode in", name)?;
    let output = disassembler.filter(&["-o", "-"], &bytes)?;
    if !output.status.success() {
        return Err(files::decode(&output.stderr).trim()).cannot("read the bitcode in", name);
    }
    files::decode_within_memory(&output.stdout).cannot("read", name)
}

fn is_defined(function: &Function) -> bool {
    function.body.is_some() || function.is_broken
}

fn locate(fault: &refines_ir::Error, file: &str, text: &str, lines: &LineIndex) -> Error {
    let labels = fault.labels().into_iter().flatten().map(|label| {
        lines.remark(text, label.offset()..label.offset() + label.len(), label.label().unwrap_or_default())
    });
    Error { message: fault.to_string(), excerpt: Some(Excerpt::new(file, text, lines, labels.collect())) }
}
