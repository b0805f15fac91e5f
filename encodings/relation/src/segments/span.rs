//! The passes of the source that one of a scalable loop stands for: a *span*, whose length is unknown.
//!
//! The target's counter numbers the source's passes, and none of those before the last can leave the loop
//! ([`foresight`](super::foresight)). So from the pass that the counter names, the source makes as many as the counter
//! then moves on by, or all that are left if those are fewer. Its affine phis are known in each, and the others are
//! unknown. The span is no longer than a few vectors, its *parts*. Of each part, the pass is executed that goes with the
//! [slice](super::slices) in hand, so every pass is executed for just one index. The last pass of the span is executed
//! once more, without its accesses, to see where the source goes.

use refines_semantics::machine::Context;
use refines_semantics::model::{Error, Result};
use refines_term::Term;

use super::code::Point;
use super::machine::SegmentMachine;
use super::slices::{POSITION_BITS, Slices};
use super::values::Env;
use super::walk::{Edge, Walk};
use super::wide::Wide;

/// Executes the source from the phis in `env`, while the target's counter moves on by `length`.
pub fn execute<'m>(
    m: &mut SegmentMachine<'_, 'm>,
    (wide, slices): (&Wide<'_, 'm>, Slices),
    env: &Env,
    [counter, length]: [Term; 2],
) -> Result<Vec<(Point, Edge)>> {
    let (t, nothing, outline) = (m.terms(), Env::new(), wide.outlines[0]);
    let (course, guesses, width) = (wide.course(&nothing), wide.last_passes(m, &nothing)?, t.width(counter));
    course.foresee_first(m, Term::TRUE)?;
    let last = course.foresee_last(m, Term::TRUE, &guesses)?.filter(|&last| t.width(last) <= width);
    let Some(last) = last.filter(|_| width >= POSITION_BITS) else {
        return Err(Error::Declined("the passes of the source cannot be counted"));
    };
    if !course.is_in_pass(m, env, counter)? {
        return Err(Error::Declined("the target's counter does not number the passes of the source"));
    }
    let (last, one, parts) = (t.zext(last, width), t.int(width, 1), wide.passes / slices.per_unit);
    m.segment.last_of_source = Some(last);
    let room = t.zext(slices.scaled(t, wide.passes), width);
    for is_wrong in [t.ugt(counter, last), t.is_zero(length), t.ugt(length, room)] {
        if !m.never_by_control(is_wrong) && !m.never(is_wrong, &[]) {
            return Err(Error::Declined("a pass of the target is no span of the source"));
        }
        m.deny_control(is_wrong);
    }
    let left = t.sub(last, counter);
    let is_short = t.ugt(t.sub(length, one), left);
    let length = if m.never_by_control(is_short) {
        m.deny_control(is_short);
        length
    } else {
        t.ite(is_short, t.add(left, one), length)
    };
    course.foresee(m, Term::TRUE, counter)?;

    m.segment.passes = parts;
    for part in 0..parts {
        let offset = t.zext(t.add(slices.scaled(t, part * slices.per_unit), slices.index), width);
        let path = Vec::from_iter((length != room).then(|| t.ult(offset, length)));
        let env = course.state(m, None, t.add(counter, offset))?;
        (m.segment.pass, m.segment.is_in_span) = (Some(part), true);
        m.segment.turn += 1;
        Walk::default().pass(m, outline, Edge { path, env })?;
    }
    (m.segment.pass, m.segment.is_in_span) = (None, false);

    let (mut walk, made) = (Walk::default(), m.segment.accesses[0].len());
    let env = course.state(m, None, t.sub(t.add(counter, length), one))?;
    let (back, facts) = m.aside(|m| walk.pass(m, outline, Edge { path: Vec::new(), env }))?;
    m.segment.accesses[0].truncate(made);
    facts.into_iter().for_each(|fact| m.deny(t.not(fact)));
    back.into_iter().for_each(|edge| walk.arrive(outline.header, edge));
    walk.finish(m)
}
