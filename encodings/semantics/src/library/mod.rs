//! The C library. `docs/library.md` describes the model.
//!
//! `table` gives each function a prototype and a rule. A call for which the rule has no answer is
//! an unknown call that can do no more than the prototype allows.

mod call;
mod census;
mod compare;
mod copy;
mod format;
mod math;
mod names;
mod numbers;
mod output;
mod prototype;
mod scan;
mod search;
mod table;

use refines_ir::Keyword;
use refines_term::{Func, Term, Terms};
use rustc_hash::FxHashMap;

pub(crate) use names::is_library_function;

use crate::approximation::Approximation;
use crate::call::CallSite;
use crate::config::{Definition, Side};
use crate::encoder::Encoder;
use crate::encoding::Result;
use crate::obligation::{Mismatch, Obligation};
use crate::value::Value;
use call::Call;
use census::Census;

/// What the two sides of a pair share about the library.
pub(crate) struct Library {
    census: Census,
    scans: scan::Scans,
    /// Results that the library chooses, by the function's name and their width.
    unknown: FxHashMap<(&'static str, u32), Func>,
    /// When a call of each side has a count that is poison or undef.
    unsettled: Vec<(Side, Term)>,
    /// Whether some call so far has had no rule.
    has_opaque_call: bool,
}

impl Library {
    pub fn new(t: &Terms, source: Definition<'_>, target: Definition<'_>) -> Self {
        Self {
            census: Census::new(source, target),
            scans: scan::Scans::new(t, source.module.layout().index_bits(0)),
            unknown: FxHashMap::default(),
            unsettled: Vec::new(),
            has_opaque_call: false,
        }
    }

    /// A result that the function of that name chooses, in the same way on both sides.
    fn unknown(&mut self, t: &Terms, name: &'static str, width: u32, given: Term) -> Term {
        t.apply(*self.unknown.entry((name, width)).or_insert_with(|| t.func(width)), &[given])
    }
}

impl<'m> Encoder<'_, 'm> {
    /// The result of a call of a library function, if anything is known of its meaning.
    pub(crate) fn library_call(&mut self, site: &CallSite<'m>) -> Result<Option<Value>> {
        let Some(name) = site.name().filter(|_| self.is_builtin(site)) else { return Ok(None) };
        let entry = table::entry(name).filter(|_| self.can_model(site, name));
        let census = &self.world.library.census;
        let is_new = self.side == Side::Target && census.is_new(name);
        if is_new && entry.is_none() {
            self.approximate_when(Term::TRUE, Approximation::UnmodelledLibraryFunction(name.to_string()));
        } else if is_new && census.has_indirect_call {
            self.approximate_when(Term::TRUE, Approximation::IndirectLibraryCall(name.to_string()));
        }
        let Some(entry) = entry else { return Ok(None) };
        let call = Call::new(self, site, entry)?;
        let answer = if call.is_plain() { (entry.rule)(self, &call)? } else { None };
        match answer {
            Some(_) if site.instruction.ty.is_void() => Ok(Some(Value::new())),
            Some(lane) => Ok(Some(crate::value::scalar(lane.or_poison(self.t, call.unsettled)))),
            None => call.opaque(self, is_new).map(Some),
        }
    }

    /// Whether LLVM may take a call for one of the library function that it names.
    pub(crate) fn is_builtin(&self, site: &CallSite<'m>) -> bool {
        let Some(callee) = site.callee.filter(|callee| is_library_function(&callee.name)) else {
            return false;
        };
        let is_barred = site.has(Keyword::NoBuiltin) && !site.has(Keyword::Builtin)
            || ["no-builtins".to_owned(), format!("no-builtin-{}", callee.name)]
                .iter()
                .any(|key| self.function_attributes().string(key).is_some());
        let fits = |entry: table::Entry| entry.prototype().fits(self.module, &callee.name, &callee.ty);
        !is_barred
            && !self.module.global(callee.id).linkage.is_local()
            && table::entry(&callee.name).is_none_or(fits)
    }

    /// Whether the callee is surely the library's, and has operands that the rules can take.
    fn can_model(&self, site: &CallSite<'m>, name: &str) -> bool {
        let is_simple = |(position, argument): (usize, &refines_ir::Argument)| {
            let ty = self.type_of(&argument.value);
            let is_copied = |attributes: &refines_ir::Attributes| {
                attributes.typed(refines_ir::TypeAttribute::ByVal).is_some()
            };
            (ty.is_int() || ty.is_float() || ty.address_space() == Some(0))
                && !site.argument_attributes(position).any(is_copied)
        };
        site.callee.is_some_and(|callee| callee.body.is_none())
            && names::is_available(name, self.module.triple().unwrap_or_default())
            && site.instruction.ty.address_space().is_none_or(|space| space == 0)
            && site.call.args.iter().enumerate().all(is_simple)
    }

    /// Requires that the target gives the library no poison or undef count unless the source does.
    /// To be called on the source, at its end.
    pub(crate) fn require_counts_settled(&mut self) {
        let (t, unsettled) = (self.t, &self.world.library.unsettled);
        let [in_source, in_target] = [Side::Source, Side::Target]
            .map(|side| t.any(unsettled.iter().filter(|&&(of, _)| of == side).map(|&(_, when)| when)));
        let claim = "gives a library function a number that is poison or undef";
        self.world.require(Obligation {
            doubt: Some(Approximation::UndefinedCount),
            ..Obligation::never(Mismatch::Claim(claim.to_owned()), t.and(in_target, t.not(in_source)))
        });
    }
}
