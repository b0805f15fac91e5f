; expect: incorrect
; Neither constant is unnamed_addr, so their addresses must stay distinct.
; first() == second() is false in the source and true in the target.

@yes = private constant [3 x i8] c"ok\00", align 1
@fine = private constant [3 x i8] c"ok\00", align 1

define ptr @first() {
  ret ptr @yes
}

define ptr @second() {
  ret ptr @fine
}

; target:
@yes = private constant [3 x i8] c"ok\00", align 1

define ptr @first() {
  ret ptr @yes
}

define ptr @second() {
  ret ptr @yes
}
