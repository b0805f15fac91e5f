//! Writes down the queries that a thread's work finds unsatisfiable, so that another solver can check them.

use std::cell::RefCell;

use refines_term::{Term, Terms};

use crate::meter::clock;
use crate::z3;

thread_local! {
    static SCRIPTS: RefCell<Option<Vec<String>>> = const { RefCell::new(None) };
}

/// Does `work`, and gives a whole SMT-LIB script for each query that it found unsatisfiable.
pub fn during<T>(work: impl FnOnce() -> T) -> (T, Vec<String>) {
    let outer = SCRIPTS.replace(Some(Vec::new()));
    let result = work();
    (result, SCRIPTS.replace(outer).unwrap_or_default())
}

/// Takes note of a query as it was asked, before any stage has touched it.
pub(crate) fn note_unsat(terms: &Terms, parts: [&[Term]; 2], forall: Option<(&[Term], Term)>) {
    if SCRIPTS.with_borrow(Option::is_none) || parts.iter().any(|part| part.contains(&Term::FALSE)) {
        return;
    }
    let script = clock::uncounted(|| z3::standard_script(terms, &parts.concat(), forall));
    SCRIPTS.with_borrow_mut(|scripts| scripts.iter_mut().for_each(|all| all.push(script.clone())));
}
