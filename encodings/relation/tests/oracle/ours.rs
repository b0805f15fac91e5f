//! Encodes a function, and evaluates its terms on concrete inputs.

use std::time::{Duration, Instant};

use fastrand::Rng;
use refines_ir::Module;
use refines_relation::marks::{PICK, TARGET_COMMITMENT};
use refines_relation::{Config, Definition, Lane, LoopPlan, Prover};
use refines_term::{Bits, Evaluator, Input, Model, Substitution, Term, Terms};

use crate::case::Lanes;
use crate::folder::Answer;
use crate::random::RngExt;

/// How many sets of choices are tried before a result counts as impossible.
const ATTEMPTS: usize = 20_000;

struct NoProver;

impl Prover for NoProver {
    fn refutes(&mut self, _: Term, _: &[Term]) -> bool {
        false
    }

    fn may_equal(&mut self, _: Term, _: Term) -> bool {
        false
    }
}

/// A function as the target of a pair, where every choice is a variable.
pub struct Encoded {
    t: Terms,
    arguments: Vec<Lane>,
    /// An address for each object.
    placement: Model,
    undefined: Vec<(Term, &'static str)>,
    /// Whether the run ends within the bound on loops.
    returns: Term,
    approximated: Term,
    result: Vec<Lane>,
}

/// What a function does when each choice is the first.
#[derive(Debug)]
pub struct Behaviour {
    /// Why it has UB, if it has.
    pub undefined: Option<&'static str>,
    pub is_approximated: bool,
    pub result: Lanes,
}

impl Encoded {
    /// Encodes `@f.main`, with constants for the first lanes of some arguments.
    pub fn new(module: &Module, fixed_arguments: Vec<Option<Bits>>) -> Self {
        let config = Config {
            llvm_version: 22,
            undef_inputs: false,
            poison_inputs: true,
            forced_vectorization: false,
            vscale: crate::case::VSCALE,
            open_commitments: false,
            use_bodies: true,
            sweeps: false,
            takes_liberties: false,
            source_loops_end: false,
            is_thorough: false,
            is_region: false,
            keeps_apart: false,
            narrows_inputs: false,
            fixed_arguments,
            loops: LoopPlan::unrolling(crate::programs::MOST_PASSES, 0),
            deadline: Instant::now() + Duration::from_secs(3600),
        };
        let (t, function) = (Terms::new(), module.find_function("f.main").expect("a case has this function"));
        let definition = Definition { module, function };
        let encoding = refines_relation::encode(&t, definition, definition, &config, &mut NoProver)
            .unwrap_or_else(|error| panic!("cannot encode ({error}):\n{}", module.text()));
        let mut placement = Model::default();
        for (index, object) in encoding.objects().iter().enumerate() {
            for variable in
                t.cone(&[object.address]).into_iter().filter(|&term| t.op(term) == refines_term::Op::Var)
            {
                placement.set(variable, Bits::new(t.width(variable), (0x1000 + index as u128) << 12));
            }
        }
        let (returns, result) = encoding.target.returns.clone().unwrap_or((Term::FALSE, Default::default()));
        // Of an opaque set, only the plain member is known to be a member.
        let mut members = Substitution::new(PICK);
        for set in encoding.undefs().sets().filter(|set| !set.origin.allows_any()) {
            set.picks.iter().for_each(|&pick| members.insert(pick, set.plain));
        }
        let mut known = |term| members.apply(&t, term);
        Self {
            arguments: encoding.arguments.iter().flatten().copied().collect(),
            placement,
            undefined: encoding
                .target
                .undefined
                .iter()
                .map(|undefined| (known(undefined.when), undefined.why))
                .collect(),
            returns: known(returns),
            approximated: t.any(encoding.approximations().iter().map(|approximation| approximation.when)),
            result: result.iter().map(|lane| lane.map(&mut known)).collect(),
            t,
        }
    }

    fn model(&self, input: &Lanes) -> Model {
        let mut model = self.placement.clone();
        for (lane, value) in self.arguments.iter().zip(input) {
            match value {
                Some(bits) => model.set(lane.bits, bits.clone()),
                None => model.set(lane.poison, Bits::from_bool(true)),
            }
        }
        model
    }

    fn undefined(&self, evaluator: &mut Evaluator<'_>) -> Option<&'static str> {
        self.undefined.iter().find(|&&(when, _)| evaluator.holds(when)).map(|&(_, why)| why)
    }

    pub fn behaviour(&self, input: &Lanes) -> Behaviour {
        let model = self.model(input);
        let mut evaluator = Evaluator::new(&self.t, &model);
        let undefined = self.undefined(&mut evaluator);
        assert!(undefined.is_some() || evaluator.holds(self.returns), "a case returns");
        let is_approximated = evaluator.holds(self.approximated);
        let value = |lane: &Lane| (!evaluator.holds(lane.poison)).then(|| evaluator.value(lane.bits));
        Behaviour { undefined, is_approximated, result: self.result.iter().map(value).collect() }
    }

    /// Whether some choices make that lane of the result something that `answer` refines.
    pub fn allows(&self, input: &Lanes, position: usize, answer: &Answer) -> bool {
        let (t, lane, model) = (&self.t, self.result[position], self.model(input));
        let wanted = match answer {
            Answer::Value(bits) => Some(bits),
            Answer::Poison => None,
            Answer::Undef => {
                let samples = [Bits::zero, Bits::ones, Bits::signed_min].map(|make| make(t.width(lane.bits)));
                return samples.into_iter().all(|bits| self.allows(input, position, &Answer::Value(bits)));
            }
        };
        let mut random = Rng::with_seed(0);
        for _ in 0..ATTEMPTS {
            let mut has_chosen = false;
            let mut evaluator = Evaluator::with_defaults(t, &model, |input, width| {
                if matches!(input, Input::Var(variable) if t.marks(variable) & (PICK | TARGET_COMMITMENT) == 0)
                {
                    return Bits::zero(width);
                }
                has_chosen = true;
                // A choice is a few bits of a rule, or a whole value: the one wanted, perhaps negated.
                match wanted.filter(|wanted| wanted.width() == width && random.usize(..4) > 0) {
                    Some(wanted) if random.usize(..2) == 0 => wanted.clone(),
                    Some(wanted) => wanted.xor(&Bits::signed_min(width)),
                    None if random.usize(..2) == 0 => Bits::zero(width),
                    None => random.bits(width),
                }
            });
            if self.undefined(&mut evaluator).is_some()
                || evaluator.holds(lane.poison)
                || Some(&evaluator.value(lane.bits)) == wanted
            {
                return true;
            }
            drop(evaluator);
            if !has_chosen {
                break;
            }
        }
        false
    }
}
