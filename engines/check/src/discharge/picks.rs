//! Witnesses for the source's picks: the values that its uses of undef take.
//!
//! The first witness gives each pick the target's pick of the same name. When a model defeats the
//! witnesses so far, another is sought among terms that suit that model.

use refines_relation::marks::{PICK, SOURCE_PICK, TARGET_COMMITMENT};
use refines_relation::{Convention, Encoding, Lane, Obligation, Origin, SetId};
use refines_term::{Bits, Evaluator, Model, Op, Substitution, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};

use super::addresses::match_by_address;
use super::specialise::Specialiser;
use crate::reason::Reason;
use refines_solve::{Answer, Budget, Inclusion, Solver};

/// How many combinations of candidate terms are tried on one model.
const MAX_TRIALS: usize = 600;

/// How many witnesses that are mere constants an obligation gets before quantifiers take over.
const MAX_CONSTANT_WITNESSES: u32 = 3;

/// How many witnesses of any sort one group of lanes gets before quantifiers take over.
const MAX_WITNESSES: usize = 10;

/// How many uses of one set get instances before any model asks for them.
const MAX_LATER_PICKS: u32 = 4;

/// The witnesses of one encoding.
pub(super) struct Witnesses {
    /// From the source's picks of bytes that the target reads in another way, to the target's picks.
    by_address: Substitution,
    of_obligation: FxHashMap<usize, Progress>,
}

/// The witnesses of one obligation.
struct Progress {
    groups: Vec<Group>,
    constants: u32,
}

/// Lanes that share picks of the source, so that one choice must serve them all.
struct Group {
    /// The obligation that they belong to, without its lanes.
    of: Obligation,
    lanes: Vec<(Lane, Lane)>,
    picks: Vec<Term>,
    /// Each has a term for each of the picks.
    witnesses: Vec<Vec<Term>>,
}

/// A model that is being held against the source's choices.
pub(super) struct Replay<'a, 't, 'm> {
    pub t: &'t Terms,
    pub encoding: &'a Encoding<'m>,
    pub model: &'a Model,
    pub solver: &'a mut Solver<'t>,
    pub budget: Budget,
}

fn picks_of(t: &Terms, lanes: impl IntoIterator<Item = Lane>) -> Vec<Term> {
    t.variables(&lanes.into_iter().flat_map(Lane::terms).collect::<Vec<_>>(), PICK)
}

fn substitution(picks: &[Term], terms: &[Term]) -> Substitution {
    let mut substitution = Substitution::new(PICK);
    picks.iter().zip(terms).for_each(|(&pick, &term)| substitution.insert(pick, term));
    substitution
}

impl Group {
    /// Whether the target's lanes refine the source's, with those terms for the source's picks.
    fn is_refined(&self, t: &Terms, conventions: &[Convention], terms: &[Term]) -> Term {
        let mut witness = substitution(&self.picks, terms);
        t.all(self.lanes.iter().map(|&(source, target)| {
            self.of.refines(t, conventions, source.map(|term| witness.apply(t, term)), target)
        }))
    }

    /// A variable for each pick that may take any value, and the first witness for the others.
    fn own_picks(&self, t: &Terms, encoding: &Encoding<'_>) -> Vec<Term> {
        let own = |(&pick, &first)| {
            if origin(encoding, pick).allows_any() { t.marked_var(t.width(pick), SOURCE_PICK) } else { first }
        };
        self.picks.iter().zip(&self.witnesses[0]).map(own).collect()
    }
}

fn origin(encoding: &Encoding<'_>, pick: Term) -> Origin {
    encoding.undefs().set(encoding.undefs().owner(pick).0).origin
}

impl Witnesses {
    pub fn new(t: &Terms, encoding: &Encoding<'_>) -> Self {
        Self { by_address: match_by_address(t, encoding), of_obligation: FxHashMap::default() }
    }

    /// A term of the source, with the picks that the target has where it reads the same bytes.
    pub fn in_target_terms(&mut self, t: &Terms, term: Term) -> Term {
        self.by_address.apply(t, term)
    }

    fn progress(&mut self, t: &Terms, encoding: &Encoding<'_>, index: usize) -> &mut Progress {
        self.of_obligation.entry(index).or_insert_with(|| {
            let mut groups = group(t, &encoding.obligations()[index]);
            for group in &mut groups {
                group.witnesses.push(first_witness(t, encoding, group, &mut self.by_address));
            }
            Progress { groups, constants: 0 }
        })
    }

    /// That an obligation fails for each witness so far.
    pub fn fails(
        &mut self,
        t: &Terms,
        encoding: &Encoding<'_>,
        index: usize,
        conventions: &[Convention],
    ) -> Term {
        let obligation = &encoding.obligations()[index];
        if obligation.lanes.is_empty() {
            return obligation.fails(t, conventions);
        }
        let is_served = |group: &Group| {
            t.any(group.witnesses.iter().map(|witness| group.is_refined(t, conventions, witness)))
        };
        t.and(obligation.when, t.not(t.all(self.progress(t, encoding, index).groups.iter().map(is_served))))
    }

    /// New variables for the source's picks, and that an obligation fails with them.
    pub fn fails_for_all(
        &mut self,
        t: &Terms,
        encoding: &Encoding<'_>,
        index: usize,
        conventions: &[Convention],
    ) -> (Vec<Term>, Term) {
        let obligation = &encoding.obligations()[index];
        let (mut bound, mut refined) = (Vec::new(), Vec::new());
        for group in &self.progress(t, encoding, index).groups {
            let own = group.own_picks(t, encoding);
            refined.push(group.is_refined(t, conventions, &own));
            bound.extend(own.into_iter().filter(|&term| t.marks(term) == SOURCE_PICK));
        }
        (
            bound,
            if refined.is_empty() {
                obligation.fails(t, conventions)
            } else {
                t.and(obligation.when, t.not(t.all(refined)))
            },
        )
    }

    /// For each lane of an obligation, that the source can give what the target does. Nothing unless the lanes are
    /// numbers that share no pick.
    pub fn inclusions(&mut self, t: &Terms, encoding: &Encoding<'_>, index: usize) -> Option<Vec<Inclusion>> {
        let inclusion = |group: &Group| {
            let &[(source @ Lane { provenance: None, .. }, target)] = &group.lanes[..] else { return None };
            let mut bound = group.own_picks(t, encoding);
            let mut own = substitution(&group.picks, &bound);
            bound.retain(|&term| t.marks(term) == SOURCE_PICK);
            let [image, is_any] = [source.bits, source.poison].map(|term| own.apply(t, term));
            Some(Inclusion { bound, image, is_any, value: target.bits, is_none: target.poison })
        };
        let groups = &self.progress(t, encoding, index).groups;
        groups.iter().map(inclusion).collect::<Option<_>>().filter(|_| !groups.is_empty())
    }

    /// Whether guessing witnesses has stopped paying for an obligation.
    pub fn is_stuck(&self, index: usize) -> bool {
        self.of_obligation.get(&index).is_some_and(|progress| {
            progress.constants >= MAX_CONSTANT_WITNESSES
                || progress.groups.iter().any(|group| group.witnesses.len() > MAX_WITNESSES)
        })
    }

    /// Adds witnesses under which the obligation holds in the model, and says whether there were any.
    pub fn extend(
        &mut self,
        replay: &mut Replay<'_, '_, '_>,
        index: usize,
        conventions: &[Convention],
    ) -> Result<bool, Reason> {
        let (t, encoding) = (replay.t, replay.encoding);
        let progress = self.progress(t, encoding, index);
        let mut found = Vec::new();
        for (position, group) in progress.groups.iter().enumerate() {
            let mut evaluator = Evaluator::new(t, replay.model);
            if group
                .witnesses
                .iter()
                .any(|witness| evaluator.holds(group.is_refined(t, conventions, witness)))
            {
                continue;
            }
            let own: Vec<Term> =
                group.picks.iter().map(|&pick| t.marked_var(t.width(pick), SOURCE_PICK)).collect();
            let wanted =
                Specialiser::new(t, replay.model, SOURCE_PICK).apply(group.is_refined(t, conventions, &own));
            let targets: Vec<Lane> = group.lanes.iter().map(|&(_, target)| target).collect();
            let mut theirs: Vec<Term> = targets.iter().map(|lane| lane.bits).take(4).collect();
            theirs.extend(t.variables(
                &targets.iter().flat_map(|lane| lane.terms()).collect::<Vec<_>>(),
                PICK | TARGET_COMMITMENT,
            ));
            let mut options: Vec<Vec<Term>> = group
                .picks
                .iter()
                .zip(&group.witnesses[0])
                .map(|(&pick, &first)| options(t, encoding, pick, first, &theirs))
                .collect();
            for (position, &pick) in
                group.picks.iter().enumerate().filter(|&(_, &pick)| origin(encoding, pick).allows_any())
            {
                let mut others = group.witnesses[0].clone();
                others[position] = own[position];
                let mut rest = substitution(&group.picks, &others);
                let solutions = group.lanes.iter().filter_map(|(source, target)| {
                    solve(t, rest.apply(t, source.bits), own[position], target.bits)
                });
                let at = options[position].len().min(1);
                options[position].splice(at..at, solutions.filter(|&term| t.width(term) == t.width(pick)));
            }
            let Some((witness, is_constant)) = replay.satisfy(wanted, &group.picks, &own, &options)? else {
                return Ok(false);
            };
            found.push((position, witness, is_constant));
        }
        progress.constants += u32::from(found.iter().any(|&(.., is_constant)| is_constant));
        let is_new = !found.is_empty();
        found
            .into_iter()
            .for_each(|(position, witness, _)| progress.groups[position].witnesses.push(witness));
        Ok(is_new)
    }

    /// The lanes of an obligation that other picks of the source would match in the model, if it has several groups.
    pub fn matchable_lanes(&mut self, replay: &mut Replay<'_, '_, '_>, index: usize) -> Vec<(Lane, Lane)> {
        let (t, encoding) = (replay.t, replay.encoding);
        let groups = &self.progress(t, encoding, index).groups;
        let is_matchable = |group: &&Group| {
            let is_refined = group.is_refined(t, &Convention::ALL, &group.own_picks(t, encoding));
            let wanted = Specialiser::new(t, replay.model, SOURCE_PICK).apply(is_refined);
            matches!(replay.solver.check(&[wanted], replay.budget), Answer::Sat(_))
        };
        let choosing = groups.iter().filter(|group| groups.len() > 1 && !group.picks.is_empty());
        choosing.filter(is_matchable).flat_map(|group| group.lanes.iter().copied()).collect()
    }

    /// Instances of the source having no UB that the model breaks, if some picks give it UB there.
    pub fn make_source_undefined(
        &mut self,
        replay: &mut Replay<'_, '_, '_>,
        index: usize,
    ) -> Result<Vec<Term>, Reason> {
        let (t, encoding) = (replay.t, replay.encoding);
        let obligation = &encoding.obligations()[index];
        let mut theirs = picks_of(t, obligation.lanes.iter().map(|&(_, target)| target));
        theirs.extend(t.variables(&[obligation.when], PICK));
        let mut specialiser = Specialiser::new(t, replay.model, PICK);
        for undefined in
            encoding.source.undefined.iter().filter(|undefined| t.marks(undefined.when) & PICK != 0)
        {
            let wanted = specialiser.apply(undefined.when);
            if wanted == Term::FALSE {
                continue;
            }
            let picks = t.variables(&[undefined.when], PICK);
            let options: Vec<Vec<Term>> = picks
                .iter()
                .map(|&pick| options(t, encoding, pick, self.by_address.apply(t, pick), &theirs))
                .collect();
            if let Some((witness, _)) = replay.satisfy(wanted, &picks, &picks, &options)? {
                return Ok(vec![t.not(substitution(&picks, &witness).apply(t, undefined.when))]);
            }
        }
        Ok(Vec::new())
    }
}

/// Instances of the source having no UB, at the later picks of `goal`. A target that turns a branch into a `select`
/// uses a value more often than the source does, and finding each instance by a model is slow.
pub(super) fn defined_at_later_picks(t: &Terms, encoding: &Encoding<'_>, goal: Term) -> Vec<Term> {
    let (undefs, used) = (encoding.undefs(), t.variables(&[goal], PICK));
    let last = used.iter().map(|&pick| undefs.owner(pick).1).max().unwrap_or(0);
    let mut instances = Vec::new();
    for number in 1..=last.min(MAX_LATER_PICKS) {
        let mut later = Substitution::new(PICK);
        for &pick in used.iter().filter(|&&pick| undefs.owner(pick).1 == number) {
            later.insert(undefs.set(undefs.owner(pick).0).picks[0], pick);
        }
        for when in encoding.source.undefined.iter().map(|it| it.when).filter(|&it| t.marks(it) & PICK != 0) {
            instances.extend(Some(later.apply(t, when)).filter(|&it| it != when).map(|it| t.not(it)));
        }
    }
    instances
}

impl Replay<'_, '_, '_> {
    /// Terms for the picks whose values in the model make `wanted` true, which is a term over
    /// `variables`; and whether constants had to be used. Nothing if no values do.
    fn satisfy(
        &mut self,
        wanted: Term,
        picks: &[Term],
        variables: &[Term],
        options: &[Vec<Term>],
    ) -> Result<Option<(Vec<Term>, bool)>, Reason> {
        let t = self.t;
        if wanted == Term::FALSE {
            return Ok(None);
        }
        let mut evaluator = Evaluator::new(t, self.model);
        let values: Vec<Vec<Bits>> = options
            .iter()
            .map(|options| options.iter().map(|&option| evaluator.value(option)).collect())
            .collect();
        let relevant: FxHashSet<Term> = t.variables(&[wanted], PICK | SOURCE_PICK).into_iter().collect();
        let counts: Vec<usize> = variables
            .iter()
            .zip(options)
            .map(|(variable, options)| if relevant.contains(variable) { options.len() } else { 1 })
            .collect();
        let works = |choice: &Vec<usize>| {
            let mut trial = Model::default();
            variables
                .iter()
                .zip(choice)
                .zip(&values)
                .for_each(|((&variable, &at), values)| trial.set(variable, values[at].clone()));
            Evaluator::new(t, &trial).holds(wanted)
        };
        let is_closed =
            t.cone(&[wanted]).iter().all(|&term| !matches!(t.op(term), Op::Apply(_) | Op::Read { .. }));
        if let Some(choice) = combinations(&counts).into_iter().find(works).filter(|_| is_closed) {
            return Ok(Some((
                choice.into_iter().zip(options).map(|(at, options)| options[at]).collect(),
                false,
            )));
        }
        // A pick from an opaque set cannot be shown to take any other value.
        let is_free: Vec<bool> = picks.iter().map(|&pick| origin(self.encoding, pick).allows_any()).collect();
        let fixed = (0..picks.len())
            .filter(|&at| !is_free[at])
            .map(|at| t.eq(variables[at], t.constant(values[at][0].clone())));
        match self.solver.check(&fixed.chain([wanted]).collect::<Vec<_>>(), self.budget) {
            Answer::Unsat => Ok(None),
            Answer::Unknown(stop) => Err(Reason::Stopped(stop)),
            Answer::Sat(found) => {
                let term = |at: usize| {
                    let value = found.get(variables[at]).filter(|_| is_free[at]).unwrap_or(&values[at][0]);
                    let value = if is_free[at] && relevant.contains(&variables[at]) {
                        found.get(variables[at]).cloned().unwrap_or(Bits::zero(value.width()))
                    } else {
                        value.clone()
                    };
                    values[at]
                        .iter()
                        .position(|known| *known == value)
                        .map_or_else(|| t.constant(value), |position| options[at][position])
                };
                Ok(Some(((0..picks.len()).map(term).collect(), true)))
            }
        }
    }
}

/// Choices of an option for each position, those that change fewest from the first option first.
fn combinations(counts: &[usize]) -> Vec<Vec<usize>> {
    let mut all = vec![vec![0; counts.len()]];
    let mut next = 0;
    while next < all.len() && all.len() < MAX_TRIALS {
        let base = all[next].clone();
        let start = base.iter().rposition(|&option| option > 0).map_or(0, |last| last + 1);
        for (position, &count) in counts.iter().enumerate().skip(start) {
            all.extend(
                (1..count).map(|option| [&base[..position], &[option], &base[position + 1..]].concat()),
            );
        }
        next += 1;
    }
    all.truncate(MAX_TRIALS);
    all
}

/// The terms that a pick may take, starting with `first`. `theirs` are choices of the target.
///
/// This is the one place that decides what a witness may be: a true member of the pick's set, made
/// of the inputs and the target's choices.
fn options(t: &Terms, encoding: &Encoding<'_>, pick: Term, first: Term, theirs: &[Term]) -> Vec<Term> {
    let (undefs, width) = (encoding.undefs(), t.width(pick));
    let id = undefs.owner(pick).0;
    let set = undefs.set(id);
    let mut options = vec![first];
    options.extend(
        theirs.iter().filter(|&&other| {
            t.op(other) == Op::Var && t.marks(other) == PICK && undefs.owner(other).0 == id
        }),
    );
    options.push(set.plain);
    if set.origin.allows_any() {
        let fitting = theirs.iter().filter(|&&other| width.is_multiple_of(t.width(other)));
        options.extend(fitting.map(|&other| t.repeat(other, width / t.width(other))));
        let corners = [
            Bits::zero(width),
            Bits::ones(width),
            Bits::one(width),
            Bits::signed_min(width),
            Bits::signed_max(width),
        ];
        options.extend(corners.map(|corner| t.constant(corner)));
        options.push(t.not(set.plain));
    }
    let mut seen = FxHashSet::default();
    options.retain(|&option| seen.insert(option));
    options
}

/// Puts lanes that share a pick of the source into one group.
fn group(t: &Terms, obligation: &Obligation) -> Vec<Group> {
    let of = Obligation { lanes: Vec::new(), ..obligation.clone() };
    let (mut groups, mut home): (Vec<Group>, FxHashMap<Term, usize>) = Default::default();
    for &(source, target) in &obligation.lanes {
        let picks = picks_of(t, [source]);
        let mut merged =
            Group { of: of.clone(), lanes: Vec::new(), picks: Vec::new(), witnesses: Vec::new() };
        for &pick in &picks {
            match home.get(&pick) {
                Some(&other) => {
                    merged.lanes.append(&mut groups[other].lanes);
                    merged.picks.append(&mut groups[other].picks);
                }
                None => merged.picks.push(pick),
            }
        }
        merged.lanes.push((source, target));
        home.extend(merged.picks.iter().map(|&pick| (pick, groups.len())));
        groups.push(merged);
    }
    groups.retain(|group| !group.lanes.is_empty());
    groups
}

fn first_witness(
    t: &Terms,
    encoding: &Encoding<'_>,
    group: &Group,
    by_address: &mut Substitution,
) -> Vec<Term> {
    let undefs = encoding.undefs();
    let theirs = picks_of(t, group.lanes.iter().map(|&(_, target)| target));
    let mut by_set: FxHashMap<SetId, Vec<Term>> = FxHashMap::default();
    theirs.iter().for_each(|&pick| by_set.entry(undefs.owner(pick).0).or_default().push(pick));
    let ours: FxHashSet<Term> = group.picks.iter().copied().collect();
    let witness = |&pick: &Term| {
        let id = undefs.owner(pick).0;
        let set = undefs.set(id);
        if let Some(same_set) = by_set.get_mut(&id) {
            let spare = same_set.iter().position(|other| !ours.contains(other));
            return match (same_set.contains(&pick), spare) {
                (true, _) => pick,
                (false, Some(at)) if same_set.len() > 1 => same_set.remove(at),
                _ => same_set[same_set.len() - 1],
            };
        }
        let moved = by_address.apply(t, pick);
        let like_target = group.lanes.iter().find(|(source, target)| {
            t.width(pick).is_multiple_of(t.width(target.bits))
                && t.variables(&[source.bits], PICK).contains(&pick)
        });
        match like_target.filter(|_| set.origin == Origin::Literal) {
            Some((_, target)) => t.repeat(target.bits, t.width(pick) / t.width(target.bits)),
            None if moved != pick => moved,
            None => set.plain,
        }
    };
    group.picks.iter().map(witness).collect()
}

/// A term for `unknown` that makes `term` equal to `wanted`, where each step can be undone.
fn solve(t: &Terms, term: Term, unknown: Term, wanted: Term) -> Option<Term> {
    if term == unknown {
        return Some(wanted);
    }
    let operands = t.operands(term);
    let has = |&operand: &Term| t.marks(operand) & SOURCE_PICK != 0;
    let at = operands.iter().rposition(has)?;
    let others =
        || operands.iter().enumerate().filter(|&(position, _)| position != at).map(|(_, &operand)| operand);
    let inner = t.width(operands[at]);
    let wanted = match t.op(term) {
        Op::Ite | Op::Blend if at > 0 => wanted,
        Op::Not => t.not(wanted),
        Op::Neg => t.neg(wanted),
        Op::Add => others().fold(wanted, |rest, operand| t.sub(rest, operand)),
        Op::Xor => others().fold(wanted, |rest, operand| t.xor(rest, operand)),
        Op::Mul => others().fold(wanted, |rest, operand| t.sdiv(rest, operand)),
        Op::Eq => t.xor(others().next()?, t.zext(t.not(wanted), inner)),
        Op::Extract { low } => t.shl(t.zext(wanted, inner), t.int(inner, low.into())),
        Op::Concat => t.extract(wanted, operands[..at].iter().map(|&operand| t.width(operand)).sum(), inner),
        _ => t.sresize(wanted, inner),
    };
    solve(t, operands[at], unknown, wanted).filter(|&solution| t.marks(solution) & SOURCE_PICK == 0)
}
