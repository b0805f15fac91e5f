; The order of bytes under a big-endian data layout.

target datalayout = "E-p:32:32"

; The high byte comes first.
; expect: proved
define i8 @src_high_first(ptr %p) {
  store i16 258, ptr %p
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_high_first(ptr %p) {
  store i16 258, ptr %p
  %v = load i8, ptr %p
  ret i8 1
}

; The low byte does not.
; expect: incorrect
define i8 @src_low_first(ptr %p) {
  store i16 258, ptr %p
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_low_first(ptr %p) {
  store i16 258, ptr %p
  %v = load i8, ptr %p
  ret i8 2
}

; Lane 0 becomes the high bits.
; expect: proved
define i16 @src_lanes() {
  %v = bitcast <2 x i8> <i8 1, i8 2> to i16
  ret i16 %v
}
define i16 @tgt_lanes() {
  ret i16 258
}

; It does not become the low bits.
; expect: incorrect
define i16 @src_lanes_reversed() {
  %v = bitcast <2 x i8> <i8 1, i8 2> to i16
  ret i16 %v
}
define i16 @tgt_lanes_reversed() {
  ret i16 513
}
