//! Uses a worker from a program that does nothing to support it, as a user of the library does.

use refines_z3::{Answer, Error, Query, Worker};

const GIGABYTE: u64 = 1 << 30;

fn ask(assertion: &str, max_memory: u64, is_late: bool) -> Result<Answer, Error> {
    let script = format!("(declare-const x (_ BitVec 8)) (assert {assertion})");
    let query = Query { logic: "QF_BV".to_owned(), script, constants: vec![("x".to_owned(), 8)] };
    Worker::start(max_memory, &|_| false)?.solve(&query, &|_| is_late)
}

#[test]
fn a_worker_answers_and_its_parent_never_loads_z3() {
    assert_eq!(ask("(= (bvmul x #x03) #x01)", GIGABYTE, false), Ok(Answer::Sat(vec!["#xab".to_owned()])));
    assert_eq!(ask("(= (bvmul x #x02) #x01)", GIGABYTE, false), Ok(Answer::Unsat));
    assert!(!std::fs::read_to_string("/proc/self/maps").unwrap().contains("libz3"));
}

#[test]
fn a_malformed_query_gets_no_verdict() {
    assert_eq!(ask("false) (assert (= x y)", GIGABYTE, false), Err(Error::Rejected));
}

#[test]
fn limits_are_kept() {
    assert_eq!(ask("true", GIGABYTE, true), Err(Error::Timeout));
    assert_eq!(ask("(= (bvmul x x) #x11)", 1, false), Err(Error::Memory));
}
