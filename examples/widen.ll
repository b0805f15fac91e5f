; A wrong rewrite: `nneg` promises that %x is not negative, and nothing here says so.
;   refines examples/widen.ll

; expect: incorrect
define i32 @src_widen(i8 %x) {
  %z = sext i8 %x to i32
  ret i32 %z
}

define i32 @tgt_widen(i8 %x) {
  %z = zext nneg i8 %x to i32
  ret i32 %z
}
