; expect: not incorrect
; A part of a variable is not another input than the whole.

@pair = internal externally_initialized global [2 x i8] undef

define i8 @main() {
  %v = load i8, ptr @pair
  ret i8 %v
}

; target:
@pair.0 = internal unnamed_addr externally_initialized global i8 undef, align 1

define i8 @main() local_unnamed_addr {
  %v = load i8, ptr @pair.0, align 1
  ret i8 %v
}
