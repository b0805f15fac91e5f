//! Resolves a read against the log of writes.

use refines_term::{Op, Term, Terms};

use super::aliasing::AliasId;
use super::approximation::Approximation;
use super::bytes::{Bytes, shifted};
use super::log::{Contents, Data, MemoryId, Node, Remnant, Segment, Write, split_address};
use super::world::World;
use crate::value::{Lane, Location, Origin, PROBE, Provenance};

/// A read of a constant number of bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Query {
    pub at: Location,
    pub len: u32,
    /// The alignment without which the read is UB.
    pub align: u64,
    pub wants_pointer: bool,
    pub aliasing: AliasId,
}

impl Query {
    /// The read of `len` of its bytes from `start` on.
    fn part(self, t: &Terms, start: u32, len: u32) -> Self {
        let address = t.add(self.at.address, t.int(t.width(self.at.address), start.into()));
        let align = self.align.min(1 << start.trailing_zeros().min(31));
        Self { at: Location { address, ..self.at }, len, align, ..self }
    }
}

/// Whether an access of `len` bytes lies within one aligned block of that size.
fn is_natural(len: u64, align: u64) -> bool {
    len.is_power_of_two() && align >= len
}

impl World<'_> {
    /// What a read finds in a version of memory.
    pub fn read(&mut self, t: &Terms, memory: MemoryId, query: Query) -> Bytes {
        if let Some(&bytes) = self.log.reads.get(&(memory, query)) {
            return bytes;
        }
        let bytes = match &*self.log.node(memory) {
            Node::Unknown(contents) => self.read_unknown(t, contents, query),
            Node::Uniform(data) => self.read_data(t, *data, query, t.zero(t.width(query.at.address))),
            Node::Segment(run) => self.read_run(t, run, query),
            Node::Write(write, below) => {
                let below = self.read(t, *below, query);
                self.overlay(t, write, t.zero(t.width(write.len)), write.len, query, below)
            }
            Node::Merge(condition, a, b) => self.read_either(t, *condition, *a, *b, query),
            Node::Only(object, changed, rest) => {
                self.read_either(t, t.eq(*object, query.at.object), *changed, *rest, query)
            }
            Node::Masked(mask, changed, rest) => {
                let mut layers = [self.read(t, *changed, query), self.read(t, *rest, query)];
                self.separate(t, &mut layers);
                let mask = t.read(*mask, &[query.at.object], query.at.address, query.len);
                Bytes::ite(t, t.is_zero(mask), layers[1], Bytes::blend(t, mask, layers[0], layers[1]))
            }
            Node::Footprint(writes, changed, rest) => {
                let spared = writes.spare(t, &self.aliasing, query.at, query.len, query.aliasing);
                self.read(t, if spared { *rest } else { *changed }, query)
            }
        };
        self.log.reads.insert((memory, query), bytes);
        bytes
    }

    fn read_either(&mut self, t: &Terms, condition: Term, a: MemoryId, b: MemoryId, query: Query) -> Bytes {
        match t.as_bool(condition) {
            Some(holds) => self.read(t, if holds { a } else { b }, query),
            None => Bytes::ite(t, condition, self.read(t, a, query), self.read(t, b, query)),
        }
    }

    fn read_unknown(&mut self, t: &Terms, contents: &Contents, query: Query) -> Bytes {
        let cells = |func, part: Query| t.read(func, &[part.at.object], part.at.address, part.len);
        let flags = |func: Option<_>| func.map_or(t.zero(query.len), |func| cells(func, query));
        let origin =
            Origin::Memory { contents: contents.bits, location: query.at, is_opaque: contents.is_opaque };
        let bits = self.undefs.masked(t, origin, cells(contents.bits, query), flags(contents.undef));
        let provenance = query.wants_pointer.then(|| {
            let first = Provenance::unknown(t, cells(contents.object, query.part(t, 0, 1)), contents.reach);
            self.know(contents.locals.as_ref().map_or(Term::TRUE, |locals| first.names_only(t, locals)));
            let rest = query.len - 1;
            let run = |start| cells(contents.object, query.part(t, start, rest));
            let all_alike = if rest == 0 { Term::TRUE } else { t.eq(run(0), run(1)) };
            Provenance::ite(t, t.and(all_alike, t.is_zero(flags(contents.undef))), first, Provenance::none(t))
        });
        Bytes::with_flags(t, bits, flags(contents.poison), provenance)
    }

    /// The bytes that `query` asks for, which lie `offset` bytes into `data`.
    fn read_data(&mut self, t: &Terms, data: Data, query: Query, offset: Term) -> Bytes {
        let bytes = match data {
            Data::Value(bytes) => match t.as_u64(offset).and_then(|start| u32::try_from(start).ok()) {
                Some(start) if start.saturating_add(query.len) <= bytes.len(t) => {
                    bytes.slice(t, start, query.len)
                }
                _ => bytes.window(t, offset, query.len),
            },
            Data::Loaded { bytes, hidden } => self.read_loaded(t, bytes, hidden, query, offset),
            Data::Fill(byte) => self.join(t, vec![byte.into(); query.len as usize]),
            Data::Undef => Lane::defined(self.undefs.literal(t, query.len * 8)).into(),
            Data::Copy { memory, from } => {
                let at = Location { address: t.add(from.address, offset), ..from };
                self.read(t, memory, Query { at, align: 1, aliasing: AliasId::NONE, ..query })
            }
        };
        bytes.for_reader(t, query.wants_pointer)
    }

    fn read_loaded(
        &mut self,
        t: &Terms,
        bytes: Bytes,
        hidden: MemoryId,
        query: Query,
        offset: Term,
    ) -> Bytes {
        let mut found = self.read_data(t, Data::Value(bytes), query, offset);
        let is_whole = query.len == bytes.len(t) && t.as_u64(offset) == Some(0);
        let lacks_provenance = query.wants_pointer && bytes.lane.provenance.is_none();
        // Memories are compared at the probe, where a target may store back what it has loaded.
        if is_whole && !lacks_provenance || t.marks(query.at.address) & PROBE != 0 {
            return found;
        }
        let unseen = self.read(t, hidden, query);
        found.lane.provenance = unseen.lane.provenance;
        if is_whole { found } else { Bytes::ite(t, bytes.lane.poison, unseen, found) }
    }

    /// Whether a write and a read are of one object, in the runs that the encoding covers.
    fn same_object(&mut self, t: &Terms, written: Term, read: Term) -> Term {
        let same = t.eq(written, read);
        if !self.log.keeps_apart || t.as_bool(same).is_some() || read == self.objects.probe.object {
            return same;
        }
        // A choice between two pointers may well be either, whatever the inputs.
        fn is_choice(t: &Terms, object: Term) -> bool {
            match t.as_ite(object) {
                Some((_, a, b)) => {
                    t.as_const(a).is_none() && t.as_const(b).is_none() || is_choice(t, a) || is_choice(t, b)
                }
                None => t.op(object) == Op::Concat && is_choice(t, t.operands(object)[0]),
            }
        }
        if is_choice(t, written) || is_choice(t, read) {
            return same;
        }
        self.know(t.implies(same, t.is_zero(read)));
        Term::FALSE
    }

    fn read_run(&mut self, t: &Terms, run: &Segment, query: Query) -> Bytes {
        let same_object = self.same_object(t, run.object, query.at.object);
        let (base, start) = split_address(t, query.at.address);
        if same_object == Term::FALSE {
            return self.read(t, run.below, query);
        }
        if base == run.base {
            let found = self.read_pieces(t, run, query, start);
            return match same_object {
                Term::TRUE => found,
                _ => Bytes::ite(t, same_object, found, self.read(t, run.below, query)),
            };
        }
        let amount = |bytes: i128| t.signed(t.width(query.at.address), bytes as i64);
        let mut bytes = self.read(t, run.below, query);
        for (&key, Remnant { write, origin, end }) in &run.remnants {
            bytes = self.overlay(t, write, amount(key - origin), amount(end - key), query, bytes);
        }
        bytes
    }

    /// Reads at offset `start` of a run, and from below where the run has nothing.
    fn read_pieces(&mut self, t: &Terms, run: &Segment, query: Query, start: i128) -> Bytes {
        let end = start + i128::from(query.len);
        let part = |from: i128, to: i128| query.part(t, (from - start) as u32, (to - from) as u32);
        let (mut pieces, mut next) = (Vec::new(), start);
        for (key, remnant) in run.within(start, end) {
            if key > next {
                pieces.push(self.read(t, run.below, part(next, key)));
                next = key;
            }
            let (stop, offset) = (remnant.end.min(end), (next - remnant.origin) as u64);
            pieces.push(self.read_data(
                t,
                remnant.write.data,
                part(next, stop),
                t.int(t.width(query.at.address), offset),
            ));
            next = stop;
        }
        if next < end {
            pieces.push(self.read(t, run.below, part(next, end)));
        }
        self.join(t, pieces)
    }

    /// Joins bytes from different writes, each of which has its own undef choices.
    pub fn join(&mut self, t: &Terms, mut pieces: Vec<Bytes>) -> Bytes {
        if let [whole] = pieces[..] {
            return whole;
        }
        self.separate(t, &mut pieces);
        Bytes::join(t, &pieces)
    }

    fn separate(&mut self, t: &Terms, pieces: &mut [Bytes]) {
        let with_flags =
            |piece: &Bytes| [piece.lane].into_iter().chain(piece.poison_flags.map(Lane::defined)).collect();
        let mut values: Vec<_> = pieces.iter().map(with_flags).collect();
        self.undefs.separate(t, &mut values);
        for (piece, value) in pieces.iter_mut().zip(values) {
            *piece = Bytes { lane: value[0], poison_flags: value.get(1).map(|flags| flags.bits) };
        }
    }

    /// The bytes of a write that a read may or may not meet. Each copy that is followed doubles the
    /// work below it, so past a depth its bytes are taken as unknown.
    fn read_uncertain(&mut self, t: &Terms, write: &Write, query: Query, offset: Term) -> Bytes {
        let is_copy = matches!(write.data, Data::Copy { .. });
        let cost = if t.as_const(write.len).is_some() { 1 } else { 2 };
        if is_copy && self.log.copy_depth + cost > self.log.max_copy_depth {
            let meets = t
                .or(t.ult(offset, write.len), t.ult(t.neg(offset), t.int(t.width(offset), query.len.into())));
            self.approximate(
                t.and(t.eq(write.at.object, query.at.object), meets),
                Approximation::TooManyCopies,
            );
            let unknown = self.log.stand_in(t, *write);
            return self.read(t, unknown, query);
        }
        let data = self.simplified(t, write.data);
        self.log.copy_depth += cost * u32::from(is_copy);
        let bytes = self.read_data(t, data, query, offset);
        self.log.copy_depth -= cost * u32::from(is_copy);
        bytes
    }

    /// Data that is only likely to miss a read, with an opaque set in place of its many picks. They
    /// would otherwise be renumbered in each read, and in all that is computed from it.
    fn simplified(&mut self, t: &Terms, data: Data) -> Data {
        let (Data::Value(bytes) | Data::Loaded { bytes, .. }) = data else { return data };
        if bytes.poison_flags.is_some() {
            return data;
        }
        let Some((lane, when)) = self.undefs.hide(t, bytes.lane) else { return data };
        if self.hidden.insert(when) {
            self.approximate(when, Approximation::TooManyStoredUndefUses);
        }
        match data {
            Data::Loaded { hidden, .. } => Data::Loaded { bytes: lane.into(), hidden },
            _ => Data::Value(lane.into()),
        }
    }

    /// What `query` finds when `len` bytes of `write`, from `skip` on, lie over `below`.
    fn overlay(
        &mut self,
        t: &Terms,
        write: &Write,
        skip: Term,
        len: Term,
        query: Query,
        below: Bytes,
    ) -> Bytes {
        let same_object = self.same_object(t, write.at.object, query.at.object);

        if same_object == Term::FALSE
            || self.log.is_draft
            || self.aliasing.separates(write.aliasing, query.aliasing)
        {
            return below;
        }
        let offset = t.sub(query.at.address, write.at.address);
        let width = t.width(offset);
        let into = t.sub(offset, skip);
        let read_len = u64::from(query.len);
        let natural = t.as_u64(len).filter(|&whole| len == write.len && is_natural(whole, write.align));
        if natural == Some(read_len) && is_natural(read_len, query.align) {
            let top = self.read_data(t, write.data, query, t.zero(width));
            return Bytes::ite(t, t.and(same_object, t.eq(query.at.address, write.at.address)), top, below);
        }
        let top = self.read_uncertain(t, write, query, offset);
        let starts_inside = t.ult(into, len);
        if read_len == 1 || natural.is_some_and(|whole| whole > read_len && is_natural(read_len, query.align))
        {
            return Bytes::ite(t, t.and(same_object, starts_inside), top, below);
        }
        let covers_start = t.and(t.ult(t.neg(into), t.int(width, read_len)), t.is_nonzero(len));
        let overlaps = t.and(same_object, t.or(starts_inside, covers_start));
        let written = match t.as_u64(len).filter(|&len| (1..=read_len.max(16)).contains(&len)) {
            Some(len) => shifted(t, t.ones(len as u32), 1, into, query.len),
            None => t.concat_all(
                &(0..read_len).map(|byte| t.ult(t.add(into, t.int(width, byte)), len)).collect::<Vec<_>>(),
            ),
        };
        let mut layers = [top, below];
        self.separate(t, &mut layers);
        Bytes::ite(t, overlaps, Bytes::blend(t, written, layers[0], layers[1]), below)
    }
}
