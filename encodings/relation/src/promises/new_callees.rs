//! Functions with a body that only the target calls, such as outlined code. Their attributes are the target's
//! claims, where those of the source's callees are given, for the calls that it makes.

use refines_ir::{
    AttributeKind, Attributes, Function, GlobalId, Keyword, ModRef, Op, Operand, TailKind, TypeAttribute,
};
use refines_semantics::machine::Context;
use refines_semantics::memory::Allocator;
use refines_semantics::model::{
    Approximation, CallSite, Definition, Effects, MemoryAccess, ObjectKind, Undefined,
};
use refines_semantics::roles;
use refines_semantics::value::Lane;
use refines_term::Term;
use rustc_hash::FxHashSet;

use crate::machine::PairMachine;
use crate::obligation::{Mismatch, Obligation};
use crate::side::Side;
use crate::state::{BodyCall, base_argument, call_sites, instructions, is_indirect, reached_functions};

/// When there is UB, and why.
type Fault = (Term, &'static str);

const BARRED_ACCESS: &str = "the callee's attributes bar an access that it makes";

/// How much the run has recorded before a call.
pub struct Progress {
    active: Term,
    steps: usize,
    accesses: usize,
    spinning: usize,
    objects: usize,
}

impl Progress {
    pub fn of(m: &PairMachine<'_, '_>) -> Self {
        let (run, spinning) = (&m.execution.run, m.execution.spinning.len());
        Self {
            active: m.active(),
            steps: run.steps.len(),
            accesses: run.accesses.len(),
            spinning,
            objects: m.objects().known().len(),
        }
    }
}

/// Whether the source surely never calls the function of that name.
pub fn is_new_callee(m: &PairMachine<'_, '_>, name: &str) -> bool {
    let module = m.pair.source.module;
    let Some(callee) = module.find_function(name) else { return true };
    let may_be_it =
        |site: CallSite<'_>| site.name() == Some(name) || is_indirect(site.call) && site.call.ty == callee.ty;
    let may_call = |function| call_sites(Definition { module, function }).any(may_be_it);
    !may_call(m.pair.source.function) && !reached_functions(m.pair.source).into_iter().any(may_call)
}

/// Whether both sides call a function of which the linker may take a less optimised copy. The body in the module
/// then says nothing of the calls that the target keeps.
pub fn is_kept_inexact(m: &PairMachine<'_, '_>, site: &CallSite<'_>) -> bool {
    let is_inexact = |callee: &&Function| {
        m.config.use_bodies && callee.body.is_some() && !m.module().global(callee.id).has_exact_definition()
    };
    site.callee.filter(is_inexact).is_some_and(|callee| {
        let kept = m.pair.promised.kept_callees.get_or_init(|| possible_callees(m.pair.target));
        kept.contains(&callee.name)
            && m.pair.source.module.find_function(&callee.name).is_some()
            && Allocator::of(site).is_none()
    })
}

/// The names of the definitions that a function may call, at any depth. Through a pointer, that is all it leads to.
fn possible_callees(caller: Definition<'_>) -> FxHashSet<String> {
    let (module, called) = (caller.module, reached_functions(caller));
    let mut found: FxHashSet<GlobalId> = called.iter().map(|it| it.id).collect();
    let mut sites = called.iter().flat_map(|&function| call_sites(Definition { module, function }));
    if sites.any(|site| site.callee.is_none() && !matches!(site.call.callee, Operand::InlineAsm(_))) {
        let mut waiting = Vec::from_iter(found.iter().copied());
        while let Some(id) = waiting.pop() {
            waiting.extend(module.references(id).into_iter().filter(|&it| found.insert(it)));
        }
    }
    found.into_iter().map(|id| module.global(id).name.clone()).collect()
}

/// The UB of such a callee, if its body has been run since `before`, breaking its attributes. That of any other
/// callee is noted.
pub fn check_new_callee<'m>(m: &mut PairMachine<'_, 'm>, site: &CallSite<'m>, before: &Progress) {
    let Some(callee) = site.callee.filter(|_| m.execution.run.steps.len() > before.steps) else { return };
    let is_exclusive = |position: usize| callee.params[position].attributes.has(Keyword::NoAlias);
    if m.side == Side::Source && (0..callee.params.len()).any(is_exclusive) {
        m.world_mut().approximate(before.active, Approximation::InlinedNoAlias(callee.name.to_string()));
    }

    let (t, stated) = (m.terms(), Effects::of(site, m.options().llvm_version));
    let is_simple = has_only_given_pointers(callee);
    let mut faults = if is_simple {
        faults_by_parameter(m, callee, &stated, before)
    } else {
        faults_by_object(m, site, &stated, before)
    };
    for state in m.execution.spinning[before.spinning..].iter().filter(|_| !stated.may_halt) {
        faults.push((state.active(t), "the call never ends, although it is to return"));
    }

    let free = Effects::of(&CallSite { callee: None, args: Vec::new(), ..*site }, m.options().llvm_version);
    let mut free = Effects {
        may_unwind: stated.may_unwind,
        may_return: stated.may_return,
        may_halt: stated.may_halt && free.may_halt,
        returned: stated.returned,
        ..free
    };
    // The body has been run under its own `mustprogress`.
    if callee.attributes.has(Keyword::MustProgress) {
        free.promises.push((None, AttributeKind::Keyword(Keyword::MustProgress)));
    }
    let passes_otherwise = site.call.args.iter().zip(&callee.params).any(|(argument, parameter)| {
        roles::abi([&argument.attributes, &parameter.attributes]) != roles::abi([&parameter.attributes])
    });
    let is_beyond = stated.has_fresh_result
        || passes_otherwise
        || roles::forbidden_change(&Attributes::default(), &site.call.attributes).is_some()
        || stated.promises.iter().any(|(position, kind)| {
            position.is_some() && !(is_simple && *kind == AttributeKind::Keyword(Keyword::NoAlias))
        })
        || [Keyword::Speculatable, Keyword::NoCreateUndefOrPoison].into_iter().any(|it| stated.states(it));
    let calls = instructions(callee).any(|it| it.op.as_call().is_some());
    let is_unchecked = is_beyond
        || !is_simple && (free.excess_over(&stated, |_| true).is_some() || calls && !stated.may_halt);
    let (span, step) = (m.execution.span, m.execution.step);
    if m.side == Side::Source || !is_new_callee(m, &callee.name) {
        let arguments = site.args.iter().flatten().map(|&lane| m.plain_lane(lane)).collect();
        let body = callee.body.as_ref().expect("the callee was run");
        let own = m.execution.run.steps[before.steps..]
            .iter()
            .filter(|it| it.function.id == callee.id && it.instruction.op.is_terminator());
        let blocks = own.map(|it| (body.blocks[it.block].name.clone(), it.active)).collect();
        let (side, callee, breaks) = (m.side, callee.name.clone(), t.any(faults.iter().map(|it| it.0)));
        let (attributes, must_tail) =
            (site.call.attributes.clone(), site.call.tail == Some(TailKind::MustTail));
        let call = BodyCall {
            side,
            callee,
            attributes,
            must_tail,
            blocks,
            active: before.active,
            step,
            arguments,
            breaks,
            is_unchecked,
        };
        return m.pair.promised.body_calls.push(call);
    }
    for (when, why) in faults.into_iter().filter(|&(when, _)| when != Term::FALSE) {
        m.execution.run.undefined.push(Undefined { when, why, span, step, access: None });
    }
    if is_unchecked {
        let change = format!("calls @{}, whose attributes the source does not vouch for", callee.name);
        m.world_mut().leave_unchecked(Approximation::UncheckedChange(change));
    }
}

/// The source vouches for a callee's attributes only for the arguments that it passes. Requires the target's other
/// calls to keep them. To be called on the source, at its end.
pub fn require_known_callees_vouched(m: &mut PairMachine<'_, '_>) {
    let (t, calls) = (m.terms(), std::mem::take(&mut m.pair.promised.body_calls));
    for theirs in calls.iter().filter(|it| it.side == Side::Target) {
        let ours = || calls.iter().filter(|it| it.side == Side::Source && it.callee == theirs.callee);
        let body = m.pair.source.module.find_function(&theirs.callee).and_then(|it| it.body.as_ref());
        let is_in_source =
            |name: &str| body.is_some_and(|body| body.blocks.values().any(|it| it.name == name));
        let is_same = |ours: &BodyCall| {
            let is_refined = |(a, b): (&Lane, &Lane)| {
                if t.width(a.bits) == t.width(b.bits) {
                    t.or(a.poison, t.eq(a.bits, b.bits))
                } else {
                    Term::FALSE
                }
            };
            // What memory holds may send it another way.
            let goes_along =
                theirs.blocks.iter().filter(|(name, _)| is_in_source(name)).map(|(name, when)| {
                    t.implies(*when, t.any(ours.blocks.iter().filter(|it| it.0 == *name).map(|it| it.1)))
                });
            let is_alike = roles::forbidden_change(&ours.attributes, &theirs.attributes).is_none()
                && (theirs.must_tail || !ours.must_tail);
            t.all([
                ours.active,
                t.bool(is_alike),
                t.all(ours.arguments.iter().zip(&theirs.arguments).map(is_refined)),
                t.all(goes_along),
            ])
        };
        let is_broken = t.and(theirs.breaks, t.not(t.any(ours().map(|it| it.breaks))));
        let is_open = t.all([
            t.bool(theirs.is_unchecked || ours().any(|it| it.must_tail)),
            theirs.active,
            t.not(t.any(ours().map(is_same))),
        ]);
        let claim = Mismatch::Claim(format!("calls @{} in a way that its attributes may bar", theirs.callee));
        m.pair.require_apart(Obligation {
            target_step: theirs.step,
            doubt: Some(Approximation::AttributesOfKnownCallee(theirs.callee.clone())),
            ..Obligation::never(claim, t.or(is_broken, is_open))
        });
    }
}

/// When the accesses of a body that only follows its parameters break its attributes.
fn faults_by_parameter(
    m: &PairMachine<'_, '_>,
    callee: &Function,
    stated: &Effects,
    before: &Progress,
) -> Vec<Fault> {
    let (t, run) = (m.terms(), &m.execution.run);
    let parameter_of = |access: &MemoryAccess| match &run.steps[access.step?].instruction.op {
        Op::Load { pointer, .. } | Op::Store { pointer, .. } => base_argument(callee.body.as_ref()?, pointer),
        _ => None,
    };
    let is_copy = |position: usize| callee.params[position].attributes.typed(TypeAttribute::ByVal).is_some();
    let accesses = run.accesses[before.accesses..].iter().filter_map(|it| Some((it, parameter_of(it)?)));
    let (accesses, mut faults) = (Vec::from_iter(accesses.filter(|&(_, at)| !is_copy(at))), Vec::new());
    for &(access, position) in &accesses {
        if !stated.uses[position].access.contains(kind_of(access)) {
            faults.push((access.active, BARRED_ACCESS));
        }
        if callee.params[position].attributes.has(Keyword::NoAlias) {
            let others =
                accesses.iter().filter(|&&(other, at)| at != position && (access.writes || other.writes));
            let overlaps = t.any(others.map(|(other, _)| access.overlaps(t, other)));
            faults.push((overlaps, "the callee reaches the bytes of a noalias argument through another"));
        }
    }
    faults
}

/// When an access of any other body surely breaks its attributes, whichever pointer it is based on.
fn faults_by_object(
    m: &mut PairMachine<'_, '_>,
    site: &CallSite<'_>,
    stated: &Effects,
    before: &Progress,
) -> Vec<Fault> {
    let (t, mut pointers) = (m.terms(), Vec::new());
    for (value, usage) in site.args.iter().zip(&stated.uses) {
        pointers
            .extend(value.iter().filter_map(|lane| Some((m.plain(lane.provenance?.object), usage.access))));
    }
    let fault = |access: &MemoryAccess| {
        let (of, kind) = (access.place.provenance, kind_of(access));
        let exempt = m.objects().candidates(t, of).into_iter().filter(|&(id, _)| {
            let kind = m.objects().get(id).kind;
            kind == ObjectKind::Constant || kind.is_local() && id.index() >= before.objects
        });
        let given = pointers.iter().filter(|(_, allowed)| allowed.contains(kind));
        let through = given.map(|&(object, _)| t.eq(object, of.object));
        let is_allowed =
            t.any(exempt.map(|(_, is)| is).chain(through).chain([t.bool(stated.elsewhere().contains(kind))]));
        (t.and(access.active, t.not(is_allowed)), BARRED_ACCESS)
    };
    m.execution.run.accesses[before.accesses..].iter().map(fault).collect()
}

fn kind_of(access: &MemoryAccess) -> ModRef {
    if access.writes { ModRef::WRITE } else { ModRef::READ }
}

/// Whether a body makes no call and no ordered access, and only follows the pointers that it is given.
fn has_only_given_pointers(callee: &Function) -> bool {
    let Some(body) = &callee.body else { return false };
    let is_plain = |operand: &Operand| {
        let ty = body.type_of(operand);
        !ty.scalar().is_pointer() && !ty.is_aggregate()
    };
    let is_ordered = refines_semantics::memory::is_ordered;
    body.instructions().all(|instruction| match &instruction.op {
        Op::Load { pointer, access } => {
            pointer.as_local().is_some()
                && !is_ordered(access)
                && (instruction.ty.scalar().is_int() || instruction.ty.scalar().is_float())
        }
        Op::Store { value, pointer, access } => {
            pointer.as_local().is_some() && !is_ordered(access) && is_plain(value)
        }
        Op::GetElementPtr { base, .. } => base.as_local().is_some(),
        Op::Alloca { .. } => true,
        Op::Fence { .. } => false,
        op => op.operands().into_iter().all(is_plain) && !instruction.ty.scalar().is_pointer(),
    })
}
