; What a module says of the size and the address of a global, and of whose function a name is.
target datalayout = "p:32:32-p1:64:64-Fi8"

@declared = external global [1 x i8]
@defined = global [1 x i8] zeroinitializer
@small = external global i8, !absolute_symbol !0
@far = addrspace(1) global i8 0

declare noalias ptr @calloc(i32, i32)

define void @aligned() align 4 {
  ret void
}
define internal ptr @malloc(i32 %n) {
  store i8 1, ptr @defined
  ret ptr null
}
define void @takes_copy(ptr byval(i32) %b) {
  ret void
}

; The size in a declaration is only a lower bound.
; expect: incorrect
define i8 @src_declared(i32 %i) {
  %p = getelementptr i8, ptr @declared, i32 %i
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_declared(i32 %i) {
  %v = load i8, ptr @declared
  ret i8 %v
}

; That in a definition is exact.
; expect: proved
define i8 @src_defined(i32 %i) {
  %p = getelementptr i8, ptr @defined, i32 %i
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_defined(i32 %i) {
  %v = load i8, ptr @defined
  ret i8 %v
}

; Under Fi8, a pointer to a function need not have its alignment.
; expect: incorrect
define i1 @src_thumb_bit() {
  %r = trunc i32 ptrtoint (ptr @aligned to i32) to i1
  ret i1 %r
}
define i1 @tgt_thumb_bit() {
  ret i1 false
}

; An absolute symbol lies in its range.
; expect: proved
define i1 @src_absolute_range() {
  %r = icmp ult i32 ptrtoint (ptr @small to i32), 256
  ret i1 %r
}
define i1 @tgt_absolute_range() {
  ret i1 true
}

; It may be 0.
; expect: incorrect
define i1 @src_absolute_null() {
  %r = icmp eq ptr @small, null
  ret i1 %r
}
define i1 @tgt_absolute_null() {
  ret i1 false
}

; This malloc is the module's own.
; expect: incorrect
define void @src_own_malloc() {
  %p = call ptr @malloc(i32 4)
  ret void
}
define void @tgt_own_malloc() {
  ret void
}

; In this caller, calloc is any function.
; expect: incorrect
define void @src_no_builtin() "no-builtin-calloc" {
  %p = call ptr @calloc(i32 4, i32 1)
  ret void
}
define void @tgt_no_builtin() "no-builtin-calloc" {
  ret void
}

; The copy of an argument is no pointer, whatever spaces there are.
; expect: proved
define void @src_copy_beside_wide_space(ptr %p) {
  call void @takes_copy(ptr byval(i32) %p)
  ret void
}
define void @tgt_copy_beside_wide_space(ptr %p) {
  ret void
}

!0 = !{i32 0, i32 256}
