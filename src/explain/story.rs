//! An explanation while it is being put together.

use refines_check::Side;
use refines_check::counterexample::{Bits, Point, Undef, encloses};
use refines_ir::{Op, Span};

use super::replay::Replay;
use crate::verdict::Suspect;
use crate::verdict::{Explanation, Fault, Label};

/// How many of the last branches count among the causes of a fault.
const BRANCHES_FOLLOWED: usize = 2;

/// What has been said of two runs so far.
pub(super) struct Story<'r, 'a> {
    pub replay: &'r Replay<'a>,
    /// The last step that matters, in the source and in the target.
    pub ends: [usize; 2],
    /// The steps whose values show the fault.
    pub seeds: Vec<Point>,
    /// The objects whose sizes matter.
    pub objects: Vec<Bits>,
    pub suspects: Vec<Suspect>,
    labels: Vec<Label>,
    notes: Vec<(&'static str, String)>,
}

impl<'r, 'a> Story<'r, 'a> {
    pub fn new(replay: &'r Replay<'a>) -> Self {
        let (seeds, objects, suspects, labels, notes) = Default::default();
        Self {
            replay,
            ends: [replay.source.last(), replay.target.last()],
            seeds,
            objects,
            suspects,
            labels,
            notes,
        }
    }

    /// The last step of one side that matters.
    pub fn end(&self, side: Side) -> usize {
        self.ends[usize::from(side == Side::Target)]
    }

    /// Remarks on a piece of the text. The first remark is the main one.
    pub fn label(&mut self, side: Side, span: Span, text: String) {
        match self.labels.iter_mut().find(|label| (label.side, label.span) == (side, span)) {
            Some(label) if label.text.contains(&text) => {}
            Some(label) => label.text += &format!("; {text}"),
            None => self.labels.push(Label { side, span, text }),
        }
    }

    /// Remarks on a piece of the text, for what one step does.
    pub fn label_within(&mut self, side: Side, step: usize, span: Span, text: String) {
        let when = match self.replay.step(side, step).iteration {
            0 => String::new(),
            iteration => format!("in iteration {iteration}, "),
        };
        let is_said =
            self.labels.iter().any(|it| (it.side, it.span) == (side, span) && it.text.contains(&when));
        self.label(side, span, if is_said { text } else { when + &text });
    }

    /// Remarks on a step's instruction.
    pub fn label_step(&mut self, side: Side, step: usize, text: String) {
        self.label_within(side, step, self.replay.step(side, step).instruction.span, text);
    }

    /// Whether some part of a step's instruction has a remark.
    pub fn is_labelled(&self, side: Side, step: usize) -> bool {
        let span = self.replay.step(side, step).instruction.span;
        self.labels.iter().any(|label| label.side == side && encloses(span, label.span))
    }

    /// Adds a line below the text.
    pub fn note(&mut self, heading: &'static str, text: String) {
        if !self.notes.iter().any(|note| note.1 == text && note.0 == heading) {
            self.notes.push((heading, text));
        }
    }

    /// The steps of one side that lead to the fault, the nearest first.
    pub fn causes(&self, side: Side) -> Vec<Point> {
        let replay = self.replay;
        let is_branch = |&step: &usize| {
            matches!(replay.step(side, step).instruction.op, Op::CondBr { .. } | Op::Switch { .. })
        };
        let branches = (0..self.end(side)).rev().filter(is_branch).take(BRANCHES_FOLLOWED);
        let seeds = self.seeds.iter().filter(|seed| seed.side == side).cloned();
        replay.slice(seeds.chain(branches.map(|step| Point::new(side, step))))
    }

    /// Says which settings the counterexample rests on.
    pub fn tell_settings(&mut self) {
        let replay = self.replay;
        if let Some(vscale) = replay.vscale {
            self.note("vscale", vscale.to_string());
        }
        for rule in &replay.release_rules {
            self.note("release", format!("{rule}; see --llvm-version"));
        }
    }

    pub fn finish(mut self, fault: Fault) -> Explanation {
        let (replay, mut inputs) = (self.replay, Vec::new());
        let body = replay.source.body();
        for (position, lanes) in replay.arguments.iter().enumerate().filter(|(_, it)| !it.is_empty()) {
            let argument = &body.values[body.argument(position)];
            let name = format!("%{}", argument.name);
            if lanes.iter().any(|scalar| scalar.is_poison || scalar.undef != Undef::No) {
                self.suspects.push(Suspect::Argument(position));
            }
            let value = replay.input_text(&name, &argument.ty, lanes);
            inputs.push((name, value));
        }
        let Self { labels, notes, suspects, .. } = self;
        Explanation { fault, labels, inputs, notes, hints: Vec::new(), suspects, vector: Default::default() }
    }
}
