; Loads, stores, and the intrinsics that copy and fill.

@g = global i32 0
@h = global i32 0
@fixed = constant [2 x i8] c"\01\02"
@variable = global [2 x i8] c"\01\02"
@replaceable = weak constant [2 x i8] c"\01\02"

; The low byte comes first.
; expect: proved
define i8 @src_little_endian(ptr %p) {
  store i16 258, ptr %p
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_little_endian(ptr %p) {
  store i16 258, ptr %p
  %v = load i8, ptr %p
  ret i8 2
}

; The high byte does not.
; expect: incorrect
define i8 @src_high_byte(ptr %p) {
  store i16 258, ptr %p
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_high_byte(ptr %p) {
  store i16 258, ptr %p
  %v = load i8, ptr %p
  ret i8 1
}

; An access may claim less alignment.
; expect: proved
define i16 @src_alignment_lowered(ptr %p) {
  %v = load i16, ptr %p, align 2
  ret i16 %v
}
define i16 @tgt_alignment_lowered(ptr %p) {
  %v = load i16, ptr %p, align 1
  ret i16 %v
}

; It may not claim more.
; expect: incorrect
define i16 @src_alignment_raised(ptr %p) {
  %v = load i16, ptr %p, align 1
  ret i16 %v
}
define i16 @tgt_alignment_raised(ptr %p) {
  %v = load i16, ptr %p, align 2
  ret i16 %v
}

; One poison byte poisons a wider load.
; expect: incorrect
define i8 @src_widened_poison(ptr dereferenceable(2) %p) {
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_widened_poison(ptr dereferenceable(2) %p) {
  %w = load i16, ptr %p, align 1
  %v = trunc i16 %w to i8
  ret i8 %v
}

; A vector keeps its bytes apart.
; expect: proved
define i8 @src_widened_vector(ptr dereferenceable(2) %p) {
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_widened_vector(ptr dereferenceable(2) %p) {
  %w = load <2 x i8>, ptr %p, align 1
  %v = extractelement <2 x i8> %w, i32 0
  ret i8 %v
}

; Storing what was just loaded does nothing.
; expect: proved
define void @src_written_back(ptr %p) {
  %v = load i8, ptr %p
  store i8 %v, ptr %p
  ret void
}
define void @tgt_written_back(ptr %p) {
  ret void
}

; The memory may be read-only.
; expect: incorrect
define void @src_written_back_invented(ptr %p) {
  %u = load i8, ptr %p
  ret void
}
define void @tgt_written_back_invented(ptr %p) {
  %v = load i8, ptr %p
  store i8 %v, ptr %p
  ret void
}

; A store that is overwritten is dead.
; expect: proved
define void @src_overwritten(ptr %p) {
  store i16 1, ptr %p
  store i16 2, ptr %p
  ret void
}
define void @tgt_overwritten(ptr %p) {
  store i16 2, ptr %p
  ret void
}

; Half of it is left.
; expect: incorrect
define void @src_partly_overwritten(ptr %p) {
  store i16 1, ptr %p
  store i8 2, ptr %p
  ret void
}
define void @tgt_partly_overwritten(ptr %p) {
  store i8 2, ptr %p
  ret void
}

; What was there may be poison. The pair is wrong, and lies beyond what the checker can refute.
; expect: unknown
define void @src_undef_store_dropped(ptr %p) {
  store i8 undef, ptr %p
  ret void
}
define void @tgt_undef_store_dropped(ptr %p) {
  ret void
}

; Anything refines poison.
; expect: proved
define void @src_poison_store_dropped(ptr %p) {
  store i8 poison, ptr %p
  ret void
}
define void @tgt_poison_store_dropped(ptr %p) {
  ret void
}

; A constant holds its initialiser.
; expect: proved
define i8 @src_constant_read() {
  %v = load i8, ptr @fixed
  ret i8 %v
}
define i8 @tgt_constant_read() {
  ret i8 1
}

; A variable need not.
; expect: incorrect
define i8 @src_variable_read() {
  %v = load i8, ptr @variable
  ret i8 %v
}
define i8 @tgt_variable_read() {
  ret i8 1
}

; Nor need a constant that the linker may replace.
; expect: incorrect
define i8 @src_weak_read() {
  %v = load i8, ptr @replaceable
  ret i8 %v
}
define i8 @tgt_weak_read() {
  ret i8 1
}

; memmove allows all that memcpy does.
; expect: proved
define void @src_copy_to_move(ptr %p, ptr %q, i64 %n) {
  call void @llvm.memcpy(ptr %p, ptr %q, i64 %n, i1 false)
  ret void
}
define void @tgt_copy_to_move(ptr %p, ptr %q, i64 %n) {
  call void @llvm.memmove(ptr %p, ptr %q, i64 %n, i1 false)
  ret void
}

; memcpy bars a partial overlap.
; expect: incorrect
define void @src_move_to_copy(ptr %p, ptr %q, i64 %n) {
  call void @llvm.memmove(ptr %p, ptr %q, i64 %n, i1 false)
  ret void
}
define void @tgt_move_to_copy(ptr %p, ptr %q, i64 %n) {
  call void @llvm.memcpy(ptr %p, ptr %q, i64 %n, i1 false)
  ret void
}

; An integer spreads poison and loses provenance. The pair is wrong, and lies beyond what the checker can
; refute.
; expect: unknown
define void @src_copy_as_integer(ptr %p, ptr %q) {
  call void @llvm.memcpy(ptr %p, ptr %q, i64 3, i1 false)
  ret void
}
define void @tgt_copy_as_integer(ptr %p, ptr %q) {
  %v = load i24, ptr %q, align 1
  store i24 %v, ptr %p, align 1
  ret void
}

; A filled byte is known.
; expect: proved
define i8 @src_fill_read(ptr %p, i64 range(i64 1, 99) %n) {
  call void @llvm.memset(ptr %p, i8 7, i64 %n, i1 false)
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_fill_read(ptr %p, i64 range(i64 1, 99) %n) {
  call void @llvm.memset(ptr %p, i8 7, i64 %n, i1 false)
  %v = load i8, ptr %p
  ret i8 7
}

; The length may be zero.
; expect: incorrect
define i8 @src_fill_empty(ptr %p, i64  %n) {
  call void @llvm.memset(ptr %p, i8 7, i64 %n, i1 false)
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_fill_empty(ptr %p, i64  %n) {
  call void @llvm.memset(ptr %p, i8 7, i64 %n, i1 false)
  %v = load i8, ptr %p
  ret i8 7
}

; A lane that is masked off is not touched.
; expect: proved
define void @src_masked_off(ptr %p) {
  call void @llvm.masked.store(<2 x i8> <i8 1, i8 2>, ptr %p, <2 x i1> <i1 true, i1 false>)
  ret void
}
define void @tgt_masked_off(ptr %p) {
  store i8 1, ptr %p
  ret void
}

; One that is on is.
; expect: incorrect
define void @src_masked_on(ptr %p) {
  call void @llvm.masked.store(<2 x i8> <i8 1, i8 2>, ptr %p, <2 x i1> <i1 true, i1 true>)
  ret void
}
define void @tgt_masked_on(ptr %p) {
  store i8 1, ptr %p
  ret void
}

; A lane that is masked off may be out of bounds.
; expect: incorrect
define <2 x i8> @src_masked_load_widened(ptr %p) {
  %v = call <2 x i8> @llvm.masked.load(ptr %p, <2 x i1> <i1 true, i1 false>, <2 x i8> poison)
  ret <2 x i8> %v
}
define <2 x i8> @tgt_masked_load_widened(ptr %p) {
  %v = load <2 x i8>, ptr %p, align 1
  ret <2 x i8> %v
}

; Unless it is known not to be.
; expect: proved
define <2 x i8> @src_masked_load_dereferenceable(ptr dereferenceable(2) %p) {
  %v = call <2 x i8> @llvm.masked.load(ptr %p, <2 x i1> <i1 true, i1 false>, <2 x i8> poison)
  ret <2 x i8> %v
}
define <2 x i8> @tgt_masked_load_dereferenceable(ptr dereferenceable(2) %p) {
  %v = load <2 x i8>, ptr %p, align 1
  ret <2 x i8> %v
}

; The last lane of a scatter wins.
; expect: proved
define void @src_scatter_order() {
  call void @llvm.masked.scatter(<2 x i8> <i8 1, i8 2>, <2 x ptr> <ptr @g, ptr @g>, <2 x i1> splat (i1 true))
  ret void
}
define void @tgt_scatter_order() {
  store i8 2, ptr @g
  ret void
}

; The first does not.
; expect: incorrect
define void @src_scatter_first() {
  call void @llvm.masked.scatter(<2 x i8> <i8 1, i8 2>, <2 x ptr> <ptr @g, ptr @g>, <2 x i1> splat (i1 true))
  ret void
}
define void @tgt_scatter_first() {
  store i8 1, ptr @g
  ret void
}

; A gather loads each lane.
; expect: proved
define i8 @src_gather() {
  %w = call <2 x i8> @llvm.masked.gather(<2 x ptr> <ptr @g, ptr @h>, <2 x i1> splat (i1 true), <2 x i8> poison)
  %v = extractelement <2 x i8> %w, i32 1
  ret i8 %v
}
define i8 @tgt_gather() {
  %v = load i8, ptr @h
  ret i8 %v
}

; Each from its own pointer.
; expect: incorrect
define i8 @src_gather_other_lane() {
  %w = call <2 x i8> @llvm.masked.gather(<2 x ptr> <ptr @g, ptr @h>, <2 x i1> splat (i1 true), <2 x i8> poison)
  %v = extractelement <2 x i8> %w, i32 1
  ret i8 %v
}
define i8 @tgt_gather_other_lane() {
  %v = load i8, ptr @g
  ret i8 %v
}
