//! Exceptions, with the runtime of the Itanium C++ ABI. A handler matches a type, or a base by single inheritance.
//!
//! Every landing pad on the way is entered. One that neither catches nor cleans up resumes at once.
//! In a pair, only an unknown callee's exception is followed, and it passes such a pad by.

use smallvec::smallvec;

use super::access::advance;
use super::call::Invocation;
use super::{Machine, Role};
use crate::stop::{Flow, Stop, stop, unsupported};
use crate::storage::Byte;
use crate::value::{Lane, Scalar, State};

const FAMILY: &str = "__cxa_allocate_exception";

#[derive(Default)]
pub(super) struct Exceptions {
    thrown: Vec<Thrown>,
    /// The object of the exception that is on its way.
    flying: Option<Lane>,
    /// The objects whose handlers are running, the latest last.
    caught: Vec<Lane>,
}

#[derive(Clone, Copy)]
struct Thrown {
    object: Lane,
    type_info: Lane,
    destructor: Lane,
    is_rethrown: bool,
}

impl<'m> Machine<'_, '_, 'm, '_> {
    /// The result, if the function is one of the runtime's.
    pub(super) fn exception_runtime(
        &mut self,
        name: &str,
        signature: &str,
        call: &Invocation<'_, 'm>,
    ) -> Flow<Option<Lane>> {
        self.doubt("a library function that is not compared")?;
        let object = call.arg(0);
        match (name, signature) {
            (FAMILY, "pi") => self
                .number(call, 0)
                .and_then(|size| self.allocate(FAMILY, size, 16, Byte::undef(self.run.at.start)))
                .map(Some),
            ("__cxa_free_exception", "vp") => self.free(FAMILY, object).map(|()| Some(object)),
            ("__cxa_get_exception_ptr", "pp") => Ok(Some(object)),
            ("__cxa_throw", "vppp") => {
                let [object, type_info, destructor] = [0, 1, 2]
                    .map(|it| Lane { provenance: self.memory.root(call.arg(it).provenance), ..call.arg(it) });
                self.exceptions.thrown.push(Thrown { object, type_info, destructor, is_rethrown: false });
                self.throw(object)
            }
            ("__cxa_rethrow", "v") => {
                let Some(&object) = self.exceptions.caught.last() else {
                    return self.end_process(Stop::Aborted);
                };
                self.thrown(object)?.is_rethrown = true;
                self.throw(object)
            }
            ("__cxa_begin_catch", "pp") => {
                let thrown = self.thrown(object)?;
                thrown.is_rethrown = false;
                let Thrown { object, type_info, .. } = *thrown;
                self.exceptions.caught.push(object);
                // A handler of a pointer is given the pointer itself.
                let is_pointer =
                    self.program.name_of(type_info.provenance).is_some_and(|name| name.starts_with("_ZTIP"));
                if is_pointer {
                    self.load(object, 0, Scalar::Pointer(self.program.pointer_width)).map(Some)
                } else {
                    Ok(Some(object))
                }
            }
            ("__cxa_end_catch", "v") => self.end_catch().map(|()| Some(object)),
            _ => Ok(None),
        }
    }

    fn thrown(&mut self, object: Lane) -> Flow<&mut Thrown> {
        let found = self.exceptions.thrown.iter_mut().rfind(|thrown| thrown.object.bits == object.bits);
        found.map_or_else(|| unsupported("an exception that __cxa_throw did not throw"), Ok)
    }

    fn end_catch(&mut self) -> Flow<()> {
        let Some(object) = self.exceptions.caught.pop() else {
            return unsupported("the end of a handler that did not begin");
        };
        let thrown = *self.thrown(object)?;
        if thrown.is_rethrown || self.exceptions.caught.contains(&object) {
            return Ok(());
        }
        self.exceptions.thrown.retain(|thrown| thrown.object != object);
        if thrown.destructor.bits != 0
            && let Some(destructor) = self.resolve(thrown.destructor)?
        {
            self.call_function(destructor, vec![smallvec![object]])?;
        }
        self.free(FAMILY, object)
    }

    pub(super) fn throw<T>(&mut self, object: Lane) -> Flow<T> {
        if self.role == Role::Program || self.exceptions.flying != Some(object) {
            self.doubt("an exception")?;
        }
        self.throw_foreign(object)
    }

    /// Throws an object of a type that the module does not know.
    pub(super) fn throw_foreign<T>(&mut self, object: Lane) -> Flow<T> {
        self.exceptions.flying = Some(object);
        stop(Stop::Unwound)
    }

    /// The exception, and the selector of the first clause that catches it.
    pub(super) fn landing_pad(&mut self, catches: &[Lane], is_cleanup: bool) -> Flow<[Lane; 2]> {
        let Some(object) = self.exceptions.flying else {
            return unsupported("a landing pad without an exception");
        };
        if self.role != Role::Program {
            if is_cleanup || catches.contains(&Lane::ZERO) {
                // The selector is that of a cleanup or of a catch-all, which may be a caller's.
                return Ok([object, Lane::partly(0, 1, State::Chosen, 0)]);
            }
            // The inliner gives a pad the clauses of its callers, so the source's may be entered after all.
            if self.role == Role::Source {
                self.doubt("a landing pad that may be passed by")?;
            }
            return stop(Stop::Unwound);
        }
        let type_info = self.thrown(object)?.type_info;
        for &clause in catches {
            if clause.bits == 0 || self.derives_from(type_info, clause)? {
                return Ok([object, self.type_id(clause)]);
            }
        }
        Ok([object, Lane::ZERO])
    }

    fn derives_from(&mut self, mut type_info: Lane, base: Lane) -> Flow<bool> {
        let (pointer, size) =
            (Scalar::Pointer(self.program.pointer_width), u64::from(self.program.pointer_width / 8));
        while type_info.bits != base.bits {
            self.spend(1)?;
            // A fundamental type's name is one letter.
            if self.program.name_of(type_info.provenance).is_some_and(|name| name.len() == "_ZTIi".len()) {
                return Ok(false);
            }
            let table = self.load(type_info, 0, pointer)?;
            match self.program.name_of(table.provenance) {
                Some("_ZTVN10__cxxabiv117__class_type_infoE" | "_ZTVN10__cxxabiv116__enum_type_infoE") => {
                    return Ok(false);
                }
                Some("_ZTVN10__cxxabiv120__si_class_type_infoE") => {
                    type_info = self.load(advance(type_info, 2 * size), 0, pointer)?
                }
                _ => return unsupported("catching a pointer, or a class with several or virtual bases"),
            }
        }
        Ok(true)
    }

    pub(super) fn type_id(&self, type_info: Lane) -> Lane {
        Lane::new(if type_info.bits == 0 {
            1
        } else {
            self.memory.root(type_info.provenance).index() as u128 + 2
        })
    }
}
