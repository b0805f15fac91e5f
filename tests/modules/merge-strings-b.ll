; expect: proved
; Both constants are unnamed_addr and have the same bytes, so they may share an address.

@yes = private unnamed_addr constant [3 x i8] c"ok\00", align 1
@fine = private unnamed_addr constant [3 x i8] c"ok\00", align 1

define ptr @first() {
  ret ptr @yes
}

define ptr @second() {
  ret ptr @fine
}

; target:
@fine = private unnamed_addr constant [3 x i8] c"ok\00", align 1

define ptr @first() {
  ret ptr @fine
}

define ptr @second() {
  ret ptr @fine
}
