//! Arithmetic on pointers, their comparison, and their addresses.

use refines_ir::{Flags, IntPredicate};

use super::execute::Context;
use super::{Machine, Role};
use crate::memory::Kind;
use crate::program::code::Index;
use crate::stop::Flow;
use crate::value::{Lane, Provenance, State, Table, mask, signed};

impl<'m> Machine<'_, '_, 'm, '_> {
    /// The object that a pointer has provenance for, ready to be looked at.
    #[inline]
    pub(super) fn root_of(&mut self, pointer: Lane) -> Flow<Option<Provenance>> {
        if pointer.provenance.table().is_none() {
            return Ok(None);
        }
        let root = self.memory.root(pointer.provenance);
        self.memory.prepare(root, self.environment.as_deref())?;
        Ok(Some(root))
    }

    /// One lane of a `getelementptr`.
    #[inline]
    pub(super) fn offset(
        &mut self,
        cx: Context<'_, 'm>,
        base: Lane,
        indices: &[Index],
        flags: Flags,
        lane: u32,
    ) -> Flow<Lane> {
        let (width, inbounds) = (self.program.pointer_width, flags.contains(Flags::INBOUNDS));
        let (nusw, nuw, all) =
            (inbounds || flags.contains(Flags::NUSW), flags.contains(Flags::NUW), mask(width));
        let (mut address, mut total, mut worst, mut wraps, mut moves) =
            (base.bits, 0i128, base, false, false);
        let (mut lowest, mut highest) = (address, address);
        for index in indices {
            let value = self.get(cx, index.value.at(lane));
            worst = if value.state > worst.state { value } else { worst };
            let wide = signed(value.bits, index.width);
            let count = signed(wide as u128, width) as i64;
            let step = i128::from(count) * i128::from(index.stride);
            let moved = address as i128 + signed(step as u128, width);
            total = total.wrapping_add(step);
            let overflows = |amount: i128| signed(amount as u128, width) != amount;
            wraps |= nusw
                && (i128::from(count) != wide || overflows(step) || overflows(total) || moved as u128 > all);
            if nuw {
                let unsigned = (count as u128 & all) * u128::from(index.stride);
                wraps |= index.width > width && value.bits > all || address + unsigned > all;
            }
            address = moved as u128 & all;
            (lowest, highest, moves) = (lowest.min(address), highest.max(address), moves || count != 0);
        }
        let result = Lane { provenance: base.provenance, ..Lane::new(address) };
        match worst.state {
            State::Poison => return Ok(worst),
            State::Defined if flags.is_empty() || !moves => return Ok(result),
            State::Chosen if flags.is_empty() => {
                return Ok(Lane { provenance: base.provenance, ..Lane::chosen(address, width) });
            }
            State::Defined => {}
            _ => return Ok(Lane { origin: worst.origin, ..result }.doubtful()),
        }
        let poison = Lane::poison(self.run.at.start);
        let Some(root) = self.root_of(base)? else {
            return Ok(match base.provenance {
                _ if wraps => poison,
                Provenance::WILDCARD if inbounds => {
                    self.doubt("a pointer that was made from an integer").map(|()| result)?
                }
                _ if inbounds => poison,
                _ => result,
            });
        };
        let object = self.memory.object(root);
        if object.holds(lowest as u64, (highest - lowest) as u64) {
            if inbounds {
                self.memory.reach(root, lowest as u64, highest as u64);
            }
            return Ok(if wraps { poison } else { result });
        }
        Ok(match object.kind {
            Kind::Declared | Kind::Function => result.doubtful(),
            _ if inbounds => poison,
            _ if object.has_chosen_address => result.doubtful(),
            _ if wraps => poison,
            _ => result,
        })
    }

    /// `answer`, which compares the addresses, marked if other addresses would give another.
    pub(super) fn compare_pointers(
        &mut self,
        predicate: IntPredicate,
        flags: Flags,
        pointers: [Lane; 2],
        answer: Lane,
    ) -> Flow<Lane> {
        let roots = [self.root_of(pointers[0])?, self.root_of(pointers[1])?];
        let objects = roots.map(|root| root.map(|root| self.memory.object(root)));
        if pointers.iter().any(|pointer| pointer.is_poison())
            || !objects.iter().flatten().any(|object| object.has_chosen_address)
        {
            return Ok(answer);
        }
        let is_within = |side: usize, size| {
            objects[side].is_some_and(|object| object.holds(pointers[side].bits as u64, size))
        };
        let is_alive =
            |side: usize| objects[side].is_some_and(|object| object.is_alive && !object.is_dormant);
        let is_equality = matches!(predicate, IntPredicate::Eq | IntPredicate::Ne);
        let is_sure = match objects {
            _ if pointers.iter().any(|pointer| !pointer.is_defined()) => false,
            _ if roots[0] == roots[1] => {
                is_equality || predicate < IntPredicate::Sgt && is_within(0, 0) && is_within(1, 0)
            }
            _ if !is_equality || !flags.is_empty() => false,
            [Some(a), Some(b)] => {
                !(a.is_constant && b.is_constant) && (0..2).all(|side| is_within(side, 1) && is_alive(side))
            }
            _ => (0..2).all(|side| is_within(side, 0) || pointers[side] == Lane::ZERO),
        };
        if !is_sure {
            let is_plain = flags.is_empty() && answer.state <= State::Chosen;
            return Ok(if is_plain {
                Lane::chosen(answer.bits, 1)
            } else {
                Lane::new(answer.bits).doubtful()
            });
        }
        for (root, pointer) in
            roots.into_iter().zip(pointers).filter_map(|(root, pointer)| Some((root?, pointer)))
        {
            self.memory.reach(root, pointer.bits as u64, pointer.bits as u64 + 1);
        }
        Ok(answer)
    }

    /// As [`Self::address_as_integer`], for a `ptrtoint` or a load, after which an integer may lead to the object.
    pub(super) fn expose(&mut self, pointer: Lane, width: u32) -> Flow<Lane> {
        if let Some(root) = self.root_of(pointer)? {
            self.memory.object_mut(root).is_exposed = true;
        }
        self.address_as_integer(pointer, width)
    }

    /// The pointer that an integer stands for, if it is an address in an exposed local of which nothing is promised.
    pub(super) fn pointer_from(&self, address: Lane) -> Option<Lane> {
        let is_local = address.state == State::Chosen && address.provenance.table() == Some(Table::Local);
        let object =
            (is_local && self.role != Role::Program).then(|| self.memory.object(address.provenance))?;
        (object.is_exposed && !object.is_lent && object.is_alive && object.holds(address.bits as u64, 1))
            .then(|| Lane::pointer(address.bits as u64, address.provenance))
    }

    /// A pointer's address, of which only the alignment is known if the run chose it.
    pub(super) fn address_as_integer(&mut self, pointer: Lane, width: u32) -> Flow<Lane> {
        let plain = Lane { provenance: Provenance::NONE, ..pointer };
        let Some(root) = self.root_of(pointer)?.filter(|&root| self.memory.object(root).has_chosen_address)
        else {
            return Ok(if pointer.is_defined() && pointer.provenance.table().is_some() {
                pointer
            } else {
                plain
            });
        };
        if !pointer.is_defined() {
            return Ok(plain.doubtful());
        }
        let object = self.memory.object(root);
        let align = if object.align == u64::MAX { 1 } else { object.align };
        Ok(Lane {
            open: mask(width) & !u128::from(align - 1),
            state: State::Chosen,
            provenance: root,
            ..plain
        })
    }
}
