; A volatile store that starts in a local and ends outside it is UB.

; expect: proved
define void @src_overhang() {
  %slot = alloca i8, align 4
  store volatile i16 42, ptr %slot, align 2
  ret void
}
define void @tgt_overhang() {
  ret void
}

; expect: incorrect
define void @src_within() {
  %slot = alloca i16, align 4
  store volatile i16 42, ptr %slot, align 2
  ret void
}
define void @tgt_within() {
  ret void
}

; LLVM takes a volatile access to stay within the object that its pointer is based on.

@one = global [1 x i32] zeroinitializer
@two = global [2 x i32] zeroinitializer
@fixed = constant i32 12
@mutable = global i32 12

; expect: unknown, outside the object
define void @src_only_element(i64 noundef %i) {
  %place = getelementptr [1 x i32], ptr @one, i64 0, i64 %i
  store volatile i32 1, ptr %place
  ret void
}
define void @tgt_only_element(i64 noundef %i) {
  store volatile i32 1, ptr @one
  ret void
}

; expect: incorrect
define void @src_two_elements(i64 noundef %i) {
  %place = getelementptr [2 x i32], ptr @two, i64 0, i64 %i
  store volatile i32 1, ptr %place
  ret void
}
define void @tgt_two_elements(i64 noundef %i) {
  store volatile i32 1, ptr @two
  ret void
}

; No thread can change a constant.

; expect: unknown, constant
define i32 @src_constant() {
  %value = load atomic i32, ptr @fixed acquire, align 4
  ret i32 %value
}
define i32 @tgt_constant() {
  %value = load atomic i32, ptr @fixed acquire, align 4
  ret i32 12
}

; expect: incorrect
define i32 @src_variable() {
  %value = load atomic i32, ptr @mutable acquire, align 4
  ret i32 %value
}
define i32 @tgt_variable() {
  %value = load atomic i32, ptr @mutable acquire, align 4
  ret i32 12
}
