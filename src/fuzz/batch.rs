//! One batch: a few functions of one test, one of its commands, and some generations of mutants.

use std::collections::{HashMap, HashSet};

use fastrand::Rng;
use refines_ir::{Function, Module};
use refines_mutate::{Batch, Mutator, with_names};

use super::Campaign;
use crate::checker::Checker;
use crate::diagnostic::error::{Context, Error, Result};
use crate::input::Job;
use crate::input::document::Document;
use crate::input::pair::Selection;
use crate::llvm::dumps::FailureKind;
use crate::reduce::command::{Command, Failure};
use crate::report::record::WHOLE_MODULE;
use crate::system::{digest, files};
use crate::verdict::Verdict;

/// How many functions of a test a batch starts from, and the most instructions that one may have.
const ANCESTORS: usize = 10;
const LARGEST: usize = 250;

const GENERATIONS: usize = 5;

/// The mutants of a generation for each ancestor, and the bytes at which it ends with fewer.
const CHILDREN: usize = 10;
const GENERATION_BYTES: usize = 60_000;

/// The mutants of a batch whose passes look beyond one function. Each needs a run of `opt` to itself.
const WHOLE_MUTANTS: usize = 20;

/// How often a batch may split a generation that `opt` refuses.
const SPLITS: usize = 8;

/// How many checks of one ancestor's descendants may run out of time before it is given up.
const TIMEOUTS: usize = 4;

struct Run<'c> {
    campaign: &'c Campaign,
    command: Command,
    checker: Checker,
    file: String,
    number: usize,
    rng: Rng,
    mutator: Mutator,
    splits: usize,
    /// How `opt` has hung, and on what. That ends the batch.
    hang: Option<(Error, String)>,
}

/// A function of the test or a mutant of it, in a module of what it refers to.
#[derive(Clone)]
struct Individual {
    module: Module,
    /// The function's name, which is its ancestor's.
    name: String,
}

/// What came of one run of the command.
#[derive(Default)]
struct Results {
    /// By the name of each function that was changed.
    fates: HashMap<String, Fate>,
    failures: Vec<Failure>,
    is_interprocedural: bool,
}

/// From best to worst, as a start for more mutants.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fate {
    Proved,
    /// It has only UB, or could not be checked.
    Idle,
    Slow,
    Failed,
}

/// An error says why the batch gave no mutant.
pub(super) fn run(campaign: &Campaign, number: usize) -> Result<()> {
    let mut rng = Rng::with_seed(digest((campaign.seed, number)) as u64);
    let mut ticket = rng.usize(..campaign.tests.iter().map(|test| test.weight).sum::<usize>());
    let mut tests = campaign.tests.iter();
    let test = tests.find(|test| ticket.checked_sub(test.weight).map(|rest| ticket = rest).is_none());
    let test = test.expect("the ticket is below the sum of the weights");
    let scratch = tempfile::tempdir_in(&campaign.scratch).cannot("create", "a temporary folder")?;
    let command = Command {
        tool: campaign.opt.clone(),
        args: test.commands[rng.usize(..test.commands.len())].clone(),
        flags: campaign.flags.clone(),
        scratch: scratch.path().to_owned(),
    };
    let (checker, mutator) = (command.checker(), Mutator::new(rng.u64(..), campaign.opt.release));
    let file = test.path.display().to_string();
    let mut run = Run { campaign, command, checker, file, number, rng, mutator, splits: 0, hang: None };
    let ending = run.breed(&files::read_text(&test.path)?);
    run.keep_hang();
    ending
}

impl Run<'_> {
    fn breed(&mut self, test: &str) -> Result<()> {
        let (base, names) = self.ancestors(test)?;
        let results = self.check(base.text(), self.campaign.selection.clone())?;
        for failure in &results.failures {
            self.follow_up(base.text(), failure, &failure.record.function);
        }
        if !results.is_interprocedural {
            self.breed_functions(&base, &names, &results);
        } else if results.failures.is_empty() {
            self.breed_modules(base);
        }
        Ok(())
    }

    fn is_over(&self) -> bool {
        self.hang.is_some() || self.campaign.is_over()
    }

    /// Some functions of a test, with what they refer to, and their names.
    fn ancestors(&mut self, text: &str) -> Result<(Module, Vec<String>)> {
        let document = Document::parse(self.file.clone(), text)?;
        let is_fit = |function: &&Function| {
            self.campaign.selection.includes(&function.name)
                && function.body.as_ref().is_some_and(|body| body.instructions().count() <= LARGEST)
        };
        let mut chosen: Vec<&Function> = document.definitions().filter(is_fit).collect();
        self.rng.shuffle(&mut chosen);
        chosen.truncate(ANCESTORS);
        if chosen.is_empty() {
            return Err(Error::new(format!(
                "{} has no valid function to mutate of up to {LARGEST} instructions",
                self.file
            )));
        }
        let part = document.module.extract(&Vec::from_iter(chosen.iter().map(|it| it.id)), |_| true);
        // A copy of a function cannot share its debug information.
        let printed = self.command.with_args(vec!["-strip-debug".to_owned()]).on(&part)?.output();
        let module = printed.and_then(|text| with_names(&refines_ir::parse(text).ok()?));
        let module = module
            .ok_or_else(|| Error::new(format!("{} cannot read {}", self.command.tool.name, self.file)))?;
        Ok((module, chosen.iter().map(|function| function.name.clone()).collect()))
    }

    /// Mutates each function on its own, and gives `opt` a whole generation at once.
    fn breed_functions(&mut self, base: &Module, names: &[String], first: &Results) {
        let mut parents = Vec::new();
        for name in names {
            let function = base.find_function(name);
            let module = function.and_then(|it| refines_ir::parse(base.extract(&[it.id], |_| true)).ok());
            // A function that the pass leaves alone is often one step from a fold.
            let copies = match first.fates.get(name) {
                Some(Fate::Proved) => 3,
                None => 2,
                Some(Fate::Idle) => 1,
                Some(Fate::Slow | Fate::Failed) => 0,
            };
            let individual = module.map(|module| Individual { module, name: name.clone() });
            parents.extend(individual.into_iter().flat_map(|it| std::iter::repeat_n(it, copies)));
        }
        let (mut seen, mut timeouts) = (HashSet::new(), HashMap::<String, usize>::new());
        for _ in 0..GENERATIONS {
            if self.is_over() {
                break;
            }
            let (mut children, mut bytes) = (Vec::new(), 0);
            for _ in 0..CHILDREN * names.len().max(4) {
                let Some(child) = self.rng.choice(&parents).and_then(|parent| self.child_of(parent)) else {
                    continue;
                };
                let text =
                    child.module.find_function(&child.name).map_or("", |it| child.module.slice(it.span));
                bytes += text.len();
                if seen.insert(digest(text)) {
                    children.push(child);
                }
                if bytes > GENERATION_BYTES {
                    break;
                }
            }
            for (child, fate) in self.generation(base, children) {
                let timeouts = timeouts.entry(child.name.clone()).or_default();
                *timeouts += if fate == Fate::Failed { TIMEOUTS } else { usize::from(fate == Fate::Slow) };
                if *timeouts >= TIMEOUTS {
                    parents.retain(|parent| parent.name != child.name);
                } else if fate == Fate::Proved {
                    parents.push(child);
                }
            }
        }
    }

    fn child_of(&mut self, Individual { module, name }: &Individual) -> Option<Individual> {
        let mut module = self.mutator.in_lone_function(module, name)?;
        while self.rng.u8(..3) == 0 {
            module = self.mutator.in_lone_function(&module, name)?;
        }
        Some(Individual { module, name: name.clone() })
    }

    /// Runs the command on some mutants, and gives those that it changes.
    fn generation(&mut self, base: &Module, mut children: Vec<Individual>) -> Vec<(Individual, Fate)> {
        let mut batch = Batch::new(base);
        let mut names = Vec::new();
        children.retain(|child| batch.add(&child.module, &child.name).map(|name| names.push(name)).is_some());
        if children.is_empty() || self.is_over() {
            return Vec::new();
        }
        let selection = Selection { functions: names.clone(), ..Selection::default() };
        let Ok(results) = self.check(batch.text(), selection) else {
            if self.hang.is_some() {
                self.narrow_hang(base, &children);
                return Vec::new();
            }
            // LLVM's verifier asks more than ours.
            if children.len() == 1 || self.splits >= SPLITS {
                return Vec::new();
            }
            self.splits += 1;
            let second = children.split_off(children.len() / 2);
            return [children, second].into_iter().flat_map(|half| self.generation(base, half)).collect();
        };
        // After a crash, or at the end of the time, the others have not been looked at.
        let is_whole = results.failures.iter().all(|it| it.after.is_some()) && !self.campaign.is_over();
        self.count(if is_whole { children.len() } else { results.fates.len() }, results.fates.len());
        for failure in &results.failures {
            let child = names.iter().position(|name| *name == failure.record.function);
            self.follow_up(batch.text(), failure, child.map_or(WHOLE_MODULE, |at| &children[at].name));
        }
        children
            .into_iter()
            .zip(names)
            .filter_map(|(child, name)| Some((child, *results.fates.get(&name)?)))
            .collect()
    }

    /// Mutates the module as a whole.
    fn breed_modules(&mut self, base: Module) {
        let mut parents = vec![base];
        for _ in 0..WHOLE_MUTANTS {
            if self.is_over() {
                break;
            }
            let parent = &parents[self.rng.usize(..parents.len())];
            let Some(mut child) = self.mutator.in_module(parent) else { continue };
            while self.rng.bool() {
                child = self.mutator.in_module(&child).unwrap_or(child);
            }
            let Ok(results) = self.check(child.text(), self.campaign.selection.clone()) else { continue };
            self.count(1, usize::from(!results.fates.is_empty()));
            if let Some(failure) = results.failures.first() {
                return self.follow_up(child.text(), failure, &failure.record.function);
            }
            if results.fates.values().max().is_some_and(|&worst| worst < Fate::Slow) {
                parents.push(child);
            }
        }
    }

    /// Checks each step of the command on `text`. It is an error if `opt` refuses that.
    fn check(&mut self, text: &str, selection: Selection) -> Result<Results> {
        let mut steps = self.command.steps(text, &self.file, selection)?;
        let mut results = Results::default();
        while let Some(job) = steps.next().filter(|_| !self.campaign.is_over()) {
            let job = match job {
                Err(error) if steps.failure().get() == Some(&FailureKind::Stalled) => {
                    self.hang = Some((error.clone(), text.to_owned()));
                    return Err(error);
                }
                job => job?,
            };
            results.is_interprocedural |= match &job {
                Job::Check(pair) => pair.step.as_ref().is_some_and(|step| step.is_interprocedural()),
                other => matches!(other, Job::Rest(_)),
            };
            let record = match Failure::or_record(&self.checker, job) {
                Ok(failure) => {
                    let record = failure.record.clone();
                    results
                        .failures
                        .push(Failure { before: failure.before.or_else(|| steps.latest()), ..failure });
                    record
                }
                Err(record) => *record,
            };
            let (answer, mut ledger) = (&record.answer, self.campaign.ledger());
            *ledger.steps.entry(answer.verdict).or_default() += 1;
            if answer.internal_error {
                let command = record.reproduce.as_ref().map(|it| format!("; please report it: {it}"));
                ledger.warn(answer.reason.clone(), &command.unwrap_or_default());
            }
            let fate = match answer.verdict {
                Verdict::Incorrect => Fate::Failed,
                _ if answer.timed_out => Fate::Slow,
                Verdict::Proved | Verdict::Bounded if !answer.vacuous => Fate::Proved,
                _ => Fate::Idle,
            };
            let worst = results.fates.entry(record.function).or_insert(fate);
            *worst = fate.max(*worst);
        }
        Ok(results)
    }

    /// Halves the mutants until one is left that `opt` hangs on. Each run costs seconds, so it is not shrunk.
    fn narrow_hang(&mut self, base: &Module, mut children: &[Individual]) {
        let hangs = |text: &str| {
            let steps = self.command.steps(text, &self.file, Selection::default());
            steps.is_ok_and(|mut it| {
                it.any(|job| job.is_err()) && it.failure().get() == Some(&FailureKind::Stalled)
            })
        };
        if self.campaign.ledger().hanging.contains(&self.file) {
            return;
        }
        while children.len() > 1 && !self.campaign.is_over() {
            let ((first, second), mut batch) = (children.split_at(children.len() / 2), Batch::new(base));
            first.iter().for_each(|child| _ = batch.add(&child.module, &child.name));
            children = if hangs(batch.text()) { first } else { second };
        }
        if let [child] = children
            && hangs(child.module.text())
            && let Some((_, text)) = &mut self.hang
        {
            child.module.text().clone_into(text);
        }
    }

    /// Keeps the input of the first hang on each test.
    fn keep_hang(&self) {
        let mut ledger = self.campaign.ledger();
        let Some((error, text)) = self.hang.as_ref().filter(|_| ledger.hanging.insert(self.file.clone()))
        else {
            return;
        };
        let path = self.campaign.out.join(format!("stalled-{}-{}.ll", self.campaign.seed, self.number));
        let ending = files::replace(&path, &self.command.as_test(text))
            .map_or_else(|it| it.to_string(), |()| format!("its input is {}", path.display()));
        ledger.warn(format!("{error}; {ending}"), "");
    }

    fn count(&self, mutants: usize, changed: usize) {
        let mut ledger = self.campaign.ledger();
        ledger.mutants += mutants;
        ledger.changed += changed;
    }

    fn follow_up(&self, text: &str, failure: &Failure, ancestor: &str) {
        let ancestor = format!("{ancestor} of {}", self.file);
        let origin = format!("{ancestor}, in batch {} of seed {}", self.number, self.campaign.seed);
        self.campaign.follow_up(&self.command, text, failure, &ancestor, &origin);
    }
}
