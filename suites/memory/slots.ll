; The target's stack slots need not be the source's.

declare void @keep(ptr)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)

; A slot may grow.
; expect: proved
define i8 @src_grown() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @keep(ptr %a)
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_grown() {
  %a = alloca i64
  store i8 1, ptr %a
  call void @keep(ptr %a)
  %v = load i8, ptr %a
  ret i8 %v
}

; Its bytes still count.
; expect: incorrect
define void @src_grown_and_changed() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @keep(ptr %a)
  ret void
}
define void @tgt_grown_and_changed() {
  %a = alloca i64
  store i8 2, ptr %a
  call void @keep(ptr %a)
  ret void
}

; Locals that are never alive at once may share a slot.
; expect: proved
define void @src_colored() {
  %a = alloca i32
  %b = alloca i8
  %c = alloca i16
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @keep(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @keep(ptr %b)
  call void @llvm.lifetime.end.p0(ptr %b)
  call void @llvm.lifetime.start.p0(ptr %c)
  call void @keep(ptr %c)
  call void @llvm.lifetime.end.p0(ptr %c)
  ret void
}
define void @tgt_colored() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @keep(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @keep(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @keep(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  ret void
}

; Those that are may not.
; expect: incorrect
define void @src_colored_while_alive() {
  %a = alloca i32
  %b = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @keep(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @keep(ptr %b)
  call void @llvm.lifetime.end.p0(ptr %b)
  call void @llvm.lifetime.end.p0(ptr %a)
  ret void
}
define void @tgt_colored_while_alive() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @keep(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @keep(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  ret void
}

; The slot must have room for each.
; expect: incorrect
define void @src_colored_too_small() {
  %a = alloca i8
  %b = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @keep(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @keep(ptr %b)
  call void @llvm.lifetime.end.p0(ptr %b)
  ret void
}
define void @tgt_colored_too_small() {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @keep(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @keep(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  ret void
}

; A pairing that is guessed wrongly refutes nothing.
; expect: unknown, paired in another way
define void @src_renamed() {
  %a = alloca i8
  %b = alloca i8
  call void @keep(ptr %a)
  call void @keep(ptr %b)
  ret void
}
define void @tgt_renamed() {
  %a = alloca i8
  %b = alloca i8
  call void @keep(ptr %b)
  call void @keep(ptr %a)
  ret void
}

@five = private unnamed_addr constant i32 5
@variable = global i32 5
declare void @inspect(ptr readonly captures(none))

; A local that a callee only reads may become a constant.
; expect: proved
define void @src_constant() {
  %a = alloca i32
  store i32 5, ptr %a
  call void @inspect(ptr %a)
  ret void
}
define void @tgt_constant() {
  call void @inspect(ptr @five)
  ret void
}

; It must have the same bytes.
; expect: incorrect
define void @src_other_constant() {
  %a = alloca i32
  store i32 6, ptr %a
  call void @inspect(ptr %a)
  ret void
}
define void @tgt_other_constant() {
  call void @inspect(ptr @five)
  ret void
}

; The callee may write a variable before it reads it.
; expect: unknown, another place
define void @src_variable() {
  store i32 5, ptr @variable
  %a = alloca i32
  store i32 5, ptr %a
  call void @inspect(ptr %a)
  ret void
}
define void @tgt_variable() {
  store i32 5, ptr @variable
  call void @inspect(ptr @variable)
  ret void
}

; A callee that may write needs the local.
; expect: incorrect
define void @src_written_constant() {
  %a = alloca i32
  store i32 5, ptr %a
  call void @keep(ptr %a)
  ret void
}
define void @tgt_written_constant() {
  call void @keep(ptr @five)
  ret void
}
