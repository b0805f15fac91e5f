//! The source's copies and stores of undef that the target has lost.
//!
//! LLVM copies bytes as integers, which spreads poison to their neighbours and drops the provenance of pointers
//! among them. It also drops stores of undef, which may leave poison in their place. Only the instructions that
//! it may have rewritten so get that liberty.

use refines_ir::{ConstantKind, Instruction, Op, Span, ValueId};
use refines_semantics::model::{Definition, Place};
use refines_term::Term;
use rustc_hash::{FxHashMap, FxHashSet};

/// Where the source may take the liberty.
#[derive(Default)]
pub struct ByteMoves {
    /// The instructions that the target has lost.
    pub lost: FxHashSet<Span>,
    /// If there are any, when each copy so far is made, where to, and of how many bytes. A later copy may pass on
    /// what a lost one has written.
    pub copies: Vec<(Term, Place, Term)>,
    /// If there are any, when each aggregate that has been loaded had a poison byte.
    pub loaded_poison: FxHashMap<ValueId, Term>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    /// A store of undef, or of an aggregate, whose padding is undef.
    Store,
    /// A copy, with its length if that is a constant.
    Copy(Option<u64>),
}

/// The instructions of one kind, by the names of their operands if those outlive a pass.
type ByOperands<'m> = FxHashMap<Option<Vec<&'m str>>, Vec<Span>>;

impl ByteMoves {
    pub fn new(source: Definition<'_>, target: Definition<'_>) -> Self {
        let (kept, none, mut lost) = (byte_moves(target), ByOperands::default(), FxHashSet::default());
        let count = |moves: &ByOperands<'_>| moves.values().map(Vec::len).sum::<usize>();
        for (kind, ours) in byte_moves(source) {
            let theirs = kept.get(&kind).unwrap_or(&none);
            if count(theirs) >= count(&ours) {
                continue;
            }
            for (names, spans) in &ours {
                if names.is_none() || theirs.get(names).map_or(0, Vec::len) < spans.len() {
                    lost.extend(spans.iter().copied());
                }
            }
        }
        Self { lost, ..Self::default() }
    }
}

fn byte_moves<'m>(definition: Definition<'m>) -> FxHashMap<Kind, ByOperands<'m>> {
    let mut moves: FxHashMap<Kind, ByOperands<'m>> = FxHashMap::default();
    let Some(body) = &definition.function.body else { return moves };
    for instruction in body.instructions() {
        let Some(kind) = kind_of(definition, instruction) else { continue };
        let locals = instruction.operands().into_iter().filter_map(|operand| operand.as_local());
        let names =
            locals.map(|id| Some(body.values[id].name.as_str()).filter(|name| name.parse::<u32>().is_err()));
        moves.entry(kind).or_default().entry(names.collect()).or_default().push(instruction.span);
    }
    moves
}

fn kind_of(definition: Definition<'_>, instruction: &Instruction) -> Option<Kind> {
    if let Op::Store { value, .. } = &instruction.op {
        let is_undef = value.as_constant().is_some_and(|constant| *constant.kind() == ConstantKind::Undef);
        let is_aggregate = definition.function.body.as_ref()?.type_of(value).is_aggregate();
        return (is_undef || is_aggregate).then_some(Kind::Store);
    }
    let call = instruction.op.as_call()?;
    let callee = definition.module.global(call.direct_callee()?).as_function()?;
    let plain = callee.name.trim_start_matches("__").trim_end_matches("_chk");
    let len = call.args.get(2)?.value.as_constant().and_then(|len| len.as_u64());
    matches!(callee.intrinsic_name().unwrap_or(plain), "memcpy" | "memmove" | "mempcpy" | "bcopy")
        .then_some(Kind::Copy(len))
}
