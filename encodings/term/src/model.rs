//! Values for variables and uninterpreted functions.

use std::collections::BTreeMap;

use crate::{Bits, Func, Term};

/// Something that a model gives a value to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input<'a> {
    /// A variable.
    Var(Term),
    /// A function at some arguments. A cell of a read has the key and then the index.
    Entry(Func, &'a [Bits]),
}

/// An assignment of values. Evaluation takes whatever is unset to be zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Model {
    vars: BTreeMap<Term, Bits>,
    entries: BTreeMap<Func, BTreeMap<Vec<Bits>, Bits>>,
}

impl Model {
    /// Gives a variable a value.
    pub fn set(&mut self, var: Term, value: Bits) {
        self.vars.insert(var, value);
    }

    /// The value of a variable, if it is set.
    pub fn get(&self, var: Term) -> Option<&Bits> {
        self.vars.get(&var)
    }

    /// Gives a function a value at some arguments.
    pub fn set_entry(&mut self, func: Func, arguments: Vec<Bits>, value: Bits) {
        self.entries.entry(func).or_default().insert(arguments, value);
    }

    /// The value of a function at some arguments, if it is set.
    pub fn entry(&self, func: Func, arguments: &[Bits]) -> Option<&Bits> {
        self.entries.get(&func)?.get(arguments)
    }

    /// The variables that are set, oldest first.
    pub fn vars(&self) -> impl Iterator<Item = (Term, &Bits)> {
        self.vars.iter().map(|(&var, value)| (var, value))
    }

    /// The entries that are set, ordered by function and then by arguments.
    pub fn entries(&self) -> impl Iterator<Item = (Func, &[Bits], &Bits)> {
        self.entries.iter().flat_map(|(&func, table)| {
            table.iter().map(move |(arguments, value)| (func, &arguments[..], value))
        })
    }

    /// Takes over everything that `other` sets.
    pub fn extend(&mut self, other: Self) {
        self.vars.extend(other.vars);
        for (func, table) in other.entries {
            self.entries.entry(func).or_default().extend(table);
        }
    }

    pub(crate) fn lookup(&self, input: Input<'_>) -> Option<&Bits> {
        match input {
            Input::Var(var) => self.get(var),
            Input::Entry(func, arguments) => self.entry(func, arguments),
        }
    }

    pub(crate) fn assign(&mut self, input: Input<'_>, value: Bits) {
        match input {
            Input::Var(var) => self.set(var, value),
            Input::Entry(func, arguments) => self.set_entry(func, arguments.to_vec(), value),
        }
    }
}
