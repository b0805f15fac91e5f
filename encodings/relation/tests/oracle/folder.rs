//! Has `opt` fold calls of functions with constant arguments.

use refines_ir::{Constant, ConstantKind, Function, Op, Type};
use refines_term::Bits;

use crate::case::{Case, Lanes, Signature, members, numbered, scalars, width};
use crate::tool;

pub struct Job<'a> {
    pub case: &'a Case,
    pub signature: &'a Signature,
    pub inputs: &'a [Lanes],
}

/// What a tool makes of one lane.
#[derive(Clone, Debug)]
pub enum Answer {
    Value(Bits),
    Undef,
    Poison,
}

/// For each job, each result that is a constant, or why `opt` fails.
pub fn run(jobs: &[Job<'_>]) -> Vec<Result<Vec<Option<Vec<Answer>>>, String>> {
    tool::isolating(jobs, &|jobs| {
        let mut text = jobs[0].case.preamble();
        for (position, job) in jobs.iter().enumerate() {
            let callers: String =
                job.inputs.iter().enumerate().map(|(row, input)| caller(job, row, input)).collect();
            text += &numbered(&(callers + &job.case.text), position);
        }
        let output = tool::run("OPT", "opt-22", &["-S", "-passes", jobs[0].case.passes], &text)?;
        let module = refines_ir::parse(String::from_utf8(output).expect("opt writes text"));
        let module = module.expect("opt writes valid IR");
        let results = |(position, job): (usize, &Job<'_>)| {
            let function = |row| module.find_function(&format!("f{position}.{row}")).expect("callers stay");
            (0..job.inputs.len()).map(|row| returned(function(row))).collect()
        };
        Ok(jobs.iter().enumerate().map(results).collect())
    })
}

fn caller(job: &Job<'_>, row: usize, input: &Lanes) -> String {
    let (Signature { parameters, result }, attributes) = (job.signature, &job.case.attributes);
    let mut lanes = input.iter();
    let arguments: Vec<String> = parameters.iter().map(|ty| literal(ty, &mut lanes)).collect();
    format!(
        "define {result} @f.{row}() {attributes} {{\n%r = call {result} @f.main({}) alwaysinline\n\
         ret {result} %r\n}}\n",
        arguments.join(", ")
    )
}

/// A constant with its type.
fn literal(ty: &Type, lanes: &mut std::slice::Iter<'_, Option<Bits>>) -> String {
    if ty.member_count().is_some() {
        let parts: Vec<String> = members(ty).into_iter().map(|member| literal(member, lanes)).collect();
        let written = ty.to_string();
        return format!("{ty} {}{}{}", &written[..1], parts.join(", "), &written[written.len() - 1..]);
    }
    match lanes.next().expect("an input has every lane") {
        None => format!("{ty} poison"),
        Some(bits) => format!("{ty} bitcast (i{} {} to {ty})", bits.width(), bits.to_biguint()),
    }
}

fn returned(function: &Function) -> Option<Vec<Answer>> {
    let body = function.body.as_ref()?;
    match &body.blocks[body.entry()].terminator().op {
        Op::Ret { value } => answers(value.as_ref()?.as_constant()?),
        Op::Unreachable => Some(vec![Answer::Poison; scalars(&function.ty.result).len()]),
        _ => None,
    }
}

fn answers(constant: &Constant) -> Option<Vec<Answer>> {
    let ty = constant.ty();
    if let Some(count) = ty.member_count() {
        let parts: Option<Vec<_>> = (0..count).map(|index| answers(&constant.member(index)?)).collect();
        return Some(parts?.concat());
    }
    Some(vec![match constant.kind() {
        ConstantKind::Int(value) => Answer::Value(Bits::from_biguint(width(ty), value)),
        ConstantKind::Float(bits) => Answer::Value(Bits::new(width(ty), *bits)),
        ConstantKind::Undef => Answer::Undef,
        ConstantKind::Poison => Answer::Poison,
        _ => return None,
    }])
}
