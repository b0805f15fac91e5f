//! A module and its globals.

mod edit;
mod extract;
pub(crate) mod index;
mod key;
mod survey;

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use cranelift_entity::PrimaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use self::index::Index;
use crate::lexer::{Name, Token, tokens, unquote};
use crate::{
    Attachment, Attributes, Call, Constant, DataLayout, Field, Flags, Function, GlobalId, Instruction,
    Keyword, Metadata, Node, NodeId, NodeKind, SourceLocation, Span, Type,
};

/// A verified module, with the text that it was read from.
#[derive(Clone, Debug, Default)]
pub struct Module {
    /// Shared with the copies that are edited.
    pub(crate) text: Arc<String>,
    pub(crate) triple: Option<String>,
    pub(crate) assembly: Vec<String>,
    pub(crate) layout: DataLayout,
    pub(crate) written_spaces: BTreeSet<u32>,
    /// The blocks that a `blockaddress` names, wherever in the text it stands.
    pub(crate) address_taken_blocks: FxHashSet<(GlobalId, String)>,
    pub(crate) globals: PrimaryMap<GlobalId, Global>,
    pub(crate) index: Index,
    pub(crate) nodes: PrimaryMap<NodeId, Node>,
    pub(crate) named_metadata: FxHashMap<String, Vec<NodeId>>,
    /// The globals that an edit has added or renamed. The index knows them by the text's names.
    new_names: FxHashMap<String, GlobalId>,
    /// Copies share it until they are edited.
    survey: Arc<OnceLock<survey::Survey>>,
    line_starts: OnceLock<Vec<u32>>,
    /// By global, as far as they have been asked for.
    fingerprints: OnceLock<Vec<OnceLock<u128>>>,
}

/// Something that is named with an `@`.
#[derive(Clone, Debug)]
pub struct Global {
    /// Without the `@`, quotes and escapes; the number if it has no name.
    pub name: String,
    /// Whether it has only a number, which a pass may give to another global.
    pub is_numbered: bool,
    pub kind: GlobalKind,
    pub linkage: Linkage,
    /// Written, or implied by the linkage or the visibility.
    pub dso_local: bool,
    pub visibility: Visibility,
    pub dll_storage: Option<DllStorage>,
    pub thread_local: bool,
    /// The model that is written after `thread_local`.
    pub tls_model: Option<String>,
    /// The name of its comdat, without the `$`.
    pub comdat: Option<String>,
    pub unnamed_addr: Option<UnnamedAddr>,
    pub address_space: u32,
    /// In bytes, if it is written.
    pub align: Option<u64>,
    pub section: Option<String>,
    /// The whole definition. For an intrinsic that is not declared, its name at its first call.
    pub span: Span,
    /// Whether the module lets another library's definition take the place of one that is not
    /// `dso_local`.
    pub(crate) semantic_interposition: bool,
}

/// The sort of a [`Global`].
#[derive(Clone, Debug)]
pub enum GlobalKind {
    Variable(Variable),
    Function(Arc<Function>),
    Alias { ty: Type, aliasee: Constant },
    IFunc { ty: Type, resolver: Constant },
}

/// A global variable.
#[derive(Clone, Debug)]
pub struct Variable {
    /// The type of the contents.
    pub ty: Type,
    pub is_constant: bool,
    pub externally_initialized: bool,
    pub initializer: Option<Constant>,
    pub attributes: Attributes,
    pub metadata: Vec<Attachment>,
}

keywords! {
    /// How the linker treats a global.
    pub enum Linkage {
        External = "external",
        Private = "private",
        Internal = "internal",
        AvailableExternally = "available_externally",
        LinkOnce = "linkonce",
        LinkOnceOdr = "linkonce_odr",
        Weak = "weak",
        WeakOdr = "weak_odr",
        Common = "common",
        Appending = "appending",
        ExternWeak = "extern_weak",
    }
}

impl Linkage {
    /// Whether other modules cannot name the global.
    pub fn is_local(self) -> bool {
        matches!(self, Self::Private | Self::Internal)
    }
}

keywords! {
    /// Where the address of a global does not matter.
    pub enum UnnamedAddr {
        Global = "unnamed_addr",
        Local = "local_unnamed_addr",
    }
}

keywords! {
    /// Which other libraries see a global, and whether they may replace it.
    pub enum Visibility {
        Default = "default",
        Hidden = "hidden",
        Protected = "protected",
    }
}

keywords! {
    /// Whether a global comes from a DLL, or is provided by this one.
    pub enum DllStorage {
        Import = "dllimport",
        Export = "dllexport",
    }
}

impl Global {
    /// The function, if this is one.
    pub fn as_function(&self) -> Option<&Function> {
        match &self.kind {
            GlobalKind::Function(function) => Some(function),
            _ => None,
        }
    }

    /// The variable, if this is one.
    pub fn as_variable(&self) -> Option<&Variable> {
        match &self.kind {
            GlobalKind::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    /// What is attached to a variable or a function.
    pub fn metadata(&self) -> &[Attachment] {
        match &self.kind {
            GlobalKind::Variable(variable) => &variable.metadata,
            GlobalKind::Function(function) => &function.metadata,
            GlobalKind::Alias { .. } | GlobalKind::IFunc { .. } => &[],
        }
    }

    /// Whether the text gives no body or initialiser.
    pub fn is_declaration(&self) -> bool {
        match &self.kind {
            GlobalKind::Variable(variable) => variable.initializer.is_none(),
            GlobalKind::Function(function) => function.body.is_none() && !function.is_broken,
            GlobalKind::Alias { .. } | GlobalKind::IFunc { .. } => false,
        }
    }

    /// Whether linking may put something quite different in its place.
    pub fn is_interposable(&self) -> bool {
        use Linkage::*;
        matches!(self.linkage, Weak | LinkOnce | Common | ExternWeak)
            || (self.semantic_interposition && !self.dso_local)
    }

    /// Whether this very definition is the one that runs: not another, nor a differently
    /// optimised copy of it.
    pub fn has_exact_definition(&self) -> bool {
        use Linkage::*;
        !self.is_declaration()
            && !self.is_interposable()
            && !matches!(self.linkage, WeakOdr | LinkOnceOdr | AvailableExternally)
    }
}

impl Module {
    /// The text that spans refer to.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text of `span`.
    pub fn slice(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    /// The tokens of `span`, without comments.
    pub fn tokens(&self, span: Span) -> impl Iterator<Item = Token<'_>> {
        tokens(&self.text, span)
    }

    /// The line on which `span` starts, counting from 1.
    pub fn line_of(&self, span: Span) -> usize {
        let starts = self
            .line_starts
            .get_or_init(|| self.text.match_indices('\n').map(|(offset, _)| offset as u32 + 1).collect());
        starts.partition_point(|&start| start <= span.start) + 1
    }

    /// The `target triple`.
    pub fn triple(&self) -> Option<&str> {
        self.triple.as_deref()
    }

    /// The lines of `module asm`.
    pub fn assembly(&self) -> &[String] {
        &self.assembly
    }

    /// How the linker chooses among the comdats of that name: `any`, `largest` and so on.
    pub fn comdat_selection(&self, name: &str) -> Option<&str> {
        let span = self.index.comdats.get(&Name::Text(name.into()))?;
        tokens(&self.text, *span).last().map(|token| token.text)
    }

    /// The address spaces that a pointer may have. One may come twice.
    pub fn address_spaces(&self) -> impl Iterator<Item = u32> {
        [0, self.layout.program_address_space()].into_iter().chain(self.written_spaces.iter().copied())
    }

    /// Whether some `blockaddress` names this block.
    pub fn has_block_address(&self, function: GlobalId, block: &str) -> bool {
        self.address_taken_blocks.contains(&(function, block.to_owned()))
    }

    /// The `target datalayout`, or LLVM's default one.
    pub fn layout(&self) -> &DataLayout {
        &self.layout
    }

    /// Every global in the order of the text, then the intrinsics that are not declared.
    pub fn globals(&self) -> impl Iterator<Item = (GlobalId, &Global)> {
        self.globals.iter()
    }

    /// The global with that id.
    pub fn global(&self, id: GlobalId) -> &Global {
        &self.globals[id]
    }

    /// The name of the intrinsic that a call names, as [`Function::intrinsic_name`] gives it.
    pub fn intrinsic_called(&self, call: &Call) -> Option<&str> {
        self.global(call.direct_callee()?).as_function()?.intrinsic_name()
    }

    /// The name of the intrinsic that an instruction calls.
    pub fn intrinsic_of(&self, instruction: &Instruction) -> Option<&str> {
        self.intrinsic_called(instruction.op.as_call()?)
    }

    /// Whether a function has a call that may return twice, as one of `setjmp` does.
    pub fn has_second_returns(&self, function: &Function) -> bool {
        let mut calls =
            function.body.iter().flat_map(|body| body.instructions()).filter_map(|it| it.op.as_call());
        calls.any(|call| {
            let callee = call.direct_callee().and_then(|id| self.global(id).as_function());
            callee
                .map(|it| &it.attributes)
                .into_iter()
                .chain([&call.attributes])
                .any(|it| it.has(Keyword::ReturnsTwice))
        })
    }

    /// The global of that name, which has no `@`.
    pub fn find_global(&self, name: &str) -> Option<GlobalId> {
        let find = |name| self.index.globals.get(&name).copied();
        let written = find(Name::Text(name.into())).or_else(|| find(Name::Number(name.parse().ok()?)));
        if self.new_names.is_empty() {
            return written;
        }
        self.new_names.get(name).copied().into_iter().chain(written).find(|&id| self.globals[id].name == name)
    }

    /// Every declared or defined function, in the order of the text.
    pub fn functions(&self) -> impl Iterator<Item = &Function> {
        self.globals.values().filter_map(Global::as_function)
    }

    /// The function of that name, which has no `@`.
    pub fn find_function(&self, name: &str) -> Option<&Function> {
        self.global(self.find_global(name)?).as_function()
    }

    /// The metadata node with that id.
    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }

    /// The nodes listed under a name such as `llvm.ident`.
    pub fn named_metadata(&self, name: &str) -> &[NodeId] {
        self.named_metadata.get(name).map_or(&[], Vec::as_slice)
    }

    /// The value of an entry of `!llvm.module.flags`.
    pub fn module_flag(&self, name: &str) -> Option<&Metadata> {
        self.named_metadata("llvm.module.flags").iter().find_map(|&id| match self.node(id).operands() {
            [_, key, value] if key.as_str() == Some(name) => Some(value),
            _ => None,
        })
    }

    /// Where `flag`, or the `fast` that implies it, is written; failing that, the instruction.
    pub fn flag_span(&self, instruction: &Instruction, flag: Flags) -> Span {
        let mut words = tokens(&self.text, instruction.span);
        let written =
            words.find(|token| Flags::from_name(token.word()).is_some_and(|found| found.intersects(flag)));
        written.map_or(instruction.span, |token| token.span)
    }

    /// The field `name` of a specialised node.
    pub fn field(&self, node: NodeId, name: &str) -> Option<&Field> {
        let NodeKind::Specialized { fields, .. } = &self.node(node).kind else { return None };
        fields.iter().find(|field| self.slice(field.name) == name)
    }

    /// The place that the instruction's `!dbg` gives.
    pub fn source_location(&self, instruction: &Instruction) -> Option<SourceLocation> {
        let location = instruction.attachment("dbg")?.node;
        let linked = |node, name| self.field(node, name)?.node;
        let text = |node, name| self.field(node, name).map_or("", |field| self.slice(field.value));
        let scopes = std::iter::successors(linked(location, "scope"), |&scope| linked(scope, "scope"));
        let file = scopes.take(crate::limits::NESTING as usize).find_map(|scope| linked(scope, "file"))?;
        Some(SourceLocation {
            file: unquote(text(file, "filename")).into_owned(),
            directory: unquote(text(file, "directory")).into_owned(),
            line: text(location, "line").parse().unwrap_or(0),
            column: text(location, "column").parse().unwrap_or(0),
        })
    }

    /// Whether `global` is an intrinsic that the text calls but does not declare.
    pub fn is_undeclared(&self, global: &Global) -> bool {
        global.as_function().is_some_and(|function| !self.index.signatures.contains_key(&function.id))
    }
}
