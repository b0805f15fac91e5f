//! What to do with a circuit that a short search did not settle: sweep it, then try every input or
//! give it to CaDiCaL.

use super::sweep::sweep;
use super::{Circuit, Gate, Lit, SatResult};
use crate::meter::Deadline;

/// About how many gates can be simulated in the time of one conflict.
const GATES_PER_CONFLICT: u64 = 5000;
/// An enumeration that takes no longer than this many conflicts is done whatever the limit.
const CHEAP_ENUMERATION: u64 = 300;
/// None that takes longer than this many is tried.
const MAX_ENUMERATION: u64 = 400_000;
/// How many words of 64 inputs are simulated together, so that each gate is decoded once for all.
const WORDS: usize = 16;

/// Finds literals of inputs under which all of `required` are true, or tells why there are none.
/// Some inputs are `known` to need a certain value.
pub(super) fn solve(
    circuit: &Circuit,
    required: &[Lit],
    known: &dyn Fn(Lit) -> Option<bool>,
    conflicts: u64,
    deadline: Deadline<'_>,
) -> Result<Vec<Lit>, SatResult> {
    let cone = circuit.cone(required, &mut Vec::new());
    // Copying folds the known inputs and the aliases into the gates above them.
    let (mut simple, mut image) = (Circuit::default(), vec![Lit::FALSE; circuit.size()]);
    for &node in &cone {
        let gate = circuit.gate(node);
        let value = known(Lit::of(node)).filter(|_| gate == Gate::Input);
        image[node] = value.map_or_else(|| simple.copy(gate, &image), Lit::constant);
    }
    let roots = |image: &[Lit]| required.iter().map(|lit| lit.under(image)).collect::<Vec<_>>();
    let plain_roots = roots(&image);
    let plain = CircuitSolver::new(&simple, &plain_roots, deadline);
    let values = if plain.enumeration_cost() <= CHEAP_ENUMERATION {
        plain.enumerate()?
    } else if plain.enumeration_cost() <= conflicts.min(MAX_ENUMERATION) {
        plain.run(conflicts)?
    } else if conflicts == 0 {
        return Err(SatResult::Unknown);
    } else {
        let (swept, merged) = sweep(&simple, &plain.cone, conflicts, deadline).ok_or(SatResult::Unknown)?;
        image.iter_mut().for_each(|lit| *lit = lit.under(&merged));
        CircuitSolver::new(&swept, &roots(&image), deadline).run(conflicts)?
    };
    let inputs = inputs_in(circuit, &cone).into_iter().map(Lit::of);
    Ok(inputs.map(|input| input ^ (input.under(&image).sample(&values) & 1 == 0)).collect())
}

fn inputs_in(circuit: &Circuit, cone: &[usize]) -> Vec<usize> {
    cone.iter().copied().filter(|&node| circuit.gate(node) == Gate::Input).collect()
}

/// A solution has the value of each input in the lowest bit of its entry.
type Solution = Result<Vec<u64>, SatResult>;

pub(super) struct CircuitSolver<'a> {
    circuit: &'a Circuit,
    required: &'a [Lit],
    pub cone: Vec<usize>,
    inputs: Vec<usize>,
    deadline: Deadline<'a>,
}

impl<'a> CircuitSolver<'a> {
    pub fn new(circuit: &'a Circuit, required: &'a [Lit], deadline: Deadline<'a>) -> Self {
        let cone = circuit.cone(required, &mut Vec::new());
        CircuitSolver { circuit, required, inputs: inputs_in(circuit, &cone), cone, deadline }
    }

    /// The time that trying every input would take, in conflicts.
    fn enumeration_cost(&self) -> u64 {
        let batches = 2u64.saturating_pow(self.inputs.len().saturating_sub(6) as u32);
        batches.saturating_mul(self.cone.len() as u64) / GATES_PER_CONFLICT
    }

    /// Where trying every input is within reach, CaDiCaL gets a fraction of that time first.
    fn run(&self, conflicts: u64) -> Solution {
        if self.required.contains(&Lit::FALSE) {
            return Err(SatResult::Unsat);
        }
        let enumeration = self.enumeration_cost();
        if enumeration > conflicts.min(MAX_ENUMERATION) {
            return self.with_cadical(conflicts);
        }
        match if enumeration > 4000 { self.with_cadical(enumeration / 32) } else { Err(SatResult::Unknown) } {
            Err(SatResult::Unknown) => self.enumerate(),
            decided => decided,
        }
    }

    /// Simulates all inputs, many at a time.
    pub fn enumerate(&self) -> Solution {
        let mut values = vec![[0; WORDS]; self.circuit.size()];
        let (within_batch, across_batches) =
            self.inputs.split_at(self.inputs.len().min(6 + WORDS.ilog2() as usize));
        for (bit, &input) in within_batch.iter().enumerate() {
            values[input] = std::array::from_fn(|word| {
                (0..64).filter(|run| (word * 64 + run) >> bit & 1 == 1).map(|run| 1 << run).sum()
            });
        }
        let gates: Vec<(usize, Gate)> = self
            .cone
            .iter()
            .map(|&node| (node, self.circuit.gate(node)))
            .filter(|&(_, gate)| gate != Gate::Input)
            .collect();
        for batch in 0..1u64 << across_batches.len() {
            if batch.is_multiple_of(16) && self.deadline.has_passed() {
                return Err(SatResult::Unknown);
            }
            for (bit, &input) in across_batches.iter().enumerate() {
                values[input] = [(batch >> bit & 1).wrapping_neg(); WORDS];
            }
            let sample = |values: &[[u64; WORDS]], lit: Lit, word: usize| {
                values[lit.node()][word] ^ u64::from(lit.is_negated()).wrapping_neg()
            };
            for &(node, gate) in &gates {
                let mut result = [0; WORDS];
                for (word, runs) in result.iter_mut().enumerate() {
                    *runs = gate.simulate(|lit| sample(&values, lit, word)).unwrap_or(0);
                }
                values[node] = result;
            }
            for word in 0..WORDS {
                let satisfied =
                    self.required.iter().fold(u64::MAX, |runs, &lit| runs & sample(&values, lit, word));
                if satisfied != 0 {
                    return Ok(values
                        .iter()
                        .map(|value| value[word] >> satisfied.trailing_zeros())
                        .collect());
                }
            }
        }
        Err(SatResult::Unsat)
    }

    pub fn with_cadical(&self, conflicts: u64) -> Solution {
        let mut numbers = vec![0; self.circuit.size()];
        for (number, &node) in (1..).zip(&self.cone) {
            numbers[node] = number;
        }
        let number = |lit: &Lit| if lit.is_negated() { -numbers[lit.node()] } else { numbers[lit.node()] };
        let mut solver = cadical::Solver::new();
        solver.set_callbacks(Some(Terminator(self.deadline)));
        solver.set_limit("conflicts", i32::try_from(conflicts).unwrap_or(-1)).expect("the limit exists");
        for nodes in self.cone.chunks(4096) {
            if self.deadline.has_passed() {
                return Err(SatResult::Unknown);
            }
            for &node in nodes {
                self.circuit.gate(node).clauses(Lit::of(node), |c| solver.add_clause(c.iter().map(number)));
            }
        }
        for lit in self.required {
            solver.add_clause([number(lit)]);
        }
        match solver.solve() {
            Some(true) => {
                Ok(numbers.iter().map(|&n| u64::from(n != 0 && solver.value(n) == Some(true))).collect())
            }
            Some(false) => Err(SatResult::Unsat),
            None => Err(SatResult::Unknown),
        }
    }
}

/// About what CaDiCaL does between two calls of its terminator, which are eleven decisions apart.
const STEPS_PER_CALL: u64 = 2000;

struct Terminator<'a>(Deadline<'a>);

impl cadical::Callbacks for Terminator<'_> {
    fn terminate(&mut self) -> bool {
        crate::meter::work::count(STEPS_PER_CALL);
        self.0.has_passed()
    }
}
