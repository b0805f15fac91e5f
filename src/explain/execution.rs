//! Words for a counterexample that the interpreter found, and for the interpreter's values.

use refines_check::{Execution, Side};
use refines_interpret::{
    Difference, Draw, Event, Exit, Lane, Operation, Ordered, Outsider, Place, Provenance, Remark, Route,
    Scalar, Sight, State, Stop, signed, to_f64,
};
use refines_ir::{FloatKind, Module, Span};

use crate::verdict::{Explanation, Fault, Label};

const SIDES: [Side; 2] = [Side::Source, Side::Target];

/// How many stretches of memory are listed, how many values of each, and how many answers of callees.
const MAX_STRETCHES: usize = 8;
const MAX_VALUES: usize = 12;

/// How much of a line of output is quoted.
const MAX_OUTPUT: usize = 100;

struct Teller<'e, 'm> {
    execution: &'e Execution<'m>,
    names: [String; 2],
    labels: Vec<Label>,
}

pub(super) fn describe(execution: &Execution<'_>) -> (String, Explanation) {
    let [source, target] = execution.sides.map(|side| &side.function.name);
    let names = if source == target {
        ["the source".to_owned(), "the target".to_owned()]
    } else {
        [format!("@{source}"), format!("@{target}")]
    };
    let mut teller = Teller { execution, names, labels: Vec::new() };
    let (fault, headline) = teller.fault();
    for remark in &execution.runs[1].remarks {
        teller.label(1, remark.span, remark.text.to_owned());
    }
    let mut notes = teller.memory();
    notes.extend(teller.answers());
    let exits = execution.runs[0].events.iter().zip(1..).filter_map(|(event, call)| {
        let how = if event.exit? == Exit::Halt {
            "never returns"
        } else {
            "throws an exception that no typed clause catches"
        };
        Some(("calls", format!("in call {call}, {} {how}", callee(event))))
    });
    notes.extend(exits);
    if matches!(execution.runs[0].stop, Stop::Endless) {
        notes.push(("loop", format!("{} never ends: each pass leads to another", teller.names[0])));
    }
    let ([ours, theirs], [a, b]) = (&teller.names, execution.runs.each_ref().map(|run| run.steps));
    notes.push(("run", format!("found by running both: {ours} takes {a} steps, and {theirs} {b}")));
    let is_scalable = |it: &refines_check::Definition<'_>| {
        it.function.body.iter().flat_map(|body| body.values.values()).any(|value| value.ty.is_scalable())
    };
    notes.extend(execution.sides.iter().any(is_scalable).then(|| ("vscale", execution.vscale.to_string())));
    let inputs = teller.arguments();
    (
        headline,
        Explanation {
            fault,
            labels: teller.labels,
            inputs,
            notes,
            hints: Vec::new(),
            suspects: Vec::new(),
            vector: Default::default(),
        },
    )
}

/// An empty span stands for the rest of its line.
pub(crate) fn widen(module: &Module, span: Span) -> Span {
    let line = module.text()[span.start as usize..].lines().next().unwrap_or_default();
    if span.start == span.end {
        Span { end: span.start + line.trim_end().len() as u32, ..span }
    } else {
        span
    }
}

/// A value whose pointers are shown by their addresses.
pub(crate) fn value_text(scalars: &[Scalar], lanes: &[Lane]) -> String {
    together(scalars.iter().zip(lanes).map(|(&scalar, &lane)| lane_text(scalar, lane)).collect())
}

fn together(lanes: Vec<String>) -> String {
    if lanes.len() == 1 { lanes.concat() } else { format!("<{}>", lanes.join(", ")) }
}

fn type_text(scalar: Scalar) -> String {
    match scalar {
        Scalar::Int(width) => format!("i{width}"),
        Scalar::Float(kind) => kind.to_string(),
        Scalar::Pointer(_) => "ptr".to_owned(),
    }
}

fn lane_text(scalar: Scalar, lane: Lane) -> String {
    let bits = match scalar {
        Scalar::Int(1) => (lane.bits != 0).to_string(),
        Scalar::Int(width) => signed(lane.bits, width).to_string(),
        Scalar::Float(FloatKind::Float) => format!("{:?}", f32::from_bits(lane.bits as u32)),
        Scalar::Float(kind) => format!("{:?}", to_f64(kind, lane.bits)),
        Scalar::Pointer(_) if lane.bits == 0 => "null".to_owned(),
        Scalar::Pointer(_) => format!("{:#x}", lane.bits),
    };
    match lane.state {
        State::Defined => bits,
        State::Poison => "poison".to_owned(),
        State::Undef if lane.open.count_ones() == scalar.width() => "undef".to_owned(),
        State::Undef => format!("{bits} with the bits {:#x} undef", lane.open),
        State::Chosen | State::Doubtful => format!("{bits}, among other possible values"),
    }
}

impl Teller<'_, '_> {
    fn label(&mut self, side: usize, span: Span, text: String) {
        let span = widen(self.execution.sides[side].module, span);
        match self.labels.iter_mut().find(|label| (label.side, label.span) == (SIDES[side], span)) {
            Some(label) => label.text += &format!("; {text}"),
            None => self.labels.push(Label { side: SIDES[side], span, text }),
        }
    }

    fn fault(&mut self) -> (Fault, String) {
        let (runs, [ours, theirs]) = (&self.execution.runs, self.names.clone());
        match self.execution.difference {
            Difference::Undefined => {
                let Stop::Undefined(undefined) = &runs[1].stop else { unreachable!("the target has UB") };
                self.label(1, runs[1].at, undefined.why.clone());
                undefined
                    .history
                    .iter()
                    .for_each(|remark| self.label(1, remark.span, remark.text.to_owned()));
                (
                    Fault::Undefined,
                    format!("{theirs} has undefined behaviour where {ours} has none: {}", undefined.why),
                )
            }
            Difference::Result { lane, scalar, lanes } => {
                let (fault, [a, b]) =
                    self.values(scalar, lanes, runs.each_ref().map(|run| run.at), "returns");
                let is_one_of_many = matches!(&runs[0].stop, Stop::Returned(value) if value.len() > 1);
                let which = if is_one_of_many { format!(" in lane {lane}") } else { String::new() };
                (fault, format!("{theirs} returns {b}{which} where {ours} returns {a}"))
            }
            Difference::Argument { event, entry } => {
                let events = runs.each_ref().map(|run| &run.events[event]);
                let (position, scalar, _) = events[0].arguments[entry];
                let (_, [a, b]) = self.values(
                    scalar,
                    events.map(|it| it.arguments[entry].2),
                    events.map(|it| it.span),
                    "passes",
                );
                let callee = callee(events[0]);
                (
                    Fault::Event,
                    format!(
                        "in call {}, {theirs} passes {b} to {callee} as argument {} where {ours} passes {a}",
                        event + 1,
                        position + 1
                    ),
                )
            }
            Difference::Event(index) => {
                let [a, b] = self.doings(index);
                (Fault::Event, format!("after {index} matching calls, {theirs} {b} where {ours} {a}"))
            }
            Difference::Convention(index) => {
                self.doings(index);
                let callee = callee(&runs[0].events[index]);
                let call = index + 1;
                (
                    Fault::Event,
                    format!(
                        "in call {call}, {theirs} passes the arguments of {callee} by another convention than {ours}"
                    ),
                )
            }
            Difference::Sight(sight) => self.sight(sight),
            Difference::Volatile(accesses) => {
                let [a, b] = [0, 1].map(|side| {
                    let text =
                        accesses[side].map_or("no further volatile access".to_owned(), |it| self.ordered(it));
                    self.label(side, accesses[side].map_or(runs[side].at, |it| it.span), text.clone());
                    text
                });
                (Fault::Event, format!("{theirs} has {b} where {ours} has {a}"))
            }
            Difference::Weakened(operations) => {
                let [a, b] = operations.map(|it| self.ordered(it));
                self.label(1, operations[1].span, "orders less".to_owned());
                self.label(0, operations[0].span, "orders more".to_owned());
                (Fault::Event, format!("{theirs} has only {b} where {ours} has {a}"))
            }
            Difference::Ending => {
                let [a, b] = self.doings(usize::MAX);
                (Fault::Ending, format!("{theirs} {b} where {ours} {a}"))
            }
            Difference::Output => {
                let lines = runs
                    .each_ref()
                    .map(|run| Vec::from_iter(run.output.split_inclusive(|&byte| byte == b'\n')));
                let same = lines[0].iter().zip(&lines[1]).take_while(|(a, b)| a == b).count();
                let quote =
                    |line: &&[u8]| format!("\"{}\"", line[..line.len().min(MAX_OUTPUT)].escape_ascii());
                let [a, b] = lines.map(|lines| lines.get(same).map_or("nothing".to_owned(), quote));
                self.label(1, self.execution.sides[1].function.header_span, format!("prints {b}"));
                self.label(0, self.execution.sides[0].function.header_span, format!("prints {a}"));
                (
                    Fault::Event,
                    format!(
                        "in line {} of its output, {theirs} prints {b} where {ours} prints {a}",
                        same + 1
                    ),
                )
            }
            Difference::Memory { object, address, bytes } => {
                for side in [1, 0] {
                    let (span, text) = match runs[side].watched {
                        Some((span, Some((start, scalar, lane)))) => (
                            span,
                            format!(
                                "last stores {} at {}",
                                self.text(scalar, lane),
                                self.place(object, start)
                            ),
                        ),
                        Some((span, None)) => (span, "last writes that byte".to_owned()),
                        None => (runs[side].at, "returns without writing that byte".to_owned()),
                    };
                    self.label(side, span, text);
                }
                self.origin(bytes[1]);
                let [a, b] = bytes.map(|byte| {
                    if byte.is_defined() {
                        format!("{:#04x}", byte.bits)
                    } else {
                        lane_text(Scalar::Int(8), byte)
                    }
                });
                (
                    Fault::Memory,
                    format!(
                        "{theirs} leaves {b} in the byte at {} where {ours} leaves {a}",
                        self.place(object, address)
                    ),
                )
            }
        }
    }

    fn sight(&mut self, Sight { outsider, spans, route, offset, scalar, lanes }: Sight) -> (Fault, String) {
        let (who, given) = match outsider {
            Outsider::Callee(index) => {
                (format!("in call {}, {}", index + 1, callee(&self.execution.runs[0].events[index])), None)
            }
            Outsider::Thread => {
                ("another thread that acquires the store".to_owned(), Some("the stored pointer"))
            }
            Outsider::Caller => ("the caller".to_owned(), Some("the result")),
        };
        let pointer = match route {
            Route::Own { object, address } => self.place(object, address),
            Route::Given(position) => given.map_or(format!("its argument {}", position + 1), str::to_owned),
            Route::Kept { event, position } => format!("argument {} of call {}", position + 1, event + 1),
            Route::Found(_) => "the address that it loads".to_owned(),
        };
        let place = if offset == 0 { pointer } else { format!("offset {offset} from {pointer}") };
        let ([ours, theirs], ty) = (self.names.clone(), type_text(scalar));
        let (_, [a, b]) = self.values(scalar, lanes, spans, "shows");
        (Fault::Memory, format!("{who} finds {ty} {b} at {place} in {theirs}, and {a} in {ours}"))
    }

    /// Such as "a volatile store of 1 to @flag".
    fn ordered(&self, Ordered { operation, order, place, size, stored, .. }: Ordered) -> String {
        let mut words = Vec::from_iter(order.is_volatile.then_some("volatile"));
        words.extend(order.is_single_thread.then_some("single-thread"));
        words.extend(order.ordering.map(|ordering| ordering.name()));
        let place = place.map_or(String::new(), |(object, address)| self.place(object, address));
        let what = match (operation, stored) {
            (Operation::Fence, _) => "fence".to_owned(),
            (Operation::Load, _) => format!("load of {size} bytes from {place}"),
            (Operation::Store, Some((scalar, lane))) if scalar.size() as u64 == size => {
                format!("store of {} {} to {place}", type_text(scalar), self.text(scalar, lane))
            }
            (Operation::Store, _) => format!("store of {size} bytes to {place}"),
            (Operation::Update, _) => format!("update of {size} bytes at {place}"),
        };
        let words = words.join(" ");
        format!("{} {words} {what}", if words.starts_with(['a', 'u']) { "an" } else { "a" })
    }

    /// Marks where the two sides give their lanes.
    fn values(
        &mut self,
        scalar: Scalar,
        lanes: [Lane; 2],
        spans: [Span; 2],
        verb: &str,
    ) -> (Fault, [String; 2]) {
        let texts = lanes.map(|lane| self.text(scalar, lane));
        for side in [1, 0] {
            self.label(side, spans[side], format!("{verb} {}", texts[side]));
        }
        self.origin(lanes[1]);
        let fault = match lanes[1].state {
            State::Poison => Fault::Poison,
            State::Undef => Fault::Undef,
            _ => Fault::Value,
        };
        (fault, texts)
    }

    fn origin(&mut self, lane: Lane) {
        if let Some(remark) = Remark::origin_of(lane) {
            self.label(1, remark.span, remark.text.to_owned());
        }
    }

    /// Marks each side's event at `index`, or else its end.
    fn doings(&mut self, index: usize) -> [String; 2] {
        let doings = self.execution.runs.each_ref().map(|run| match (run.events.get(index), &run.stop) {
            (Some(event), _) => (event.span, format!("calls {}", callee(event))),
            (None, Stop::Returned(_)) => (run.at, "returns".to_owned()),
            (None, Stop::Exited(status)) => {
                (run.at, format!("exits with {}", lane_text(Scalar::Int(32), *status)))
            }
            (None, Stop::Unwound) => (run.at, "lets an exception out".to_owned()),
            (None, Stop::Endless) => (run.at, "loops for ever".to_owned()),
            (None, _) => (run.at, "stops".to_owned()),
        });
        for side in [1, 0] {
            self.label(side, doings[side].0, doings[side].1.clone());
        }
        doings.map(|(_, text)| text)
    }

    fn text(&self, scalar: Scalar, lane: Lane) -> String {
        let is_named = scalar.is_pointer() && lane.is_defined() && self.object(lane.provenance).is_some();
        if is_named { self.place(lane.provenance, lane.bits as u64) } else { lane_text(scalar, lane) }
    }

    /// An object's name, and the address that the name stands for.
    fn object(&self, provenance: Provenance) -> Option<(String, u64)> {
        let global = self.execution.globals.iter().find(|global| global.0 == provenance);
        global.map(|&(_, name, address)| (format!("@{name}"), address)).or_else(|| {
            let (index, object) =
                self.execution.objects.iter().enumerate().find(|(_, it)| it.provenance == provenance)?;
            Some(match object.place {
                Place::Argument { position, lane: 0 } => (self.argument_name(position), object.origin),
                _ => (format!("object {}", index + 1), object.origin),
            })
        })
    }

    fn place(&self, provenance: Provenance, address: u64) -> String {
        let (name, origin) = self.object(provenance).unwrap_or(("null".to_owned(), 0));
        match address.wrapping_sub(origin) as i64 {
            0 => name,
            offset => format!("{name} {} {}", if offset < 0 { '-' } else { '+' }, offset.unsigned_abs()),
        }
    }

    fn argument_name(&self, position: usize) -> String {
        let body = self.execution.sides[0].function.body.as_ref().expect("the function was run");
        format!("%{}", body.values[body.argument(position)].name)
    }

    fn arguments(&self) -> Vec<(String, String)> {
        let argument = |position: usize| {
            let name = self.argument_name(position);
            let draws = self.execution.draws.iter().filter(
                |draw| matches!(draw.place, Place::Argument { position: own, .. } if own == position),
            );
            let lane =
                |draw: &Draw| match self.execution.objects.iter().find(|object| object.place == draw.place) {
                    Some(object) => match object.origin - object.extent.start {
                        0 => format!(
                            "the start of an object of {} bytes",
                            object.extent.end - object.extent.start
                        ),
                        offset => format!(
                            "byte {offset} of an object of {} bytes",
                            object.extent.end - object.extent.start
                        ),
                    },
                    None => self.text(draw.scalar, draw.lane),
                };
            (name, together(draws.map(lane).collect()))
        };
        (0..self.execution.sides[0].function.params.len()).map(argument).collect()
    }

    /// What memory held at the start, in stretches of one type.
    fn memory(&self) -> Vec<(&'static str, String)> {
        let mut draws: Vec<_> =
            self.execution.draws.iter().filter_map(|draw| Some((draw.from?, draw))).collect();
        draws.sort_by_key(|&(from, _)| from);
        let stretches = draws.chunk_by(|((object, at), a), (next, b)| {
            (*object, at + a.scalar.size() as u64) == *next && a.scalar == b.scalar
        });
        let stretch = |stretch: &[((Provenance, u64), &Draw)]| {
            let ((object, address), first) = stretch[0];
            let ty = type_text(first.scalar);
            let values = match stretch.len() {
                count @ 2.. if stretch.iter().all(|(_, draw)| draw.lane == first.lane) => {
                    format!("{}, {count} times", self.text(first.scalar, first.lane))
                }
                _ => self.listing(stretch.iter().map(|&(_, draw)| draw)),
            };
            ("memory", format!("{} holds {ty} {values}", self.place(object, address)))
        };
        let mut notes: Vec<_> = stretches.map(stretch).collect();
        if let more @ 1.. = notes.len().saturating_sub(MAX_STRETCHES) {
            notes.truncate(MAX_STRETCHES);
            notes.push(("memory", format!("and {more} more places are read")));
        }
        notes
    }

    fn answers(&self) -> Option<(&'static str, String)> {
        let mut answers =
            self.execution.draws.iter().filter(|draw| matches!(draw.place, Place::Answer { .. })).peekable();
        answers.peek()?;
        Some(("calls", format!("unknown callees return or write, in turn, {}", self.listing(answers))))
    }

    fn listing<'d>(&self, mut draws: impl Iterator<Item = &'d Draw>) -> String {
        let shown: Vec<String> =
            draws.by_ref().take(MAX_VALUES).map(|draw| self.text(draw.scalar, draw.lane)).collect();
        shown.join(", ") + if draws.next().is_some() { ", ..." } else { "" }
    }
}

fn callee(event: &Event<'_>) -> String {
    event.callee.map_or("a function pointer".to_owned(), |callee| format!("@{}", callee.name))
}
