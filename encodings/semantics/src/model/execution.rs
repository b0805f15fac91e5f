//! One function, part of the way through its symbolic execution.

use refines_ir::{BlockId, Constant, Span};
use refines_term::Terms;
use rustc_hash::FxHashMap;

use super::aliasing::AliasNodes;
use super::frame::Frame;
use super::log::MemoryId;
use super::options::Definition;
use super::promises::Promises;
use super::run::Run;
use super::state::State;
use super::world::World;
use crate::value::ObjectId;

/// The data of an execution. The rules that change it are in the other modules of this crate.
pub struct Execution<'m> {
    pub terms: &'m Terms,
    pub world: World<'m>,
    /// How many executions began in the world before this one.
    pub number: u32,
    /// The outermost function.
    pub definition: Definition<'m>,
    /// The function that is being executed, which may be a callee.
    pub frame: Frame<'m>,
    pub state: State,
    /// The states in which the run goes on for ever without another event.
    pub spinning: Vec<State>,
    pub promises: Promises,
    pub scopes: AliasNodes,
    pub constants: Constants<'m>,
    pub run: Run<'m>,
    /// The instruction or attribute that is being encoded.
    pub span: Span,
    pub step: Option<usize>,
}

/// The constant globals that an execution has met.
#[derive(Default)]
pub struct Constants<'m> {
    pub initializers: FxHashMap<ObjectId, &'m Constant>,
    /// The memory of those that have been read.
    pub memories: FxHashMap<ObjectId, MemoryId>,
}

impl<'m> Execution<'m> {
    /// An execution that is about to enter a function. `head_of` may name, for a loop's header, another
    /// block at which its passes start.
    pub fn new(
        t: &'m Terms,
        mut world: World<'m>,
        definition: Definition<'m>,
        head_of: impl Fn(BlockId) -> Option<BlockId>,
    ) -> Self {
        world.executions += 1;
        Self {
            terms: t,
            number: world.executions - 1,
            world,
            definition,
            frame: Frame::new(t, definition.module, definition.function, head_of),
            state: State::new(t),
            spinning: Vec::new(),
            promises: Promises::new(definition.function),
            scopes: AliasNodes::default(),
            constants: Constants::default(),
            run: Run::default(),
            span: definition.function.header_span,
            step: None,
        }
    }
}
