//! Unknown callees. Each follows a script that the environment draws, and that its attributes allow.
//!
//! A call that may change the world is an event, and its script goes by its place among the events. Any other is a
//! function of its arguments. A script returns, may write through its arguments, or never returns.

use refines_ir::{Function, Location, ModRef, Span};

use super::access::advance;
use super::call::Invocation;
use super::{Machine, Role};
use crate::environment::Place;
use crate::memory::{Kind, key_of};
use crate::program::contract::Promises;
use crate::stop::{Flow, Limit, Stop, stop, unsupported};
use crate::value::{Lane, Scalar, Value};

const MOST_EVENTS: usize = 1 << 17;

/// A callee writes up to so many words of a local that it is given, and one word of any other object.
const WORDS_OF_A_LOCAL: u64 = 16;

/// A call of an unknown function that may change the world.
pub struct Event<'m> {
    /// The callee, unless the environment provided the pointer to it.
    pub callee: Option<&'m Function>,
    pub span: Span,
    /// The lanes of all arguments, each with its argument's position.
    pub arguments: Vec<(usize, Scalar, Lane)>,
    pub(crate) address: u64,
    /// A hash of what the script wrote to.
    pub(crate) writes: u64,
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
        let mut arguments = Vec::new();
        for (position, (value, shape)) in call.args.iter().enumerate() {
            arguments.extend(
                value
                    .iter()
                    .zip(&shape.lanes)
                    .map(|(&lane, &(_, scalar))| (position, scalar, self.memory.observe(lane, scalar))),
            );
        }
        // Calls that only write may be merged, and those that share no memory may be reordered.
        if !self.may_access_world(ModRef::READ_WRITE) {
            if call.contract.noreturn.is_some() {
                self.doubt("a call that neither returns nor has an effect")?;
            }
            self.run.quiet_callees.insert(call.address);
            let is_sure =
                arguments.iter().all(|(.., lane)| lane.is_defined()) && !call.contract.result.noalias;
            let key = key_of((call.address, Vec::from_iter(arguments.iter().map(|(.., lane)| lane.bits))));
            return Ok(self
                .answer(key, call)?
                .into_iter()
                .map(|lane| if is_sure { lane } else { lane.doubtful() })
                .collect());
        }
        let (index, may_halt) = (self.run.events.len(), self.promised.will_return.is_none());
        if index == MOST_EVENTS {
            return stop(Stop::Limit(Limit::Memory));
        }
        self.run.events.push(Event {
            callee,
            span: self.run.at,
            arguments,
            address: call.address,
            writes: 0,
            may_halt,
        });
        if call.contract.noreturn.is_some() || self.halt_at == Some(index) {
            return self.end_process(Stop::Halted);
        }
        self.run.events[index].writes = self.write_arguments(index as u64, call)?;
        self.answer(index as u64, call)
    }

    fn provide(&mut self, call: u64, lane: usize, scalar: Scalar, promises: &Promises) -> Flow<Lane> {
        let environment = self.environment.as_deref_mut().expect("a pair has an environment");
        environment.lane(Place::Answer { call, lane }, scalar, promises)
    }

    fn answer(&mut self, key: u64, call: &Invocation<'_, 'm>) -> Flow<Value> {
        if let Some(position) = call.contract.params.iter().position(|promises| promises.returned) {
            return Ok(call.args[position].0.clone());
        }
        call.result
            .lanes
            .iter()
            .enumerate()
            .map(|(lane, &(_, scalar))| self.provide(key, lane, scalar, &call.contract.result))
            .collect()
    }

    fn write_arguments(&mut self, key: u64, call: &Invocation<'_, 'm>) -> Flow<u64> {
        let writes = self.environment.as_ref().is_some_and(|environment| environment.oracle.callees_write());
        let mut written = 0;
        for (position, promises) in call.contract.params.iter().enumerate() {
            let (pointer, may_write) = (
                call.arg(position),
                !promises.never_written && call.contract.allows(Location::Argument, ModRef::WRITE),
            );
            if !writes || !may_write || !call.args[position].1.scalar().is_pointer() || !pointer.is_defined()
            {
                continue;
            }
            let Some(root) = self.root_of(pointer)? else { continue };
            let object = self.memory.object(root);
            let words = match object.kind {
                Kind::Stack | Kind::Heap(_) => {
                    (object.extent.end.saturating_sub(pointer.bits as u64) / 4).min(WORDS_OF_A_LOCAL)
                }
                Kind::Input => 1,
                _ => continue,
            };
            for word in 0..words {
                let lane = self.provide(
                    key_of((key, position)),
                    word as usize,
                    Scalar::Int(32),
                    &Promises::default(),
                )?;
                let place = self.access(
                    advance(pointer, 4 * word),
                    4,
                    1,
                    true,
                    call.site.and_then(|site| site.label),
                );
                // A script that cannot be followed is no fault of the function's.
                let place = place
                    .or_else(|_| stop(Stop::Doubt("an unknown callee cannot write where its script says")))?;
                self.write_lane(place, Scalar::Int(32), lane)?;
            }
            written = key_of((
                written,
                position,
                words,
                self.memory.observe(pointer, Scalar::Pointer(64)).is_defined().then_some(pointer.bits),
            ));
        }
        Ok(written)
    }
}
