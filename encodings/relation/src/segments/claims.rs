//! What is claimed of the two states at a cut, beside that the target's memory refines the source's.
//!
//! A root of the source takes a value of the target that refines it, which leaves the source fewer behaviours. One
//! without such a value is unknown.

use std::collections::BTreeMap;

use refines_ir::{BlockId, ValueId};
use refines_semantics::machine::Context;
use refines_semantics::model::Result;
use refines_semantics::value::{Lane, scalar};
use refines_term::Term;
use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{Code, Point};
use super::folds;
use super::limits::Bound;
use super::machine::SegmentMachine;
use super::values::{Env, is_undefined, root, unknown, value};
use super::wide::{Relation, Wide};
use crate::side::Side;

/// How many of the target's values are tried for one of the source.
const MAX_CANDIDATES: usize = 3;

/// One claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Claim {
    /// A root of the target is neither poison nor undef.
    Defined(ValueId),
    /// A root of the source is refined by a value of the target.
    Partner(ValueId, ValueId),
    /// The phi of the target's wide loop with that index is what its progress tells.
    Expected(usize),
    Bound(Bound),
    /// The source's phi with the first index has the relation with the second.
    Related(usize, usize),
    /// The two loops are as far from their limits as each other.
    EndsTogether,
}

/// The claims that have failed, each with its cut in the target.
pub type Rejected = FxHashSet<(Point, Claim)>;

/// Whether the proof can go on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Holds,
    Broken,
}

/// The end of a segment on both sides.
pub struct Arrival {
    pub points: [Point; 2],
    pub guards: [Term; 2],
    pub envs: [Env; 2],
    /// How far the target has got in a wide loop.
    pub progress: Term,
}

/// The claims at one cut. Each may rest on those before it.
#[derive(Clone, Default)]
pub struct Claims(Vec<Claim>);

impl Claims {
    /// Starts a segment in any state of which the claims hold. Gives the phis of the headers, and the progress
    /// of a wide loop after its pass.
    pub fn assume<'m>(
        &self,
        m: &mut SegmentMachine<'_, 'm>,
        wide: Option<&Wide<'_, 'm>>,
    ) -> Result<([Env; 2], Option<Term>)> {
        let (t, codes, start) = (m.terms(), m.codes, m.segment.start);
        let results = [0, 1].map(|side| codes[side].event_at(start[side]).and_then(|event| event.result));
        m.segment.partners.extend(results[0].zip(results[1]));
        for &claim in &self.0 {
            match claim {
                Claim::Partner(ours, theirs) => _ = m.segment.partners.insert(ours, theirs),
                Claim::Defined(id) => {
                    let lane = root(m, id)?[0];
                    let lane = Lane { poison: Term::FALSE, ..m.plain_lane(lane) };
                    m.segment.outer[1].insert(id, scalar(lane));
                }
                _ => {}
            }
        }
        let mut envs = [Env::new(), Env::new()];
        for (at, side) in [(1, Side::Target), (0, Side::Source)] {
            let Point::Header(header) = start[at] else { continue };
            for (id, phi) in codes[at].phis(header) {
                let found = match (wide, side) {
                    (Some(_), Side::Source) => unknown(m, &phi.ty)?,
                    _ => m.on(side, |m| value(m, &Env::new(), id))?,
                };
                envs[at].insert(id, found);
            }
        }
        let Some(wide) = wide else { return Ok((envs, None)) };
        let progress = wide.any_progress(m)?;
        for &claim in &self.0 {
            match claim {
                Claim::Expected(index) => {
                    let expected = wide.expected(m, &Env::new(), index, progress)?;
                    envs[1].extend(expected.map(|value| (wide.phis[1][index].phi, value)));
                }
                Claim::Bound(bound) => {
                    wide.bound(m, &envs[1], bound)?.into_iter().for_each(|it| m.deny(t.not(it)))
                }
                Claim::Related(index, option) => {
                    let found = wide.first_value(
                        m,
                        &envs[1],
                        (index, &wide.relations(codes, index)[option]),
                        progress,
                    )?;
                    envs[0].insert(wide.phis[0][index].phi, found);
                }
                Claim::EndsTogether => {
                    wide.ends_together(m, [&envs[0], &envs[1]])?.into_iter().for_each(|it| m.deny(t.not(it)))
                }
                Claim::Defined(_) | Claim::Partner(..) => {}
            }
        }
        let later = wide.later(m, &envs[1], progress)?;
        Ok((envs, Some(later)))
    }

    /// The likeliest claims that hold at the first arrival.
    pub fn guess<'m>(
        m: &mut SegmentMachine<'_, 'm>,
        mut arrival: Arrival,
        wide: Option<&Wide<'_, 'm>>,
        live: &FxHashMap<ValueId, FxHashSet<BlockId>>,
        rejected: &Rejected,
    ) -> Result<Self> {
        let (codes, points) = (m.codes, arrival.points);
        // Of each list of options, the first that holds is taken.
        let mut options: Vec<Vec<Claim>> = Vec::new();
        options
            .extend(wide.iter().flat_map(|wide| wide.inputs(&codes[1])).map(|id| vec![Claim::Defined(id)]));
        let (block, result) =
            (codes[0].block_at(points[0]), codes[0].event_at(points[0]).and_then(|it| it.result));
        let roots: BTreeMap<ValueId, _> = live.iter().map(|(&id, blocks)| (id, blocks)).collect();
        for (id, blocks) in roots {
            let is_wide_phi = wide.is_some() && codes[0].block_of(id) == block;
            if blocks.contains(&block)
                && codes[0].is_available(id, points[0])
                && Some(id) != result
                && !is_wide_phi
            {
                let found = candidates(m, &arrival, id, wide.is_some())?;
                options.push(found.into_iter().map(|theirs| Claim::Partner(id, theirs)).collect());
            }
        }
        if let Some(wide) = wide {
            options.extend((0..wide.phis[1].len()).map(|index| vec![Claim::Expected(index)]));
            options.extend(Bound::ALL.map(|bound| vec![Claim::Bound(bound)]));
            for index in 0..wide.phis[0].len() {
                options.push(
                    (0..wide.relations(codes, index).len()).map(|it| Claim::Related(index, it)).collect(),
                );
            }
            options.push(vec![Claim::EndsTogether]);
        }
        let mut claims = Vec::new();
        for options in options {
            for claim in options.into_iter().filter(|&claim| !rejected.contains(&(points[1], claim))) {
                // A counter that is tested after its step may wrap unless it is before its limit.
                let is_hopeless = claim == Claim::Bound(Bound::AfterStart)
                    && wide.is_some_and(Wide::stays_off_limit)
                    && !claims.contains(&Claim::Bound(Bound::BeforeLimit));
                if !is_hopeless && holds(m, &mut arrival, wide, claim)? {
                    claims.push(claim);
                    break;
                }
            }
        }
        Ok(Self(claims))
    }

    /// Checks them at a later arrival. One that no segment has used yet, and that no other rests on, is just dropped.
    pub fn confirm<'m>(
        &mut self,
        m: &mut SegmentMachine<'_, 'm>,
        mut arrival: Arrival,
        wide: Option<&Wide<'_, 'm>>,
        are_used: bool,
        rejected: &mut Rejected,
    ) -> Result<Verdict> {
        for claim in self.0.clone() {
            if !self.imply(claim, wide) && !holds(m, &mut arrival, wide, claim)? {
                rejected.insert((arrival.points[1], claim));
                if are_used || !matches!(claim, Claim::Bound(_) | Claim::Defined(_) | Claim::EndsTogether) {
                    return Ok(Verdict::Broken);
                }
                self.0.retain(|&other| other != claim);
            }
        }
        Ok(Verdict::Holds)
    }

    /// Whether a claim follows from those before it: a multiple of the step that is not zero is a whole step.
    fn imply(&self, claim: Claim, wide: Option<&Wide<'_, '_>>) -> bool {
        claim == Claim::Bound(Bound::LeavesStep)
            && wide.is_some_and(Wide::stays_off_limit)
            && [Bound::BeforeLimit, Bound::Divides].iter().all(|&it| self.0.contains(&Claim::Bound(it)))
    }

    /// Those about the phis of a loop, in the user's names.
    pub fn describe(
        &self,
        codes: &[Code<'_>; 2],
        points: [Point; 2],
        wide: Option<&Wide<'_, '_>>,
    ) -> Vec<String> {
        let name = |side: usize, id| &codes[side].body.values[id].name;
        let describe = |&claim: &Claim| match claim {
            Claim::Partner(ours, theirs) if points[0] == Point::Header(codes[0].block_of(ours)) => {
                Some(format!("source %{} is target %{}", name(0, ours), name(1, theirs)))
            }
            Claim::Related(index, option) => {
                wide.map(|it| it.describe(codes, index, &it.relations(codes, index)[option]))
            }
            _ => None,
        };
        self.0.iter().filter_map(describe).collect()
    }
}

/// The target's values that a root of the source may be, the likeliest first.
fn candidates(
    m: &mut SegmentMachine<'_, '_>,
    arrival: &Arrival,
    id: ValueId,
    is_wide: bool,
) -> Result<Vec<ValueId>> {
    let ([source, target], point) = (m.codes, arrival.points[1]);
    let (defined, result) = (&source.body.values[id], target.event_at(point).and_then(|it| it.result));
    let is_at_header = |other| point == Point::Header(target.block_of(other));
    let is_offered = |&other: &ValueId| {
        target.is_available(other, point)
            && Some(other) != result
            && target.body.values[other].ty == defined.ty
            && !(is_wide && is_at_header(other))
    };
    let inherited = m.segment.partners.get(&id).copied().filter(is_offered);
    if inherited.is_some() && !arrival.envs[0].contains_key(&id) {
        return Ok(inherited.into_iter().collect());
    }
    let ours = value(m, &arrival.envs[0], id)?;
    let is_header_phi = arrival.points[0] == Point::Header(source.block_of(id));
    // A pass puts the phis that it adds before the others.
    let place = |code: &Code<'_>, id| {
        let phis: Vec<ValueId> = code.phis(code.block_of(id)).map(|(phi, _)| phi).collect();
        phis.iter().rev().position(|&phi| phi == id)
    };
    let mut ranked = Vec::new();
    for (other, theirs) in arrival.envs[1].iter().filter(|(other, _)| is_offered(other)) {
        let bits = ours.first().zip(theirs.first()).map(|(a, b)| [a, b].map(|lane| m.plain(lane.bits)));
        let is_namesake =
            defined.name == target.body.values[*other].name && defined.name.parse::<u64>().is_err();
        let (is_equal, is_phi) = (ours == *theirs, place(target, *other).is_some());
        if is_phi || is_equal || bits.is_some_and(|[a, b]| m.prover.may_equal(a, b)) {
            let is_in_place = is_phi && place(source, id) == place(target, *other);
            let rank =
                (is_header_phi == is_at_header(*other), is_namesake, is_header_phi && is_in_place, is_equal);
            ranked.push((std::cmp::Reverse((rank, is_in_place, is_phi)), *other));
        }
    }
    ranked.sort_unstable();
    Ok(ranked.into_iter().map(|(_, other)| other).take(MAX_CANDIDATES).collect())
}

/// Whether a claim holds at an arrival. What it makes of a phi then takes the phi's place.
fn holds<'m>(
    m: &mut SegmentMachine<'_, 'm>,
    arrival: &mut Arrival,
    wide: Option<&Wide<'_, 'm>>,
    claim: Claim,
) -> Result<bool> {
    let (t, Arrival { guards: [_, guard], envs: [ours, theirs], progress, .. }) = (m.terms(), arrival);
    m.check_time()?;
    let last = [0, m.segment.passes - 1];
    let refines = |m: &mut SegmentMachine<'_, 'm>, ours: &[Lane], theirs: &[Lane]| {
        ours.iter().zip(theirs).all(|(&a, &b)| {
            let differs = t.and(*guard, m.mismatch(a, b));
            a == b || m.never_by_control(differs) || m.never_at_all(differs, &last)
        })
    };
    Ok(match (claim, wide) {
        (Claim::Defined(id), _) => {
            let lane = m.on(Side::Target, |m| value(m, theirs, id))?[0];
            let is_undefined = is_undefined(m, lane);
            m.never(t.and(*guard, is_undefined), &last)
        }
        (Claim::Partner(a, b), _) => {
            let is_kept =
                m.segment.partners.get(&a) == Some(&b) && !ours.contains_key(&a) && !theirs.contains_key(&b);
            is_kept || {
                let (a, b) = (value(m, ours, a)?, m.on(Side::Target, |m| value(m, theirs, b))?);
                refines(m, &a, &b)
            }
        }
        (Claim::Expected(index), Some(wide)) => {
            let phi = wide.phis[1][index].phi;
            let expected =
                wide.expected(m, theirs, index, *progress)?.filter(|it| refines(m, it, &theirs[&phi]));
            expected.map(|value| theirs.insert(phi, value)).is_some()
        }
        (Claim::Bound(bound), Some(wide)) => wide.bound(m, theirs, bound)?.is_some_and(|holds| {
            let breaks = t.and(*guard, t.not(holds));
            m.never_by_control(breaks) || m.never(breaks, &last)
        }),
        (Claim::Related(index, option), Some(wide)) => {
            let (relation, phi) = (&wide.relations(m.codes, index)[option], wide.phis[0][index].phi);
            let actual = ours[&phi].clone();
            let offered = wide.offered(m, [ours, theirs], (index, relation), *progress)?;
            match relation {
                Relation::Fold(operator, _) => folds::is_refined(m, *guard, actual[0], *operator, &offered),
                _ => refines(m, &actual, &offered) && ours.insert(phi, offered).is_some(),
            }
        }
        (Claim::EndsTogether, Some(wide)) => wide
            .ends_together(m, [ours, theirs])?
            .map(|holds| t.and(*guard, t.not(holds)))
            .is_some_and(|breaks| m.never_by_control(breaks) || m.never(breaks, &last)),
        (_, None) => false,
    })
}
