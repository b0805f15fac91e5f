//! What a prototype of the table says about types and effects.

use refines_ir::{CaptureComponents, FloatKind, FunctionType, Location, MemoryEffects, ModRef, Module, Type};

use crate::model::{Effects, Use};

/// What a function may do beyond what it does through its pointers. None unwinds or frees.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// Nothing.
    Arguments,
    /// Allocate.
    Heap,
    /// Set `errno`.
    Errno,
    /// Read any memory, such as the locale.
    Reading,
    /// Read and write any memory.
    Returning,
    /// The same, and never return. It takes no poison or undef, except as a further argument.
    Anything,
}

/// A prototype, in the letters that [`table`] lists.
#[derive(Clone, Copy)]
pub struct Prototype {
    name: &'static str,
    result: u8,
    parameters: &'static [u8],
    is_variadic: bool,
}

impl Prototype {
    pub fn new(name: &'static str, letters: &'static str) -> Self {
        let inside = &letters[2..letters.len() - 1];
        let parameters = inside.trim_end_matches('.').as_bytes();
        Self { name, result: letters.as_bytes()[0], parameters, is_variadic: inside.ends_with('.') }
    }

    /// The letter of the argument at that position.
    pub fn letter(self, position: usize) -> u8 {
        self.parameters.get(position).copied().unwrap_or(b'.')
    }

    /// Whether a function called `name` has this prototype on the module's target.
    pub fn fits(self, module: &Module, name: &str, ty: &FunctionType) -> bool {
        let real = match name.strip_prefix(self.name) {
            Some("f") => b's',
            Some("l") => b'x',
            _ => b'd',
        };
        let pairs = || {
            let letters = [&self.result].into_iter().chain(self.parameters).copied();
            letters.zip([&ty.result].into_iter().chain(&ty.params))
        };
        let is_uniform = |shared: u8| {
            let mut types = pairs().filter(|&(letter, _)| letter == shared).map(|(_, ty)| ty);
            types.next().is_none_or(|first| types.all(|ty| ty == first))
        };
        ty.variadic == self.is_variadic
            && ty.params.len() == self.parameters.len()
            && pairs().all(|(letter, ty)| is_of(module, if letter == b'f' { real } else { letter }, ty))
            && is_uniform(b'f')
            && is_uniform(b'l')
    }

    /// All that a call with so many arguments may do. `has_end` says whether it keeps an `e` pointer.
    pub fn effects(self, scope: Scope, arguments: usize, has_end: bool) -> Effects {
        let usage = |letter: u8| {
            let access = match letter.to_ascii_lowercase() {
                b'r' | b'e' => ModRef::READ,
                b'w' => ModRef::WRITE,
                b'm' | b'.' => ModRef::READ_WRITE,
                _ => ModRef::NONE,
            };
            let keeps = letter.is_ascii_uppercase() || letter == b'.' || letter == b'e' && has_end;
            let all = CaptureComponents::ADDRESS | CaptureComponents::PROVENANCE;
            Use { captures: if keeps { all } else { CaptureComponents::NONE }, ..Use::through(access) }
        };
        let inert = Effects::inert((0..arguments).map(|position| usage(self.letter(position))).collect());
        let through_pointers = inert.memory.with(Location::Inaccessible, ModRef::NONE);
        let memory = match scope {
            Scope::Arguments => through_pointers,
            Scope::Heap => inert.memory,
            Scope::Errno => through_pointers.with(Location::Errno, ModRef::WRITE),
            Scope::Reading => MemoryEffects::everywhere(ModRef::READ),
            Scope::Returning | Scope::Anything => MemoryEffects::everywhere(ModRef::READ_WRITE),
        };
        Effects {
            memory,
            may_halt: scope == Scope::Anything || self.parameters.contains(&b'c'),
            returned: (self.result == b'0').then_some(0),
            has_fresh_result: self.result == b'n',
            ..inert
        }
    }
}

/// The width of `int` on the module's target.
pub fn int_width(module: &Module) -> u32 {
    let is_small = |triple: &str| ["avr", "msp430"].iter().any(|machine| triple.starts_with(machine));
    if module.triple().is_some_and(is_small) { 16 } else { 32 }
}

fn is_of(module: &Module, letter: u8, ty: &Type) -> bool {
    match letter {
        b'v' => ty.is_void(),
        b'i' | b'k' | b'g' => ty.int_width() == Some(int_width(module)),
        b'l' => matches!(ty.int_width(), Some(32 | 64)),
        b'q' => ty.int_width() == Some(64),
        b'z' | b'c' => ty.int_width() == Some(module.layout().index_bits(0)),
        b's' => ty.float_kind() == Some(FloatKind::Float),
        b'd' => ty.float_kind() == Some(FloatKind::Double),
        b'x' => ty.float_kind().is_some_and(|kind| kind.bits() >= 64),
        _ => ty.is_pointer(),
    }
}
