//! Tells of control flow: the blocks that each side runs, and where the two sides part.

use refines_check::Side;
use refines_check::counterexample::Point;
use refines_ir::{Instruction, Op};
use rustc_hash::FxHashMap;

use super::replay::Replay;
use super::story::Story;
use super::text::result_name;

/// How many blocks are named at each end of a long path.
const PATH_ENDS: usize = 4;

/// A run of up to so many steps, without a loop, is easy to follow without being told where to look.
const SHORT_RUN: usize = 12;

impl Story<'_, '_> {
    /// Lists the blocks that each side runs.
    pub fn tell_paths(&mut self) {
        let replay = self.replay;
        let [source, target] =
            [Side::Source, Side::Target].map(|side| replay.path_text(side, self.end(side)));
        if let Some(path) = source.as_ref().filter(|_| source == target) {
            return self.note("path", format!("both run {path}"));
        }
        for (side, path) in [(Side::Source, source), (Side::Target, target)] {
            path.into_iter().for_each(|path| self.note("path", format!("{} runs {path}", replay.name(side))));
        }
    }

    /// Marks the first step at which the target gives a value, or takes a branch, other than the source's
    /// step of the same name does in the same turn.
    pub fn tell_parting(&mut self) {
        let replay = self.replay;
        let steps = 0..self.end(Side::Target) + 1;
        if steps.len() <= SHORT_RUN
            && steps.clone().all(|step| replay.step(Side::Target, step).iteration == 0)
        {
            return;
        }
        let namesakes = replay.namesakes();
        let parting = steps.filter(|&step| replay.target.is_own(step)).find_map(|step| {
            let instruction = replay.step(Side::Target, step).instruction;
            let turn = replay.target.executions(instruction).partition_point(|&earlier| earlier < step);
            let ours = *replay.source.executions(namesakes.get(&instruction.span)?).get(turn)?;
            Some((step, replay.parting_text(ours, step)?))
        });
        if let Some((step, text)) = parting.filter(|&(step, _)| !self.is_labelled(Side::Target, step)) {
            self.label_step(Side::Target, step, format!("the two sides part: {text}"));
        }
    }
}

impl<'a> Replay<'a> {
    /// The blocks that a side runs up to a step, in the order of their first visits, if it has a choice.
    fn path_text(&self, side: Side, last: usize) -> Option<String> {
        let (trace, body) = (self.run(side), self.run(side).body());
        let mut visited: Vec<(usize, String)> = Vec::new();
        for block in body.blocks.values() {
            let visits = trace.executions(&block.instructions[0]);
            match visits.partition_point(|&step| step <= last) {
                0 => {}
                1 => visited.push((visits[0], format!("%{}", block.name))),
                count => visited.push((visits[0], format!("%{} ({count} times)", block.name))),
            }
        }
        visited.sort();
        let mut names: Vec<String> = visited.into_iter().map(|(_, name)| name).collect();
        if names.len() > 2 * PATH_ENDS + 1 {
            names.splice(PATH_ENDS..names.len() - PATH_ENDS, ["…".to_owned()]);
        }
        (names.len() > 1).then(|| names.join(" → "))
    }

    /// For the target's instructions, by where they are written, the source's of the same name and type.
    /// A terminator goes by the name of its block. Numbers count as names only if they cannot have shifted.
    fn namesakes(&self) -> FxHashMap<refines_ir::Span, &'a Instruction> {
        let keeps_numbers = self.source.body().values.len() == self.target.body().values.len();
        let named = |side| {
            let body = self.run(side).body();
            let values = body.instructions().filter_map(|it| Some((&body.values[it.result?].name, it)));
            let all = values.chain(body.blocks.values().map(|block| (&block.name, block.terminator())));
            all.filter(move |(name, _)| keeps_numbers || name.parse::<u32>().is_err())
        };
        let in_source: FxHashMap<_, _> = named(Side::Source).collect();
        let pairs = named(Side::Target).filter_map(|(name, theirs)| Some((theirs, *in_source.get(name)?)));
        pairs
            .filter(|(theirs, ours)| theirs.ty == ours.ty)
            .map(|(theirs, ours)| (theirs.span, ours))
            .collect()
    }

    /// How a step of the target differs from one of the source, if it does.
    fn parting_text(&self, ours: usize, theirs: usize) -> Option<String> {
        let (source, target) = (self.step(Side::Source, ours), self.step(Side::Target, theirs));
        let name = self.name(Side::Source);
        if matches!(target.instruction.op, Op::CondBr { .. } | Op::Switch { .. }) {
            let [from, to] = [self.destination(Side::Source, ours)?, self.destination(Side::Target, theirs)?];
            let blocks = &self.target.body().blocks;
            let could_follow =
                target.instruction.successors().iter().any(|&block| blocks[block].name == from);
            return (from != to && could_follow).then(|| format!("goes to %{to}, and {name} to %{from}"));
        }
        // Locals that only one side has are different objects, and mean no harm.
        let differs = source.values.result.iter().zip(&target.values.result).any(|(a, b)| {
            let same_object = a.object.as_ref().zip(b.object.as_ref()).is_none_or(|(a, b)| a == b);
            same_object && !a.is_poison && (b.is_poison || a.bits != b.bits)
        });
        let value = result_name(target).filter(|_| differs)?;
        let [from, to] =
            [source, target].map(|it| self.value_text(&value, &it.instruction.ty, &it.values.result));
        let operands = self.operands_text(&Point::new(Side::Target, theirs), None);
        let operands = operands.filter(|_| !matches!(target.instruction.op, Op::Phi { .. }));
        Some(format!(
            "{}{value} is {to} here and {from} in {name}",
            operands.map_or(String::new(), |it| it + ", so ")
        ))
    }

    /// The name of the block that a terminator goes to.
    fn destination(&self, side: Side, step: usize) -> Option<&'a str> {
        let trace = self.run(side);
        let next = Some(step + 1).filter(|&next| next <= trace.last())?;
        trace.is_own(next).then(|| trace.body().blocks[self.step(side, next).block].name.as_str())
    }
}
