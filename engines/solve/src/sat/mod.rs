//! Propositional satisfiability of circuits. Knows nothing of terms.

mod cdcl;
mod circuit;
mod hard;
mod order;
mod sweep;
#[cfg(test)]
mod tests;
mod watches;
pub mod words;

use crate::meter::Deadline;
use cdcl::Cdcl;
use circuit::Gate;
pub use circuit::{Circuit, Lit};

/// The result of a search that may be cut short.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SatResult {
    Sat,
    Unsat,
    Unknown,
}

/// A circuit and the outputs that must be true. Gates become clauses once a requirement needs them.
pub struct Problem {
    pub circuit: Circuit,
    required: Vec<Lit>,
    solver: Cdcl,
    /// Which nodes the solver has the clauses of.
    loaded: Vec<bool>,
}

impl Problem {
    pub fn new() -> Self {
        Problem { circuit: Circuit::default(), required: Vec::new(), solver: Cdcl::new(), loaded: Vec::new() }
    }

    /// A new input, which the search first tries to give the value `phase`.
    pub fn input(&mut self, phase: bool) -> Lit {
        let input = self.circuit.input();
        self.solver.grow(self.circuit.size());
        self.solver.set_phase(input.node(), phase);
        input
    }

    /// Makes `input` equal to `definition`, which must not depend on it.
    pub fn define(&mut self, input: Lit, definition: Lit) {
        self.circuit.define(input, definition);
        if self.is_loaded(input) {
            self.load(&[definition]);
            self.circuit.gate(input.node()).clauses(Lit::of(input.node()), |c| self.solver.add_clause(c));
        }
    }

    /// Demands that `lit` be true.
    pub fn require(&mut self, lit: Lit) {
        self.required.push(lit);
        self.load(&[lit]);
        self.solver.add_clause(&[lit]);
    }

    /// LazySolvers for at most `conflicts` conflicts, keeping what it learns for the next search.
    pub fn solve(&mut self, conflicts: u64, deadline: Deadline<'_>) -> SatResult {
        self.solver.solve(&[], conflicts, deadline)
    }

    /// LazySolvers with the heavier methods, for about `conflicts` conflicts.
    pub fn solve_hard(&mut self, conflicts: u64, deadline: Deadline<'_>) -> SatResult {
        let known = |lit| [false, true].into_iter().find(|&value| self.solver.implies(lit ^ !value));
        match hard::solve(&self.circuit, &self.required, &known, conflicts, deadline) {
            Ok(inputs) => {
                let outcome = self.solver.solve(&inputs, 0, deadline);
                assert!(outcome != SatResult::Unsat, "a solution of the swept circuit solves the original");
                outcome
            }
            Err(outcome) => outcome,
        }
    }

    /// A measure of the search so far that does not depend on the clock.
    pub fn work(&self) -> u64 {
        self.solver.propagations
    }

    /// The value of every node after a search that gave [`SatResult::Sat`].
    pub fn assignment(&self) -> Assignment {
        let mut values = vec![0; self.circuit.size()];
        let mut computed = Vec::new();
        for (node, value) in values.iter_mut().enumerate() {
            let lit = Lit::of(node);
            if self.is_loaded(lit) || self.circuit.gate(node) == Gate::Input {
                *value = u64::from(self.solver.phase(lit));
            } else {
                computed.push(lit);
            }
        }
        self.circuit.simulate(&self.circuit.cone(&computed, &mut self.loaded.clone()), &mut values);
        Assignment(values)
    }

    fn is_loaded(&self, lit: Lit) -> bool {
        self.loaded.get(lit.node()) == Some(&true)
    }

    /// Gives the solver the gates under `roots`, with phases that agree with those of their inputs.
    fn load(&mut self, roots: &[Lit]) {
        self.solver.grow(self.circuit.size());
        for node in self.circuit.cone(roots, &mut self.loaded) {
            let gate = self.circuit.gate(node);
            if let Some(phase) = gate.simulate(|lit| u64::from(self.solver.phase(lit))) {
                self.solver.set_phase(node, phase & 1 == 1);
            }
            self.solver.prioritise(node);
            gate.clauses(Lit::of(node), |clause| self.solver.add_clause(clause));
        }
    }
}

/// A value for each node of a circuit.
pub struct Assignment(Vec<u64>);

impl Assignment {
    pub fn value(&self, lit: Lit) -> bool {
        lit.sample(&self.0) & 1 == 1
    }
}
