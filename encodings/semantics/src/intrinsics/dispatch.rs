//! Sends each intrinsic to its rule, and has the rules of those that steer execution.

use refines_ir::{BlockId, CaptureComponents, Instruction, Location, MemoryEffects, ModRef, Module};
use refines_term::Term;

use super::assume::{assume_call, guard};
use super::gpu::gpu_intrinsic;
use super::memory::memory_intrinsic;
use super::targets::{accesses_of, is_target_intrinsic, target_intrinsic};
use super::value::value_intrinsic;
use crate::call;
use crate::machine::{CallOperands, Choice, Machine};
use crate::model::{Approximation, CallSite, Effects, Intrinsic, Result, Use};
use crate::value::{Lane, Value, scalar};

/// Intrinsics that only speak to the debugger, the profiler or the optimiser.
const IDLE: &[&str] = &[
    "dbg.addr",
    "dbg.assign",
    "dbg.declare",
    "dbg.label",
    "dbg.value",
    "donothing",
    "pseudoprobe",
    "var.annotation",
    "codeview.annotation",
    "fake.use",
    "experimental.convergence.anchor",
    "experimental.convergence.entry",
    "experimental.convergence.loop",
];

/// The result of a call of the intrinsic `name`, with the operands of its bundles.
pub fn call_intrinsic<'m>(
    m: &mut impl Machine<'m>,
    name: &'m str,
    site: &CallSite<'m>,
    bundled: &[Value],
    handler: Option<BlockId>,
) -> Result<Value> {
    match name {
        "assume" => return assume_call(m, site, bundled).map(|()| Value::new()),
        "experimental.guard" => return guard(m, site, bundled).map(|()| Value::new()),
        "experimental.widenable.condition" => {
            let choice = m.choose(Choice::Widenable, &[], Term::TRUE);
            return Ok(scalar(Lane::defined(choice)));
        }
        _ if IDLE.contains(&name) => return Ok(Value::new()),
        _ => {}
    }
    if !site.call.has_bundles_for_callee() {
        if let Some(result) = value_intrinsic(m, name, site)? {
            return Ok(result);
        }
        if let Some(result) = gpu_intrinsic(m, name, site)? {
            return Ok(result);
        }
        if let Some(result) = memory_intrinsic(m, name, site)? {
            return Ok(result);
        }
    }
    if is_target_intrinsic(name) {
        return target_intrinsic(m, name, site, &CallOperands { callee: None, bundled, handler });
    }
    let Some(mut effects) = opaque_effects(name, site.args.len()) else {
        return m.unsupported(format!("the intrinsic llvm.{name}"));
    };
    effects.memory = site
        .attributes()
        .filter_map(|attributes| attributes.memory())
        .fold(effects.memory, MemoryEffects::intersect);
    let mut event =
        call::call_event(m, site, format!("{name} {:?}", metadata_arguments(m, site)), effects, bundled)?;
    if matches!(name, "va_end" | "experimental.memset.pattern") {
        m.approximate_when(Term::TRUE, Approximation::IntrinsicWrites(name.to_owned()));
    }
    event.doubt = (event.effects.may_return && name != "sideeffect")
        .then(|| Approximation::IntrinsicEffects(name.to_owned()));
    m.event(event, handler)
}

/// Whether an instruction calls an intrinsic of which more is known than its attributes.
pub fn is_known_intrinsic(module: &Module, instruction: &Instruction) -> bool {
    instruction.op.as_call().is_some_and(|call| {
        let callee = call.direct_callee().and_then(|id| module.global(id).as_function());
        let site = CallSite { instruction, call, callee, args: Vec::new() };
        site.intrinsic().is_some_and(|name| effects_of(name, &site).is_some())
    })
}

/// All that a call of the intrinsic `name` may do, unless it is known only by its attributes.
pub fn effects_of(name: &str, site: &CallSite<'_>) -> Option<Effects> {
    if let Some(effects) = opaque_effects(name, site.args.len()) {
        return Some(effects);
    }
    let has_own_rules = is_target_intrinsic(name) && Intrinsic::named(name).is_none();
    let of_row = if has_own_rules { accesses_of(name, site)? } else { Vec::new() };
    let accesses: &[ModRef] = match name {
        _ if name.starts_with("memcpy") || name.starts_with("memmove") => &[ModRef::WRITE, ModRef::READ],
        _ if name.starts_with("memset") => &[ModRef::WRITE],
        "masked.load" | "masked.gather" | "masked.expandload" | "vp.load" | "vp.gather" => &[ModRef::READ],
        "masked.store" | "masked.scatter" | "masked.compressstore" | "vp.store" | "vp.scatter" => {
            &[ModRef::NONE, ModRef::WRITE]
        }
        _ => &of_row,
    };
    let mut uses: Vec<Use> = accesses.iter().map(|&access| Use::through(access)).collect();
    uses.resize(site.args.len(), Use::VALUE);
    // A pointer that comes back, or is stored, is the first argument.
    if let Some(first) = uses.first_mut()
        && (site.instruction.ty.scalar().is_pointer() && name != "invariant.start" && first.access.is_empty()
            || of_row.is_empty() && accesses.first() == Some(&ModRef::NONE))
    {
        first.captures = CaptureComponents::ADDRESS | CaptureComponents::PROVENANCE;
    }
    let effects = Effects::inert(uses);
    Some(Effects { memory: effects.memory.with(Location::Inaccessible, ModRef::NONE), ..effects })
}

/// The text of the metadata that a call takes.
fn metadata_arguments<'m>(m: &impl Machine<'m>, site: &CallSite<'m>) -> Vec<&'m str> {
    let nodes = site.call.args.iter().filter_map(|argument| match &argument.value {
        refines_ir::Operand::Metadata(metadata) => Some(metadata),
        _ => None,
    });
    let module = m.module();
    nodes
        .map(|metadata| {
            metadata
                .as_str()
                .or(metadata.as_node().map(|node| module.slice(module.node(node).span)))
                .unwrap_or("")
        })
        .collect()
}

/// The effects of the intrinsics that are modelled as calls of unknown functions.
fn opaque_effects(name: &str, arguments: usize) -> Option<Effects> {
    let through = |accesses: &[ModRef]| {
        let mut uses: Vec<Use> = accesses.iter().map(|&access| Use::through(access)).collect();
        uses.resize(arguments, Use::VALUE);
        Effects::inert(uses)
    };
    let only_operands = |effects: Effects| Effects {
        memory: effects.memory.with(Location::Inaccessible, ModRef::NONE),
        ..effects
    };
    let speculatable = || {
        let promises = vec![(None, refines_ir::AttributeKind::Keyword(refines_ir::Keyword::Speculatable))];
        Effects { promises, ..only_operands(through(&[])) }
    };
    Some(match name {
        "trap" | "ubsantrap" => Effects { may_halt: true, may_return: false, ..through(&[]) },
        "debugtrap" => Effects { may_halt: true, ..through(&[]) },
        "sideeffect"
        | "read_volatile_register"
        | "write_register"
        | "readcyclecounter"
        | "readsteadycounter" => through(&[]),
        "read_register" => Effects { memory: MemoryEffects::everywhere(ModRef::READ), ..through(&[]) },
        "eh.typeid.for" | "type.test" | "returnaddress" | "frameaddress" | "thread.pointer" => speculatable(),
        "va_start" => only_operands(through(&[ModRef::WRITE])),
        "va_end" => only_operands(through(&[ModRef::READ_WRITE])),
        "va_copy" => only_operands(through(&[ModRef::WRITE, ModRef::READ])),
        "experimental.memset.pattern" => only_operands(through(&[ModRef::WRITE])),
        "experimental.deoptimize" => Effects {
            memory: MemoryEffects::everywhere(ModRef::READ_WRITE),
            may_halt: true,
            may_free: true,
            ..through(&[])
        },
        _ => return None,
    })
}
