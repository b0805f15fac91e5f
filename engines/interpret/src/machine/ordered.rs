//! Fences, volatile and atomic accesses: the promises that they break, and what a release shows another thread.

use refines_ir::CaptureComponents;

use super::access::Place;
use super::deeds::Stage;
use super::{Machine, Role, broken};
use crate::ordered::{Operation, Order, Ordered};
use crate::script::{Outsider, Scene};
use crate::stop::Flow;
use crate::value::{Lane, Scalar};

/// How many ordered operations are listed, and after how many atomic writes another thread looks.
const MOST_ORDERED: usize = 1 << 12;
const MOST_RELEASES: usize = 8;

impl Machine<'_, '_, '_, '_> {
    /// Checks and lists an ordered operation. A fence has no pointer.
    pub(super) fn order(
        &mut self,
        operation: Operation,
        order: Order,
        pointer: Option<Lane>,
        size: u64,
    ) -> Flow<()> {
        let mut place = None;
        if let Some(pointer) = pointer.filter(|pointer| pointer.is_defined()) {
            match self.root_of(pointer)? {
                None => self.doubt("a volatile or atomic access of a bare address")?,
                Some(root) if self.memory.object(root).has_chosen_address => {}
                Some(root) => place = Some((root, pointer.bits as u64)),
            }
            if order.is_volatile
                && let Some(span) = self.bar_on_capture(pointer.provenance, CaptureComponents::ADDRESS)
            {
                self.breach("a volatile access shows an address that is not to be captured", span)?;
            }
            if operation != Operation::Load {
                self.check_first_write(pointer, size)?;
            }
        }
        let meets_threads = (order.acquires() || order.releases())
            && order.is_system_wide()
            && (place.is_some() || operation == Operation::Fence);
        if let Some(span) = self.promised.no_sync.filter(|_| meets_threads && self.role == Role::Target) {
            return broken("this synchronises with other threads, under `nosync`", span);
        }
        self.synchronise()?;
        if self.role == Role::Program {
            return Ok(());
        }
        if operation == Operation::Fence && meets_threads && order.releases() {
            self.released_at = self.run.steps;
        }
        if self.run.ordered.len() == MOST_ORDERED {
            self.run.lists_all_ordered = false;
        } else {
            self.run.ordered.push(Ordered { span: self.run.at, operation, order, place, size, stored: None });
        }
        Ok(())
    }

    /// What an ordered operation may break without being sure to.
    pub(super) fn synchronise(&self) -> Flow<()> {
        if self.promised.no_sync.is_some() {
            self.doubt("an ordered access under nosync")?
        }
        self.touch_world()
    }

    /// Follows an ordered store. If it is or follows a release, another thread looks at what it can reach.
    pub(super) fn publish(&mut self, order: Order, place: Place, scalar: Scalar, lane: Lane) -> Flow<()> {
        if self.role == Role::Program || !self.run.lists_all_ordered {
            return Ok(());
        }
        let stored = Some((scalar, self.memory.observe(lane, scalar)));
        let Some(store) = self.run.ordered.last_mut() else { return Ok(()) };
        store.stored = stored;
        let (is_shared, index) = (store.place.is_some(), self.run.atomic_stores.len());
        if order.ordering.is_none() || !is_shared {
            return Ok(());
        }
        self.run.atomic_stores.push(place.address);
        if index >= MOST_RELEASES || !self.script().outline.pries {
            return Ok(());
        }
        let mut stage = Stage::new(Outsider::Thread, vec![scalar.is_pointer().then_some(lane)]);
        if self.role == Role::Target {
            let scene = self.script().releases.get_mut(index).map(|it| std::mem::take(&mut it.0));
            let scene = scene.filter(|scene| scene.address == place.address);
            return self.play(stage, &scene.unwrap_or_default());
        }
        let released_at = if order.releases() { self.run.steps } else { self.released_at };
        if released_at > 0 && order.is_system_wide() && self.is_shared_with_threads(place) {
            self.look_around(&mut stage)?;
        }
        let scene =
            Scene { address: place.address, span: self.run.at, deeds: stage.deeds, ..Scene::default() };
        self.script().releases.push((scene, released_at));
        Ok(())
    }

    fn is_shared_with_threads(&mut self, place: Place) -> bool {
        match self.program.global(place.root) {
            Some((_, global)) => !global.linkage.is_local() && !global.thread_local,
            None => self.outside().object(place.root).is_some_and(|input| !input.is_apart),
        }
    }

    /// Strikes out the reads of other threads that race with a write of the source after its release.
    pub(super) fn strike_out_races(&mut self) {
        let script = &mut self.environment.as_deref_mut().expect("a pair has an environment").script;
        for (scene, released_at) in &mut script.releases {
            for deed in &mut scene.deeds {
                deed.take_if(|deed| {
                    let object = self.memory.object(deed.object);
                    !object.is_alive
                        || object.is_dormant
                        || object.is_blurred
                        || object.written_at >= *released_at
                });
            }
        }
    }
}
