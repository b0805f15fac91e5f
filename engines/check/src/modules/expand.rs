//! Chooses the calls to inline on each side of a pair, so that those which remain can match.

use refines_ir::{Call, Draft, Function, GlobalId, Instruction, Module, Operand};
use rustc_hash::FxHashMap;

use super::inline::{Choice, Fidelity, Inliner};
use super::program::{Globals, Programs};

/// How often the calls of the two sides are counted again.
const ROUNDS: usize = 4;

/// How many levels of a recursion are inlined at most.
const MAX_LEVELS: usize = 4;

/// Which calls are inlined, beyond those of functions that have no partner of their type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Expansion {
    /// Those that one side has more of than the other.
    Surplus,
    Nothing,
    /// On both sides, all those of a callee that one side calls more often.
    Uneven,
    /// The surplus, after each call of a recursive function in the source has been inlined once, or as often as
    /// the target has clones to inline.
    Recursive,
    /// The surplus, and on both sides the calls of closed functions that have changed.
    Changed,
}

/// The two sides of a pair with some calls inlined.
pub(super) struct Expanded<'a> {
    pub sides: [Inliner<'a>; 2],
    programs: &'a Programs,
}

impl<'a> Expanded<'a> {
    /// `views` are the modules with the headers that the result is to see.
    pub fn new(programs: &'a Programs, views: [&Module; 2], functions: [&Function; 2]) -> Self {
        let sides = [
            Inliner::new(views[0], &programs.source.module, Draft::new(functions[0]), Fidelity::Refining),
            Inliner::new(views[1], &programs.target.module, Draft::new(functions[1]), Fidelity::Exact),
        ];
        Self { sides, programs }
    }

    /// `forced` are source functions whose calls must go from both sides.
    pub fn expand(&mut self, expansion: Expansion, forced: &Globals, changed: &Globals, recursive: &Globals) {
        let programs = self.programs;
        let mut both = forced.clone();
        if expansion == Expansion::Changed {
            let reached = programs.source.reach([self.sides[0].draft.header.id]);
            both.extend(
                reached.into_iter().filter(|&id| {
                    changed.contains(&id) && programs.is_closed(id) && !recursive.contains(&id)
                }),
            );
        }
        if expansion == Expansion::Recursive {
            // Each specialised clone in the target stands for one level.
            self.inline_everywhere(&both);
            let depth = self.sides[1].inlined.len().clamp(1, MAX_LEVELS);
            self.sides[0].run(|callee, running| {
                if running.len() < depth && recursive.contains(&callee.id) {
                    Choice::Inline
                } else {
                    Choice::Keep
                }
            });
        }
        for _ in 0..ROUNDS {
            let before = self.sides.each_ref().map(|side| side.inlined.len());
            self.inline_everywhere(&both);
            match expansion {
                Expansion::Nothing => return,
                Expansion::Uneven => {
                    let [ours, theirs] = [0, 1].map(|side| self.sites(side));
                    let count = |sites: &Sites, name: &str| sites.get(name).map_or(0, Vec::len);
                    let uneven = ours
                        .keys()
                        .chain(theirs.keys())
                        .filter(|name| count(&ours, name) != count(&theirs, name));
                    let known = both.len();
                    both.extend(uneven.filter_map(|name| programs.source.module.find_global(name)));
                    if both.len() > known {
                        continue;
                    }
                }
                // What has vanished goes first, since it may bring in the calls that the other side has.
                _ => {
                    _ = [(0, true), (0, false), (1, true), (1, false)]
                        .into_iter()
                        .any(|(side, all)| self.inline_surplus(side, all))
                }
            }
            if before == self.sides.each_ref().map(|side| side.inlined.len()) {
                return;
            }
        }
    }

    /// Inlines the calls of `both`, and those that nothing on the other side could match.
    fn inline_everywhere(&mut self, both: &Globals) {
        let programs = self.programs;
        let must_go = |id: Option<GlobalId>| {
            id.is_none_or(|id| {
                let is_fit = |(a, b): (&Function, &Function)| {
                    a.ty == b.ty && a.calling_convention == b.calling_convention
                };
                both.contains(&id)
                    || programs.partner(id).is_none()
                    || programs.pair(id).is_some_and(|it| !is_fit(it))
            })
        };
        let choice = |is_due: bool| if is_due { Choice::Inline } else { Choice::Keep };
        self.sides[0]
            .run(|callee, running| choice(must_go(Some(callee.id)) && !running.contains(&callee.id)));
        self.sides[1].run(|callee, running| {
            choice(
                must_go(programs.origin(callee.id))
                    && !may_be_another_copy(programs, callee)
                    && !running.contains(&callee.id),
            )
        });
    }

    /// Inlines the calls of callees that the other side never calls, or else calls less often. Says whether it did.
    fn inline_surplus(&mut self, side: usize, only_vanished: bool) -> bool {
        let (ours, theirs) = (self.sites(side), self.sites(1 - side));
        let mut verdicts: FxHashMap<&str, std::vec::IntoIter<bool>> = FxHashMap::default();
        for (name, sites) in ours.iter().filter(|_| !only_vanished) {
            verdicts.extend(theirs.get(name).map(|kept| (name.as_str(), surplus(sites, kept).into_iter())));
        }
        let (programs, inliner) = (self.programs, &mut self.sides[side]);
        let (count, mut brought_in) = (inliner.inlined.len(), None);
        inliner.run(|callee, running| {
            // The calls that inlining brings in were not counted.
            brought_in = brought_in.filter(|&depth| running.len() > depth);
            let is_surplus = match verdicts.get_mut(callee.name.as_str()) {
                Some(verdicts) => brought_in.is_none() && verdicts.next() == Some(true),
                None => !theirs.contains_key(&callee.name),
            };
            if !is_surplus
                || running.contains(&callee.id)
                || side == 1 && may_be_another_copy(programs, callee)
            {
                return Choice::Keep;
            }
            brought_in = brought_in.or(Some(running.len()));
            Choice::Inline
        });
        inliner.inlined.len() > count
    }

    fn sites(&self, side: usize) -> Sites {
        let (inliner, mut sites) = (&self.sides[side], Sites::default());
        for instruction in inliner.instructions() {
            if let Some(call) = instruction.op.as_call()
                && let Some(callee) = inliner.defined_callee(call)
            {
                sites.entry(callee.name.clone()).or_default().push(traits(inliner, instruction, call));
            }
        }
        sites
    }
}

/// Whether a call that the target keeps may go to a less optimised copy of the callee than the one in the module.
fn may_be_another_copy(programs: &Programs, callee: &Function) -> bool {
    programs.origin(callee.id).is_some() && !programs.target.global(callee.id).has_exact_definition()
}

/// By the callee's name, the traits of each call in the order of the text.
type Sites = FxHashMap<String, Vec<Vec<String>>>;

/// What tells a call from the others of its callee, and is likely to survive a pass.
fn traits(inliner: &Inliner<'_>, instruction: &Instruction, call: &Call) -> Vec<String> {
    let values = &inliner.draft.body.values;
    let stem = |value: refines_ir::ValueId| {
        let name = values[value].name.split(".i").next().unwrap_or_default();
        if name.parse::<u32>().is_ok() { String::new() } else { name.to_owned() }
    };
    let argument = |argument: &refines_ir::Argument| match &argument.value {
        Operand::Local(value) => stem(*value),
        Operand::Constant(constant) => match constant.as_global() {
            Some(id) => inliner.module.global(id).name.clone(),
            None => format!("{:?}", constant.as_int()),
        },
        _ => String::new(),
    };
    let place = inliner.module.source_location(instruction).map(|it| format!("{}:{}", it.line, it.column));
    let own = [
        instruction.op.name().to_owned(),
        instruction.result.map(stem).unwrap_or_default(),
        place.unwrap_or_default(),
    ];
    own.into_iter().chain(call.args.iter().map(argument)).collect()
}

/// Which of `sites` are left over when `kept` is aligned with them in order, with as many equal traits as can be.
fn surplus(sites: &[Vec<String>], kept: &[Vec<String>]) -> Vec<bool> {
    if sites.len() <= kept.len() {
        return Vec::new();
    }
    // The best score of the rest, by how many of `kept` have been matched and how many of `sites` left out.
    let spare = sites.len() - kept.len();
    let likeness = |matched: usize, left: usize| {
        sites[matched + left].iter().zip(&kept[matched]).filter(|(a, b)| a == b).count()
    };
    let mut best = vec![vec![0; spare + 1]; kept.len() + 1];
    for matched in (0..kept.len()).rev() {
        for left in (0..=spare).rev() {
            let by_skipping = best[matched].get(left + 1).copied().unwrap_or(0);
            best[matched][left] = by_skipping.max(likeness(matched, left) + best[matched + 1][left]);
        }
    }
    let (mut matched, mut left) = (0, 0);
    let mut next = || {
        let is_left = matched == kept.len() || left < spare && best[matched][left + 1] == best[matched][left];
        *if is_left { &mut left } else { &mut matched } += 1;
        is_left
    };
    sites.iter().map(|_| next()).collect()
}
