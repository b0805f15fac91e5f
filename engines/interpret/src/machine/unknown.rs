//! Unknown callees. Each follows a script that the source's attributes allow.
//!
//! A call that may change the world is an event, and its script goes by its place among the events. Any other is a
//! function of its arguments and of what they point to.

use refines_ir::{Function, Location, ModRef, Span};

use super::call::Invocation;
use super::deeds::Stage;
use super::{Machine, Role, broken};
use crate::environment::Place;
use crate::memory::key_of;
use crate::program::contract::{Promises, whole_pointer};
use crate::script::{Exit, Outsider, Reply, Scene};
use crate::stop::{Flow, Limit, Stop, stop, unsupported};
use crate::value::{Lane, Provenance, Scalar, Value};

const MOST_EVENTS: usize = 1 << 17;

/// How many events pry, and how many write.
const PRYING_EVENTS: usize = 24;
const WRITING_EVENTS: usize = 1 << 12;

const WORD: Scalar = Scalar::Int(32);

/// A call of an unknown function that may change the world.
pub struct Event<'m> {
    /// The callee, unless the environment provided the pointer to it.
    pub callee: Option<&'m Function>,
    pub span: Span,
    /// The lanes of all arguments, each with its argument's position.
    pub arguments: Vec<(usize, Scalar, Lane)>,
    /// How the callee ends, if it does not return.
    pub exit: Option<Exit>,
    pub(crate) address: u64,
    /// The call as it is written.
    pub(crate) call: Option<&'m refines_ir::Call>,
    pub(crate) may_halt: bool,
}

impl<'m> Machine<'_, '_, 'm, '_> {
    pub(super) fn unknown(&mut self, callee: Option<&'m Function>, call: &Invocation<'_, 'm>) -> Flow<Value> {
        if self.role == Role::Program {
            return unsupported(format!(
                "a call of @{}, which the module does not define",
                callee.map_or("", |it| &it.name)
            ));
        }
        if call.site.is_some_and(|site| {
            site.call.attributes.alloc_kind().is_some() || site.call.attributes.alloc_size().is_some()
        }) {
            return unsupported("a call that is marked as an allocation");
        }
        self.spend(8)?;
        let declaration = callee.map_or(0, declaration_key);
        if *self.script().declarations.entry(call.address).or_insert(declaration) != declaration {
            self.doubt("a callee that the two modules declare in different ways")?;
        }
        self.uninitialised.clear();
        let mut arguments = Vec::new();
        for (position, (value, shape)) in call.args.iter().enumerate() {
            arguments.extend(
                value
                    .iter()
                    .zip(&shape.lanes)
                    .map(|(&lane, &(_, scalar))| (position, scalar, self.memory.observe(lane, scalar))),
            );
        }
        let (index, script) = (self.run.events.len(), self.script());
        let is_scripted = script.calls.get(index).is_some_and(|scene| scene.address == call.address);
        let is_ever_quiet = script.quiet_callees.contains(&call.address);
        // Calls that only write may be merged, and those that share no memory may be reordered.
        let bar = self.bar_on_world(ModRef::READ_WRITE);
        if bar.is_some() && (!is_scripted || is_ever_quiet) {
            return self.quiet(call, &arguments);
        }
        if index == MOST_EVENTS {
            return stop(Stop::Limit(Limit::Memory));
        }
        self.run.events.push(Event {
            callee,
            span: self.run.at,
            arguments,
            exit: None,
            address: call.address,
            call: call.site.map(|site| site.call),
            may_halt: self.promised.will_return.is_none(),
        });
        if let Some(span) = bar {
            return broken("the callee has effects that a `memory` attribute does not allow", span);
        }
        self.is_off_script |= self.role == Role::Target && !is_scripted;
        let exit = match self.role {
            Role::Source => self.write_scene(index, call)?,
            _ if self.is_off_script => call.contract.noreturn.map(|_| Exit::Halt),
            _ => self.play_scene(index, call)?,
        };
        self.run.events[index].exit = exit;
        match exit {
            Some(Exit::Halt) => self.end_process(Stop::Halted),
            Some(Exit::Unwind) => {
                let exception = self
                    .outside()
                    .allocate(Place::Answer { call: key_of((index, Exit::Unwind)), lane: 0 }, false)?;
                self.throw_foreign(exception)
            }
            None => {
                let reply = self.reply(index as u64, call, false)?;
                self.answer(index as u64, reply, call)
            }
        }
    }

    /// Has the callee do what the outline asks for, as far as the source allows it.
    fn write_scene(&mut self, index: usize, call: &Invocation<'_, 'm>) -> Flow<Option<Exit>> {
        let outline = &self.script().outline;
        let pries = outline.pries && index < PRYING_EVENTS;
        let exit = match call.contract {
            _ if outline.halt_at == Some(index) => Some(Exit::Halt),
            contract if outline.unwind_at == Some(index) && contract.nounwind.is_none() => Some(Exit::Unwind),
            contract => contract.noreturn.map(|_| Exit::Halt),
        };
        let mut stage = self.stage(index, call, exit)?;
        // Metadata on a call speaks of all the callee's accesses, and is not followed that far.
        if call.site.is_none_or(|site| site.label.is_none()) {
            if pries {
                self.look_around(&mut stage)?;
            }
            if self.callees_write() && index < WRITING_EVENTS && (pries || exit.is_none()) {
                self.write_around(&mut stage, index, pries)?;
            }
            if pries {
                self.keep_arguments(&mut stage, call)?;
            }
            if pries && exit == Some(Exit::Halt) {
                self.free_argument(&mut stage)?;
            }
        }
        let may_write =
            self.restrictions.iter().all(|it| it.effects.at(Location::Other) == ModRef::READ_WRITE);
        let scene = Scene {
            address: call.address,
            span: self.run.at,
            deeds: stage.deeds,
            synchronises: pries && may_write && self.promised.no_sync.is_none(),
            frees: pries && may_write && self.promised.no_free.is_none(),
            exit,
        };
        self.script().calls.push(scene);
        Ok(exit)
    }

    fn play_scene(&mut self, index: usize, call: &Invocation<'_, 'm>) -> Flow<Option<Exit>> {
        let scene = &mut self.script().calls[index];
        let scene = Scene { deeds: std::mem::take(&mut scene.deeds), ..*scene };
        if let Some(span) = self.promised.no_sync.filter(|_| scene.synchronises) {
            return broken("the callee synchronises with another thread, under `nosync`", span);
        }
        if let Some((_, span)) = self.promised.no_free.filter(|_| scene.frees) {
            return broken("the callee frees an object, under `nofree`", span);
        }
        let stage = self.stage(index, call, scene.exit)?;
        self.play(stage, &scene).map(|()| scene.exit)
    }

    fn stage(&mut self, index: usize, call: &Invocation<'_, 'm>, exit: Option<Exit>) -> Flow<Stage> {
        let mut given = Vec::from_iter(call.args.iter().map(|(value, shape)| match shape.lanes[..] {
            [(_, Scalar::Pointer(_))] => Some(value[0]),
            _ => None,
        }));
        if exit.is_none() {
            self.begin_initialising(call)?;
        } else {
            // It ends before it initialises anything, and may not read those bytes either.
            let promises = given.iter_mut().zip(&call.contract.params);
            promises.filter(|(_, it)| !it.initializes.is_empty()).for_each(|(pointer, _)| *pointer = None);
        }
        Ok(Stage::new(Outsider::Callee(index), given))
    }

    /// A call that is no event.
    fn quiet(&mut self, call: &Invocation<'_, 'm>, arguments: &[(usize, Scalar, Lane)]) -> Flow<Value> {
        if call.contract.noreturn.is_some() {
            self.doubt("a call that neither returns nor has an effect")?;
        }
        self.begin_initialising(call)?;
        self.run.quiet_callees.insert(call.address);
        if self.role == Role::Source {
            self.script().quiet_callees.insert(call.address);
        }
        let mut is_sure =
            arguments.iter().all(|(.., lane)| lane.is_defined()) && !call.contract.result.noalias;
        let mut key = key_of((call.address, Vec::from_iter(arguments.iter().map(|(.., lane)| lane.bits))));
        let reply = if is_sure { self.reply(key, call, true)? } else { Reply::default() };
        if let Some(position) = reply.reads {
            if !self.may_touch(call.arg(position), 4, false)? {
                self.doubt("a callee that may read its argument in one call and not in another")?;
            }
            let place = self.access(call.arg(position), 4, 1, false, None)?;
            let word = self.peek(place, WORD)?;
            self.remark("this callee answers by the word that a pointer argument points to");
            (key, is_sure) = (key_of((key, word.bits)), word.is_defined());
        }
        let answer = self.answer(key, reply, call)?;
        Ok(answer.into_iter().map(|lane| if is_sure { lane } else { lane.doubtful() }).collect())
    }

    /// What the result is made of, which the source's first call with this key decides.
    fn reply(&mut self, key: u64, call: &Invocation<'_, 'm>, is_quiet: bool) -> Flow<Reply> {
        let mut reply = Reply::default();
        let [(_, result)] = call.result.lanes[..] else { return Ok(reply) };
        if !self.script().outline.pries {
            return Ok(reply);
        }
        if self.role == Role::Target {
            let fits = |position: &usize| *position < call.args.len();
            let Reply { reads, returns, reveals } = self.script().replies.get(&key).copied().unwrap_or(reply);
            return Ok(Reply {
                reads: reads.filter(fits),
                returns: returns.filter(fits),
                reveals: reveals.filter(fits),
            });
        }
        let is_plain = call.site.is_none_or(|site| site.label.is_none());
        for (position, (value, shape)) in call.args.iter().enumerate().filter(|_| is_plain) {
            let ([(_, Scalar::Pointer(_))], [pointer]) = (&shape.lanes[..], &value[..]) else { continue };
            if !pointer.is_defined() || pointer.provenance.table().is_none() {
                continue;
            }
            if is_quiet && self.may_touch(*pointer, 4, false)? {
                reply.reads.get_or_insert(position);
            }
            if self.bar_on_capture(pointer.provenance, whole_pointer()).is_some()
                || call.contract.params[position].byval.is_some()
            {
                continue;
            }
            match result {
                Scalar::Pointer(_) if self.callees_write() && !call.contract.result.noalias => {
                    reply.returns.get_or_insert(position);
                }
                Scalar::Int(_) if is_quiet => _ = reply.reveals.get_or_insert(position),
                _ => {}
            }
        }
        if *self.script().replies.entry(key).or_insert(reply) != reply {
            self.doubt("calls with equal arguments, of which one promises more")?;
        }
        Ok(reply)
    }

    pub(super) fn provide(
        &mut self,
        call: u64,
        lane: usize,
        scalar: Scalar,
        promises: &Promises,
    ) -> Flow<Lane> {
        self.outside().lane(Place::Answer { call, lane }, scalar, promises)
    }

    fn answer(&mut self, key: u64, reply: Reply, call: &Invocation<'_, 'm>) -> Flow<Value> {
        let stated = call.contract.params.iter().position(|promises| promises.returned);
        let scripted = *self.script().returned.entry(key).or_insert(stated);
        if self.role == Role::Source && scripted != stated {
            self.doubt("calls with equal arguments, of which one promises more")?;
        }
        let fits =
            |&position: &usize| call.args.get(position).is_some_and(|it| it.1.lanes == call.result.lanes);
        if let Some(position) = scripted.filter(fits).or(stated).or(reply.returns) {
            return Ok(call.args[position].0.clone());
        }
        let tells_of = reply.reveals.map_or(Provenance::NONE, |position| call.arg(position).provenance);
        let lanes = call.result.lanes.iter().enumerate().map(|(index, &(_, scalar))| {
            let lane = self.provide(key, index, scalar, &call.contract.result)?;
            Ok(if tells_of == Provenance::NONE { lane } else { Lane { provenance: tells_of, ..lane } })
        });
        lanes.collect()
    }
}

fn declaration_key(callee: &Function) -> u64 {
    let params = callee.params.iter().map(|param| &param.attributes);
    let lists = [&callee.attributes, &callee.return_attributes].into_iter().chain(params).enumerate();
    lists
        .flat_map(|(index, list)| list.kinds().map(move |kind| key_of((index, kind))))
        .fold(0, u64::wrapping_add)
}
