//! Holds the encoding against the guard, `lli` and the folder.
//!
//! Neither tool shows most poison or UB, so an encoding that found them everywhere would agree with both.
//! The guard closes that gap. It states LangRef's conditions in IR, and `lli` evaluates it. On inputs
//! without poison, the encoding must have poison and UB exactly where the guard says.

use fastrand::Rng;
use refines_ir::Module;
use refines_term::Bits;

use crate::case::{Case, Condition, Lanes, Signature, members, scalars};
use crate::folder::{self, Answer};
use crate::lli;
use crate::ours::{Behaviour, Encoded};
use crate::random::RngExt;
use crate::tally::{Comparison, Tally};

/// A case with its inputs.
struct Trial<'a> {
    case: &'a Case,
    /// What the encoder is given.
    module: Module,
    signature: Signature,
    inputs: Vec<Lanes>,
    /// For each input without poison, the guard's mask for each condition.
    masks: Vec<Vec<Vec<bool>>>,
}

/// How many inputs each case gets.
#[derive(Clone, Copy)]
pub struct Effort {
    pub defined: usize,
    /// These have a poison lane, so they are not for `lli`.
    pub poisoned: usize,
    /// How many of all these the folder gets, from the last one back.
    pub folded: usize,
    /// One in so many is given to the encoder in part as constants, which take other paths through it.
    pub constants_every: usize,
}

/// Compares cases that share a layout and passes.
pub fn compare(cases: &[Case], effort: Effort, random: &mut Rng, tally: &mut Tally) {
    let unfolded = effort.defined + effort.poisoned - effort.folded;
    let mut trials: Vec<Trial<'_>> = cases.iter().map(|case| Trial::new(case, effort, random)).collect();
    run_guards(&mut trials);
    let jobs: Vec<_> = trials.iter().filter(|trial| trial.case.is_native).map(Trial::native_job).collect();
    let mut native = lli::run(&cases[0], &jobs).into_iter();
    let jobs: Vec<_> = trials
        .iter()
        .map(|Trial { case, signature, inputs, .. }| folder::Job {
            case,
            signature,
            inputs: &inputs[unfolded..],
        })
        .collect();
    for (trial, folded) in trials.iter().zip(folder::run(&jobs)) {
        let executed =
            if trial.case.is_native { native.next().expect("one for each") } else { Ok(Vec::new()) };
        let mut executed = tally.unless_failed("lli", trial.case, executed).into_iter();
        let mut folded = tally.unless_failed("folder", trial.case, folded).into_iter();
        let symbolic = Encoded::new(&trial.module, Vec::new());
        for row in 0..trial.inputs.len() {
            let special = (row % effort.constants_every == 0)
                .then(|| Encoded::new(&trial.module, trial.some_arguments(row, random)));
            let encoded = special.as_ref().unwrap_or(&symbolic);
            let ours = encoded.behaviour(&trial.inputs[row]);
            let mut record = |tool, outcome, theirs: &dyn std::fmt::Debug| {
                tally.record(tool, trial.case, outcome, || {
                    format!("input {:?}\nours {ours:?}\ntheirs {theirs:?}", trial.inputs[row])
                });
            };
            if let Some(masks) = trial.masks.get(row) {
                record("guard", trial.against_guard(row, &ours), masks);
            }
            if let Some(result) = trial.can_run(row).then(|| executed.next()).flatten() {
                let answers: Vec<Answer> = result.into_iter().map(Answer::Value).collect();
                record("lli", trial.against_tool("lli", row, encoded, &ours, &answers), &answers);
            }
            match (row >= unfolded).then(|| folded.next()).flatten() {
                Some(Some(answers)) => {
                    record("folder", trial.against_tool("folder", row, encoded, &ours, &answers), &answers);
                }
                Some(None) => record("folder", Comparison::NotFolded, &()),
                None => {}
            }
        }
    }
}

fn run_guards(trials: &mut [Trial<'_>]) {
    let mut guarded: Vec<_> = trials.iter_mut().filter(|trial| !trial.case.conditions.is_empty()).collect();
    let signatures: Vec<_> =
        guarded.iter().map(|trial| Signature::of(&trial.case.parse(&trial.case.guard))).collect();
    let jobs = guarded.iter().zip(&signatures).map(|(trial, signature)| lli::Job {
        definitions: &trial.case.guard,
        signature,
        inputs: trial.inputs[..trial.masks.len()].iter().collect(),
    });
    let host = Case { layout: crate::case::X86_LAYOUT.into(), ..Case::default() };
    let results = lli::run(&host, &jobs.collect::<Vec<_>>());
    for ((trial, signature), rows) in guarded.iter_mut().zip(&signatures).zip(results) {
        let rows = rows.unwrap_or_else(|error| panic!("lli fails ({error}) on:\n{}", trial.case.guard));
        for (masks, row) in trial.masks.iter_mut().zip(rows) {
            let mut lanes = row.iter().map(Bits::is_one);
            let mask = |ty| lanes.by_ref().take(scalars(ty).len()).collect();
            *masks = members(&signature.result).into_iter().map(mask).collect();
        }
    }
}

impl<'a> Trial<'a> {
    fn new(case: &'a Case, effort: Effort, random: &mut Rng) -> Self {
        let count = effort.defined;
        let module = case.parse(&case.encoded);
        let signature = Signature::of(&module);
        let mut inputs: Vec<Lanes> =
            (0..count + effort.poisoned).map(|_| random.arguments(&signature.parameters)).collect();
        for input in inputs[count..].iter_mut().filter(|input| !input.is_empty()) {
            let position = random.usize(..input.len());
            input[position] = None;
        }
        Self { case, module, signature, inputs, masks: vec![Vec::new(); count] }
    }

    fn native_job(&self) -> lli::Job<'_> {
        let rows = (0..self.inputs.len()).filter(|&row| self.can_run(row));
        let inputs = rows.map(|row| &self.inputs[row]).collect();
        lli::Job { definitions: &self.case.text, signature: &self.signature, inputs }
    }

    fn can_run(&self, row: usize) -> bool {
        row < self.masks.len() && !self.is_undefined(row)
    }

    /// The conditions of the guard, each with its mask for that input.
    fn conditions(&self, row: usize) -> impl Iterator<Item = (&Condition, &Vec<bool>)> {
        self.case.conditions.iter().zip(self.masks.get(row).into_iter().flatten())
    }

    fn is_undefined(&self, row: usize) -> bool {
        self.conditions(row)
            .any(|(condition, mask)| *condition == Condition::Undefined && mask.contains(&true))
    }

    /// The first lanes of a random choice of the arguments.
    fn some_arguments(&self, row: usize, random: &mut Rng) -> Vec<Option<Bits>> {
        let mut start = 0;
        let first_lane = |ty| {
            let lane = self.inputs[row][start].clone();
            start += scalars(ty).len();
            lane.filter(|_| random.usize(..3) > 0)
        };
        self.signature.parameters.iter().map(first_lane).collect()
    }

    fn against_guard(&self, row: usize, ours: &Behaviour) -> Comparison {
        let is_poison = |position: usize| {
            self.conditions(row)
                .any(|(condition, mask)| *condition == Condition::Poison && mask[position % mask.len()])
        };
        let mut lanes = ours.result.iter().enumerate();
        match (ours.undefined.is_some(), self.is_undefined(row)) {
            (true, true) => Comparison::Undefined,
            (false, false) if lanes.all(|(position, lane)| lane.is_none() == is_poison(position)) => {
                if ours.result.contains(&None) { Comparison::BothPoison } else { Comparison::Defined }
            }
            _ => Comparison::Different,
        }
    }

    /// The outcome of the lane that says most.
    fn against_tool(
        &self,
        tool: &str,
        row: usize,
        encoded: &Encoded,
        ours: &Behaviour,
        answers: &[Answer],
    ) -> Comparison {
        if ours.undefined.is_some() {
            return Comparison::Undefined;
        }
        let excuse = |position: usize| {
            self.conditions(row).find_map(|(condition, mask)| match condition {
                Condition::Excuse { tool: whose, reason } if whose == tool && mask[position % mask.len()] => {
                    Some(Comparison::Explained(reason.clone()))
                }
                _ => None,
            })
        };
        let lane = |(position, (lane, answer)): (usize, (&Option<Bits>, &Answer))| match (lane, answer) {
            (None, Answer::Poison) => Comparison::BothPoison,
            (None, _) if row < self.masks.len() => Comparison::PoisonUnseen,
            (None, _) => Comparison::PoisonOperandRefined,
            (Some(bits), Answer::Value(other)) if bits == other => Comparison::Equal,
            _ if ours.is_approximated && !self.case.has_choices => {
                Comparison::Explained("the encoding leaves the value unknown, and says so".to_owned())
            }
            _ if !self.case.has_choices || !encoded.allows(&self.inputs[row], position, answer) => {
                excuse(position).unwrap_or(Comparison::Different)
            }
            _ if ours.is_approximated => Comparison::WithinBounds,
            _ => Comparison::EqualByChoice,
        };
        ours.result.iter().zip(answers).enumerate().map(lane).max().expect("a result has a lane")
    }
}
