; The operands of a bundle are compared as arguments are.

; They may not change.
; expect: incorrect
define void @src_deopt_changed(ptr %f) {
  call void %f() [ "deopt"(i32 1) ]
  ret void
}
define void @tgt_deopt_changed(ptr %f) {
  call void %f() [ "deopt"(i32 2) ]
  ret void
}

; Nor may the bundle go.
; expect: incorrect
define void @src_deopt_dropped(ptr %f) {
  call void %f() [ "deopt"(i32 1) ]
  ret void
}
define void @tgt_deopt_dropped(ptr %f) {
  call void %f()
  ret void
}

; It may stay.
; expect: proved
define void @src_deopt_kept(ptr %f) {
  %dead = add i8 1, 2
  call void %f() [ "deopt"(i32 1) ]
  ret void
}
define void @tgt_deopt_kept(ptr %f) {
  call void %f() [ "deopt"(i32 1) ]
  ret void
}

; They may not change.
; expect: incorrect
define void @src_kcfi_changed(ptr %f) {
  call void %f() [ "kcfi"(i32 1) ]
  ret void
}
define void @tgt_kcfi_changed(ptr %f) {
  call void %f() [ "kcfi"(i32 2) ]
  ret void
}

; Nor may the bundle go.
; expect: incorrect
define void @src_kcfi_dropped(ptr %f) {
  call void %f() [ "kcfi"(i32 1) ]
  ret void
}
define void @tgt_kcfi_dropped(ptr %f) {
  call void %f()
  ret void
}

; It may stay.
; expect: proved
define void @src_kcfi_kept(ptr %f) {
  %dead = add i8 1, 2
  call void %f() [ "kcfi"(i32 1) ]
  ret void
}
define void @tgt_kcfi_kept(ptr %f) {
  call void %f() [ "kcfi"(i32 1) ]
  ret void
}

; They may not change.
; expect: incorrect
define void @src_ptrauth_changed(ptr %f) {
  call void %f() [ "ptrauth"(i32 0, i64 1) ]
  ret void
}
define void @tgt_ptrauth_changed(ptr %f) {
  call void %f() [ "ptrauth"(i32 0, i64 2) ]
  ret void
}

; Nor may the bundle go.
; expect: incorrect
define void @src_ptrauth_dropped(ptr %f) {
  call void %f() [ "ptrauth"(i32 0, i64 1) ]
  ret void
}
define void @tgt_ptrauth_dropped(ptr %f) {
  call void %f()
  ret void
}

; It may stay.
; expect: proved
define void @src_ptrauth_kept(ptr %f) {
  %dead = add i8 1, 2
  call void %f() [ "ptrauth"(i32 0, i64 1) ]
  ret void
}
define void @tgt_ptrauth_kept(ptr %f) {
  call void %f() [ "ptrauth"(i32 0, i64 1) ]
  ret void
}
