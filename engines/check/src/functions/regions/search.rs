//! The order in which the changed regions are attempted, and what follows a failure.
//!
//! A region is first tried without memory: its operands alone, then all of it with uninterpreted accesses, then with
//! the invariants of its loops, and then merged with its neighbours a few times. Only if all that fails is its memory
//! encoded, which costs about ten times as much.

use std::time::Instant;

use refines_ir::{BlockId, Body, ConstantKind, Function, Op, Operand};
use refines_relation::{Assumption, Config, Definition};
use rustc_hash::{FxHashMap, FxHashSet};

use super::changes::{Comparer, Operands};
use super::inputs::Depth;
use super::invariants;
use super::outline::{self, Memory, Outlined};
use super::partition::{Choices, Interface, Partition};
use super::restrictions::Wildcards;
use crate::discharge::Proof;
use crate::functions::pair::{PairCheck, add};
use crate::functions::{as_thoroughly_as_needed, liberties, loops};
use crate::outcome::Outcome;
use crate::settings::Settings;
use crate::trace::trace;

/// The share of the time that is left which one attempt may take, without memory and with it.
const SHARE_WITHOUT_MEMORY: f64 = 0.5;
const SHARE_WITH_MEMORY: f64 = 0.7;
const SHARE_OF_CLAIM: f64 = 0.05;

/// How often a region is widened before its memory is encoded.
const MAX_WIDENINGS: usize = 4;

/// How many regions with memory may be widened without a counterexample to show that they need to know more.
const MAX_UNDECIDED: usize = 1;

/// A region that has been widened to more values than this, or to a loop, is given up.
const MAX_WIDENED: usize = 160;

/// What a proof of a region is about: its interface, and the operands that differ.
type Subject = (Interface, Vec<[Operand; 2]>);

/// Why an attempt gave no proof.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Failure {
    /// It needs to know more.
    Refuted,
    Undecided,
    /// A wider region would do no better.
    Hopeless,
}

/// A region that has failed without memory and is being widened, and the state to go back to if that fails too.
struct Detour {
    block: BlockId,
    widenings: usize,
    choices: Choices,
    proved: FxHashMap<Subject, Proof>,
}

pub(super) struct Search<'s, 'p, 'm, 'a> {
    prover: Prover<'s, 'p, 'm>,
    partition: Partition<'a>,
    /// The largest share of the function that a region with memory may be.
    largest: f64,
    proved: FxHashMap<Subject, Proof>,
    /// The proofs of the invariants.
    lemmas: Proof,
    /// The regions that have failed without memory.
    tried: FxHashSet<Interface>,
    /// The source's blocks whose regions need memory.
    with_memory: FxHashSet<BlockId>,
    detour: Option<Detour>,
    failures: usize,
    undecided: usize,
}

/// Checks pairs of outlined functions.
struct Prover<'s, 'p, 'm> {
    pair: &'s mut PairCheck<'p, 'm>,
    deadline: Instant,
}

impl<'s, 'p, 'm, 'a> Search<'s, 'p, 'm, 'a> {
    pub fn new(
        pair: &'s mut PairCheck<'p, 'm>,
        partition: Partition<'a>,
        deadline: Instant,
        largest: f64,
    ) -> Self {
        let (proved, tried, with_memory) = Default::default();
        let (prover, lemmas) = (Prover { pair, deadline }, Proof::of_same_code());
        Self {
            prover,
            partition,
            largest,
            proved,
            lemmas,
            tried,
            with_memory,
            detour: None,
            failures: 0,
            undecided: 0,
        }
    }

    pub fn run(mut self) -> Option<Proof> {
        'again: while !self.prover.is_late() {
            if self.partition.settle().is_none() {
                self.give_up_detour()?;
                continue;
            }
            let roots = self.partition.roots().into_iter();
            let compared = roots.map(|root| (root, Comparer::new(&mut self.partition, root).operands()));
            let changes =
                Vec::from_iter(compared.filter(|it| it.1.as_ref().is_none_or(|it| !it.unlike.is_empty())));
            trace!("{} regions, of which {} have changed", self.partition.len(), changes.len());
            let mut proof = Proof::of_same_code();
            for (root, operands) in &changes {
                let unlike = operands.iter().flat_map(|it| it.unlike.clone()).collect();
                let subject = (self.partition.interface(*root), unlike);
                if !self.proved.contains_key(&subject) {
                    match self.prove_region(*root, operands.as_ref(), &subject.0) {
                        Ok(found) => _ = self.proved.insert(subject.clone(), found),
                        Err(failure) => {
                            self.recover(*root, failure, &Vec::from_iter(changes.iter().map(|it| it.0)))?;
                            continue 'again;
                        }
                    }
                }
                self.detour.take_if(|it| self.partition.blocks(0, *root).contains(&it.block));
                let part = self.proved[&subject].clone();
                proof = if *root == self.partition.entry() { part.given(proof) } else { proof.given(part) };
            }
            if self.partition.wildcards != Wildcards::None && !changes.is_empty() {
                proof = proof.assuming(Assumption::RebuiltPointerInOneObject);
            }
            return Some(proof.given(self.lemmas));
        }
        None
    }

    fn needs_memory(&self, root: BlockId) -> bool {
        self.detour.is_none() && self.partition.blocks(0, root).iter().any(|it| self.with_memory.contains(it))
    }

    /// Changes the partition, or what is tried with it, after a region has failed.
    fn recover(&mut self, root: BlockId, failure: Failure, changed: &[BlockId]) -> Option<()> {
        if self.needs_memory(root) {
            self.failures += 1;
            self.undecided += usize::from(failure == Failure::Undecided);
            return (failure != Failure::Hopeless && self.undecided <= MAX_UNDECIDED)
                .then(|| self.partition.widen(root, changed, self.failures))?;
        }
        let detour = self.detour.get_or_insert_with(|| Detour {
            block: root,
            widenings: 0,
            choices: self.partition.choices(),
            proved: self.proved.clone(),
        });
        detour.widenings += 1;
        let may_go_on = failure != Failure::Hopeless && detour.widenings <= MAX_WIDENINGS;
        may_go_on
            .then(|| self.partition.widen(root, changed, detour.widenings))
            .flatten()
            .or_else(|| self.give_up_detour())
    }

    fn give_up_detour(&mut self) -> Option<()> {
        let Detour { block, choices, proved, .. } = self.detour.take()?;
        self.partition.go_back(choices);
        self.proved = proved;
        self.with_memory.insert(block);
        Some(())
    }

    fn prove_region(
        &mut self,
        root: BlockId,
        operands: Option<&Operands>,
        interface: &Interface,
    ) -> Result<Proof, Failure> {
        // A region that is too large for its memory to be encoded is no better without, once it has been widened.
        if self.failures > 0 && self.needs_memory(root) && self.is_too_large_for_memory(root) {
            return Err(Failure::Hopeless);
        }
        let mut found = Err(Failure::Undecided);
        if !self.tried.contains(interface) {
            found = self.without_memory(root, operands);
            for seek in [invariants::seek_bounds, invariants::seek_ranges] {
                let mut holds = |claim: &Outlined| {
                    let found = self.prover.prove(claim, SHARE_OF_CLAIM);
                    found.map(|it| self.lemmas = self.lemmas.clone().given(it)).is_ok()
                };
                if found.as_ref().is_err_and(|it| *it != Failure::Hopeless)
                    && seek(&mut self.partition, root, &mut holds)
                {
                    found = self.without_memory(root, operands);
                }
            }
            self.tried.extend(found.is_err().then(|| interface.clone()));
        }
        if found.is_ok() || !self.needs_memory(root) {
            return found;
        }
        if self.is_too_large_for_memory(root) {
            return Err(Failure::Hopeless);
        }
        let mut tried = None;
        for depth in [Depth::Deep, Depth::Shallow] {
            let outlined = outline::region(&mut self.partition, root, depth, Memory::Encoded)
                .ok_or(Failure::Hopeless)?;
            if tried.replace(outlined.size()) == Some(outlined.size()) {
                break;
            }
            found = self.attempt(root, "all of", outlined, SHARE_WITH_MEMORY);
            // Knowing less of the inputs would not help.
            if matches!(found, Ok(_) | Err(Failure::Refuted)) {
                break;
            }
        }
        found
    }

    fn is_too_large_for_memory(&self, root: BlockId) -> bool {
        let source = self.partition.codes[0].body();
        let size: usize =
            self.partition.blocks(0, root).iter().map(|&it| source.blocks[it].instructions.len()).sum();
        size as f64 > self.largest * source.instructions().count() as f64
    }

    /// Tries the operands alone, if they are all that differs, and then the whole region.
    fn without_memory(&mut self, root: BlockId, operands: Option<&Operands>) -> Result<Proof, Failure> {
        if let Some(outlined) =
            operands.map(|it| outline::operands(&mut self.partition, root, it, Depth::Deep))
            && let Ok(proof) = self.attempt(root, "the operands of", outlined, SHARE_WITHOUT_MEMORY / 2.0)
        {
            return Ok(proof);
        }
        let outlined = outline::region(&mut self.partition, root, Depth::Deep, Memory::Uninterpreted);
        let outlined = outlined.ok_or(Failure::Hopeless)?;
        let [ours, theirs] = self.accesses_in_loops(root);
        let is_too_wide = self.detour.is_some() && (ours.is_some() || outlined.size()[0] > MAX_WIDENED);
        // Only memory can tell that an access may leave a loop.
        if is_too_wide || theirs.is_some() && ours > theirs {
            return Err(Failure::Hopeless);
        }
        // A loop seeks invariants of its own.
        let found = self.attempt(root, "the values of", outlined, SHARE_WITHOUT_MEMORY);
        found.map_err(|it| if ours.is_some() { Failure::Hopeless } else { it })
    }

    /// For each side, how many loads and stores lie in the loops inside a region, if it has any.
    fn accesses_in_loops(&self, root: BlockId) -> [Option<usize>; 2] {
        [0, 1].map(|side| {
            let (code, blocks) = (&self.partition.codes[side], self.partition.blocks(side, root));
            blocks[1..].iter().any(|&it| code.flow.is_loop_header(it)).then(|| {
                let is_inside = |block: &&BlockId| {
                    code.loops()
                        .iter()
                        .any(|it| it.blocks.contains(block) && blocks[1..].contains(&it.header))
                };
                let instructions =
                    blocks.iter().filter(is_inside).flat_map(|&it| &code.body().blocks[it].instructions);
                instructions.filter(|it| code.access(it).is_some()).count()
            })
        })
    }

    /// Whether the target's region has a load whose value nothing uses.
    fn has_idle_load(&self, root: BlockId) -> bool {
        let code = &self.partition.codes[1];
        let blocks = self.partition.blocks(1, root).iter();
        blocks.flat_map(|&it| &code.body().blocks[it].instructions).any(|it| code.is_idle_load(it))
    }

    /// Whether a region stores undef where the source, as it is written, stores some value. The liberty to drop a
    /// store of undef does not reach that far.
    fn has_derived_undef(&self, outlined: &Outlined) -> bool {
        let stores = |function: &Function| {
            let is_undef =
                |it: &Operand| it.as_constant().is_some_and(|it| *it.kind() == ConstantKind::Undef);
            let instructions = function.body.iter().flat_map(Body::instructions);
            let stores =
                instructions.filter(|it| matches!(&it.op, Op::Store { value, .. } if is_undef(value)));
            FxHashSet::from_iter(stores.map(|it| it.span))
        };
        !stores(&outlined.functions[0]).is_subset(&stores(self.prover.pair.source.function))
    }

    fn attempt(
        &mut self,
        root: BlockId,
        what: &str,
        outlined: Outlined,
        share: f64,
    ) -> Result<Proof, Failure> {
        trace!("region: {what} {}, with {:?} values", self.partition.name(root), outlined.size());
        let proof = self.prover.prove(&outlined, share)?;
        // A speculated load may give poison, and the users of one that has been forwarded would not see that.
        let assumes = |assumption| proof.basis().assumptions.contains(&assumption);
        if assumes(Assumption::SpeculatedLoad) && self.has_idle_load(root)
            || assumes(Assumption::BytesAsIntegers) && self.has_derived_undef(&outlined)
        {
            return Err(Failure::Undecided);
        }
        self.partition.rely_on(outlined.inputs);
        Ok(proof)
    }
}

impl Prover<'_, '_, '_> {
    fn is_late(&self) -> bool {
        self.pair.settings.resources.left_for_stage(self.deadline).is_zero()
    }

    fn prove(&mut self, outlined: &Outlined, share: f64) -> Result<Proof, Failure> {
        let pair = &mut *self.pair;
        let settings = Settings { timeout: pair.settings.timeout / 4, ..pair.settings.clone() };
        let left = settings.resources.left_for_stage(self.deadline);
        if left.is_zero() {
            return Err(Failure::Hopeless);
        }
        let [source, target] = [(pair.source, &outlined.functions[0]), (pair.target, &outlined.functions[1])]
            .map(|(whole, function)| Definition { module: whole.module, function });
        // A claim about the source has the source's constants on both sides.
        let target = if outlined.is_claim { Definition { module: source.module, ..target } } else { target };
        let deadline = self.deadline - left.mul_f64(1.0 - share);
        let config = Config {
            is_region: true,
            undef_inputs: true,
            poison_inputs: true,
            deadline,
            ..pair.config.clone()
        };
        let mut part = PairCheck::new(source, target, &settings, config, false);
        let outcome = liberties::decide(&mut part, |part| as_thoroughly_as_needed(part, loops::prove));
        add(&mut pair.stats.time_by_stage, part.stats.time_by_stage);
        let failure = match &outcome {
            Outcome::Proved(proof) if !part.uses_vscale => return Ok(proof.clone()),
            Outcome::Proved(_) | Outcome::Unsupported { .. } => Failure::Hopeless,
            Outcome::Incorrect(_) => Failure::Refuted,
            open if open.timed_out() => Failure::Hopeless,
            _ => Failure::Undecided,
        };
        match outcome {
            Outcome::Unknown(reason) => trace!("region is open: {reason:?}"),
            Outcome::Unsupported { what, .. } => trace!("region is unsupported: {what}"),
            _ => trace!("region fails"),
        }
        Err(failure)
    }
}
