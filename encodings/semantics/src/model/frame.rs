//! The SSA values of one call, and the edges on their way through its blocks.

use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use refines_ir::{BlockId, Body, Function, Keyword, ValueId};

use super::flow::Flow;
use super::funclets::Funclet;
use super::protocol::Handler;
use super::state::Edge;
use crate::value::{ObjectId, Value};

/// One execution of a function.
pub struct Frame<'m> {
    pub function: &'m Function,
    pub body: &'m Body,
    pub flow: Rc<Flow>,
    pub values: SecondaryMap<ValueId, Value>,
    pub allocas: Vec<ObjectId>,
    /// The functions that are being executed around this one.
    pub callers: Vec<&'m Function>,
    /// What their landing pads tell the unwinder.
    pub outer_handler: Option<Handler>,
    /// The funclets in which they run, the innermost first.
    pub outer_funclets: Vec<Funclet>,
    /// Whether it, or a call or a function around it, is `nounwind`.
    pub is_under_nounwind: bool,
    pub returns: Vec<Edge>,
    /// The edges on which an exception leaves the function.
    pub unwinds: Vec<Edge>,
    /// The edges that have reached each block since it was last executed.
    pub pending: SecondaryMap<BlockId, Vec<Edge>>,
    pub block: BlockId,
    pub iteration: u32,
}

impl<'m> Frame<'m> {
    /// `head_of` may name, for a loop's header, another block at which its passes start.
    pub fn new(
        t: &refines_term::Terms,
        module: &refines_ir::Module,
        function: &'m Function,
        head_of: impl Fn(BlockId) -> Option<BlockId>,
    ) -> Self {
        let body = function.body.as_ref().expect("the function has a body");
        Self {
            function,
            body,
            flow: Rc::new(Flow::new(t, module, function, head_of)),
            values: SecondaryMap::new(),
            allocas: Vec::new(),
            callers: Vec::new(),
            outer_handler: None,
            outer_funclets: Vec::new(),
            is_under_nounwind: function.attributes.has(Keyword::NoUnwind),
            returns: Vec::new(),
            unwinds: Vec::new(),
            pending: SecondaryMap::new(),
            block: body.entry(),
            iteration: 0,
        }
    }

    /// The funclets in which the current block runs, the innermost first, with those of its callers.
    pub fn open_funclets(&self) -> Vec<Funclet> {
        let mut open = self.flow.funclets.around(self.body, self.block);
        open.extend(&self.outer_funclets);
        open
    }
}
