//! Promises about what memory holds over time: `initializes`, `!invariant.load` and `llvm.invariant.start`.

use std::ops::Range;

use refines_ir::Span;

use super::access::Place;
use super::call::Invocation;
use super::{Machine, Role, broken};
use crate::program::contract::Promises;
use crate::stop::Flow;
use crate::storage::Byte;
use crate::value::{Lane, Provenance, Scalar, differs};

/// How many bytes of a new `initializes` are followed, and how many invariant ranges.
const MOST_UNINITIALISED: u64 = 256;
const MOST_INVARIANTS: usize = 32;

/// Some bytes, and the promise about them.
pub(super) struct Pledged {
    root: Provenance,
    addresses: Range<u64>,
    span: Span,
}

impl Pledged {
    fn overlaps(&self, root: Provenance, address: u64, size: u64) -> bool {
        self.root == root
            && self.addresses.start < address.saturating_add(size)
            && address < self.addresses.end
    }
}

impl<'m> Machine<'_, '_, 'm, '_> {
    /// What a callee is to initialise counts as lost from its start.
    #[inline]
    pub(super) fn begin_initialising(&mut self, call: &Invocation<'_, 'm>) -> Flow<()> {
        for (position, promises) in call.contract.params.iter().enumerate() {
            for &(start, end) in &promises.initializes {
                let pointer = call.arg(position);
                let Some(root) = self.root_of(pointer)? else { continue };
                let (address, size) = ((pointer.bits as u64).wrapping_add_signed(start), end.abs_diff(start));
                if promises.is_newly_initialised && size <= MOST_UNINITIALISED {
                    self.await_writes(root, address, size, promises);
                    continue;
                }
                let object = self.memory.object(root);
                if !object.holds(address, size) || !object.is_alive || object.is_constant {
                    self.doubt("an `initializes` range that cannot be written")?;
                    continue;
                }
                self.memory.reach(root, address, address + size);
                self.fill(Place::new(root, address), size, Byte::ZERO.doubtful())?;
            }
        }
        Ok(())
    }

    /// The caller may have these bytes even if the source does not need them.
    fn await_writes(&mut self, root: Provenance, address: u64, size: u64, promises: &Promises) {
        let Some(extent) = self.outside().grow(root, address, size) else { return };
        self.memory.object_mut(root).extent = extent;
        let bytes =
            (address..address + size).map(|at| Pledged { root, addresses: at..at + 1, span: promises.span });
        self.uninitialised.extend(bytes);
    }

    /// The first write to a byte under `initializes` must be neither volatile nor atomic.
    pub(super) fn check_first_write(&self, pointer: Lane, size: u64) -> Flow<()> {
        let root = self.memory.root(pointer.provenance);
        let is_through = self.memory.loans_of(pointer.provenance).any(|(_, loan)| loan.is_newly_initialised);
        match self.uninitialised.iter().find(|it| is_through && it.overlaps(root, pointer.bits as u64, size))
        {
            Some(byte) => broken("the first write under `initializes` is volatile or atomic", byte.span),
            None => Ok(()),
        }
    }

    /// The bytes that a function was to initialise, and has not, are undef when it returns.
    pub(super) fn end_initialising(&mut self) -> Flow<()> {
        for Pledged { root, addresses, span } in std::mem::take(&mut self.uninitialised) {
            self.memory.write(root, addresses.start, &[Byte::undef(span.start)])?;
        }
        Ok(())
    }

    /// Notes that bytes are not to change from now on.
    pub(super) fn pledge_invariance(&mut self, place: Place, size: u64) -> Flow<()> {
        let addresses = place.address..place.address.saturating_add(size);
        if self.invariants.iter().any(|it| it.root == place.root && it.addresses == addresses) {
            return Ok(());
        }
        if self.invariants.len() < MOST_INVARIANTS {
            self.invariants.push(Pledged { root: place.root, addresses, span: self.run.at });
        } else if self.role != Role::Target {
            self.doubt("more invariant ranges than are followed")?;
        }
        Ok(())
    }

    pub(super) fn start_invariance(&mut self, size: Lane, pointer: Lane) -> Flow<()> {
        match self.root_of(pointer)?.filter(|_| pointer.is_defined() && self.role != Role::Program) {
            Some(root) => self.pledge_invariance(Place::new(root, pointer.bits as u64), size.bits as u64),
            None => self.doubt("llvm.invariant.start"),
        }
    }

    /// The source goes on doubting later writes, since it is not known which start an end belongs to.
    pub(super) fn end_invariance(&mut self) {
        if self.role == Role::Target {
            self.invariants.clear();
        }
    }

    pub(super) fn is_pledged_invariant(&self, root: Provenance, address: u64, size: u64) -> bool {
        self.invariants.iter().any(|it| it.overlaps(root, address, size))
    }

    /// Goes before any write.
    #[cold]
    pub(super) fn note_write(&mut self, place: Place, size: u64) -> Flow<()> {
        self.uninitialised.retain(|byte| !byte.overlaps(place.root, place.address, size));
        if self.role == Role::Source && self.is_pledged_invariant(place.root, place.address, size) {
            self.doubt("a write to invariant memory")?;
        }
        Ok(())
    }

    /// Goes before the target's write of a lane.
    #[cold]
    pub(super) fn check_invariance(&mut self, place: Place, scalar: Scalar, lane: Lane) -> Flow<()> {
        let end = place.address + scalar.size() as u64;
        let pledged = self.invariants.iter().find(|it| {
            it.root == place.root && it.addresses.start <= place.address && end <= it.addresses.end
        });
        let Some(span) = pledged.map(|it| it.span) else { return Ok(()) };
        let (old, new) = (self.peek(place, scalar)?, self.memory.observe(lane, scalar));
        if old.is_defined() && new.is_defined() && differs(old, new) {
            return broken("this changes memory that is to be invariant", span);
        }
        Ok(())
    }
}
