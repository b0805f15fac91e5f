//! What the target promises of the copies of its arguments.

use refines_ir::{Attributes, CaptureComponents, Keyword, Span};
use refines_semantics::machine::Context;
use refines_semantics::model::{Approximation, Ghost, access_through};
use refines_semantics::value::{Lane, Provenance};
use refines_term::Term;

use crate::machine::PairMachine;
use crate::obligation::{Mismatch, Obligation};
use crate::side::Side;

/// The parts of a pointer that a parameter's attributes let be captured: at all, and by the result.
fn capturable(attributes: &Attributes) -> (CaptureComponents, CaptureComponents) {
    let all = CaptureComponents::ADDRESS | CaptureComponents::PROVENANCE;
    attributes.captures().map_or((all, all), |captures| (captures.other, captures.other | captures.ret))
}

/// Notes that the target looks at an address, which `captures` that only it has may bar.
pub fn note_observed_argument(m: &mut PairMachine<'_, '_>, of: Provenance) {
    for (position, (other, _), _) in narrowed_captures(m) {
        if !other.intersects(CaptureComponents::ADDRESS) {
            doubt_capture(m, of.is_based_on(m.terms(), position));
        }
    }
}

/// The UB of the target capturing an argument, which only it says that it does not.
pub fn check_captures(m: &mut PairMachine<'_, '_>, result: &[Lane]) {
    let t = m.terms();
    for (position, (other, ret), span) in narrowed_captures(m) {
        let (before_other, before_ret) = capturable(&m.pair.source.function.params[position].attributes);
        let returned =
            t.any(result.iter().filter_map(|lane| lane.provenance).map(|of| of.is_based_on(t, position)));
        let captured = m.execution.state.ghost(Ghost::Captured(position));
        for (when, allowed, before) in [(captured, other, before_other), (returned, ret, before_ret)] {
            if allowed.is_empty() && !before.is_empty() {
                m.at(span, |m| m.undefined_when(when, "the argument is captured"));
            } else if !allowed.contains(before) {
                doubt_capture(m, when);
            }
        }
    }
    // What the environment does through a captured pointer is not followed.
    for position in if m.side == Side::Target { m.execution.promises.watched().collect() } else { Vec::new() }
    {
        let [before, after] =
            [m.pair.source, m.pair.target].map(|side| &side.function.params[position].attributes);
        let adds = |keyword| after.has(keyword) && !before.has(keyword);
        if !access_through(after).contains(access_through(before))
            || adds(Keyword::NoFree)
            || adds(Keyword::NoAlias)
        {
            doubt_capture(m, m.execution.state.ghost(Ghost::Captured(position)));
        }
    }
}

/// The arguments of which the target, if this is it, lets less be captured than the source.
fn narrowed_captures(m: &PairMachine<'_, '_>) -> Vec<(usize, (CaptureComponents, CaptureComponents), Span)> {
    let narrowed = |position: usize| {
        let [before, after] = [m.pair.source, m.pair.target].map(|side| &side.function.params[position]);
        let (was, is) = (capturable(&before.attributes), capturable(&after.attributes));
        (!is.0.contains(was.0) || !is.1.contains(was.1)).then_some((position, is, after.span))
    };
    m.execution.promises.watched().filter(|_| m.side == Side::Target).filter_map(narrowed).collect()
}

fn doubt_capture(m: &mut PairMachine<'_, '_>, when: Term) {
    let obligation =
        m.obligation(Mismatch::Claim("restricts an argument that it may capture".to_owned()), when);
    let doubt = Some(Approximation::CopiesOfRestrictedArgument);
    m.require(Obligation { doubt, ..obligation });
}
