//! What a function promises about the ways in which it uses its pointers.
//!
//! A region has no such attributes. Where it can tell that two pointers are equal, its target may use either, and so
//! break a promise about one of them. Then the promise must be plain from how the target is written.

use cranelift_entity::SecondaryMap;
use refines_ir::{
    AttributeKind, Attributes, CaptureComponents, CastOp, Constant, ConstantKind, Instruction, Keyword,
    Location, ModRef, Op, Operand, ValueId,
};
use refines_semantics::model::access_through;
use rustc_hash::FxHashSet;

use super::code::{Code, Kind};

/// A set of what a pointer may be derived from: a bit for each argument, and one for memory that is neither a
/// constant nor on the stack.
type Bases = u64;
const OTHER: Bases = 1 << 63;

/// What an instruction does with a pointer.
#[derive(Clone, Copy)]
struct Use {
    access: ModRef,
    captures: CaptureComponents,
    is_returned: bool,
    is_stored: bool,
    may_free: bool,
}

const IDLE: Use = Use {
    access: ModRef::NONE,
    captures: CaptureComponents::NONE,
    is_returned: false,
    is_stored: false,
    may_free: false,
};

/// Whether the function says more of a pointer argument than what its value is.
pub(super) fn has_any(code: &Code<'_>) -> bool {
    let is_about_value = |kind: &AttributeKind| {
        use AttributeKind::{Align, Dereferenceable, DereferenceableOrNull};
        matches!(kind, Align(_) | Dereferenceable(_) | DereferenceableOrNull(_))
            || matches!(kind, AttributeKind::Keyword(Keyword::NoUndef | Keyword::NonNull))
    };
    let pointers = code.function.params.iter().filter(|it| it.ty.scalar().is_pointer());
    code.function.attributes.memory().is_some()
        || !pointers.flat_map(|it| it.attributes.kinds()).all(is_about_value)
}

/// The instructions that may break a promise, by where their text starts.
pub(super) fn doubtful(code: &Code<'_>) -> FxHashSet<u32> {
    let bases = bases(code);
    let breaks = |instruction: &Instruction| {
        uses(code, instruction).into_iter().any(|(pointer, usage)| {
            let bases = bases_of(code, &bases, pointer);
            let parameters = code.function.params.iter().enumerate().filter(|it| bases & bit(it.0) != 0);
            let allows = |location| {
                code.function.attributes.memory().is_none_or(|it| it.at(location).contains(usage.access))
            };
            parameters
                .clone()
                .any(|(_, it)| !is_allowed(&it.attributes, usage) || !allows(Location::Argument))
                || bases & OTHER != 0 && !allows(Location::Other)
        })
    };
    let is_ordered = |it: &Instruction| match &it.op {
        Op::Load { access, .. } | Op::Store { access, .. } => access.atomic.is_some(),
        op => matches!(op, Op::AtomicRmw { .. } | Op::CmpXchg { .. } | Op::Fence { .. }),
    };
    let is_silent = code.function.attributes.has(Keyword::NoSync);
    code.body()
        .instructions()
        .filter(|it| breaks(it) || is_silent && is_ordered(it))
        .map(|it| it.span.start)
        .collect()
}

fn is_allowed(attributes: &Attributes, usage: Use) -> bool {
    // It is UB to find out by accesses that a `noalias` argument equals another pointer, so only its bytes can tell.
    let is_exclusive = attributes.has(Keyword::NoAlias);
    let captures = attributes.captures().map(|it| if usage.is_returned { it.ret } else { it.other });
    access_through(attributes).contains(usage.access)
        && !(is_exclusive && usage.is_stored)
        && captures.is_none_or(|it| it.contains(usage.captures))
        && !(usage.may_free && attributes.has(Keyword::NoFree))
}

/// The pointers that an instruction does more with than derive others.
fn uses<'i>(code: &Code<'_>, instruction: &'i Instruction) -> Vec<(&'i Operand, Use)> {
    let whole = CaptureComponents::ADDRESS | CaptureComponents::PROVENANCE;
    let (stored, anything) = (
        Use { captures: whole, is_stored: true, ..IDLE },
        Use { access: ModRef::READ_WRITE, captures: whole, is_stored: true, ..IDLE },
    );
    let mut all = match &instruction.op {
        _ if derives(code, instruction) => Vec::new(),
        // A comparison becomes a marker.
        Op::ICmp { .. } => Vec::new(),
        Op::Load { pointer, .. } => vec![(pointer, Use { access: ModRef::READ, ..IDLE })],
        Op::Store { value, pointer, .. } => {
            vec![(pointer, Use { access: ModRef::WRITE, ..IDLE }), (value, stored)]
        }
        Op::Ret { value } => {
            Vec::from_iter(value.iter().map(|it| (it, Use { captures: whole, is_returned: true, ..IDLE })))
        }
        Op::Cast { value, .. } => vec![(value, Use { captures: whole, ..IDLE })],
        op => match op.as_call() {
            None => op.operands().into_iter().map(|it| (it, anything)).collect(),
            Some(call) => {
                let callee = call
                    .direct_callee()
                    .and_then(|it| code.module.global(it).as_function())
                    .filter(|it| it.ty == call.ty);
                let own = || [&call.attributes].into_iter().chain(callee.map(|it| &it.attributes));
                let passed = |(position, argument): (usize, &'i refines_ir::Argument)| {
                    let stated = || {
                        [&argument.attributes]
                            .into_iter()
                            .chain(callee.and_then(|it| Some(&it.params.get(position)?.attributes)))
                    };
                    let by_memory = own().filter_map(Attributes::memory).map(|it| it.at(Location::Argument));
                    let access =
                        stated().map(access_through).chain(by_memory).fold(ModRef::READ_WRITE, |a, b| a & b);
                    let captures = stated()
                        .filter_map(Attributes::captures)
                        .fold(whole, |all, it| all & (it.other | it.ret));
                    let may_free = access.contains(ModRef::WRITE)
                        && !own().chain(stated()).any(|it| it.has(Keyword::NoFree));
                    let is_marker =
                        code.module.intrinsic_of(instruction).is_some_and(|it| it.starts_with("lifetime."));
                    (
                        &argument.value,
                        if is_marker { IDLE } else { Use { access, captures, may_free, ..IDLE } },
                    )
                };
                call.args.iter().enumerate().map(passed).collect()
            }
        },
    };
    all.retain(|it| !matches!(it.0, Operand::Metadata(_)));
    all
}

/// Whether the result is based on what the operands are.
fn derives(code: &Code<'_>, instruction: &Instruction) -> bool {
    match instruction.op {
        Op::Phi { .. } | Op::Freeze { .. } => true,
        Op::ICmp { .. } => false,
        _ => code.kind_of(instruction) == Kind::Floating,
    }
}

fn bit(position: usize) -> Bases {
    1 << position.min(62)
}

fn bases(code: &Code<'_>) -> SecondaryMap<ValueId, Bases> {
    let (body, mut bases) = (code.body(), SecondaryMap::new());
    for (position, _) in code.function.params.iter().enumerate().filter(|it| !it.1.ty.scalar().is_int()) {
        bases[body.argument(position)] = bit(position);
    }
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        for instruction in code.flow.reverse_postorder().iter().flat_map(|&it| &body.blocks[it].instructions)
        {
            let scalar = instruction.ty.scalar();
            let Some(value) = instruction.result.filter(|_| !scalar.is_int() && !scalar.is_float()) else {
                continue;
            };
            let inherited =
                || instruction.operands().into_iter().fold(0, |all, it| all | bases_of(code, &bases, it));
            let found = match instruction.op {
                Op::Alloca { .. } => 0,
                _ if derives(code, instruction) => inherited(),
                Op::Load { .. } => OTHER,
                _ => OTHER | inherited(),
            };
            has_grown |= std::mem::replace(&mut bases[value], found) != found;
        }
    }
    bases
}

fn bases_of(code: &Code<'_>, bases: &SecondaryMap<ValueId, Bases>, operand: &Operand) -> Bases {
    let of_constant = |constant: &Constant| {
        let mut found = 0;
        constant.for_each_global(&mut |id| {
            let global = code.module.global(id);
            let is_fixed =
                global.as_function().is_some() || global.as_variable().is_some_and(|it| it.is_constant);
            found |= if is_fixed { 0 } else { OTHER };
        });
        found
    };
    operand.as_local().map_or_else(|| operand.as_constant().map_or(0, of_constant), |it| bases[it])
}

/// Which pointers of a function may have been made from integers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Wildcards {
    None,
    /// Only from numbers, which LangRef lets name no object that LLVM has allocated.
    Literal,
    Computed,
}

pub(super) fn wildcards(code: &Code<'_>) -> Wildcards {
    let is_cast = |op: &Op| matches!(op, Op::Cast { op: CastOp::IntToPtr, .. });
    let instructions = || code.body().instructions();
    let mut waiting =
        Vec::from_iter(instructions().flat_map(|it| it.operands()).filter_map(Operand::as_constant));
    let (mut seen, mut found) = (FxHashSet::default(), Wildcards::None);
    while let Some(constant) = waiting.pop() {
        match constant.kind() {
            ConstantKind::Expr { op, .. } if is_cast(op) => {
                match op.operands()[0].as_constant().and_then(Constant::as_int) {
                    Some(_) => found = Wildcards::Literal,
                    None => return Wildcards::Computed,
                }
            }
            ConstantKind::Expr { op, .. } => {
                waiting.extend(op.operands().into_iter().filter_map(Operand::as_constant))
            }
            ConstantKind::Aggregate(members) => waiting.extend(members),
            ConstantKind::Splat(lane) => waiting.push(lane),
            &ConstantKind::Global(id) if seen.insert(id) => {
                waiting.extend(code.module.global(id).as_variable().and_then(|it| it.initializer.as_ref()));
            }
            _ => {}
        }
    }
    if instructions().any(|it| is_cast(&it.op)) { Wildcards::Computed } else { found }
}
