//! Runs functions in `lli`, or those for Arm in QEMU. A loop for each reads its arguments from a table and fills another.

use refines_ir::Type;
use refines_term::Bits;

use crate::case::{Case, Lanes, Signature, members, numbered, scalars, width};
use crate::{qemu, tool};

/// What the loops call, and the rounding to `bfloat` that the system's libraries may lack.
const RUNTIME: &str = "
declare i64 @write(i32, ptr, i64)
define bfloat @__truncsfbf2(float %x) {
  %bits = bitcast float %x to i32
  %high = lshr i32 %bits, 16
  %odd = and i32 %high, 1
  %half = add i32 %odd, 32767
  %rounded = add i32 %bits, %half
  %quiet = or i32 %bits, 4194304
  %nan = fcmp uno float %x, 0.0
  %chosen = select i1 %nan, i32 %quiet, i32 %rounded
  %shifted = lshr i32 %chosen, 16
  %short = trunc i32 %shifted to i16
  %result = bitcast i16 %short to bfloat
  ret bfloat %result
}
";

/// Definitions, and the arguments to call their `@f.main` with.
pub struct Job<'a> {
    pub definitions: &'a str,
    pub signature: &'a Signature,
    pub inputs: Vec<&'a Lanes>,
}

/// For each job, the lanes of each result, or why `lli` cannot run it.
pub fn run(setting: &Case, jobs: &[Job<'_>]) -> Vec<Result<Vec<Vec<Bits>>, String>> {
    tool::isolating(jobs, &|jobs| {
        let mut text = setting.preamble() + if setting.is_for_arm() { qemu::RUNTIME } else { RUNTIME };
        let mut calls = String::new();
        for (position, job) in jobs.iter().enumerate().filter(|(_, job)| !job.inputs.is_empty()) {
            text += &numbered(&(driver(job) + job.definitions), position);
            calls += &numbered("call void @f.drive()\n", position);
        }
        text += &format!("define i32 @main() {{\n{calls}ret i32 0\n}}\n");
        let flags: &[&str] = if setting.needs_extensions { &["-O0", "-mcpu=native"] } else { &["-O0"] };
        let output =
            if setting.is_for_arm() { qemu::run(&text) } else { tool::run("LLI", "lli-22", flags, &text) }?;
        let mut rest = &output[..];
        let mut lane = |ty: &Type| {
            let bytes = rest.split_off(..slot(ty)).expect("lli writes every result");
            Bits::from_biguint(width(ty), &num_bigint::BigUint::from_bytes_le(bytes))
        };
        let results = |job: &Job<'_>| {
            let types = scalars(&job.signature.result);
            job.inputs.iter().map(|_| types.iter().map(|ty| lane(ty)).collect()).collect()
        };
        Ok(jobs.iter().map(results).collect())
    })
}

/// The bytes that a lane has in a table.
fn slot(ty: &Type) -> usize {
    width(ty).div_ceil(64) as usize * 8
}

fn driver(job: &Job<'_>) -> String {
    let Signature { parameters, result } = job.signature;
    let mut table = String::new();
    for bits in job.inputs.iter().copied().flatten().flatten() {
        let mut bytes = bits.to_biguint().to_bytes_le();
        bytes.resize(bits.width().div_ceil(64) as usize * 8, 0);
        table.extend(bytes.iter().map(|byte| format!("\\{byte:02x}")));
    }
    let mut code = Code::default();
    let arguments: Vec<String> = parameters.iter().map(|ty| format!("{ty} {}", code.read(ty))).collect();
    let input_bytes = std::mem::take(&mut code.offset);
    let value = code.value(format!("call {result} @f.main({})", arguments.join(", ")));
    code.write(result, &value);
    let (count, output_bytes, body) = (job.inputs.len(), code.offset, code.text);
    let total = count * output_bytes;
    format!(
        "@f.inputs = constant [{} x i8] c\"{table}\", align 16
@f.outputs = global [{total} x i8] zeroinitializer, align 16
define void @f.drive() {{
entry:
  br label %loop
loop:
  %row = phi i64 [0, %entry], [%next, %loop]
  %in = getelementptr [{input_bytes} x i8], ptr @f.inputs, i64 %row
  %out = getelementptr [{output_bytes} x i8], ptr @f.outputs, i64 %row
{body}  %next = add i64 %row, 1
  %more = icmp ult i64 %next, {count}
  br i1 %more, label %loop, label %done
done:
  call i64 @write(i32 1, ptr @f.outputs, i64 {total})
  ret void
}}
",
        count * input_bytes
    )
}

/// Instructions that move values from or to a row of a table.
#[derive(Default)]
struct Code {
    text: String,
    offset: usize,
}

impl Code {
    fn value(&mut self, instruction: String) -> String {
        let name = format!("%v{}", self.text.len());
        self.text += &format!("  {name} = {instruction}\n");
        name
    }

    fn next_slot(&mut self, row: &str, ty: &Type) -> String {
        self.offset += slot(ty);
        self.value(format!("getelementptr i8, ptr {row}, i64 {}", self.offset - slot(ty)))
    }

    fn read(&mut self, ty: &Type) -> String {
        if ty.member_count().is_none() {
            let (pointer, bits, whole) = (self.next_slot("%in", ty), width(ty), slot(ty) * 8);
            let mut value = self.value(format!("load i{whole}, ptr {pointer}, align 8"));
            if (bits as usize) < whole {
                value = self.value(format!("trunc i{whole} {value} to i{bits}"));
            }
            return self.value(format!("bitcast i{bits} {value} to {ty}"));
        }
        members(ty).into_iter().enumerate().fold("poison".to_owned(), |whole, (index, member)| {
            let part = self.read(member);
            self.value(match ty.is_vector() {
                true => format!("insertelement {ty} {whole}, {member} {part}, i32 {index}"),
                false => format!("insertvalue {ty} {whole}, {member} {part}, {index}"),
            })
        })
    }

    fn write(&mut self, ty: &Type, value: &str) {
        if ty.member_count().is_none() {
            let (pointer, bits, whole) = (self.next_slot("%out", ty), width(ty), slot(ty) * 8);
            let mut value = self.value(format!("bitcast {ty} {value} to i{bits}"));
            if (bits as usize) < whole {
                value = self.value(format!("zext i{bits} {value} to i{whole}"));
            }
            self.text += &format!("  store i{whole} {value}, ptr {pointer}, align 8\n");
        }
        for (index, member) in members(ty).into_iter().enumerate() {
            let part = self.value(match ty.is_vector() {
                true => format!("extractelement {ty} {value}, i32 {index}"),
                false => format!("extractvalue {ty} {value}, {index}"),
            });
            self.write(member, &part);
        }
    }
}
