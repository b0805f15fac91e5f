; expect: not proved
; The old object is read after a new one is made, so one variable cannot serve both.

@pool = internal global ptr null

declare noalias ptr @malloc(i64) allockind("alloc,uninitialized") allocsize(0)

define void @renew() {
  %new = call ptr @malloc(i64 4)
  store ptr %new, ptr @pool
  store i32 1, ptr %new
  ret void
}

define i32 @bump() {
  %p = load ptr, ptr @pool
  store i32 3, ptr %p
  call void @renew()
  %v = load i32, ptr %p
  store i32 2, ptr %p
  ret i32 %v
}

; target:
@pool.body.0 = internal global i32 undef, align 4

define void @renew() {
  store i32 1, ptr @pool.body.0
  ret void
}

define i32 @bump() {
  store i32 3, ptr @pool.body.0
  call void @renew()
  %v = load i32, ptr @pool.body.0
  store i32 2, ptr @pool.body.0
  ret i32 %v
}
