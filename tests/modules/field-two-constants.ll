; expect: incorrect
; The field is 0 on one path and 1 on the other.
declare void @act()
define internal { i8, i8 } @pair(i8 %x, i1 %c) {
entry:
  %zero = and i8 %x, 0
  call void @act()
  br i1 %c, label %then, label %done
then:
  %a = insertvalue { i8, i8 } poison, i8 %zero, 0
  br label %done
done:
  %b = phi { i8, i8 } [ %a, %then ], [ { i8 1, i8 1 }, %entry ]
  ret { i8, i8 } %b
}
define i8 @run(i8 %x, i1 %c) {
  %r = call { i8, i8 } @pair(i8 %x, i1 %c)
  %f = extractvalue { i8, i8 } %r, 0
  ret i8 %f
}

; target:
declare void @act()
define internal { i8, i8 } @pair(i8 %x, i1 %c) {
entry:
  call void @act()
  br i1 %c, label %then, label %done
then:
  %a = insertvalue { i8, i8 } poison, i8 0, 0
  br label %done
done:
  %b = phi { i8, i8 } [ %a, %then ], [ { i8 1, i8 1 }, %entry ]
  ret { i8, i8 } %b
}
define i8 @run(i8 %x, i1 %c) {
  %r = call { i8, i8 } @pair(i8 %x, i1 %c)
  ret i8 0
}
