; expect: proved
; The only change to the visible initialiser replaces an undef field by 0.

@header = global { i32, i32 } { i32 2, i32 undef }, align 4

define i32 @header_version() {
  %v = load i32, ptr @header, align 4
  ret i32 %v
}

; target:
@header = global { i32, i32 } { i32 2, i32 0 }, align 4

define i32 @header_version() {
  %v = load i32, ptr @header, align 4
  ret i32 %v
}
