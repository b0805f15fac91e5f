//! The objects of one run, and the pointers that are based on arguments.

pub(crate) mod history;

use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use refines_ir::{Captures, GlobalKind, Span};
use rustc_hash::FxBuildHasher;

use self::history::History;
use crate::environment::{Environment, Site};
use crate::program::Program;
use crate::program::contract::{Promises, whole_pointer};
use crate::stop::{Flow, Limit, Stop, stop, unsupported};
use crate::storage::{Byte, Storage};
use crate::value::{Lane, Provenance, Scalar, State, Table};

/// How many objects that may escape, and how many loans, one run may make.
const MOST_OBJECTS: usize = 1 << 22;
const MOST_LOANS: usize = 1 << 25;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Variable,
    /// A variable that another module defines, and which may be larger than its type.
    Declared,
    Function,
    Input,
    Stack,
    /// An allocation, with a number for its family of allocators.
    Heap(u64),
}

pub(crate) struct Object {
    pub kind: Kind,
    /// The addresses that it takes up.
    pub extent: Range<u64>,
    /// The address that offset 0 of `bytes` stands for.
    pub base: u64,
    pub bytes: Storage,
    /// The alignment that it is sure to have.
    pub align: u64,
    pub has_chosen_address: bool,
    pub is_constant: bool,
    pub is_alive: bool,
    /// Whether it is an `alloca` outside its lifetime.
    pub is_dormant: bool,
    /// Whether it is an `alloca` of a function that is making a `tail` call.
    pub is_hidden: bool,
    /// Whether an attribute has made its contents unreliable.
    pub is_blurred: bool,
    pub is_written: bool,
    /// The step of the latest write.
    pub written_at: u64,
    /// Whether its address has been taken as an integer, and whether it has ever had a [`Loan`].
    pub is_exposed: bool,
    pub is_lent: bool,
    pub is_invariant: bool,
    /// The number of the latest call when it was allocated.
    pub born: u64,
    /// Where it was allocated, and where its life ended.
    pub created: Span,
    pub ended: Span,
    pub history: Option<Box<History>>,
}

/// The provenance of a pointer argument and of all that is based on it.
pub(crate) struct Loan {
    pub object: Provenance,
    /// The provenance of the pointer that was passed.
    pub parent: Provenance,
    pub call: u64,
    pub is_active: bool,
    pub never_read: bool,
    pub never_written: bool,
    pub never_freed: bool,
    /// What may be captured, if not everything.
    pub captures: Option<Captures>,
    pub is_newly_initialised: bool,
    pub span: Span,
}

pub(crate) struct Memory<'p, 'm> {
    pub program: &'p Program<'m>,
    pub globals: Vec<Option<Object>>,
    pub inputs: Vec<Object>,
    /// In ascending order of address.
    locals: Vec<Object>,
    pub private: Vec<Object>,
    pub loans: Vec<Loan>,
    /// The addresses of each input object that must exist for the run to go as it did.
    pub reached: Vec<Range<u64>>,
    next_address: u64,
    /// How many more bytes the objects may keep.
    room: i64,
}

impl Object {
    fn new(kind: Kind, extent: Range<u64>, bytes: Storage, created: Span) -> Self {
        Self {
            kind,
            base: extent.start,
            extent,
            bytes,
            created,
            align: u64::MAX,
            has_chosen_address: false,
            is_constant: false,
            is_alive: true,
            is_dormant: false,
            is_hidden: false,
            is_blurred: false,
            is_written: false,
            written_at: 0,
            is_exposed: false,
            is_lent: false,
            is_invariant: false,
            born: 0,
            ended: Span::default(),
            history: None,
        }
    }

    pub fn size(&self) -> u64 {
        self.extent.end - self.extent.start
    }

    #[inline]
    pub fn holds(&self, address: u64, size: u64) -> bool {
        self.extent.start <= address && address.checked_add(size).is_some_and(|end| end <= self.extent.end)
    }
}

impl<'p, 'm> Memory<'p, 'm> {
    pub fn new(program: &'p Program<'m>, room: u64) -> Self {
        let (globals, inputs, locals, private, loans, reached) = Default::default();
        Self {
            program,
            globals,
            inputs,
            locals,
            private,
            loans,
            reached,
            next_address: program.regions().locals,
            room: room as i64,
        }
    }

    /// The object that a provenance leads to, past any loans.
    #[inline]
    pub fn root(&self, provenance: Provenance) -> Provenance {
        if provenance.table() == Some(Table::Loan) {
            self.loans[provenance.index()].object
        } else {
            provenance
        }
    }

    /// The loans that a provenance is based on, the latest first.
    #[inline]
    pub fn loans_of(&self, provenance: Provenance) -> impl Iterator<Item = (Provenance, &Loan)> {
        let loan = |it: Provenance| (it.table() == Some(Table::Loan)).then(|| (it, &self.loans[it.index()]));
        std::iter::successors(loan(provenance), move |(_, latest)| loan(latest.parent))
    }

    pub fn lend(&mut self, parent: Provenance, call: u64, promises: &Promises) -> Flow<Provenance> {
        if self.loans.len() == MOST_LOANS {
            return stop(Stop::Limit(Limit::Memory));
        }
        let Promises { never_read, never_written, never_freed, captures, is_newly_initialised, span, .. } =
            *promises;
        let object = self.root(parent);
        // A loan that is over and allowed captures says no more, and would only lengthen the chain.
        let parent = self
            .loans_of(parent)
            .find(|(_, it)| {
                it.is_active || it.captures.is_some_and(|captures| captures.ret != whole_pointer())
            })
            .map_or(object, |it| it.0);
        self.object_mut(object).is_lent = true;
        self.loans.push(Loan {
            object,
            parent,
            call,
            is_active: true,
            never_read,
            never_written,
            never_freed,
            captures,
            is_newly_initialised,
            span,
        });
        Ok(Provenance::new(Table::Loan, self.loans.len() - 1))
    }

    /// Makes sure that a global or an input has its [`Object`].
    #[inline]
    pub fn prepare(&mut self, root: Provenance, environment: Option<&Environment<'_>>) -> Flow<()> {
        match root.table() {
            Some(Table::Global) if self.globals.get(root.index()).is_none_or(Option::is_none) => {
                self.add_global(root, environment)
            }
            Some(Table::Input) if root.index() >= self.inputs.len() => {
                for input in environment.map_or(&[][..], |it| &it.objects[self.inputs.len()..]) {
                    let object = Object::new(
                        Kind::Input,
                        input.extent.clone(),
                        Storage::paged(Byte::UNSET),
                        Span::default(),
                    );
                    self.inputs.push(Object { base: 0, ..object });
                    self.reached.push(input.origin..input.origin);
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    #[cold]
    fn add_global(&mut self, root: Provenance, environment: Option<&Environment<'_>>) -> Flow<()> {
        let Some((address, global)) = self.program.global(root) else {
            return unsupported("a global of another module");
        };
        let (kind, is_constant, bytes) = match &global.kind {
            // The two sides may lay it out in different ways.
            GlobalKind::Variable(variable)
                if self.program.is_at_start
                    && variable.externally_initialized
                    && global.linkage.is_local() =>
            {
                return unsupported("a local variable that is initialised from outside");
            }
            GlobalKind::Variable(variable) => {
                let is_input = environment.is_some_and(|environment| {
                    let may_be_replaced = global.is_interposable() || variable.externally_initialized;
                    let is_overwritten = !variable.is_constant
                        && !global.linkage.is_local()
                        && !self.program.is_at_start
                        && !environment.oracle.keeps_initializers();
                    may_be_replaced || is_overwritten
                });
                let kind = if global.is_declaration() || global.is_interposable() {
                    Kind::Declared
                } else {
                    Kind::Variable
                };
                (kind, variable.is_constant, if is_input { None } else { self.program.initializer(root)? })
            }
            _ => (Kind::Function, true, None),
        };
        let extent = address..address + self.program.size_of(global);
        let object = Object::new(kind, extent, bytes.unwrap_or(Storage::paged(Byte::UNSET)), global.span);
        self.spend(object.bytes.held() as i64)?;
        self.globals.resize_with(self.globals.len().max(root.index() + 1), || None);
        self.globals[root.index()] = Some(Object {
            is_constant,
            has_chosen_address: self.program.has_chosen_address(global),
            ..object
        });
        Ok(())
    }

    /// The object of a root that has been prepared.
    #[inline]
    pub fn object(&self, root: Provenance) -> &Object {
        match root.table() {
            Some(Table::Global) => self.globals[root.index()].as_ref().expect("the global was prepared"),
            Some(Table::Input) => &self.inputs[root.index()],
            Some(Table::Private) => &self.private[root.index()],
            _ => &self.locals[root.index()],
        }
    }

    #[inline]
    pub fn object_mut(&mut self, root: Provenance) -> &mut Object {
        match root.table() {
            Some(Table::Global) => self.globals[root.index()].as_mut().expect("the global was prepared"),
            Some(Table::Input) => &mut self.inputs[root.index()],
            Some(Table::Private) => &mut self.private[root.index()],
            _ => &mut self.locals[root.index()],
        }
    }

    /// Notes that the run relies on these addresses being in the object.
    #[inline]
    pub fn reach(&mut self, root: Provenance, start: u64, end: u64) {
        if root.table() == Some(Table::Input) {
            let reached = &mut self.reached[root.index()];
            *reached = reached.start.min(start)..reached.end.max(end);
        }
    }

    /// The only object that may hold an address.
    pub fn object_near(&self, address: u64, environment: Option<&Environment<'_>>) -> Option<Provenance> {
        let regions = self.program.regions();
        if address < regions.locals {
            self.program.global_below(address)
        } else if address < regions.inputs {
            let after = self.locals.partition_point(|object| object.extent.start <= address);
            Some(Provenance::new(Table::Local, after.checked_sub(1)?))
        } else {
            let index = ((address - regions.inputs) / regions.input_size) as usize;
            (index < environment?.objects.len()).then(|| Provenance::new(Table::Input, index))
        }
    }

    pub fn allocate(&mut self, new: Allocation, born: u64, at: Span) -> Flow<Lane> {
        // It gets no more alignment than it is promised, so that an access which needs more is caught.
        let start = (self.next_address + 8).next_multiple_of(2 * new.align) + new.align;
        let end = start.saturating_add(new.size);
        if end > self.program.regions().inputs || new.size > 1 << 32 || self.locals.len() == MOST_OBJECTS {
            return stop(Stop::Limit(Limit::Memory));
        }
        self.next_address = end;
        let object = Object::new(new.kind, start..end, Storage::new(new.size, new.fill), at);
        self.spend(object.bytes.held() as i64)?;
        let (table, objects) = if new.is_private {
            (Table::Private, &mut self.private)
        } else {
            (Table::Local, &mut self.locals)
        };
        objects.push(Object { align: new.align, has_chosen_address: true, born, ..object });
        Ok(Lane::pointer(start, Provenance::new(table, objects.len() - 1)))
    }

    /// Gives an object other contents, and forgets how it was accessed.
    pub fn reset(&mut self, root: Provenance, bytes: Storage) {
        let object = self.object_mut(root);
        let gained = object.bytes.held() as i64 - bytes.held() as i64;
        (object.bytes, object.is_blurred, object.history) = (bytes, false, None);
        self.room += gained;
    }

    pub fn end_life(&mut self, root: Provenance, at: Span) {
        self.reset(root, Storage::Flat(Vec::new()));
        let object = self.object_mut(root);
        (object.is_alive, object.ended) = (false, at);
    }

    pub fn drop_private(&mut self, keep: usize) {
        self.room += self.private.drain(keep..).map(|object| object.bytes.held() as i64).sum::<i64>();
    }

    #[inline]
    fn spend(&mut self, bytes: i64) -> Flow<()> {
        self.room -= bytes;
        if self.room < 0 { stop(Stop::Limit(Limit::Memory)) } else { Ok(()) }
    }

    /// Reads the bytes of one lane, in the order of memory.
    #[inline]
    pub fn read(
        &mut self,
        root: Provenance,
        address: u64,
        wanted: (Scalar, Option<&Promises>),
        bytes: &mut [Byte],
        environment: Option<&mut Environment<'_>>,
    ) -> Flow<()> {
        let object = self.object(root);
        object.bytes.read(address - object.base, bytes);
        let is_blurred = object.is_blurred;
        if bytes.iter().any(|byte| byte.is_unset()) {
            let name = self.program.name_of(root);
            let Some(environment) = environment else {
                return unsupported(format!(
                    "the contents of @{}, which another module defines",
                    name.unwrap_or_default()
                ));
            };
            let (key, origin) = match environment.object(root) {
                Some(input) => (key_of(input.place), input.origin),
                None => (key_of(name), object.base),
            };
            let site = Site { object: root, address, key, origin, is_big_endian: self.program.is_big_endian };
            environment.fill(site, wanted.0, wanted.1, bytes)?;
            self.spend(bytes.len() as i64)?;
        }
        if is_blurred {
            bytes.iter_mut().for_each(|byte| *byte = byte.doubtful());
        }
        Ok(())
    }

    #[inline]
    pub fn write(&mut self, root: Provenance, address: u64, bytes: &[Byte]) -> Flow<()> {
        let object = self.object_mut(root);
        let held = object.bytes.held();
        object.bytes.write(address - object.base, bytes);
        let grown = object.bytes.held() - held;
        self.spend(grown as i64)
    }

    /// Whether the address of what a provenance leads to is a choice of the run.
    pub fn has_chosen_address(&self, provenance: Provenance) -> bool {
        let root = self.root(provenance);
        match root.table() {
            Some(Table::Global) => {
                self.program.global(root).is_none_or(|(_, global)| self.program.has_chosen_address(global))
            }
            Some(Table::Local | Table::Private) => true,
            _ => false,
        }
    }

    /// A lane as the other side of a pair can compare it.
    pub fn observe(&self, lane: Lane, scalar: Scalar) -> Lane {
        if lane.state <= State::Chosen && self.has_chosen_address(lane.provenance) {
            return Lane::chosen(lane.bits, scalar.width());
        }
        Lane { provenance: self.root(lane.provenance), ..lane }
    }
}

/// A new object on the stack or the heap.
#[derive(Clone, Copy)]
pub(crate) struct Allocation {
    pub kind: Kind,
    pub size: u64,
    pub align: u64,
    pub fill: Byte,
    pub is_private: bool,
}

/// A number that stands for `value`, alike in every run.
pub(crate) fn key_of(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}
