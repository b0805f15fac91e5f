//! The start and the end of a run: arguments, constructors, `exit` and destructors.

use refines_ir::{Constant, ConstantKind, Function, Module};
use smallvec::smallvec;

use super::{Limits, Machine, Role, Run, Streams, broken};
use crate::environment::Place;
use crate::memory::Memory;
use crate::program::Program;
use crate::program::contract::Contract;
use crate::stop::{Flow, Stop, stop};
use crate::storage::{Byte, Storage};
use crate::value::{Lane, Scalar, Value};

/// An argument of the function at which a program starts.
pub enum Argument {
    Lanes(Value),
    /// A pointer to these bytes and a zero.
    Text(Vec<u8>),
    /// A pointer to a pointer to each text, and then null.
    Texts(Vec<Vec<u8>>),
}

/// Runs the constructors, then `function`, then the exit handlers and the destructors.
pub fn run_program<'m>(
    program: &Program<'m>,
    function: &'m Function,
    arguments: &[Argument],
    limits: Limits,
    streams: Streams<'_>,
) -> Run<'m> {
    let mut machine = Machine::new(program, Role::Program, None, limits);
    machine.streams = Some(Streams { output: &mut *streams.output, error: &mut *streams.error });
    machine.run.at = function.header_span;
    let ending = machine.whole_program(function, arguments).map_or_else(|stop| *stop, Stop::Returned);
    machine.finish(ending).0
}

impl<'p, 'm> Machine<'_, 'p, 'm, '_> {
    /// Runs one side of a pair, on the environment's arguments.
    pub(crate) fn run_side(mut self, function: &'m Function) -> (Run<'m>, Memory<'p, 'm>) {
        self.run.at = function.header_span;
        let ending = self.side(function).map_or_else(|stop| *stop, Stop::Returned);
        if self.role == Role::Source {
            self.strike_out_races();
        }
        self.finish(ending)
    }

    fn side(&mut self, function: &'m Function) -> Flow<Value> {
        let (program, mut args) = (self.program, Vec::new());
        let (mut contract, result) =
            (Contract::new(program, None, Some(function))?, program.shape(&function.ty.result)?);
        let environment = self.environment.as_deref_mut().expect("a pair has an environment");
        for (position, (ty, promises)) in function.ty.params.iter().zip(&contract.params).enumerate() {
            let shape = program.shape(ty)?;
            let lanes = shape.lanes.iter().enumerate().map(|(lane, &(_, scalar))| {
                environment.lane(Place::Argument { position, lane }, scalar, promises)
            });
            args.push(lanes.collect::<Flow<Value>>()?);
        }
        if program.is_at_start {
            self.run_constructors()?;
        }
        if self.role == Role::Target {
            contract.set_against(&self.outside().promised);
        }
        let value = self.call_under(&contract, (program.module, function), args);
        self.outside().promised = contract;
        let value = value?;
        self.end_initialising()?;
        self.meet_caller(&value, &result)?;
        Ok(value
            .into_iter()
            .zip(&result.lanes)
            .map(|(lane, &(_, scalar))| self.memory.observe(lane, scalar))
            .collect())
    }

    fn whole_program(&mut self, function: &'m Function, arguments: &[Argument]) -> Flow<Value> {
        let module = self.program.module;
        // Each standard stream is known by a pointer to its own variable.
        for id in ["stdout", "stderr"].into_iter().filter_map(|name| module.find_global(name)) {
            let (global, pointer) = (module.global(id), Scalar::Pointer(self.program.pointer_width));
            if global.is_declaration()
                && global.as_variable().is_some_and(|it| it.ty.is_pointer() && !it.is_constant)
            {
                let stream = self.program.address_of(global)?;
                self.store(stream, 0, pointer, stream)?;
            }
        }
        let args = arguments.iter().map(|argument| self.lay_out(argument)).collect::<Flow<_>>()?;
        self.run_constructors()?;
        let value = self.call_function((module, function), args)?;
        self.run_exit_handlers().map(|()| value)
    }

    fn run_constructors(&mut self) -> Flow<()> {
        let (module, at) = (self.program.module, self.run.at);
        for constructor in structors(module, "llvm.global_ctors") {
            self.call_function((module, constructor), Vec::new())?;
        }
        self.run.at = at;
        Ok(())
    }

    fn lay_out(&mut self, argument: &Argument) -> Flow<Value> {
        Ok(match argument {
            Argument::Lanes(lanes) => lanes.clone(),
            Argument::Text(text) => {
                let pointer = self.alloca(text.len() as u64 + 1, 16, false)?;
                self.memory.reset(
                    pointer.provenance,
                    Storage::Flat(text.iter().chain([&0]).map(|&byte| Byte::new(byte)).collect()),
                );
                smallvec![pointer]
            }
            Argument::Texts(texts) => {
                let scalar = Scalar::Pointer(self.program.pointer_width);
                let size = scalar.size() as u64;
                let table = self.alloca(size * (texts.len() as u64 + 1), 16, false)?;
                for (text, index) in texts.iter().zip(0..) {
                    let pointer = self.lay_out(&Argument::Text(text.clone()))?[0];
                    self.store(table, size * index, scalar, pointer)?;
                }
                self.store(table, size * texts.len() as u64, scalar, Lane::ZERO)?;
                smallvec![table]
            }
        })
    }

    pub(super) fn exit<T>(&mut self, status: Lane) -> Flow<T> {
        self.run_exit_handlers()?;
        self.end_process(Stop::Exited(status))
    }

    fn run_exit_handlers(&mut self) -> Flow<()> {
        let (module, at) = (self.program.module, self.run.at);
        while let Some((handler, argument)) = self.exit_handlers.pop() {
            if let Some(handler) = self.resolve(handler)? {
                self.call_function(handler, argument.into_iter().map(|lane| smallvec![lane]).collect())?;
            }
        }
        for destructor in structors(module, "llvm.global_dtors").into_iter().rev() {
            self.call_function((module, destructor), Vec::new())?;
        }
        self.run.at = at;
        Ok(())
    }

    /// Ends the run inside a call that does not return.
    pub(super) fn end_process<T>(&mut self, ending: Stop) -> Flow<T> {
        self.touch_world()?;
        match self.promised.will_return {
            Some(span) => broken("the program ends inside a `willreturn` function", span),
            _ => stop(ending),
        }
    }
}

/// The functions that `llvm.global_ctors` or `llvm.global_dtors` lists, by ascending priority.
fn structors<'m>(module: &'m Module, list: &str) -> Vec<&'m Function> {
    let initializer =
        module.find_global(list).and_then(|id| module.global(id).as_variable()?.initializer.as_ref());
    let Some(ConstantKind::Aggregate(entries)) = initializer.map(Constant::kind) else { return Vec::new() };
    let entry = |entry: &Constant| {
        Some((entry.member(0)?.as_u64()?, module.global(entry.member(1)?.as_global()?).as_function()?))
    };
    let mut listed: Vec<_> = entries.iter().filter_map(entry).collect();
    listed.sort_by_key(|entry| entry.0);
    listed.into_iter().map(|entry| entry.1).collect()
}
