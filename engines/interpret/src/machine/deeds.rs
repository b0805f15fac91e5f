//! What an outsider does to memory. The source's run picks the deeds that it allows, and the target's repeats them.

use refines_ir::CaptureComponents;

use super::access::{Place, advance};
use super::call::Invocation;
use super::{Machine, Role, broken};
use crate::memory::{Kind, key_of};
use crate::program::contract::{Promises, whole_pointer};
use crate::program::shape::Shape;
use crate::script::{Act, Deed, Outsider, Route, Scene, Sight, Spot};
use crate::stop::{Flow, Stop, stop};
use crate::storage::{Byte, decode};
use crate::value::{Lane, Provenance, Scalar, Table, Value, differs};

/// How many bytes of a local or a constant are read or written, from a pointer to it.
const BYTES_OF_A_LOCAL: u64 = 64;

/// How many pointers in a row are followed, and how many are kept.
const DEEPEST: u32 = 2;
const MOST_KEPT: usize = 4;

/// The deeds after which a scene follows no more pointers.
const LONG_SCENE: usize = 100;

/// How many places a run lists for outsiders.
const MOST_SPOTS: usize = 128;

/// The alignment that every allocator of the C library gives.
const USUAL_ALIGN: u64 = 16;

const WORD: Scalar = Scalar::Int(32);

/// A scene in progress, with this side's pointers.
pub(super) struct Stage {
    outsider: Outsider,
    given: Vec<Option<Lane>>,
    /// The pointers that were loaded, each with the number of its deed.
    found: Vec<(usize, Lane)>,
    pub deeds: Vec<Option<Deed>>,
}

impl Stage {
    pub fn new(outsider: Outsider, given: Vec<Option<Lane>>) -> Self {
        Self { outsider, given, found: Vec::new(), deeds: Vec::new() }
    }

    fn given_routes(&self) -> Vec<Route> {
        (0..self.given.len()).filter(|&position| self.given[position].is_some()).map(Route::Given).collect()
    }
}

impl<'m> Machine<'_, '_, 'm, '_> {
    /// Lists an access, if a run with prying outsiders is to follow.
    #[inline]
    pub(super) fn note_spot(&mut self, place: Place, scalar: Scalar, writes: bool) {
        if self.notes_spots && matches!(place.root.table(), Some(Table::Global | Table::Input)) {
            let spot = Spot { is_only_read: !writes, object: place.root, address: place.address, scalar };
            if !self.memory.object(place.root).is_constant && !self.run.spots.contains(&spot) {
                self.run.spots.push(spot);
                self.notes_spots = self.run.spots.len() < MOST_SPOTS;
            }
        }
    }

    /// As [`Self::note_spot`], for the two ends of a range that is written.
    pub(super) fn note_range(&mut self, place: Place, size: u64) {
        let part = size.min(8);
        for start in [place, place.plus(size - part)] {
            self.note_spot(start, Scalar::Int(8 * part as u32), true);
        }
    }

    /// The caller looks at what it is given, and at the objects that the function has linked into its memory.
    pub(super) fn meet_caller(&mut self, result: &Value, shape: &Shape) -> Flow<()> {
        if self.role == Role::Source {
            self.script().result = result.clone();
        }
        for (lane, expected) in result.iter().zip(self.script().result.clone()) {
            // Where the source has poison, LLVM takes any value that is at hand.
            if lane.is_defined()
                && expected.is_defined()
                && let Some(span) = self.bar_on_capture(lane.provenance, CaptureComponents::ADDRESS)
            {
                self.breach("the result shows an address that is not to be captured", span)?;
            }
        }
        let given = result.iter().zip(&shape.lanes).map(|(&lane, it)| it.1.is_pointer().then_some(lane));
        let mut stage = Stage::new(Outsider::Caller, given.collect());
        if self.role == Role::Target {
            let scene = std::mem::take(&mut self.script().caller);
            return self.play(stage, &scene);
        }
        if self.script().outline.pries {
            self.look_around(&mut stage)?;
        }
        self.script().caller = Scene { span: self.run.at, deeds: stage.deeds, ..Scene::default() };
        Ok(())
    }

    pub(super) fn look_around(&mut self, stage: &mut Stage) -> Flow<()> {
        let spots = self.script().outline.spots.clone();
        for spot in spots.iter().filter(|spot| !spot.is_only_read) {
            if let Some(route) = self.own_route(*spot, stage.outsider) {
                self.look_at(stage, route, 0, spot.scalar, 0)?;
            }
        }
        let kept = self.kept_routes(stage);
        stage.given_routes().into_iter().chain(kept).try_for_each(|route| self.look_through(stage, route, 0))
    }

    fn look_through(&mut self, stage: &mut Stage, route: Route, depth: u32) -> Flow<()> {
        let Some(pointer) = self.pointer_for(stage, route) else { return Ok(()) };
        let Some(root) = self.root_of(pointer)? else { return Ok(()) };
        let (object, address) = (self.memory.object(root), pointer.bits as u64);
        let (kind, align, room) = (object.kind, object.align, object.extent.end.saturating_sub(address));
        if root.table() == Some(Table::Global) && self.program.has_inrange.get() {
            return Ok(());
        }
        if matches!(kind, Kind::Heap(_)) && align > USUAL_ALIGN && address == object.extent.start {
            self.attempt(stage, route, 0, Act::Align(align))?;
        }
        if kind == Kind::Input {
            let places = self.places_in(root, address);
            return places
                .into_iter()
                .try_for_each(|(offset, it)| self.look_at(stage, route, offset, it, depth));
        }
        let size = room.min(BYTES_OF_A_LOCAL) as i64;
        let (words, bytes) =
            ((0..size / 4).map(|it| (4 * it, WORD)), (size & !3..size).map(|it| (it, Scalar::Int(8))));
        words.chain(bytes).try_for_each(|(offset, scalar)| self.look_at(stage, route, offset, scalar, depth))
    }

    /// The listed places of an input, counted from an address. If there are none, the word at that address.
    fn places_in(&mut self, root: Provenance, address: u64) -> Vec<(i64, Scalar)> {
        let spots = self.script().outline.spots.iter().filter(|spot| spot.object == root);
        let places = Vec::from_iter(spots.map(|it| (it.address.wrapping_sub(address) as i64, it.scalar)));
        if places.is_empty() { vec![(0, WORD)] } else { places }
    }

    /// Reads one lane, and what it points to if the function has stored a pointer there.
    fn look_at(
        &mut self,
        stage: &mut Stage,
        route: Route,
        offset: i64,
        scalar: Scalar,
        depth: u32,
    ) -> Flow<()> {
        let Some(place) = self.attempt(stage, route, offset, Act::Read(scalar, Lane::ZERO))? else {
            return Ok(());
        };
        let (object, pointer) = (self.memory.object(place.root), Scalar::Pointer(self.program.pointer_width));
        if depth == DEEPEST
            || stage.deeds.len() > LONG_SCENE
            || !object.holds(place.address, pointer.size() as u64)
        {
            return Ok(());
        }
        let bytes = &mut [Byte::ZERO; 16][..pointer.size()];
        object.bytes.read(place.address - object.base, bytes);
        let starts_pointer = !bytes.iter().any(|byte| byte.is_unset())
            && self.lane_of(bytes, pointer).provenance.table().is_some();
        let number = stage.deeds.len();
        if starts_pointer && self.attempt(stage, route, offset, Act::Follow)?.is_some() {
            self.look_through(stage, Route::Found(number), depth + 1)?;
        }
        Ok(())
    }

    /// Writes through the arguments. One that `pries` also writes to about half of all else that it can reach.
    pub(super) fn write_around(&mut self, stage: &mut Stage, event: usize, pries: bool) -> Flow<()> {
        let mut routes = stage.given_routes();
        let given = routes.len();
        if pries {
            routes.extend(self.kept_routes(stage));
            routes.extend(stage.found.iter().map(|found| Route::Found(found.0)));
        }
        let mut places = Vec::new();
        for (index, route) in routes.into_iter().enumerate() {
            let Some(pointer) = self.pointer_for(stage, route) else { continue };
            let Some(root) = self.root_of(pointer)? else { continue };
            let (object, address) = (self.memory.object(root), pointer.bits as u64);
            let size = object.extent.end.saturating_sub(address).min(BYTES_OF_A_LOCAL) as i64;
            let within = match object.kind {
                Kind::Stack | Kind::Heap(_) => Vec::from_iter((0..size / 4).map(|word| (4 * word, WORD))),
                Kind::Input => self.places_in(root, address),
                _ => continue,
            };
            places.extend(within.into_iter().map(|(offset, scalar)| (route, offset, scalar, index < given)));
        }
        for spot in if pries { self.script().outline.spots.clone() } else { Vec::new() } {
            places.extend(self.own_route(spot, stage.outsider).map(|route| (route, 0, spot.scalar, false)));
        }
        for (route, offset, scalar, is_sure) in places {
            let key = key_of((event, route, offset));
            let pointer = self.pointer_for(stage, route).map(|pointer| advance(pointer, offset as u64));
            let Some(pointer) = pointer.filter(|_| is_sure || self.outside().flips_heads(key)) else {
                continue;
            };
            if self.may_touch(pointer, scalar.size() as u64, true)? {
                let lane = self.provide(key, 0, scalar, &Promises::default())?;
                self.attempt(stage, route, offset, Act::Write(scalar, lane))?;
            }
        }
        Ok(())
    }

    pub(super) fn keep_arguments(&mut self, stage: &mut Stage, call: &Invocation<'_, 'm>) -> Flow<()> {
        for (position, promises) in call.contract.params.iter().enumerate() {
            let Some(pointer) = stage.given[position].filter(|it| it.is_defined()) else { continue };
            let Some(object) = self.root_of(pointer)? else { continue };
            let is_allowed = |&parts: &_| self.bar_on_capture(pointer.provenance, parts).is_none();
            let parts = [whole_pointer(), CaptureComponents::ADDRESS];
            if let Some(parts) = parts.into_iter().find(is_allowed).filter(|_| promises.byval.is_none()) {
                let deed = Deed { route: Route::Given(position), offset: 0, act: Act::Keep(parts), object };
                self.perform(stage, stage.deeds.len(), deed, pointer)?;
                stage.deeds.push(Some(deed));
            }
        }
        Ok(())
    }

    /// Frees an input that it is given. Only a callee that never returns does so, since LLVM speculates loads past others.
    pub(super) fn free_argument(&mut self, stage: &mut Stage) -> Flow<()> {
        for route in stage.given_routes() {
            let Some(pointer) = self.pointer_for(stage, route) else { continue };
            let root = self.memory.root(pointer.provenance);
            let origin = self.outside().object(root).map(|input| input.origin);
            let is_start = |start: u64| {
                pointer.bits == start.into()
                    && self.memory.reached.get(root.index()).is_some_and(|it| it.start == start)
            };
            if origin.is_some_and(is_start)
                && self.bar_on_freeing(pointer.provenance, 0).is_none()
                && self.attempt(stage, route, 0, Act::Free)?.is_some()
            {
                break;
            }
        }
        Ok(())
    }

    /// The latest pointers that callees have kept.
    fn kept_routes(&self, stage: &Stage) -> Vec<Route> {
        let is_callee = matches!(stage.outsider, Outsider::Callee(_));
        self.kept.iter().rev().take(if is_callee { MOST_KEPT } else { 0 }).map(|kept| kept.0).collect()
    }

    /// The route to a place, if the outsider may know of it without the function's help.
    fn own_route(&mut self, Spot { object, address, .. }: Spot, outsider: Outsider) -> Option<Route> {
        let is_known = match object.table() {
            Some(Table::Input) => self.outside().objects.get(object.index()).is_some_and(|input| {
                if outsider == Outsider::Caller { input.is_callers() } else { !input.is_apart }
            }),
            _ => self.program.global(object).is_some_and(|(_, global)| {
                !global.linkage.is_local()
                    && !self.program.has_chosen_address(global)
                    && (outsider != Outsider::Thread || !global.thread_local)
            }),
        };
        is_known.then_some(Route::Own { object, address })
    }

    fn pointer_for(&self, stage: &Stage, route: Route) -> Option<Lane> {
        match route {
            Route::Own { object, address } => Some(Lane::pointer(address, object)),
            Route::Given(position) => *stage.given.get(position)?,
            Route::Kept { .. } => Some(self.kept.iter().find(|kept| kept.0 == route)?.1),
            Route::Found(number) => Some(stage.found.iter().find(|found| found.0 == number)?.1),
        }
    }

    /// Does a deed in the source and records it, if every promise allows it.
    fn attempt(&mut self, stage: &mut Stage, route: Route, offset: i64, mut act: Act) -> Flow<Option<Place>> {
        let Some(start) = self.pointer_for(stage, route) else { return Ok(None) };
        let pointer = advance(start, offset as u64);
        if !self.may_touch(pointer, self.size_for(act), matches!(act, Act::Write(..) | Act::Free))? {
            return Ok(None);
        }
        let object = self.memory.root(pointer.provenance);
        let found = self.perform(stage, stage.deeds.len(), Deed { route, offset, act, object }, pointer);
        // A script that cannot be followed is no fault of the function's.
        let found = found.or_else(|_| stop(Stop::Doubt("an outsider cannot do what its script says")))?;
        if let Act::Read(_, lane) = &mut act {
            *lane = found;
        }
        stage.deeds.push(Some(Deed { route, offset, act, object }));
        Ok(Some(Place::new(object, pointer.bits as u64)))
    }

    /// Repeats the source's deeds in the target.
    pub(super) fn play(&mut self, mut stage: Stage, scene: &Scene) -> Flow<()> {
        for (number, deed) in scene.deeds.iter().enumerate().filter_map(|(number, it)| Some((number, (*it)?)))
        {
            let Deed { route, offset, act, .. } = deed;
            let pointer = self.pointer_for(&stage, route).filter(|pointer| {
                pointer.is_poison() || pointer.is_defined() && pointer.provenance != Provenance::WILDCARD
            });
            let Some(pointer) = pointer else {
                if matches!(act, Act::Write(..)) {
                    self.doubt("a write from outside through a pointer that is not sure")?;
                }
                continue;
            };
            let found = match self.perform(&mut stage, number, deed, advance(pointer, offset as u64)) {
                // The two threads may not have met at the same store, which shows only at the end.
                Err(_) if stage.outsider == Outsider::Thread => continue,
                found => found.map_err(|stop| retell(stop, stage.outsider, deed))?,
            };
            if let Act::Read(scalar, lane) = act
                && differs(lane, found)
                && !self.run.sights.iter().any(|sight| sight.outsider == stage.outsider)
            {
                let (outsider, spans, lanes) = (stage.outsider, [scene.span, self.run.at], [lane, found]);
                self.run.sights.push(Sight { outsider, spans, route, offset, scalar, lanes });
            }
        }
        Ok(())
    }

    fn size_for(&self, act: Act) -> u64 {
        match act {
            Act::Read(scalar, _) | Act::Write(scalar, _) => scalar.size() as u64,
            Act::Follow => (self.program.pointer_width / 8).into(),
            Act::Keep(_) | Act::Free | Act::Align(_) => 1,
        }
    }

    /// Gives the lane that the deed reads, if any.
    fn perform(&mut self, stage: &mut Stage, number: usize, deed: Deed, pointer: Lane) -> Flow<Lane> {
        self.spend(1)?;
        if let (Act::Keep(parts), Outsider::Callee(event), Route::Given(position)) =
            (deed.act, stage.outsider, deed.route)
        {
            // Another object may stand in for a local of the source, for as long as the call lasts.
            if let Some(span) = self
                .bar_on_capture(pointer.provenance, parts)
                .filter(|_| deed.object.table() != Some(Table::Local))
            {
                return broken("it is not to be captured", span);
            }
            if parts.contains(CaptureComponents::PROVENANCE) {
                self.kept.push((Route::Kept { event, position }, pointer));
            }
            return Ok(Lane::ZERO);
        }
        if let Act::Free = deed.act {
            let promise = self.bar_on_freeing(pointer.provenance, 0);
            return promise.map_or(Ok(Lane::ZERO), |span| broken("it is under `nofree`", span));
        }
        let align = if let Act::Align(align) = deed.act { align } else { 1 };
        let place =
            self.access(pointer, self.size_for(deed.act), align, matches!(deed.act, Act::Write(..)), None)?;
        match deed.act {
            Act::Read(scalar, _) => return self.peek(place, scalar),
            Act::Write(scalar, lane) => self.write_lane(place, scalar, lane)?,
            Act::Follow => {
                let found = self.read_lane(place, Scalar::Pointer(self.program.pointer_width), None)?;
                stage.found.push((number, found));
            }
            Act::Keep(_) | Act::Free | Act::Align(_) => {}
        }
        Ok(Lane::ZERO)
    }

    /// A lane of memory, as the other side of the pair can compare it.
    pub(super) fn peek(&mut self, place: Place, scalar: Scalar) -> Flow<Lane> {
        if let Some(origin) = self.blinding(place) {
            return Ok(Lane::poison(origin));
        }
        let bytes = &mut [Byte::ZERO; 16][..scalar.size()];
        self.memory.read(
            place.root,
            place.address,
            (scalar, None),
            bytes,
            self.environment.as_deref_mut(),
        )?;
        let is_chosen = bytes.iter().any(|byte| self.memory.has_chosen_address(byte.provenance()));
        let lane = self.lane_of(bytes, scalar);
        Ok(if is_chosen { lane.doubtful() } else { self.memory.observe(lane, scalar) })
    }

    /// The lane of bytes that are in the order of memory.
    fn lane_of(&self, bytes: &mut [Byte], scalar: Scalar) -> Lane {
        if self.program.is_big_endian {
            bytes.reverse();
        }
        decode(bytes, scalar)
    }
}

/// Says which deed has led to UB.
fn retell(mut stop: Box<Stop>, outsider: Outsider, deed: Deed) -> Box<Stop> {
    let Stop::Undefined(undefined) = &mut *stop else { return stop };
    let who = if outsider == Outsider::Caller { "the caller" } else { "the callee" };
    let does = match deed.act {
        Act::Keep(_) => "keeps",
        Act::Free => "frees",
        Act::Write(..) => "writes through",
        Act::Read(..) | Act::Follow | Act::Align(_) => "reads through",
    };
    let pointer = match deed.route {
        Route::Own { .. } => "a pointer of its own".to_owned(),
        Route::Given(_) if outsider == Outsider::Caller => "the result".to_owned(),
        Route::Given(position) => format!("argument {}", position + 1),
        Route::Kept { event, position } => format!("argument {} of call {}", position + 1, event + 1),
        Route::Found(_) => "a pointer that it finds in memory".to_owned(),
    };
    undefined.why = format!("{who} {does} {pointer}, but {}", undefined.why);
    stop
}
