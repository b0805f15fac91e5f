; On AVR, int and size_t have 16 bits.

target datalayout = "e-p:16:8"
target triple = "avr"

@word = constant [4 x i8] c"fig\00"

declare i16 @strlen(ptr)
declare i32 @abs(i32)
declare i16 @isdigit(i16)

; expect: proved
define i16 @src_length() {
  %r = call i16 @strlen(ptr @word)
  ret i16 %r
}
define i16 @tgt_length() {
  ret i16 3
}

; expect: proved
define i16 @src_digit() {
  %r = call i16 @isdigit(i16 55)
  ret i16 %r
}
define i16 @tgt_digit() {
  ret i16 1
}

; expect: incorrect
define i32 @src_wide_int() {
  %r = call i32 @abs(i32 -1)
  ret i32 %r
}
define i32 @tgt_wide_int() {
  ret i32 1
}
