; before.ll after `opt -passes=instcombine`.

define i1 @is_digit(i8 %c) {
  %1 = add i8 %c, -48
  %both = icmp ult i8 %1, 10
  ret i1 %both
}

define i32 @round_down(i32 %n) {
  %eighths1 = and i32 %n, -8
  ret i32 %eighths1
}
