; expect: not proved
; The call says that the bytes are zeros.

@pool = internal global ptr null
declare noalias ptr @malloc(i64) allockind("alloc,uninitialized") allocsize(0)
declare void @work()
declare i32 @__CxxFrameHandler3(...)
define void @renew() {
  %new = call ptr @malloc(i64 4) allockind("alloc,zeroed")
  store ptr %new, ptr @pool
  ret void
}
define i32 @get() {
  %p = load ptr, ptr @pool
  %v = load i32, ptr %p
  ret i32 %v
}

; target:
@pool.body = internal global [4 x i8] undef, align 4
declare noalias ptr @malloc(i64) allockind("alloc,uninitialized") allocsize(0)
declare void @work()
declare i32 @__CxxFrameHandler3(...)
define void @renew() {
  ret void
}
define i32 @get() {
  %v = load i32, ptr @pool.body
  ret i32 %v
}
