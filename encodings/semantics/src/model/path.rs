//! The condition under which execution gets somewhere, as the list of branches taken.
//!
//! Keeping the list lets a join choose between its edges by the branches since they parted, as a
//! `select` would, and forget a branch once all its arms have met again.

use std::cell::Cell;
use std::rc::Rc;

use refines_term::{Term, Terms};

/// The branches taken, the last first.
#[derive(Clone, Default)]
pub struct Path(Option<Rc<Turn>>);

struct Turn {
    condition: Term,
    /// This condition and all before it.
    all: Cell<Term>,
    depth: usize,
    /// The branch that it is an arm of, which knows how many arms it has.
    fork: Option<Rc<usize>>,
    before: Path,
}

impl Path {
    /// Whether execution gets here.
    pub fn condition(&self) -> Term {
        self.0.as_ref().map_or(Term::TRUE, |turn| turn.all.get())
    }

    /// Replaces the condition by one that is equivalent, here and wherever else this path is held.
    pub fn restate(&self, condition: Term) {
        self.0.iter().for_each(|turn| turn.all.set(condition));
    }

    fn depth(&self) -> usize {
        self.0.as_ref().map_or(0, |turn| turn.depth)
    }

    /// The path on which `condition` holds too.
    pub fn and(&self, t: &Terms, condition: Term) -> Self {
        self.turn(t, condition, None)
    }

    /// One path for each of the conditions, of which exactly one holds.
    pub fn fork(&self, t: &Terms, conditions: &[Term]) -> Vec<Self> {
        let arms = Rc::new(
            conditions.iter().filter(|&&condition| t.and(self.condition(), condition) != Term::FALSE).count(),
        );
        let arm = |&condition| match t.and(self.condition(), condition) {
            all if all != Term::FALSE && *arms == 1 => self.clone(),
            _ => self.turn(t, condition, Some(arms.clone())),
        };
        conditions.iter().map(arm).collect()
    }

    fn turn(&self, t: &Terms, condition: Term, fork: Option<Rc<usize>>) -> Self {
        if condition == Term::TRUE {
            return self.clone();
        }
        Self(Some(Rc::new(Turn {
            condition,
            all: Cell::new(t.and(self.condition(), condition)),
            depth: self.depth() + 1,
            fork,
            before: self.clone(),
        })))
    }

    /// The path as it was after `depth` turns.
    fn at_depth(&self, depth: usize) -> &Self {
        let mut path = self;
        while let Some(turn) = path.0.as_ref().filter(|turn| turn.depth > depth) {
            path = &turn.before;
        }
        path
    }

    fn is(&self, other: &Self) -> bool {
        self.0.as_ref().map(Rc::as_ptr) == other.0.as_ref().map(Rc::as_ptr)
    }

    /// The longest path that both start with.
    fn common<'a>(&'a self, other: &'a Self) -> &'a Self {
        let depth = self.depth().min(other.depth());
        let (mut a, mut b) = (self.at_depth(depth), other.at_depth(depth));
        while !a.is(b) {
            (a, b) = (a.at_depth(a.depth() - 1), b.at_depth(b.depth() - 1));
        }
        a
    }

    /// The conditions since `start`, all together.
    fn since(&self, t: &Terms, start: &Self) -> Term {
        let turns = std::iter::successors(self.0.as_ref(), |turn| turn.before.0.as_ref());
        t.all(turns.take_while(|turn| turn.depth > start.depth()).map(|turn| turn.condition))
    }

    /// Joins items that lie on different paths. `choose` gives its second argument when its first
    /// holds, and otherwise its third. Where two paths hold at once, the earlier item counts.
    pub fn join<T>(
        t: &Terms,
        mut items: Vec<(Self, T)>,
        choose: &mut impl FnMut(Term, T, T) -> T,
    ) -> (Self, T) {
        if items.len() == 1 {
            return items.remove(0);
        }
        let start = items.iter().fold(&items[0].0, |start, (path, _)| start.common(path)).clone();
        let mut groups: Vec<(Self, Vec<(Self, T)>)> = Vec::new();
        for (path, item) in items {
            let first = path.at_depth(start.depth() + 1).clone();
            match groups.iter_mut().find(|(other, _)| other.is(&first) && !first.is(&start)) {
                Some((_, group)) => group.push((path, item)),
                None => groups.push((first, vec![(path, item)])),
            }
        }
        let arms: Vec<(Self, T)> =
            groups.into_iter().map(|(_, group)| Self::join(t, group, choose)).collect();
        let fork_of = |path: &Self| {
            path.0.as_ref().filter(|turn| turn.before.is(&start)).and_then(|turn| turn.fork.clone())
        };
        let is_whole = fork_of(&arms[0].0).is_some_and(|fork| {
            *fork == arms.len()
                && arms.iter().all(|(path, _)| fork_of(path).is_some_and(|other| Rc::ptr_eq(&fork, &other)))
        });
        let arms: Vec<(Term, T)> =
            arms.into_iter().map(|(path, item)| (path.since(t, &start), item)).collect();
        let path =
            if is_whole { start } else { start.and(t, t.any(arms.iter().map(|&(condition, _)| condition))) };
        let chosen = arms
            .into_iter()
            .rev()
            .reduce(|(_, rest), (condition, item)| (condition, choose(condition, item, rest)));
        (path, chosen.expect("there is an item").1)
    }
}
