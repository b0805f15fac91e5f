//! The machine that executes one side of a pair. `services` has its answers to the rules.

use refines_semantics::machine::Context;
use refines_semantics::model::Execution;
use refines_semantics::value::Lane;
use refines_term::Term;

use crate::config::{Config, Prover};
use crate::obligation::{Mismatch, Obligation};
use crate::side::Side;
use crate::state::{OpenCut, Pair, Repetition};

/// An execution, with what relates it to the other side's.
pub struct PairMachine<'a, 'm> {
    pub execution: Execution<'m>,
    pub side: Side,
    pub pair: Pair<'m>,
    pub config: &'a Config,
    pub prover: &'a mut dyn Prover,
    /// The cut loops around the current instruction, the outermost first.
    pub open_cuts: Vec<OpenCut>,
}

impl<'m> Context<'m> for PairMachine<'_, 'm> {
    fn execution(&self) -> &Execution<'m> {
        &self.execution
    }

    fn execution_mut(&mut self) -> &mut Execution<'m> {
        &mut self.execution
    }
}

impl PairMachine<'_, '_> {
    /// Whether the current instruction stands for many executions.
    pub fn is_in_cut_loop(&self) -> bool {
        !self.open_cuts.is_empty()
    }

    /// What the current instruction stands for. Only executions that agree in this can be paired.
    pub fn repetition(&self) -> Repetition {
        let Some(open) = self.open_cuts.last() else { return Repetition::Once };
        let group = self.pair.cuts.plan.cut(self.side, open.header).and_then(|cut| cut.group);
        group.map_or(Repetition::Alone(self.side), Repetition::InStep)
    }

    /// The obligation that execution never gets here with `condition` true.
    pub fn obligation(&self, kind: Mismatch, condition: Term) -> Obligation {
        let mut obligation = Obligation::never(kind, self.terms().and(self.active(), condition));
        match self.side {
            Side::Source => obligation.source_step = self.execution.step,
            Side::Target => obligation.target_step = self.execution.step,
        }
        obligation
    }

    /// Records an obligation.
    pub fn require(&mut self, obligation: Obligation) {
        self.pair.require(obligation);
    }

    /// Requires the target's value to refine the source's when `condition` holds.
    pub fn require_refined(
        &mut self,
        kind: Mismatch,
        condition: Term,
        ours: &[Lane],
        theirs: &[Lane],
        target_step: Option<usize>,
    ) {
        if !ours.is_empty() {
            let lanes = ours.iter().copied().zip(theirs.iter().copied()).collect();
            self.require(Obligation { lanes, target_step, ..self.obligation(kind, condition) });
        }
    }

    /// Whether `condition` is surely false in every run in which the source has had no UB so far.
    pub fn is_impossible(&mut self, condition: Term) -> bool {
        let t = self.terms();
        if let Some(known) = t.as_bool(condition) {
            return !known;
        }
        if self.pair.cuts.is_stale {
            return false;
        }
        let mut context = self.world().facts.clone();
        if self.side == Side::Source {
            context.extend(self.execution.run.undefined.iter().map(|undefined| t.not(undefined.when)));
        }
        self.prover.refutes(condition, &context)
    }
}
