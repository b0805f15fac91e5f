//! What a world knows of the C library. The rules are in `library`.

use refines_ir::{Location, ModRef};
use refines_term::{Func, Term, Terms};
use rustc_hash::FxHashMap;

use super::options::Definition;

/// The unknowns of the library, which are the same for every execution in a world.
pub struct Library {
    /// A variable that stands for any index of a scan through memory.
    pub scan_index: Term,
    /// The unknown ends of scans, by the condition at [`Self::scan_index`] and the steps taken before.
    pub scan_ends: FxHashMap<(Term, u64), Term>,
    /// Results that the library chooses, by the function's name and their width.
    unknown: FxHashMap<(&'static str, u32), Func>,
    /// For each function that the contract calls, whether the attributes of every call bar setting `errno`.
    spares_errno: FxHashMap<String, bool>,
    /// Whether some call so far has had no rule.
    pub has_opaque_call: bool,
}

/// A scan through memory that has been made, such as that of `strlen`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ScanSummary {
    /// The address at which it starts.
    pub start: Term,
    /// The first index at which its condition holds.
    pub end: Term,
    /// The condition at [`Library::scan_index`], if the end is an unknown.
    pub stop: Option<Term>,
}

impl Library {
    /// The library of a world for those functions. The first is its contract.
    pub fn new(t: &Terms, functions: &[Definition<'_>]) -> Self {
        let Definition { module, function } = functions[0];
        let mut spares_errno = FxHashMap::default();
        let instructions = function.body.iter().flat_map(|body| body.instructions());
        for call in instructions.filter_map(|instruction| instruction.op.as_call()) {
            if let Some(callee) = call.direct_callee().and_then(|id| module.global(id).as_function()) {
                let mut limits =
                    [&call.attributes, &callee.attributes].into_iter().filter_map(|a| a.memory());
                *spares_errno.entry(callee.name.clone()).or_insert(true) &=
                    limits.any(|memory| !memory.at(Location::Errno).contains(ModRef::WRITE));
            }
        }
        Self {
            scan_index: t.var(module.layout().index_bits(0)),
            scan_ends: FxHashMap::default(),
            unknown: FxHashMap::default(),
            spares_errno,
            has_opaque_call: false,
        }
    }

    /// A result that the function of that name chooses, as an uninterpreted function of `given`.
    pub fn unknown(&mut self, t: &Terms, name: &'static str, width: u32, given: Term) -> Term {
        t.apply(*self.unknown.entry((name, width)).or_insert_with(|| t.func(width)), &[given])
    }

    /// Whether the contract calls the function, and each time states that it leaves `errno` alone.
    pub fn spares_errno(&self, name: &str) -> bool {
        self.spares_errno.get(name) == Some(&true)
    }
}
