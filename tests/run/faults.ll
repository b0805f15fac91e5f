; `refines run --func=NAME` on each function that has a `; run:` line gives that exit status and that message.
target datalayout = "e-i64:64"
target triple = "x86_64-pc-linux-gnu"

@constant = constant i32 7
@cell = global i32 0
@kept = global ptr null

declare ptr @malloc(i64)
declare void @free(ptr)
declare ptr @_Znwm(i64)
declare void @elsewhere()

; run: 1 the condition is poison
define void @branch_on_poison() {
  %sum = add nsw i8 127, 1
  %test = icmp eq i8 %sum, 0
  br i1 %test, label %end, label %end
end:
  ret void
}

; run: 1 the condition is undef
define void @uninitialised() {
  %local = alloca i32
  %value = load i32, ptr %local
  %test = icmp slt i32 %value, 5
  br i1 %test, label %end, label %end
end:
  ret void
}

; run: 0 returned 5
define i8 @bit_field() {
  %local = alloca i8
  %old = load i8, ptr %local
  %cleared = and i8 %old, -8
  %set = or disjoint i8 %cleared, 5
  store i8 %set, ptr %local
  %new = load i8, ptr %local
  %field = and i8 %new, 7
  ret i8 %field
}

@visible = global i8 0

; run: 0 so other runs may differ
define void @branch_on_address_of_global() {
  %address = ptrtoint ptr @visible to i64
  %test = icmp ult i64 %address, 4194304
  br i1 %test, label %end, label %end
end:
  ret void
}

; run: 0 so other runs may differ
define void @branch_on_freeze() {
  %test = freeze i1 poison
  br i1 %test, label %end, label %end
end:
  ret void
}

; run: 1 the divisor is zero
define i8 @divide_by_zero() {
  %zero = sub i8 1, 1
  %quotient = udiv i8 1, %zero
  ret i8 %quotient
}

; run: 1 the least integer is divided by -1
define i8 @divide_least() {
  %remainder = srem i8 -128, -1
  ret i8 %remainder
}

; run: 1 the result is poison
define noundef range(i8 0, 4) i8 @out_of_range() {
  ret i8 4
}

; run: 1 4 bytes at offset 6 are outside the object, which has 8 bytes
define i32 @past_the_end() {
  %local = alloca i64
  %field = getelementptr i8, ptr %local, i64 6
  %value = load i32, ptr %field, align 1
  ret i32 %value
}

; run: 0 returned poison
define ptr @leaves_bounds() {
  %beyond = getelementptr inbounds i8, ptr @cell, i64 5
  %back = getelementptr i8, ptr %beyond, i64 -5
  ret ptr %back
}

; run: 1 not a multiple of 8
define i64 @misaligned() {
  %local = alloca i64, align 4
  %value = load i64, ptr %local, align 8
  ret i64 %value
}

; run: 1 the object is constant
define void @write_constant() {
  store i32 7, ptr @constant
  ret void
}

; run: 1 its life ends here
define i8 @use_after_free() {
  %block = call ptr @malloc(i64 1)
  call void @free(ptr %block)
  %value = load i8, ptr %block
  ret i8 %value
}

; run: 1 another family of allocators
define void @new_then_free() {
  %block = call ptr @_Znwm(i64 1)
  call void @free(ptr %block)
  ret void
}

define ptr @dangling() {
  %local = alloca i8
  ret ptr %local
}

; run: 1 function or scope has ended
define void @use_after_return() {
  %pointer = call ptr @dangling()
  store i8 0, ptr %pointer
  ret void
}

; run: 1 outside its lifetime
define void @use_after_scope() {
  %local = alloca i8
  call void @llvm.lifetime.start.p0(ptr %local)
  call void @llvm.lifetime.end.p0(ptr %local)
  store i8 0, ptr %local
  ret void
}

; run: 0 returned 3
define i32 @round_trip() {
  %local = alloca [2 x i32]
  %address = ptrtoint ptr %local to i64
  %next = add i64 %address, 4
  %pointer = inttoptr i64 %next to ptr
  store i32 3, ptr %pointer
  %second = getelementptr i32, ptr %local, i64 1
  %value = load i32, ptr %second
  ret i32 %value
}

; run: 1 overlap
define void @overlapping_copy() {
  %local = alloca i64
  %next = getelementptr i8, ptr %local, i64 1
  call void @llvm.memcpy.p0.p0.i64(ptr %next, ptr %local, i64 2, i1 false)
  ret void
}

define void @assign(ptr noalias %to, ptr %from) {
  %value = load i32, ptr %from
  store i32 %value, ptr %to
  ret void
}

; run: 1 through a `noalias` argument and through another pointer
define void @aliased() {
  call void @assign(ptr @cell, ptr @cell)
  ret void
}

; run: 0 returned
define void @not_aliased() {
  call void @assign(ptr @cell, ptr @constant)
  store i32 1, ptr @cell
  ret void
}

; run: 1 only to be read
define void @through_readonly() {
  call void @assign(ptr readonly @cell, ptr @constant)
  ret void
}

; run: 1 a `memory` attribute does not allow this write
define void @beyond_arguments() memory(argmem: readwrite) {
  call void @assign(ptr @cell, ptr @constant)
  ret void
}

; run: 1 a `tail` call accesses an alloca of its caller
define void @tail_call() {
  %local = alloca i32
  tail call void @assign(ptr %local, ptr @constant)
  ret void
}

define void @keep(ptr captures(none) %pointer) {
  store ptr %pointer, ptr @kept
  ret void
}

; run: 1 outlived a call that was not to capture it
define i32 @captured() {
  call void @keep(ptr @cell)
  %pointer = load ptr, ptr @kept
  %value = load i32, ptr %pointer
  ret i32 %value
}

; run: 1 by its TBAA tag
define float @punned() {
  store i32 1, ptr @cell, !tbaa !3
  %value = load float, ptr @cell, !tbaa !4
  ret float %value
}

; run: 1 by its scopes
define i32 @scoped() {
  call void @llvm.experimental.noalias.scope.decl(metadata !7)
  store i32 1, ptr @cell, !alias.scope !7
  %value = load i32, ptr @cell, !noalias !7
  ret i32 %value
}

; run: 0 returned <5, true>
define { i32, i1 } @atomics() {
  %old = atomicrmw add ptr @cell, i32 5 seq_cst
  %exchanged = cmpxchg ptr @cell, i32 5, i32 6 seq_cst seq_cst
  ret { i32, i1 } %exchanged
}

; run: 0 returned <513, poison>
define <2 x i16> @lanes() {
  %wide = bitcast <4 x i8> <i8 1, i8 2, i8 3, i8 poison> to <2 x i16>
  ret <2 x i16> %wide
}

; run: 3 unsupported: a call of @elsewhere
define void @unknown_callee() {
  call void @elsewhere()
  ret void
}

; run: 3 the limit of 100000 instructions
define void @endless() {
  br label %again
again:
  br label %again
}

; run: 3 the limit on nested calls
define void @bottomless() {
  call void @bottomless()
  ret void
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = distinct !{!5}
!6 = distinct !{!6, !5}
!7 = !{!6}
