//! Values of the symbolic constants, each labelled by checking the pair with them filled in.

use std::time::Instant;

use refines_check::counterexample::Bits;
use refines_check::{Definition, Evidence, Outcome, Settings, Shortcut, functions};
use refines_ir::{Constant, ConstantKind, Function, Operand};
use refines_solve::meter::clock;
use rustc_hash::FxHashSet;

use super::change::body;
use super::learn::Example;
use crate::input::pair::Version;
use crate::report::record::Answer;
use crate::verdict::Verdict;

/// Constants of up to so many bits in all are tried with every value. Wider ones get a sample of as many.
const EXHAUSTIVE_BITS: u32 = 8;

/// A rewrite at one choice of widths, with the positions of the arguments that are its constants.
pub(super) struct Subject<'a> {
    /// A rule has a pair for each value that it must refine. All take the same arguments.
    pub pairs: Vec<[Version; 2]>,
    pub positions: &'a [usize],
}

impl Subject<'_> {
    pub fn widths(&self) -> Vec<u32> {
        let parameters = &self.pairs[0][0].function().params;
        self.positions
            .iter()
            .map(|&at| parameters[at].ty.int_width().expect("a constant is an integer"))
            .collect()
    }

    /// Examples, and whether they are all that there are. Values for which any target would do give none.
    pub fn examples(&self, settings: &Settings, deadline: Instant) -> (Vec<Example>, bool) {
        let widths = self.widths();
        let (mut examples, mut is_whole) = (Vec::new(), widths.iter().sum::<u32>() <= EXHAUSTIVE_BITS);
        for constants in if is_whole { every_value(&widths) } else { sample(&widths) } {
            if clock::now() > deadline {
                return (examples, false);
            }
            let answers: Vec<Answer> =
                self.pairs.iter().map(|sides| self.check(sides, &constants, settings, deadline)).collect();
            match answers.iter().map(|answer| answer.verdict).max_by_key(|verdict| verdict.gravity()) {
                Some(Verdict::Proved) if answers[0].vacuous => {}
                Some(Verdict::Proved) => examples.push(Example { constants, is_good: true }),
                Some(Verdict::Incorrect) => examples.push(Example { constants, is_good: false }),
                _ => is_whole = false,
            }
        }
        (examples, is_whole)
    }

    fn check(
        &self,
        sides: &[Version; 2],
        constants: &[Bits],
        settings: &Settings,
        deadline: Instant,
    ) -> Answer {
        let functions = sides.each_ref().map(|side| self.filled_in(side, constants));
        let [source, target] =
            [0, 1].map(|side| Definition { function: &functions[side], ..sides[side].definition() });
        Answer::from_outcome(&functions::decide(source, target, settings, deadline))
    }

    fn filled_in(&self, side: &Version, constants: &[Bits]) -> Function {
        let mut function = side.function().clone();
        let blocks = function.body.iter_mut().flat_map(|body| body.blocks.values_mut());
        for operand in blocks.flat_map(|block| &mut block.instructions).flat_map(|it| it.op.operands_mut()) {
            let is_it = |&at: &usize| operand.as_local() == Some(body(side).argument(at));
            if let Some(index) = self.positions.iter().position(is_it) {
                let ty = side.function().params[self.positions[index]].ty.clone();
                *operand =
                    Operand::Constant(Constant::new(ty, ConstantKind::Int(constants[index].to_biguint())));
            }
        }
        function
    }

    /// The constants in a counterexample to the first pair, if there is one.
    pub fn refuting_values(&self, settings: &Settings, deadline: Instant) -> Option<Vec<Bits>> {
        let [source, target] = self.pairs[0].each_ref().map(Version::definition);
        // A counterexample from running has no plain list of arguments.
        let settings =
            Settings { without: [&settings.without[..], &[Shortcut::Running]].concat(), ..settings.clone() };
        match functions::check(source, target, &settings, deadline).outcome {
            Outcome::Incorrect(Some(Evidence::Model(found))) => {
                Some(self.positions.iter().map(|&at| found.arguments[at][0].bits.clone()).collect())
            }
            _ => None,
        }
    }
}

fn every_value(widths: &[u32]) -> Vec<Vec<Bits>> {
    let all = (0..1 << widths.iter().sum::<u32>()).map(|mut rest: u128| {
        let take = |&width: &u32| {
            let low = rest % (1 << width);
            rest >>= width;
            Bits::new(width, low)
        };
        widths.iter().map(take).collect()
    });
    all.collect()
}

/// Values that favour the corners of their types, and that are often related to one another. They are the same each time.
fn sample(widths: &[u32]) -> Vec<Vec<Bits>> {
    let mut count = 0_u64;
    let mut draw = || {
        count += 1;
        xxhash_rust::xxh3::xxh3_64(&count.to_le_bytes())
    };
    let (mut all, mut seen) = (Vec::new(), FxHashSet::default());
    for _ in 0..2 << EXHAUSTIVE_BITS {
        let mut values: Vec<Bits> = Vec::new();
        for &width in widths {
            let (any, place) = (Bits::from_i64(width, draw() as i64), (draw() % u64::from(width)) as u32);
            let mut earlier = || {
                values.get(draw() as usize % values.len().max(1)).map_or(any.clone(), |it| it.resize(width))
            };
            let (a, b, one) = (earlier(), earlier(), Bits::one(width));
            let options = [
                Bits::from_i64(width, (draw() % 4) as i64 - 1),
                Bits::from_i64(width, place.into()),
                Bits::from_i64(width, place.into()),
                one.shl_by(place),
                one.shl_by(place).sub(&one),
                Bits::ones(width).shl_by(place),
                Bits::signed_min(width),
                [a.add(&one), a.sub(&one), a.neg(), a.not()][draw() as usize % 4].clone(),
                [a.add(&b), a.sub(&b), a.and(&any), a.not().and(&any)][draw() as usize % 4].clone(),
                a,
                any.clone(),
                any,
            ];
            values.push(options[draw() as usize % options.len()].clone());
        }
        all.extend(seen.insert(values.clone()).then_some(values));
    }
    all.truncate(widths.len().min(3) << (EXHAUSTIVE_BITS - 1));
    all
}
