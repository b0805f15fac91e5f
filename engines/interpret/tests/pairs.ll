; The interpreter must find a difference in the pairs whose names start with `wrong`, and in no other.

@word = private constant [4 x i8] c"aab\00"
@letter = private constant [2 x i8] c"a\00"

declare i8 @reads() memory(read) willreturn nounwind
declare void @writes() memory(inaccessiblemem: write)
declare void @any(i8)
declare i32 @toascii(i32)
declare i32 @printf(ptr, ...)
declare i32 @putchar(i32)
declare i32 @memcmp(ptr, ptr, i64)
declare i32 @bcmp(ptr, ptr, i64)
declare i64 @strspn(ptr, ptr)
declare i64 @strcspn(ptr, ptr)

; A `freeze` may give 7.
define i8 @src_freeze() {
  %r = freeze i8 poison
  ret i8 %r
}
define i8 @tgt_freeze() {
  ret i8 7
}

; Its masked bits are fixed.
define i8 @src_wrong_freeze() {
  %f = freeze i8 poison
  %r = and i8 %f, 3
  ret i8 %r
}
define i8 @tgt_wrong_freeze() {
  ret i8 7
}

; Some pick of undef overflows.
define i8 @src_undef_overflow(i8 %x) {
  %r = add nsw i8 undef, %x
  ret i8 %r
}
define i8 @tgt_undef_overflow(i8 %x) {
  ret i8 poison
}

; Undef does not refine a value.
define i8 @src_wrong_undef() {
  ret i8 0
}
define i8 @tgt_wrong_undef() {
  ret i8 undef
}

; A NaN may have any sign.
define float @src_nan() {
  %r = fdiv float 0.0, 0.0
  ret float %r
}
define float @tgt_nan() {
  ret float 0x7FF8000000000000
}

; `nsz` lets the zero have either sign.
define float @src_loose() {
  %r = fmul nsz float 0.0, 1.0
  ret float %r
}
define float @tgt_loose() {
  ret float -0.0
}

; A local may lie anywhere.
define i64 @src_address() {
  %l = alloca i8
  %r = ptrtoint ptr %l to i64
  ret i64 %r
}
define i64 @tgt_address() {
  ret i64 4096
}

; So two locals may lie in either order.
define i1 @src_order() {
  %a = alloca i8
  %b = alloca i8
  %r = icmp ult ptr %a, %b
  ret i1 %r
}
define i1 @tgt_order() {
  ret i1 false
}

; But they are distinct.
define i1 @src_wrong_distinct() {
  %a = alloca i8
  %b = alloca i8
  %r = icmp eq ptr %a, %b
  ret i1 %r
}
define i1 @tgt_wrong_distinct() {
  ret i1 true
}

; The source has UB if the arguments overlap.
define i8 @src_noalias(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_noalias(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret i8 1
}

; The same by TBAA.
define i8 @src_tbaa(ptr %p, ptr %q) {
  store i8 1, ptr %p, !tbaa !3
  store i8 2, ptr %q, !tbaa !4
  %r = load i8, ptr %p, !tbaa !3
  ret i8 %r
}
define i8 @tgt_tbaa(ptr %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret i8 1
}

; Without a promise they may overlap.
define i8 @src_wrong_alias(ptr %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_wrong_alias(ptr %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret i8 1
}

; The bytes are promised to exist.
define void @src_speculated(ptr dereferenceable(4) %p) {
  ret void
}
define void @tgt_speculated(ptr dereferenceable(4) %p) {
  %v = load i32, ptr %p
  ret void
}

; These are not.
define void @src_wrong_speculated(ptr dereferenceable(3) %p) {
  ret void
}
define void @tgt_wrong_speculated(ptr dereferenceable(3) %p) {
  %v = load i32, ptr %p
  ret void
}

; The caller does not look.
define void @src_dead(ptr dead_on_return %p) {
  store i8 1, ptr %p
  ret void
}
define void @tgt_dead(ptr dead_on_return %p) {
  ret void
}

; This caller may.
define void @src_wrong_dead(ptr %p) {
  store i8 1, ptr %p
  ret void
}
define void @tgt_wrong_dead(ptr %p) {
  ret void
}

; A call that only reads may vanish.
define void @src_pure() {
  %v = call i8 @reads()
  ret void
}
define void @tgt_pure() {
  ret void
}

; One that only writes need not be repeated.
define void @src_idempotent() {
  call void @writes()
  call void @writes()
  ret void
}
define void @tgt_idempotent() {
  call void @writes()
  ret void
}

; Any other must stay.
define void @src_wrong_event() {
  call void @any(i8 0)
  call void @any(i8 0)
  ret void
}
define void @tgt_wrong_event() {
  call void @any(i8 0)
  ret void
}

; The callee may never return.
define void @src_wrong_before_ub() {
  call void @any(i8 0)
  unreachable
}
define void @tgt_wrong_before_ub() {
  call void @any(i8 1)
  unreachable
}

; This one does, so the source has UB.
define void @src_before_ub() {
  call void @any(i8 0) willreturn nounwind
  unreachable
}
define void @tgt_before_ub() {
  unreachable
}

; A function of the C library is no unknown callee.
define i32 @src_library() {
  %r = call i32 @toascii(i32 200)
  ret i32 %r
}
define i32 @tgt_library() {
  ret i32 72
}

; Only the text counts, and not the function that prints it.
define void @src_output() {
  %n = call i32 (ptr, ...) @printf(ptr @letter)
  ret void
}
define void @tgt_output() {
  %n = call i32 @putchar(i32 97)
  ret void
}

; Another text.
define void @src_wrong_output() {
  %n = call i32 (ptr, ...) @printf(ptr @letter)
  ret void
}
define void @tgt_wrong_output() {
  %n = call i32 @putchar(i32 98)
  ret void
}

; The library fixes the sign of memcmp, and whether bcmp gives zero.
define i1 @src_wrong_sign(ptr %p) {
  %n = call i32 @memcmp(ptr %p, ptr @letter, i64 1)
  %r = icmp slt i32 %n, 0
  ret i1 %r
}
define i1 @tgt_wrong_sign(ptr %p) {
  %n = call i32 @bcmp(ptr %p, ptr @letter, i64 1)
  %r = icmp eq i32 %n, 0
  ret i1 %r
}

; It does not fix the sign of bcmp,
define i1 @src_sign(ptr %p) {
  %n = call i32 @bcmp(ptr %p, ptr @letter, i64 1)
  %r = icmp slt i32 %n, 0
  ret i1 %r
}
define i1 @tgt_sign(ptr %p) {
  ret i1 false
}

; or the magnitude of memcmp.
define i1 @src_magnitude(ptr %p) {
  %n = call i32 @memcmp(ptr %p, ptr @letter, i64 1)
  %r = icmp slt i32 %n, -1
  ret i1 %r
}
define i1 @tgt_magnitude(ptr %p) {
  ret i1 false
}

; The spans are 2 and 0.
define i64 @src_span() {
  %inside = call i64 @strspn(ptr @word, ptr @letter)
  %outside = call i64 @strcspn(ptr @word, ptr @letter)
  %r = sub i64 %inside, %outside
  ret i64 %r
}
define i64 @tgt_span() {
  ret i64 2
}

define i64 @src_wrong_span() {
  %r = call i64 @strspn(ptr @word, ptr @letter)
  ret i64 %r
}
define i64 @tgt_wrong_span() {
  %r = call i64 @strcspn(ptr @word, ptr @letter)
  ret i64 %r
}

; A bit-field that straddles two limbs is written into fresh memory, and read back with its sign.
define i32 @src_wrong_wide_field(i32 %x, i1 %c) {
entry:
  %p = alloca i168
  %old = load i168, ptr %p
  %hole = xor i168 u0xff0000000000000000000000000000000, -1
  %kept = and i168 %old, %hole
  %negated = sub i32 0, %x
  %byte = trunc i32 %negated to i8
  %wide = zext i8 %byte to i168
  %field = shl nuw i168 %wide, 124
  %new = or disjoint i168 %kept, %field
  store i168 %new, ptr %p
  %read = load i168, ptr %p
  br label %next
next:
  %merged = phi i168 [ %read, %entry ]
  %picked = select i1 %c, i168 %merged, i168 poison
  %top = shl i168 %picked, 36
  %down = ashr i168 %top, 160
  %r = trunc nsw i168 %down to i32
  ret i32 %r
}
define i32 @tgt_wrong_wide_field(i32 %x, i1 %c) {
  ret i32 253
}

; The limbs lie in memory as one integer, and a carry passes between them.
define i8 @src_wide_bytes(i8 %x) {
  ret i8 3
}
define i8 @tgt_wide_bytes(i8 %x) {
  %p = alloca i136
  %wide = sext i8 %x to i136
  %sum = add i136 %wide, u0x2ffffffffffffffffffffffffffffffff
  store i136 %sum, ptr %p
  %last = getelementptr i8, ptr %p, i64 16
  %r = load i8, ptr %last
  ret i8 %r
}

; An overflow in the last limb makes poison of the first.
define i8 @src_wrong_wide_poison(i8 %x) {
  ret i8 0
}
define i8 @tgt_wrong_wide_poison(i8 %x) {
  %wide = zext i8 %x to i160
  %high = shl nuw i160 %wide, 159
  %r = trunc i160 %high to i8
  ret i8 %r
}

; So does one poison byte of a load.
define i8 @src_wide_poison_byte() {
  %p = alloca i136
  store i136 0, ptr %p
  %last = getelementptr i8, ptr %p, i64 16
  store i8 poison, ptr %last
  %read = load i136, ptr %p
  store i136 %read, ptr %p
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_wide_poison_byte() {
  ret i8 1
}

!0 = !{!"root"}
!1 = !{!"one", !0, i64 0}
!2 = !{!"another", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
