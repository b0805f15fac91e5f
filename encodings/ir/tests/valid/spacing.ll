; A decimal number or an integer type needs no space before the next word.
@some = global [4x i8] zeroinitializer, align 4@last = global double 1.5e+00declare void @g() #0

define i16 @f() {
  %r = select i1true, i16 1, i16 0ret i16 %r
}

attributes #0 = { alignstack=16uwtable }
