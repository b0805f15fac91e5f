//! Relates a function to one whose loops are vectorised, one segment at a time.
//!
//! The target is cut at its entry, at each loop header and at each event, which is any instruction that does more
//! than compute, load or store. Each cut has a partner in the source. A segment leads from one cut to the next
//! ones, and has no cycle. If from related states each segment of the target ends as the source's does, in related
//! states, then the target refines the source. A segment from the header of a wide loop stands for as many passes of
//! the source as it has lanes.
//!
//! Memory is related at every cut, and has no contents here: a segment must make the source's accesses, in an
//! order that keeps each dependence. So the cost grows with the number of lanes, and not with its square.
//!
//! | Module | Holds |
//! |---|---|
//! | [`screen`] | The pairs that the method takes, and when two events are the same |
//! | [`code`], [`recurrences`] | What the text of one function tells |
//! | [`machine`] | Choices, facts and questions |
//! | [`values`], [`extremes`], [`folds`], [`accesses`], [`walk`] | The execution of a segment |
//! | [`order`], [`scopes`] | What must hold of its accesses |
//! | [`foresight`] | What follows from the passes that the source is sure to make |
//! | [`wide`], [`limits`], [`claims`], [`cuts`] | The relations at a cut |
//! | [`slices`], [`span`] | Scalable vectors and loops, for every `vscale` at once |
//! | [`hoisted`], [`tiles`] | The stores of a loop that become a `memset` or a `memcpy` before it |

mod accesses;
mod claims;
mod code;
mod cuts;
mod extremes;
mod folds;
mod foresight;
mod hoisted;
mod limits;
mod machine;
mod order;
mod recurrences;
mod scopes;
mod screen;
mod slices;
mod span;
mod tiles;
mod values;
mod walk;
mod wide;

use refines_semantics::model::{Definition, Run};
use refines_term::Terms;

use crate::config::{Config, Prover};
use crate::encoding::{Encoding, Error, on};
use crate::gate;
use crate::promises::require_ranges_kept;
use crate::side::Side;
use crate::state::Pair;
use code::Code;
use machine::SegmentMachine;

pub use hoisted::has_hoisted_writes;
pub use screen::has_wide_loop;
pub use slices::has_slices;

/// How often the proof starts again without a claim that a later segment broke.
const MAX_RESTARTS: usize = 6;

/// The obligations that are left of a proof by segments, once the prover has confirmed all that it can.
pub fn encode_segments<'m>(
    t: &'m Terms,
    source: Definition<'m>,
    target: Definition<'m>,
    config: &Config,
    prover: &mut dyn Prover,
) -> Result<Encoding<'m>, Error> {
    // An argument here is defined or wholly undef, and the input of a region may be any set.
    if config.is_region {
        return Err(Error::Plan("a region has no segments"));
    }
    let mut world = gate::open(t, source, target, config)?;
    if !world.unchecked.is_empty() {
        return Err(Error::Plan("the target changes what no rule checks"));
    }
    let mut codes = [Code::new(source, Side::Source), Code::new(target, Side::Target)];
    hoisted::guess(&mut codes);
    screen::screen(&codes).map_err(Error::Plan)?;
    let mut rejected = cuts::Rejected::default();
    for _ in 0..=MAX_RESTARTS {
        let mut m = SegmentMachine::new(t, world, &codes, config, prover).map_err(on(Side::Source))?;
        let Some(relations) = cuts::relate(&mut m, &mut rejected).map_err(on(Side::Target))? else {
            world = gate::open(t, source, target, config)?;
            continue;
        };
        if m.slices.is_some() && m.execution.world.uses_vscale {
            return Err(Error::Plan("a size depends on vscale"));
        }
        let (arguments, mut world) = (m.arguments, m.execution.world);
        require_ranges_kept(&mut world, [source, target], m.ranges);
        let mut pair = Pair::new(t, source, target, config);
        pair.cuts.relations = relations;
        m.open.into_iter().for_each(|obligation| pair.require(obligation));
        return Ok(Encoding { arguments, source: Run::default(), target: Run::default(), world, pair });
    }
    Err(Error::Plan("no relation holds at some cut"))
}
