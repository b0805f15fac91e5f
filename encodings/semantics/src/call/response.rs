//! What the environment does at an event, and how that takes effect on a run.

use refines_ir::{AttributeKind, BlockId, CaptureComponents, Function, Keyword, Location, ModRef, Parameter};
use refines_term::Term;

use crate::machine::Machine;
use crate::model::{
    Approximation, EffectKind, Effects, Event, Havoc, ObjectKind, Place, Response, Result, access_through,
    clock, memory_of,
};
use crate::value::{Lane, ObjectId, Provenance, Reach, Value};
use crate::{control, memory};

/// The objects that an event reaches through its operands with any of that access.
pub fn objects_of<'m>(m: &mut impl Machine<'m>, event: &Event, access: ModRef) -> Vec<(usize, Provenance)> {
    let plain = |(position, lane): (usize, Lane)| {
        let (space, lane) =
            (event.operands[position].0.scalar().address_space().unwrap_or(0), m.plain_lane(lane));
        (position, memory::locate(m, space, lane).provenance)
    };
    event.pointers(access).map(plain).collect()
}

/// Whether a callee can find a local without being given it.
pub fn finds<'m>(m: &impl Machine<'m>, effects: &Effects, id: ObjectId) -> Term {
    let is_barred = !effects.may_use_stack && m.objects().get(id).kind == ObjectKind::Stack;
    if is_barred || effects.elsewhere().is_empty() { Term::FALSE } else { m.state().locals[&id].escaped }
}

/// Bytes that a callee initialises are undef if it does not write them, and cannot be read first. If it
/// unwinds, to `handler` or out of the function, they may be as they were.
pub fn begin_initializing<'m>(m: &mut impl Machine<'m>, event: &Event, handler: Option<BlockId>) {
    let t = m.terms();
    for (position, kind) in &event.effects.promises {
        let (Some(position), AttributeKind::Initializes(ranges)) = (*position, kind) else { continue };
        let (ty, value) = &event.operands[position];
        let pointer = m.plain_lane(value[0]);
        let start = memory::locate(m, ty.address_space().unwrap_or(0), pointer);
        // Through another pointer, the callee may still read what was there.
        let is_private =
            |&(id, is): &(ObjectId, Term)| is == Term::TRUE && finds(m, &event.effects, id) == Term::FALSE;
        let is_only_way = event.effects.elsewhere().is_empty()
            || memory::local_candidates(m, start.provenance).iter().any(is_private);
        let leaves_frame = handler.is_none() && m.frame().callers.is_empty();
        let is_dead = |&(id, is): &(ObjectId, Term)| {
            is == Term::TRUE
                && (m.objects().get(id).kind != ObjectKind::Exclusive
                    && m.state().locals[&id].escaped == Term::FALSE
                    || m.objects().get(id).kind == ObjectKind::Stack
                    || m.execution().promises.is_dead_on_unwind(id))
        };
        if event.effects.may_unwind
            && !event
                .effects
                .promises
                .contains(&(Some(position), AttributeKind::Keyword(Keyword::DeadOnUnwind)))
            && !(leaves_frame && memory::local_candidates(m, start.provenance).iter().any(is_dead))
        {
            continue;
        }
        let mut others =
            objects_of(m, event, ModRef::READ).into_iter().filter(|&(other, _)| other != position);
        if is_only_way && others.all(|(_, of)| t.eq(of.object, start.provenance.object) == Term::FALSE) {
            for &(from, to) in ranges {
                let place =
                    Place { address: t.add(start.address, t.signed(t.width(start.address), from)), ..start };
                let byte = Lane::defined(m.undef_bits(8));
                memory::fill(m, place, m.amount(to.abs_diff(from)), byte);
            }
        }
    }
}

/// Chooses what the environment does at an event, whose number is larger than those before it. If `is_summary`,
/// it stands for many executions of its instruction, and so can have no object of its own.
pub fn respond<'m>(
    m: &mut impl Machine<'m>,
    event: &Event,
    number: usize,
    is_summary: bool,
) -> Result<Response> {
    let (t, effects) = (m.terms(), &event.effects);
    let choice = |may: bool| if may { t.var(1) } else { Term::FALSE };
    let written = objects_of(m, event, ModRef::WRITE);
    let mut objects: Vec<(Term, Provenance)> = written.iter().map(|&(_, of)| (Term::TRUE, of)).collect();
    let writes_elsewhere = effects.elsewhere().contains(ModRef::WRITE);
    let found = m
        .state()
        .locals
        .keys()
        .filter(|id| writes_elsewhere && (is_summary || m.execution().promises.open_to_writes.contains(id)))
        .map(|&id| (finds(m, effects, id), m.objects().provenance(t, id)));
    objects.extend(found.filter(|&(when, _)| when != Term::FALSE));
    let contract = m.world().contract;
    let shared = writes_elsewhere && may_write_shared(contract);
    if (effects.memory.at(Location::Errno) & memory_of(contract).at(Location::Errno)).contains(ModRef::WRITE)
        && !shared
    {
        objects.push((Term::TRUE, m.objects().errno));
    }

    let may_write_outside = (memory_of(contract).at(Location::Other)
        | memory_of(contract).at(Location::Argument))
    .contains(ModRef::WRITE);
    // A `nofree` function's callee may still free what an earlier callee has allocated.
    let keeps_older = memory::keeps_older_objects(m);
    let may_free =
        effects.may_free && may_write_outside && !(keeps_older && m.state().last_event.possible() == [0]);
    let frees_operand = may_free && written.iter().any(|&(position, _)| effects.uses[position].frees);
    let advances = may_free && (writes_elsewhere || frees_operand && is_summary);
    let mut frees = Vec::new();
    for (index, &(when, of)) in objects.iter().enumerate() {
        let is_allowed = written
            .get(index)
            .map_or(effects.may_free && writes_elsewhere, |&(position, _)| effects.uses[position].frees);
        let may_be_freed = if keeps_older { memory::may_be_younger(m, of) } else { Term::TRUE };
        let is_external = t.all([t.bool(may_free && !advances), t.not(of.is_local(t)), may_be_freed]);
        let is_own = m.objects().is_kind(t, of, |kind| {
            kind == ObjectKind::Heap || may_free && !keeps_older && kind == ObjectKind::Exclusive
        });
        let may = t.all([when, t.bool(is_allowed), t.or(is_own, is_external), m.objects().is_on_heap(t, of)]);
        if may != Term::FALSE {
            // Where the clock accounts for external objects, only locals are left.
            let of =
                if advances { Provenance { reach: of.reach.without(Reach::EXTERNAL), ..of } } else { of };
            frees.push((t.and(may, t.var(1)), of));
        }
    }

    let given = |provenance: CaptureComponents| -> Vec<Lane> {
        let operands = event.operands.iter().zip(&effects.uses);
        let kept = operands.filter(|(_, usage)| usage.captures & CaptureComponents::PROVENANCE == provenance);
        kept.flat_map(|((_, value), _)| value.iter().copied().filter(|lane| lane.provenance.is_some()))
            .collect()
    };
    let [captured, shown] = [CaptureComponents::PROVENANCE, CaptureComponents::READ_PROVENANCE].map(given);
    let searched: Vec<Provenance> =
        objects_of(m, event, ModRef::READ).into_iter().map(|(_, of)| of).collect();
    let before = m.state().clone();
    let_capture(m, &captured, &searched);
    memory::show_lanes(m, &shown);
    let contents = memory::unknown_memory(m);
    let mut result = memory::unknown_value(m, &event.result, false, |width| t.var(width))?;
    let exception = memory::unknown_exception(m, |width| t.var(width))?;
    *m.state_mut() = before;

    let fresh = (effects.has_fresh_result && event.result.is_pointer() && !is_summary).then(|| {
        let name = m.execution().step.map_or_else(String::new, |step| {
            memory::result_name(m, m.execution().run.steps[step].instruction)
        });
        let size = event.fresh_size.unwrap_or_else(|| t.var(m.objects().address_width));
        let plain = m.plain_lane(result[0]);
        let exists = t.and(m.active(), t.is_nonzero(plain.bits));
        let id = memory::add_local(m, name, ObjectKind::Heap, size, 1, exists);
        let own = memory::pointer_to(m, event.result.address_space().unwrap_or(0), id);
        m.know(t.implies(t.and(exists, t.bool(event.fresh_size.is_some())), t.eq(own.bits, plain.bits)));
        // A null result points to no byte.
        if !memory::null_is_valid(m, event.result.address_space().unwrap_or(0)) {
            let is_null = t.and(m.active(), t.is_zero(plain.bits));
            if event.fresh_size.is_none() {
                m.know(t.implies(is_null, t.is_zero(size)));
            } else {
                let holds_null = t.ult(t.neg(m.objects().get(id).address), size);
                m.approximate_when(t.and(is_null, holds_null), Approximation::NullResult);
            }
        }
        result[0].provenance = own.provenance;
        (id, contents)
    });
    let havoc = Havoc {
        contents,
        written: (effects.writes_blindly() || m.world().aliasing.masks_calls).then(|| t.func(1)),
        reads_shared: effects.elsewhere().contains(ModRef::READ) && !m.world().aliasing.masks_calls,
        shared,
        objects,
        frees,
        clock: advances.then(|| clock(t, number as u64)),
    };
    let [halts, unwinds] = [effects.may_halt, effects.may_unwind].map(choice);

    Ok(Response {
        result,
        exception,
        halts,
        unwinds,
        returned: effects.returned,
        captured,
        shown,
        searched,
        havoc: Some(havoc),
        fresh,
    })
}

/// Whether a function's attributes let it write any object but its own and those of `noalias` arguments.
fn may_write_shared(function: &Function) -> bool {
    let is_shared = |parameter: &Parameter| {
        let attributes = &parameter.attributes;
        parameter.ty.scalar().is_pointer()
            && !attributes.has(Keyword::NoAlias)
            && access_through(attributes).contains(ModRef::WRITE)
    };
    let may_write = |part| memory_of(function).at(part).contains(ModRef::WRITE);
    may_write(Location::Other) || may_write(Location::Argument) && function.params.iter().any(is_shared)
}

pub fn let_capture<'m>(m: &mut impl Machine<'m>, pointers: &[Lane], containers: &[Provenance]) {
    memory::escape_lanes(m, pointers, Term::TRUE);
    containers.iter().for_each(|&container| memory::escape_contents(m, container));
}

/// Lets the environment's answer take effect. What attributes bar is UB.
pub fn apply_response<'m>(
    m: &mut impl Machine<'m>,
    event: &Event,
    response: &Response,
    handler: Option<BlockId>,
) -> Result<Value> {
    let (t, stated) = (m.terms(), &event.stated);
    let (number, halts, unwinds) = (m.state().last_event.number, response.halts, response.unwinds);
    let number = response.havoc.is_some().then_some(number);
    m.trace(Term::TRUE, EffectKind::Answer { event: number, halts, unwinds });
    let_capture(m, &response.captured, &response.searched);
    memory::show_lanes(m, &response.shown);
    memory::record_call(m, event, response)?;
    if let Some(havoc) = &response.havoc {
        m.execution_mut().promises.may_have_freed_older |= memory::keeps_older_objects(m)
            && (havoc.clock.is_some() || havoc.frees.iter().any(|(_, of)| of.reach.has(Reach::EXTERNAL)));
        memory::apply_havoc(m, havoc);
    }
    let function = &m.execution().definition.function.attributes;
    let must_end =
        function.has(Keyword::WillReturn) || function.has(Keyword::MustProgress) && !event.effects.writes();
    if !stated.may_halt || must_end {
        m.undefined_when(response.halts, "the call never ends, although it is to return");
    }
    if !event.effects.writes() && response.halts != Term::FALSE {
        let halted = m.state().and(t, response.halts);
        m.execution_mut().spinning.push(halted);
    }
    control::stop_when(m, response.halts);
    if !stated.may_unwind
        || handler.is_none() && m.frame().callers.is_empty() && function.has(Keyword::NoUnwind)
    {
        m.undefined_when(response.unwinds, "the call unwinds, although it is not to");
    }
    if m.world().exception_type.is_none() && event.effects.writes() {
        control::stop_when(m, response.unwinds);
    } else if response.unwinds != Term::FALSE {
        control::unwind_when(m, response.unwinds, response.exception.clone(), handler)?;
    }
    if !stated.may_return {
        m.undefined_when(Term::TRUE, "the call is noreturn, and returns");
        control::stop_when(m, Term::TRUE);
    }
    if let Some((id, contents)) = response.fresh {
        memory::begin_local(m, id, contents, Term::TRUE);
    }
    let returned = response
        .returned
        .or(event.effects.returned)
        .map(|position| &event.operands[position])
        .filter(|(ty, _)| *ty == event.result);
    Ok(returned.map_or(&response.result, |(_, value)| value).clone())
}
