//! A module made ready to run. Each function and initialiser is resolved once, when it is first needed.

pub(crate) mod code;
mod compile;
mod constant;
pub(crate) mod contract;
pub(crate) mod metadata;
pub(crate) mod shape;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use refines_ir::{Function, Global, GlobalId, GlobalKind, Module, Type, UnnamedAddr};
use rustc_hash::FxHashMap;

use self::code::Code;
use self::metadata::Labels;
use self::shape::Shape;
use crate::stop::{Flow, Limit, Stop, stop, unsupported};
use crate::storage::Storage;
use crate::value::{Lane, Provenance, Table};

/// Globals lie from here up, each on a boundary of this size.
const GLOBAL_ALIGN: u64 = 1 << 12;

/// A module, and all that has been resolved of it.
pub struct Program<'m> {
    pub module: &'m Module,
    /// A module whose bodies stand in for this one's wherever a function is called.
    lender: Option<&'m Module>,
    /// Whether a pair is run as the first call of an outside program, which cannot see the local globals.
    pub(crate) is_at_start: bool,
    /// Whether it is compared with no other, so that no address is an input.
    is_alone: bool,
    pub(crate) vscale: u64,
    pub(crate) pointer_width: u32,
    pub(crate) is_big_endian: bool,
    /// Whether a constant with `inrange` has been met, whose limits are not followed.
    pub(crate) has_inrange: Cell<bool>,
    pub(crate) labels: RefCell<Labels<'m>>,
    symbols: Rc<RefCell<Symbols<'m>>>,
    codes: RefCell<FxHashMap<*const Function, Rc<Code<'m>>>>,
    shapes: RefCell<FxHashMap<Type, Rc<Shape>>>,
    initializers: RefCell<FxHashMap<GlobalId, Storage>>,
}

/// The globals by name, which gives them one number and one address in a source and its target.
#[derive(Default)]
struct Symbols<'m> {
    numbers: FxHashMap<&'m str, usize>,
    /// The name, the address and the room that is set aside, in ascending order of address.
    entries: Vec<(&'m str, u64, u64)>,
}

impl<'m> Program<'m> {
    pub fn new(module: &'m Module, vscale: u32) -> Self {
        Self {
            module,
            lender: None,
            is_at_start: false,
            is_alone: false,
            vscale: vscale.into(),
            pointer_width: module.layout().pointer_bits(0),
            is_big_endian: module.layout().is_big_endian(),
            has_inrange: Cell::new(false),
            labels: RefCell::default(),
            symbols: Rc::default(),
            codes: RefCell::default(),
            shapes: RefCell::default(),
            initializers: RefCell::default(),
        }
    }

    /// A module whose constructors run before the function of a pair, and whose local globals are its own affair.
    pub fn at_start(module: &'m Module, vscale: u32) -> Self {
        Self { is_at_start: true, ..Self::new(module, vscale) }
    }

    /// A module that is run by itself, and whose globals the linker may put anywhere.
    pub fn alone(module: &'m Module, vscale: u32) -> Self {
        Self { is_alone: true, ..Self::new(module, vscale) }
    }

    /// A program to compare with this one.
    pub fn beside(&self, module: &'m Module) -> Self {
        let (symbols, is_at_start) = (self.symbols.clone(), self.is_at_start);
        Self { symbols, is_at_start, ..Self::new(module, self.vscale as u32) }
    }

    /// As [`Self::beside`], but its calls run this program's bodies, so that no callee is to blame for a difference.
    pub fn beside_with_own_callees(&self, module: &'m Module) -> Self {
        Self { lender: Some(self.module), ..self.beside(module) }
    }

    /// How many functions' bodies have been run.
    pub fn bodies_run(&self) -> usize {
        self.codes.borrow().len()
    }

    /// Whether the body of a function has been run.
    pub fn has_run(&self, function: &Function) -> bool {
        self.codes.borrow().contains_key(&std::ptr::from_ref(function))
    }

    /// The code of a function of `module` that has a body.
    pub(crate) fn code(&self, module: &'m Module, function: &'m Function) -> Flow<Rc<Code<'m>>> {
        if let Some(code) = self.codes.borrow().get(&std::ptr::from_ref(function)) {
            return Ok(code.clone());
        }
        let code = Rc::new(compile::compile(self, module, function)?);
        self.codes.borrow_mut().insert(function, code.clone());
        Ok(code)
    }

    /// The function that a call of this global runs, with its module.
    pub(crate) fn callee(&self, provenance: Provenance) -> Option<(&'m Module, &'m Function)> {
        let own = self.global(provenance)?.1.as_function()?;
        let lent = self.lender.and_then(|lender| Some((lender, lender.find_function(&own.name)?)));
        Some(lent.filter(|(_, lent)| lent.body.is_some()).unwrap_or((self.module, own)))
    }

    /// The module of a function that is run.
    pub(crate) fn module_of(&self, function: &Function) -> &'m Module {
        let owns = |module: &&Module| {
            module.find_function(&function.name).is_some_and(|it| std::ptr::eq(it, function))
        };
        self.lender.filter(owns).unwrap_or(self.module)
    }

    /// The address of a variable or function.
    pub(crate) fn address_of(&self, global: &'m Global) -> Flow<Lane> {
        if global.address_space != 0 {
            return unsupported("a global outside address space 0");
        }
        let metadata = global.as_variable().map_or(&[][..], |variable| &variable.metadata);
        if metadata.iter().any(|attachment| &*attachment.kind == "absolute_symbol") {
            return unsupported("an absolute symbol");
        }
        let (size, symbols) = (self.size_of(global), &mut *self.symbols.borrow_mut());
        let number = *symbols.numbers.entry(&global.name).or_insert(symbols.entries.len());
        if number == symbols.entries.len() {
            let free = symbols.entries.last().map_or(GLOBAL_ALIGN << 4, |&(_, start, room)| start + room);
            let address = free.next_multiple_of(global.align.unwrap_or(1).max(GLOBAL_ALIGN));
            symbols.entries.push((&global.name, address, size.min(1 << 40) + GLOBAL_ALIGN));
        }
        let (_, address, room) = symbols.entries[number];
        if size >= room
            || address + room > self.regions().locals
            || !address.is_multiple_of(global.align.unwrap_or(1))
        {
            return stop(Stop::Limit(Limit::Memory));
        }
        Ok(Lane::pointer(address, Provenance::new(Table::Global, number)))
    }

    /// The address and definition of the global with that provenance, if this module has it.
    pub(crate) fn global(&self, provenance: Provenance) -> Option<(u64, &'m Global)> {
        (provenance.table() == Some(Table::Global)).then_some(())?;
        let (name, address, _) = self.symbols.borrow().entries[provenance.index()];
        Some((address, self.module.global(self.module.find_global(name)?)))
    }

    /// The last global that starts at or below an address.
    pub(crate) fn global_below(&self, address: u64) -> Option<Provenance> {
        let after = self.symbols.borrow().entries.partition_point(|entry| entry.1 <= address);
        Some(Provenance::new(Table::Global, after.checked_sub(1)?))
    }

    /// The provenance, name and address of each global that has been named so far.
    pub fn symbols(&self) -> Vec<(Provenance, &'m str, u64)> {
        let entries = &self.symbols.borrow().entries;
        entries
            .iter()
            .enumerate()
            .map(|(index, it)| (Provenance::new(Table::Global, index), it.0, it.1))
            .collect()
    }

    /// The name of a global, without its `@`.
    pub(crate) fn name_of(&self, provenance: Provenance) -> Option<&'m str> {
        (provenance.table() == Some(Table::Global))
            .then(|| self.symbols.borrow().entries[provenance.index()].0)
    }

    pub(crate) fn size_of(&self, global: &Global) -> u64 {
        global.as_variable().map_or(1, |variable| self.module.layout().alloc_size(&variable.ty))
    }

    /// Whether the compiler may move, merge or rename the global, so that its address is no input.
    pub(crate) fn has_chosen_address(&self, global: &Global) -> bool {
        let is_mutable = matches!(&global.kind, GlobalKind::Variable(variable) if !variable.is_constant);
        let is_anonymous = global.linkage.is_local() || global.unnamed_addr == Some(UnnamedAddr::Global);
        self.is_alone
            || global.is_numbered
            || self.size_of(global) == 0
            || is_anonymous && (!is_mutable || self.is_at_start)
    }

    pub(crate) fn regions(&self) -> Regions {
        if self.pointer_width == 64 {
            Regions { locals: 1 << 44, inputs: 1 << 46, input_size: 1 << 28 }
        } else {
            Regions { locals: 1 << 28, inputs: 1 << 30, input_size: 1 << 20 }
        }
    }
}

/// Where each kind of object starts in the address space. Globals come first.
#[derive(Clone, Copy)]
pub(crate) struct Regions {
    pub locals: u64,
    pub inputs: u64,
    /// The room for each object that the environment provides.
    pub input_size: u64,
}
