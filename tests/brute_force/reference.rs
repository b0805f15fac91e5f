//! Refinement by its definition: every input, and every run of both functions on it.
//!
//! A value is the set of all that a use of it may see, and an instruction combines every member of each
//! operand. A run forks at each `freeze`.

use std::collections::{BTreeMap, BTreeSet};

use crate::operations::{Stop, apply};
use crate::syntax::{Attributes, Function, Instruction, Member, Operand, Set, Source, Type, any, product};

/// How many members and steps the runs of one pair may take.
const BUDGET: usize = 2_000_000;

/// A run with more calls is taken to make them for ever, which the reference cannot compare.
const MAX_CALLS: usize = 40;

pub enum Answer {
    Refines,
    /// The arguments on which it does not.
    Fails(Vec<Set>),
    GaveUp,
}

/// A call of an unknown function, which may never return.
type Call = (Type, Set);

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Ending {
    Undefined,
    Returns(Set),
    Never,
}

type Run = (Vec<Call>, Ending);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct State {
    /// What each name stands for, and then what each `alloca` holds, under the number of its name.
    values: Vec<Set>,
    memory: BTreeMap<u8, Set>,
    calls: Vec<Call>,
}

struct Explorer<'a> {
    function: &'a Function<'a>,
    /// The states in which a block was entered, and whether the current run is one that did so.
    entered: BTreeMap<(usize, State), bool>,
    runs: BTreeSet<Run>,
    budget: &'a mut usize,
}

pub fn decide(source: &Function<'_>, target: &Function<'_>) -> Answer {
    let mut budget = BUDGET;
    let choices: Vec<Vec<Set>> = source.params.iter().map(|&(ty, _)| arguments(ty)).collect();
    for input in combinations(&choices) {
        let (Some(before), Some(after)) =
            (runs(source, &input, &mut budget), runs(target, &input, &mut budget))
        else {
            return Answer::GaveUp;
        };
        if !after.iter().all(|theirs| before.iter().any(|ours| allows(ours, theirs))) {
            return Answer::Fails(input);
        }
    }
    Answer::Refines
}

/// Whether a run of the source allows a run of the target.
fn allows((our_calls, ours): &Run, (their_calls, theirs): &Run) -> bool {
    let calls_match = our_calls.len() <= their_calls.len()
        && our_calls.iter().zip(their_calls).all(|(a, b)| a.0 == b.0 && covers(&a.1, &b.1));
    let is_in_step = our_calls.len() == their_calls.len();
    calls_match
        && match (ours, theirs) {
            (Ending::Undefined, _) => true,
            (Ending::Returns(ours), Ending::Returns(theirs)) => is_in_step && covers(ours, theirs),
            (Ending::Never, Ending::Never) => is_in_step,
            _ => false,
        }
}

/// Whether each member of the target's value is one of the source's, where poison stands for anything.
fn covers(ours: &Set, theirs: &Set) -> bool {
    theirs.iter().all(|b| ours.iter().any(|a| a.iter().zip(b).all(|(a, b)| a.is_none() || a == b)))
}

/// Every argument of a type: each lane is an integer, undef or poison.
fn arguments(ty: Type) -> Vec<Set> {
    let lanes = ty.widths().map(|width| {
        let indefinite = [any(width), vec![None]].into_iter().filter(|_| width > 0);
        any(width).into_iter().map(|lane| vec![lane]).chain(indefinite).collect()
    });
    combinations(&lanes).map(|lanes| product(lanes.try_into().unwrap())).collect()
}

/// Every way to take one item from each list.
fn combinations<T: Clone>(lists: &[Vec<T>]) -> impl Iterator<Item = Vec<T>> {
    (0..lists.iter().map(Vec::len).product()).map(|mut number: usize| {
        let item = |list: &Vec<T>| {
            let item = list[number % list.len()].clone();
            number /= list.len();
            item
        };
        lists.iter().map(item).collect()
    })
}

fn runs(function: &Function<'_>, input: &[Set], budget: &mut usize) -> Option<BTreeSet<Run>> {
    let mut state =
        State { values: vec![Set::new(); function.names.len()], memory: BTreeMap::new(), calls: Vec::new() };
    for (index, &(ty, attributes)) in function.params.iter().enumerate() {
        match restrict(input[index].clone(), ty, attributes) {
            Ok(set) => state.values[index] = set,
            Err(_) => return Some([(Vec::new(), Ending::Undefined)].into()),
        }
    }
    let mut explorer = Explorer { function, entered: BTreeMap::new(), runs: BTreeSet::new(), budget };
    explorer.explore(0, 0, state).ok().map(|()| explorer.runs)
}

impl Explorer<'_> {
    /// Records every run from that instruction on.
    fn explore(&mut self, block: usize, start: usize, mut state: State) -> Result<(), Stop> {
        match self.execute(block, start, &mut state) {
            Err(Stop::Undefined) => self.end(&state, Ending::Undefined),
            other => other,
        }
    }

    fn execute(&mut self, block: usize, start: usize, state: &mut State) -> Result<(), Stop> {
        for (at, instruction) in self.function.blocks[block].instructions.iter().enumerate().skip(start) {
            let (ty, labels) = (instruction.ty, &instruction.labels);
            let mut sets: Vec<Set> =
                instruction.operands.iter().map(|operand| state.value(operand)).collect();
            self.spend(1)?;
            let set = match instruction.op {
                "phi" => continue,
                "unreachable" => return Err(Stop::Undefined),
                "ret" => {
                    let result = restrict(sets.pop().unwrap_or_default(), ty, self.function.returns)?;
                    return self.end(state, Ending::Returns(result));
                }
                "br" if sets.is_empty() => return self.jump(block, labels[0], state),
                "br" => return self.jump(block, labels[usize::from(defined(&sets[0])? == 0)], state),
                "switch" => {
                    defined(&sets[0])?;
                    let case = (1..sets.len()).find(|&case| sets[case] == sets[0]);
                    return self.jump(block, labels[case.unwrap_or(0)], state);
                }
                "freeze" if ty == Type::Pointer => return Err(Stop::GaveUp),
                "freeze" => {
                    for member in frozen(&sets[0], ty) {
                        state.values[instruction.result.unwrap()] = vec![member];
                        self.explore(block, at + 1, state.clone())?;
                    }
                    return Ok(());
                }
                "assume" if defined(&sets[0])? == 0 => return Err(Stop::Undefined),
                "assume" => continue,
                "use" if state.calls.len() == MAX_CALLS => return Err(Stop::GaveUp),
                "use" => {
                    state.calls.push((instruction.operands[0].ty, sets.remove(0)));
                    continue;
                }
                "alloca" => vec![[Some(instruction.result.unwrap() as u8), Some(0)]],
                "store" => {
                    state.memory.insert(defined(&sets[1])?, sets.remove(0));
                    continue;
                }
                "load" => {
                    let stored = state.memory.get(&defined(&sets[0])?).cloned();
                    stored.unwrap_or_else(|| product(ty.widths().map(any)))
                }
                "shufflevector" => shuffle(&sets),
                _ => self.combine(instruction, &sets)?,
            };
            state.values[instruction.result.ok_or(Stop::GaveUp)?] =
                restrict(set, ty, instruction.attributes)?;
        }
        unreachable!("a block ends in a terminator")
    }

    fn combine(&mut self, instruction: &Instruction<'_>, sets: &[Set]) -> Result<Set, Stop> {
        self.spend(sets.iter().map(Vec::len).product())?;
        combinations(sets).map(|members| apply(instruction, &members)).collect::<Result<_, _>>().map(sorted)
    }

    fn jump(&mut self, from: usize, label: &str, before: &State) -> Result<(), Stop> {
        let (to, mut state) = (self.function.block(label), before.clone());
        for phi in self.function.blocks[to].instructions.iter().filter(|instruction| instruction.op == "phi")
        {
            let edge = phi.labels.iter().position(|&label| label == self.function.blocks[from].label);
            state.values[phi.result.unwrap()] = before.value(&phi.operands[edge.unwrap()]);
        }
        self.spend(4 * state.values.len())?;
        let key = (to, state);
        match self.entered.get(&key) {
            // The same choices lead here again and again.
            Some(true) => self.end(&key.1, Ending::Never),
            Some(false) => Ok(()),
            None => {
                self.entered.insert(key.clone(), true);
                self.explore(to, 0, key.1.clone())?;
                self.entered.insert(key, false);
                Ok(())
            }
        }
    }

    fn end(&mut self, state: &State, ending: Ending) -> Result<(), Stop> {
        self.runs.insert((state.calls.clone(), ending));
        self.spend(self.runs.len())
    }

    fn spend(&mut self, cost: usize) -> Result<(), Stop> {
        *self.budget = self.budget.checked_sub(cost).ok_or(Stop::GaveUp)?;
        Ok(())
    }
}

impl State {
    fn value(&self, operand: &Operand<'_>) -> Set {
        match &operand.source {
            Source::Local(index) => self.values[*index].clone(),
            Source::Constant(set) => set.clone(),
        }
    }
}

fn sorted(mut set: Set) -> Set {
    set.sort_unstable();
    set.dedup();
    set
}

/// The first lane of a value that must be neither undef nor poison.
fn defined(set: &Set) -> Result<u8, Stop> {
    if let [[Some(first), Some(_)]] = set[..] { Ok(first) } else { Err(Stop::Undefined) }
}

fn restrict(mut set: Set, ty: Type, attributes: Attributes) -> Result<Set, Stop> {
    if let Some((start, end)) = attributes.range {
        let size = 1 << ty.width();
        for lane in set.iter_mut().flat_map(|member| &mut member[..ty.lanes()]) {
            *lane = lane.filter(|&value| {
                (i64::from(value) - start).rem_euclid(size) < (end - start).rem_euclid(size)
            });
        }
        set = sorted(set);
    }
    if attributes.noundef {
        defined(&set)?;
    }
    Ok(set)
}

/// What a `freeze` may commit to.
fn frozen(set: &Set, ty: Type) -> Set {
    let lane = |member: &Member, at: usize| {
        member[at].map_or_else(|| any(ty.widths()[at]), |value| vec![Some(value)])
    };
    sorted(set.iter().flat_map(|member| product([lane(member, 0), lane(member, 1)])).collect())
}

/// Each lane of the result is a use of its own.
fn shuffle(sets: &[Set]) -> Set {
    let lane = |index: Option<u8>| match index.map(usize::from) {
        Some(index) => sets[index / 2].iter().map(|member| member[index % 2]).collect(),
        None => vec![None],
    };
    sorted(product(sets[2][0].map(lane)))
}
