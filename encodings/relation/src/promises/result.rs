//! What the target promises its callers of its result, and of the bytes that they need not read.

use refines_ir::{AllocKind, Keyword};
use refines_semantics::execute::Ending;
use refines_semantics::machine::Context;
use refines_semantics::model::{Approximation, ObjectKind, Region};
use refines_semantics::value::Lane;
use refines_semantics::{execute, memory};
use refines_term::Term;

use super::initializes::is_written_before;
use crate::machine::PairMachine;
use crate::objects;
use crate::obligation::Mismatch;
use crate::side::Side;

/// What the target promises of its result, to its callers, must be what the source promises.
pub fn check_result_promises(m: &mut PairMachine<'_, '_>, result: &[Lane]) {
    let (t, function, source) = (m.terms(), m.execution.frame.function, m.pair.source.function);
    let returned = function.params.iter().position(|parameter| parameter.attributes.has(Keyword::Returned));
    if let Some(position) =
        returned.filter(|&at| m.side == Side::Target && !source.params[at].attributes.has(Keyword::Returned))
    {
        let argument = m.execution.frame.values[m.execution.frame.body.argument(position)].clone();
        let differs = t.any(
            argument
                .iter()
                .zip(result)
                .map(|(&a, &b)| t.and(t.not(b.poison), t.or(a.poison, a.differs(t, b)))),
        );
        m.undefined_when(differs, "the function does not return its returned argument");
    }
    let keyword = Keyword::NoCreateUndefOrPoison;
    if m.side == Side::Target && function.attributes.has(keyword) && !source.attributes.has(keyword) {
        let arguments: Vec<Lane> = m.pair.promised.arguments.iter().flatten().copied().collect();
        let is_excused = t.any(arguments.into_iter().map(|lane| t.or(lane.poison, m.may_vary(lane))));
        let is_poison = t.any(result.iter().map(|lane| lane.poison));
        m.undefined_when(
            t.and(is_poison, t.not(is_excused)),
            "the function makes poison, although it is not to",
        );
    }
    let Some(of) = result.first().and_then(|lane| lane.provenance).filter(|_| m.side == Side::Target) else {
        return;
    };
    let added = |keyword| {
        function.return_attributes.span_of(keyword).filter(|_| !source.return_attributes.has(keyword))
    };
    let is_object = t.and(t.not(result[0].poison), t.is_nonzero(of.object));
    if let Some(span) = added(Keyword::NoFreeObj) {
        let is_kept =
            t.or(m.execution.promises.protects(t, of), m.objects().is_kind(t, of, |kind| !kind.is_local()));
        m.at(span, |m| m.undefined_when(t.and(is_object, t.not(is_kept)), "the caller may free the object"));
    }
    if function.return_attributes.dereferenceable() > source.return_attributes.dereferenceable() {
        let is_gone = m.objects().is_kind(t, of, |kind| kind == ObjectKind::Stack);
        m.undefined_when(is_gone, "the dereferenceable result is a local, which is dead");
    }
    let kind = function.attributes.alloc_kind().filter(|&kind| Some(kind) != source.attributes.alloc_kind());
    check_allocation(m, kind, result[0]);
    let allocates = kind.filter(|kind| kind.contains(AllocKind::ALLOC)).map(|_| function.header_span);
    if let Some(span) =
        added(Keyword::NoAlias).or(allocates.filter(|_| !source.return_attributes.has(Keyword::NoAlias)))
    {
        let fresh = memory::local_candidates(m, of).into_iter().map(|(id, is)| {
            t.all([
                is,
                t.bool(m.objects().get(id).kind != ObjectKind::Exclusive),
                t.not(m.execution.state.locals[&id].escaped),
            ])
        });
        let is_shared = t.and(is_object, t.not(t.any(fresh)));
        m.at(span, |m| m.undefined_when(is_shared, "other pointers reach the noalias result"));
    }
}

/// The UB of returning an object that is not zeroed as `kind` says, or is smaller than an added `allocsize` says.
fn check_allocation(m: &mut PairMachine<'_, '_>, kind: Option<AllocKind>, result: Lane) {
    let (t, function, source) = (m.terms(), m.pair.target.function, m.pair.source.function);
    let sizes =
        function.attributes.alloc_size().filter(|&sizes| Some(sizes) != source.attributes.alloc_size());
    let is_zeroed = kind.is_some_and(|kind| kind.contains(AllocKind::ZEROED));
    let Some(space) = function.ty.result.address_space().filter(|_| is_zeroed || sizes.is_some()) else {
        return;
    };
    let pointer = m.plain_lane(result);
    let place = memory::locate(m, space, pointer);
    let is_object = t.and(t.not(pointer.poison), t.is_nonzero(pointer.bits));
    let (base, size) = memory::bounds_of(m, space, place.provenance);
    if let Some((each, count)) = sizes {
        let factors = [Some(each), count]
            .into_iter()
            .flatten()
            .map(|at| m.pair.promised.arguments[at as usize][0].bits);
        let asked =
            factors.fold(m.amount(1), |product, factor| t.mul(product, t.resize(factor, t.width(size))));
        let is_smaller = t.ult(t.sub(t.add(base, size), place.address), m.plain(asked));
        m.undefined_when(t.and(is_object, is_smaller), "the result is smaller than allocsize says");
    }
    for (id, is) in memory::local_candidates(m, place.provenance).into_iter().filter(|_| is_zeroed) {
        let byte = objects::read_probe(m, Region::Local(id), is).byte;
        let is_inside = t.ult(t.sub(m.objects().probe.address, base), size);
        let is_other = t.or(byte.poison, t.is_nonzero(byte.bits));
        m.undefined_when(
            t.all([is_object, is, is_inside, is_other]),
            "the result is not zeroed, as allockind says",
        );
    }
}

/// Bytes that only the target calls dead become poison whether it has written them or not.
pub fn doubt_dead_bytes(m: &mut PairMachine<'_, '_>, ending: Ending) {
    for position in dead_arguments(m, ending) {
        let is_unwritten = m.terms().not(is_written_before(m, position, usize::MAX));
        m.approximate_when(is_unwritten, Approximation::DeadBytes);
    }
}

/// Requires the target to have written nothing that only it calls dead, if a callee `unwinds` out of it.
pub fn check_dead_on_unwind(m: &mut PairMachine<'_, '_>, unwinds: Term) {
    let target = m.pair.target.function;
    let is_whole = |&at: &usize| execute::dead_bytes_of(&target.params[at], Ending::Unwind) == Some(None);
    for position in dead_arguments(m, Ending::Unwind).into_iter().filter(is_whole) {
        let claim = Mismatch::Claim("calls bytes dead that it has written, when a callee unwinds".to_owned());
        m.require(m.obligation(claim, m.terms().and(unwinds, is_written_before(m, position, usize::MAX))));
    }
}

/// The positions of the arguments whose bytes the target, if this is it, calls dead where the source does not.
fn dead_arguments(m: &PairMachine<'_, '_>, ending: Ending) -> Vec<usize> {
    let is_dead = |&at: &usize| {
        let sides = [m.pair.source, m.pair.target];
        let [before, after] = sides.map(|side| execute::dead_bytes_of(&side.function.params[at], ending));
        after.is_some() && after != before && before != Some(None)
    };
    (0..m.pair.target.function.params.len()).filter(|_| m.side == Side::Target).filter(is_dead).collect()
}
