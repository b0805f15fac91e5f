; expect: incorrect
; The inner call returns 0, and the outer one more.
define { i8, i8 } @count(i1 %c) {
entry:
  br i1 %c, label %again, label %done
again:
  %r = call { i8, i8 } @count(i1 false)
  %f = extractvalue { i8, i8 } %r, 0
  %g = add i8 %f, 1
  %a = insertvalue { i8, i8 } %r, i8 %g, 0
  ret { i8, i8 } %a
done:
  ret { i8, i8 } { i8 0, i8 0 }
}

; target:
define { i8, i8 } @count(i1 %c) {
entry:
  br i1 %c, label %again, label %done
again:
  %r = call { i8, i8 } @count(i1 false)
  %a = insertvalue { i8, i8 } %r, i8 0, 0
  ret { i8, i8 } %a
done:
  ret { i8, i8 } { i8 0, i8 0 }
}
