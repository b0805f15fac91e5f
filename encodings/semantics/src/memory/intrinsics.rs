//! Intrinsics that read, write or describe memory.

use refines_ir::{Metadata, ModRef, Operand, Type};
use refines_term::Term;

use super::bytes::Bytes;
use super::read::Query;
use super::{MemoryId, Place, Provenance};
use crate::approximation::Approximation;
use crate::assumption::Assumption;
use crate::call::CallSite;

use crate::control::Ghost;
use crate::encoder::Encoder;
use crate::encoding::{Error, Result};
use crate::value::{self, Lane, Value, scalar};

/// The most bytes that `llvm.invariant.start` is followed for.
const MAX_INVARIANT_BYTES: u64 = 256;

/// Bytes that may not change between `llvm.invariant.start` and its end.
#[derive(Clone, Copy)]
pub(super) struct Invariant {
    token: Term,
    place: Place,
    len: u64,
    memory: MemoryId,
}

impl<'m> Encoder<'_, 'm> {
    /// The result of the intrinsic `name`, if it is one of these.
    pub(crate) fn memory_intrinsic(&mut self, name: &str, site: &CallSite<'m>) -> Result<Option<Value>> {
        let (t, args) = (self.t, &site.args);
        let is_transfer = name.starts_with("memcpy")
            || name.starts_with("memmove")
            || matches!(name, "memset" | "memset.inline");
        if name.ends_with(".element.unordered.atomic") {
            self.world.assume(Assumption::NoUnorderedRace);
            let (len, element) = (self.length(args[2][0]), args[3][0].bits);
            let rest = t.urem(len, t.resize(element, t.width(len)));
            self.undefined_when(t.is_nonzero(rest), "the length is no multiple of the element size");
        } else if is_transfer && args.get(3).is_some_and(|flag| flag[0].bits == Term::TRUE) {
            self.volatile_transfer(name, site)?;
        }
        match name {
            "memcpy" | "memcpy.inline" | "memcpy.element.unordered.atomic" => {
                self.transfer(site, args[2][0], false)?
            }
            "memmove" | "memmove.element.unordered.atomic" => self.transfer(site, args[2][0], true)?,
            "memset" | "memset.inline" | "memset.element.unordered.atomic" => {
                self.set_bytes(site, args[1][0], args[2][0])?
            }
            "experimental.memset.pattern"
                if site.call.ty.params[1].int_width() == Some(8) && args[3][0].bits == Term::FALSE =>
            {
                self.set_bytes(site, args[1][0], args[2][0])?;
            }
            "lifetime.start" | "lifetime.end" => self.lifetime_marker(site)?,
            "invariant.start" => return self.start_invariant(site).map(Some),
            "invariant.end" => self.end_invariant(args[0][0].bits),
            "experimental.noalias.scope.decl" => {
                if let Operand::Metadata(Metadata::Node(list)) = site.call.args[0].value {
                    self.declare_scopes(list);
                }
            }
            "stacksave" => {
                let count = t.int(self.lane_width(&site.instruction.ty), self.frame.allocas.len() as u64);
                return Ok(Some(scalar(Lane::pointer(count, Provenance::none(t)))));
            }
            "stackrestore" => {
                let Some(kept) = t.as_u64(args[0][0].bits) else {
                    return self.unsupported("llvm.stackrestore of an unknown state");
                };
                for id in self.frame.allocas.iter().skip(kept as usize).copied().collect::<Vec<_>>() {
                    self.set_lifetime(id, false);
                }
            }
            "ptrmask" => {
                let masked = args[0].iter().zip(&args[1]).map(|(&pointer, mask)| {
                    let address = t.and(t.trunc(pointer.bits, t.width(mask.bits)), mask.bits);
                    Lane {
                        bits: self.with_address(pointer.bits, address),
                        ..pointer.or_poison(t, mask.poison)
                    }
                });
                return Ok(Some(masked.collect()));
            }
            "threadlocal.address" | "launder.invariant.group" | "strip.invariant.group" => {
                return Ok(Some(args[0].clone()));
            }
            "objectsize" => return Ok(Some(scalar(self.object_size(site)))),
            "prefetch" => {}
            "masked.load" | "masked.gather" | "masked.expandload" => {
                return self.masked_load(name, site).map(Some);
            }
            "masked.store" | "masked.scatter" | "masked.compressstore" => self.masked_store(name, site)?,
            _ => return Ok(None),
        }
        Ok(Some(Value::new()))
    }

    /// The address space of an argument that is a pointer, or a vector of them.
    pub(crate) fn space_of(&self, site: &CallSite<'m>, position: usize) -> u32 {
        self.type_of(&site.call.args[position].value).scalar().address_space().unwrap_or(0)
    }

    /// Has the UB of an access of `len` bytes through an argument, which is none if `len` is 0.
    pub(crate) fn access_argument(
        &mut self,
        site: &CallSite<'m>,
        position: usize,
        len: Term,
        kind: ModRef,
    ) -> Result<Place> {
        let (t, space, pointer) = (self.t, self.space_of(site, position), site.args[position][0]);
        let aliasing = self.aliasing_of(site.instruction)?;
        let place =
            self.when(t.is_nonzero(len), |encoder| encoder.access(space, pointer, len, 1, kind, aliasing));
        let stated =
            site.argument_attributes(position).filter_map(|attributes| attributes.align()).max().unwrap_or(1);
        self.note_overaligned(place, stated);
        Ok(Place { align: stated, ..place })
    }

    /// A length, in the width of addresses. It is UB for one to be too large for that.
    pub(crate) fn length(&mut self, len: Lane) -> Term {
        let t = self.t;
        let len = self.require_defined(len, "the length is poison", "the length is undef").bits;
        let narrow = t.resize(len, self.world.objects.address_width);
        self.undefined_when(
            t.ne(t.resize(narrow, t.width(len)), len),
            "the length exceeds the address space",
        );
        narrow
    }

    /// `memcpy` and `memmove`, from the second argument to the first.
    pub(crate) fn transfer(&mut self, site: &CallSite<'m>, len: Lane, may_overlap: bool) -> Result<()> {
        let len = self.length(len);
        let from = self.access_argument(site, 1, len, ModRef::READ)?;
        let to = self.access_argument(site, 0, len, ModRef::WRITE)?;
        if !may_overlap {
            self.require_apart(to, from, len);
        }
        self.copy(to, from, len)
    }

    /// UB if `len` bytes at one place overlap those at another, unless the places are the same.
    pub(crate) fn require_apart(&mut self, a: Place, b: Place, len: Term) {
        let (t, distance) = (self.t, self.t.sub(a.address, b.address));
        let near = t.and(t.is_nonzero(distance), t.or(t.ult(distance, len), t.ult(t.neg(distance), len)));
        self.undefined_when(
            t.and(t.eq(a.provenance.object, b.provenance.object), near),
            "the two ranges overlap",
        );
    }

    /// `memset` of the first argument.
    pub(crate) fn set_bytes(&mut self, site: &CallSite<'m>, byte: Lane, len: Lane) -> Result<()> {
        let len = self.length(len);
        let place = self.access_argument(site, 0, len, ModRef::WRITE)?;
        self.fill(place, len, byte);
        Ok(())
    }

    /// `llvm.objectsize`: the bytes that are left, any looser bound on them, or that they are unknown.
    fn object_size(&mut self, site: &CallSite<'m>) -> Lane {
        let (t, width, space) = (self.t, self.lane_width(&site.instruction.ty), self.space_of(site, 0));
        let wants_least = site.args[1][0].bits == Term::TRUE;
        let pointer = self.world.undefs.plain_lane(t, site.args[0][0]);
        let place = self.place(space, pointer);
        let (base, size) = self.bounds(space, place.provenance);
        let offset = t.sub(place.address, base);
        let left = t.resize(t.ite(t.ugt(offset, size), self.amount(0), t.sub(size, offset)), width);
        let unknown = if wants_least { t.zero(width) } else { t.ones(width) };
        let chosen = self.commit("objectsize", &[pointer.bits, unknown], left);
        Lane::new(
            if wants_least { t.umin(chosen, left) } else { t.umax(chosen, left) },
            site.args[0][0].poison,
        )
    }

    /// The place of each lane of a masked access, made only where the mask allows.
    fn masked_places(
        &mut self,
        name: &str,
        site: &CallSite<'m>,
        at: usize,
        vector: &Type,
        kind: ModRef,
    ) -> Result<Vec<(Term, Place)>> {
        let (t, space, pointers) = (self.t, self.space_of(site, at), &site.args[at]);
        // Before LLVM 22 the alignment is an operand that follows the pointer.
        let has_operand = site.call.ty.params[at + 1].is_int();
        let written = site.argument_attributes(at).filter_map(|attributes| attributes.align()).max();
        let align =
            if has_operand { t.as_u64(site.args[at + 1][0].bits) } else { written }.unwrap_or(1).max(1);
        if !self.lane_width(vector.scalar()).is_multiple_of(8) {
            return self.unsupported("a masked access to lanes that are not whole bytes");
        }
        let (stride, aliasing) = (self.store_size(vector.scalar()), self.aliasing_of(site.instruction)?);
        self.approximate_when(pointers[0].poison, Approximation::MaskedAccessAlignment);
        let packs = name.ends_with("expandload") || name.ends_with("compressstore");
        let (mut places, mut offset) = (Vec::new(), t.zero(t.width(pointers[0].bits)));
        for (index, &flag) in site.args[at + 1 + usize::from(has_operand)].iter().enumerate() {
            let enabled = self.require_defined(flag, "the mask is poison", "the mask is undef").bits;
            let (pointer, align) = match pointers[..] {
                [base] if site.call.ty.params[at].is_pointer() => {
                    let known = t.as_u64(offset).unwrap_or(stride);
                    (
                        Lane { bits: t.add(base.bits, offset), ..base },
                        align.min(1 << known.trailing_zeros().min(32)),
                    )
                }
                _ => (pointers[index], align),
            };
            let step = t.int(t.width(offset), stride);
            offset = t.add(offset, if packs { t.ite(enabled, step, t.zero(t.width(step))) } else { step });
            let len = self.amount(stride);
            places.push((
                enabled,
                self.when(enabled, |encoder| encoder.access(space, pointer, len, align, kind, aliasing)),
            ));
        }
        Ok(places)
    }

    fn masked_load(&mut self, name: &str, site: &CallSite<'m>) -> Result<Value> {
        let (ty, otherwise) =
            (&site.instruction.ty, site.args.last().expect("the last argument fills the other lanes"));
        let mut lanes = Vec::new();
        for (index, (enabled, place)) in
            self.masked_places(name, site, 0, ty, ModRef::READ)?.into_iter().enumerate()
        {
            let loaded = self.load(place, ty.scalar())?;
            lanes.push(value::ite(self.t, enabled, &loaded, &otherwise[index..=index]));
        }
        self.world.undefs.separate(self.t, &mut lanes);
        Ok(lanes.into_iter().flatten().collect())
    }

    fn masked_store(&mut self, name: &str, site: &CallSite<'m>) -> Result<()> {
        let ty = &site.call.ty.params[0];
        for (index, (enabled, place)) in
            self.masked_places(name, site, 1, ty, ModRef::WRITE)?.into_iter().enumerate()
        {
            self.branch(enabled, |encoder| encoder.store(place, ty.scalar(), &site.args[0][index..=index]))?;
        }
        Ok(())
    }

    fn start_invariant(&mut self, site: &CallSite<'m>) -> Result<Value> {
        let (t, space) = (self.t, self.space_of(site, 1));
        let Some(len) = t.as_u64(site.args[0][0].bits).filter(|&len| len <= MAX_INVARIANT_BYTES) else {
            return self.unsupported("llvm.invariant.start of a large or unknown size");
        };
        if self.is_in_cut_loop() {
            return Err(Error::Plan("the loop has an llvm.invariant.start"));
        }
        let pointer = self.world.undefs.plain_lane(t, site.args[1][0]);
        let token = t.int(self.lane_width(&site.instruction.ty), self.promises.invariant.len() as u64);
        let place = self.place(space, pointer);
        self.fix_bytes(token, place, len)?;
        Ok(scalar(Lane::pointer(token, Provenance::none(t))))
    }

    /// From here until an `llvm.invariant.end` of `token`, the bytes may not change.
    pub(super) fn fix_bytes(&mut self, token: Term, place: Place, len: u64) -> Result<()> {
        let (t, memory) = (self.t, self.memory_at(place.provenance)?);
        self.state.raise(t, Ghost::Invariant(self.promises.invariant.len()), Term::TRUE);
        self.promises.invariant.push(Invariant { token, place, len, memory });
        let is_probed = self.is_probed(place, len);
        self.approximate_when(is_probed, Approximation::InvariantMemory);
        Ok(())
    }

    fn end_invariant(&mut self, token: Term) {
        let t = self.t;
        for (index, invariant) in self.promises.invariant.iter().enumerate() {
            let holds = t.and(
                self.state.ghost(Ghost::Invariant(index)),
                t.ne(token, t.resize(invariant.token, t.width(token))),
            );
            self.state.ghosts.insert(Ghost::Invariant(index), holds);
        }
    }

    /// Has the UB of reading bytes that have changed although they are invariant, and gives them as they
    /// were, so that undef ones draw on the same set.
    pub(super) fn keep_invariants(&mut self, query: Query, mut now: Bytes) -> Bytes {
        let t = self.t;
        for (index, invariant) in self.promises.invariant.clone().into_iter().enumerate() {
            let Some(slack) = invariant.len.checked_sub(query.len.into()) else { continue };
            let inside = t.ule(t.sub(query.at.address, invariant.place.address), self.amount(slack));
            let applies = t.all([
                self.state.ghost(Ghost::Invariant(index)),
                t.eq(query.at.object, invariant.place.provenance.object),
                inside,
            ]);
            if applies != Term::FALSE {
                let then = self.world.read(t, invariant.memory, query);
                let changed = self.has_changed(then, now);
                self.undefined_when(t.and(applies, changed), "the invariant memory has changed");
                now = Bytes::ite(t, applies, then, now);
            }
        }
        now
    }
}
