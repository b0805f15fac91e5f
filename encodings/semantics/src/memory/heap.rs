//! Allocators: `malloc`, `free`, `new`, `delete`, their kin, and functions with `allockind`.

use refines_ir::{AllocKind, BlockId, Keyword, ModRef, Type};
use refines_term::Term;

use super::access::{is_misaligned, locate};
use super::contents::copy;
use super::environment::allocation_failure;
use super::globals::pointer_to;
use super::objects::{begin_local, mark_freed, size_product};
use super::promises::{check_may_free, check_promises};
use crate::control;
use crate::machine::{Allocation, AllocatorCall, Family, Machine, Observation};
use crate::memory::spaces::address::bounds_of;
use crate::memory::spaces::null::null_pointer;
use crate::model::{AliasId, Approximation, CallSite, Data, ObjectKind, Place, Result};
use crate::value::{Lane, Value, scalar};

/// The most alignment that C may promise of any allocation.
pub const FUNDAMENTAL_ALIGN: u64 = 16;

/// Parts of the names of the library's other allocators, which are known only by their attributes.
const OTHER_ALLOCATORS: [&str; 6] = ["alloc", "free", "memalign", "_Zn", "_Zd", "??"];

/// What a function of the heap does, with the positions of its arguments.
#[derive(Clone, Copy, Debug, Default)]
pub struct Allocator {
    /// The object that it frees, or moves.
    frees: Option<usize>,
    /// The factors of the size.
    size: Option<(usize, Option<usize>)>,
    align: Option<usize>,
    zeroes: bool,
    /// Whether it throws where others return null.
    throws: bool,
}

impl Allocator {
    /// The allocator that a call names, by `allockind` or as a function of the C or C++ library.
    pub fn of(site: &CallSite<'_>) -> Option<Self> {
        if site.has(Keyword::NoBuiltin) && !site.has(Keyword::Builtin) {
            return None;
        }
        // A body is the program's own, unless the call comes from a C++ `new` or `delete` expression.
        if site.callee.is_some_and(|callee| callee.body.is_some()) && !site.has(Keyword::Builtin) {
            return None;
        }
        let allocator = Self::declared(site)
            .or_else(|| Self::named(site.name()?.trim_start_matches('\u{1}'), site.args.len()))?;
        let parameter = |position: usize| site.call.ty.params.get(position);
        let sizes =
            allocator.size.into_iter().flat_map(|(size, count)| [Some(size), count]).chain([allocator.align]);
        let fits = sizes.flatten().all(|position| parameter(position).is_some_and(|ty| ty.is_int()))
            && allocator.frees.is_none_or(|position| parameter(position).is_some_and(|ty| ty.is_pointer()))
            && if allocator.size.is_some() {
                site.call.ty.result.is_pointer()
            } else {
                site.call.ty.result.is_void()
            };
        fits.then_some(allocator)
    }

    fn declared(site: &CallSite<'_>) -> Option<Self> {
        let kind = site.attributes().find_map(|attributes| attributes.alloc_kind())?;
        let marked = |keyword| (0..site.args.len()).find(|&position| site.argument_has(position, keyword));
        let mut allocator = Self {
            zeroes: kind.contains(AllocKind::ZEROED),
            align: marked(Keyword::AllocAlign),
            ..Self::default()
        };
        if kind.intersects(AllocKind::FREE | AllocKind::REALLOC) {
            allocator.frees = Some(marked(Keyword::AllocPtr)?);
        }
        if kind.intersects(AllocKind::ALLOC | AllocKind::REALLOC) {
            let (size, count) = site.attributes().find_map(|attributes| attributes.alloc_size())?;
            allocator.size = Some((size as usize, count.map(|count| count as usize)));
        }
        let contents_known =
            kind.intersects(AllocKind::ZEROED | AllocKind::UNINITIALIZED) || allocator.frees.is_some();
        contents_known.then_some(allocator)
    }

    /// Whether a declaration's `allockind` and `allocsize` say other things than the library does of that name.
    pub fn is_misdeclared(site: &CallSite<'_>) -> bool {
        let named = site.name().and_then(|name| Self::named(name, site.args.len()));
        match (Self::declared(site), named) {
            (None, _) => false,
            (Some(declared), Some(named)) => {
                (declared.frees, declared.size, declared.zeroes) != (named.frees, named.size, named.zeroes)
                    || declared.align.is_some() && declared.align != named.align
            }
            (Some(_), None) => {
                !OTHER_ALLOCATORS.iter().any(|part| site.name().is_some_and(|name| name.contains(part)))
            }
        }
    }

    /// One like `malloc`, whose size is the argument at that position.
    pub fn sized(position: usize) -> Self {
        Self { size: Some((position, None)), ..Self::default() }
    }

    fn named(name: &str, arguments: usize) -> Option<Self> {
        let sized = Self::sized;
        Some(match (name, arguments) {
            ("malloc", 1) => sized(0),
            ("calloc", 2) => Self { size: Some((0, Some(1))), zeroes: true, ..Self::default() },
            ("realloc", 2) => Self { frees: Some(0), ..sized(1) },
            ("aligned_alloc", 2) => Self { align: Some(0), ..sized(1) },
            ("_Znwm" | "_Znam" | "_Znwj" | "_Znaj" | "??2@YAPEAX_K@Z" | "??_U@YAPEAX_K@Z", 1) => {
                Self { throws: true, ..sized(0) }
            }
            ("_ZnwmRKSt9nothrow_t" | "_ZnamRKSt9nothrow_t", 2) => sized(0),
            ("free" | "_ZdlPv" | "_ZdaPv" | "??3@YAXPEAX@Z" | "??_V@YAXPEAX@Z", 1)
            | ("_ZdlPvm" | "_ZdaPvm" | "_ZdlPvj" | "_ZdaPvj", 2) => {
                Self { frees: Some(0), ..Self::default() }
            }
            _ => return None,
        })
    }
}

/// A call of an allocator. It is no event: an object that never escapes may vanish.
pub fn heap_call<'m>(
    m: &mut impl Machine<'m>,
    site: &CallSite<'m>,
    allocator: Allocator,
    handler: Option<BlockId>,
) -> Result<Value> {
    let t = m.terms();
    m.notice(Observation::AllocatorCall);
    let call = AllocatorCall {
        throws: allocator.throws,
        family: family_of(site),
        operands: further_operands(m, site, allocator),
        align: allocator.align.map(|position| m.plain(site.args[position][0].bits)),
    };
    let old = allocator.frees.map(|position| check_freeable(m, site, position));
    let Some((size, count)) = allocator.size else {
        old.into_iter().for_each(|(place, is_object)| free(m, &call, place, is_object));
        return Ok(Value::new());
    };
    let mut defined = |position: usize| {
        m.require_defined(site.args[position][0], "the size is poison", "the size is undef").bits
    };
    let (size, count) = (defined(size), count.map(&mut defined));
    let (size, is_too_large) = size_product(m, size, count.unwrap_or(m.amount(1)));
    let asked = allocator.align.and_then(|position| t.as_u64(site.args[position][0].bits));
    // What only the call site states is a claim, unless C promises as much.
    let of_library = site.name().is_some_and(|name| Allocator::named(name, site.args.len()).is_some());
    let claimed = site.call.return_attributes.align().filter(|&it| of_library && it <= FUNDAMENTAL_ALIGN);
    let promised = site.callee.and_then(|callee| callee.return_attributes.align()).into_iter().chain(claimed);
    let align = promised.chain(asked).filter(|align| align.is_power_of_two()).max().unwrap_or(1);

    let is_nonnull = site.return_attributes().any(|attributes| attributes.has(Keyword::NonNull));
    let (id, fails) = m.allocate(&Allocation {
        instruction: site.instruction,
        kind: ObjectKind::Heap,
        size,
        align,
        is_too_large,
        failure_is_poison: is_nonnull && !allocator.throws,
        call: Some(call.clone()),
    })?;
    if allocator.throws {
        m.undefined_when(
            t.and(fails, t.bool(site.has(Keyword::NoUnwind))),
            "the call unwinds, although it is not to",
        );
        let exception = allocation_failure(m, id)?;
        control::unwind_when(m, fails, exception, handler)?;
    }
    let memory = m.world_mut().log.uniform(if allocator.zeroes {
        Data::Fill(Lane::defined(t.zero(8)))
    } else {
        Data::Undef
    });
    begin_local(m, id, memory, t.not(fails));
    let space = site.instruction.ty.address_space().unwrap_or(0);
    let pointer = pointer_to(m, space, id);
    if allocator.align.is_none() {
        let misaligned = is_misaligned(m, pointer, FUNDAMENTAL_ALIGN);
        m.approximate_when(t.and(t.not(fails), misaligned), Approximation::AllocationAlignment);
    }
    if let Some((from, is_object)) = old {
        let old_size = bounds_of(m, space, from.provenance).1;
        let to = locate(m, space, pointer);
        copy(m, to, from, t.ite(is_object, t.umin(old_size, size), m.amount(0)))?;
        let death = m.objects().death(t, from.provenance);
        let is_freed_later = t.and(t.ult(m.state().clock, death), t.ne(death, t.ones(t.width(death))));
        m.approximate_when(
            t.all([is_object, t.not(fails), is_freed_later]),
            Approximation::FreedAfterRealloc,
        );
        free(m, &call, from, t.and(is_object, t.or(t.not(fails), t.is_zero(size))));
    }
    Ok(scalar(if allocator.throws { pointer } else { Lane::ite(t, fails, null_pointer(m, space), pointer) }))
}

/// The family of the C++ or C library that the callee's name gives, or else its `"alloc-family"`.
fn family_of<'m>(site: &CallSite<'m>) -> Family<'m> {
    let name = site.name().unwrap_or("").trim_start_matches('\u{1}');
    let stated = || site.attributes().find_map(|attributes| attributes.string("alloc-family"));
    match (name.get(..4), name) {
        (Some("_Znw" | "_Zdl" | "??2@" | "??3@"), _) => Family::Named("_Znwm"),
        (Some("_Zna" | "_Zda" | "??_U" | "??_V"), _) => Family::Named("_Znam"),
        (_, "malloc" | "calloc" | "realloc" | "aligned_alloc" | "free" | "strdup" | "strndup") => {
            Family::Named(stated().unwrap_or("malloc"))
        }
        _ => stated().map_or(Family::Unstated(name), Family::Named),
    }
}

/// The arguments that are neither the size, a constant alignment nor the object to free.
fn further_operands<'m>(
    m: &impl Machine<'m>,
    site: &CallSite<'m>,
    allocator: Allocator,
) -> Vec<(usize, Type, Value)> {
    let (size, count) = allocator.size.unzip();
    let align = allocator.align.filter(|&position| m.terms().as_const(site.args[position][0].bits).is_some());
    let known = [size, count.flatten(), align, allocator.frees];
    let further = site.args.iter().enumerate().filter(|&(position, _)| !known.contains(&Some(position)));
    further.map(|(at, value)| (at, m.type_of(&site.call.args[at].value), value.clone())).collect()
}

fn free<'m>(m: &mut impl Machine<'m>, call: &AllocatorCall<'m>, place: Place, condition: Term) {
    m.notice(Observation::Freed(call, place.provenance, condition));
    let promises = &mut m.execution_mut().promises;
    promises.may_have_freed_speculatable |= !promises.speculatable.is_empty();
    mark_freed(m, place.provenance, condition);
}

/// Has the UB of freeing an argument. Gives its place, and whether it is not null.
fn check_freeable<'m>(m: &mut impl Machine<'m>, site: &CallSite<'m>, position: usize) -> (Place, Term) {
    let (t, space) = (m.terms(), site.call.ty.params[position].address_space().unwrap_or(0));
    let pointer = m.require_defined(site.args[position][0], "the pointer is poison", "the pointer is undef");
    let (place, is_object) =
        (Place { aliasing: AliasId::NONE, ..locate(m, space, pointer) }, t.is_nonzero(pointer.bits));
    m.when(is_object, |m| {
        let (base, objects) = (bounds_of(m, space, place.provenance).0, m.objects());
        let allocated = t.and(objects.is_on_heap(t, place.provenance), t.eq(base, place.address));
        m.undefined_when(t.not(allocated), "the pointer did not come from an allocator");
        let alive = m.world().is_alive(t, m.state(), place.provenance);
        m.undefined_when(t.not(alive), "the object is dead");
        check_promises(m, place, ModRef::WRITE);
        check_may_free(m, place.provenance);
        let writes = site
            .attributes()
            .filter_map(|attributes| attributes.memory())
            .all(|memory| memory.anywhere().contains(ModRef::WRITE));
        m.undefined_when(t.bool(!writes), "the call frees, although it is to write nothing");
    });
    (place, is_object)
}
