; expect: not proved
; The exception's destructor may make a new object.

@pool = internal global ptr null
declare noalias ptr @malloc(i64) allockind("alloc,uninitialized") allocsize(0)
declare void @work()
declare i32 @__CxxFrameHandler3(...)
define void @renew() {
  %new = call ptr @malloc(i64 4)
  store ptr %new, ptr @pool
  store i32 1, ptr %new
  ret void
}
define i32 @bump() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %dispatch
done:
  ret i32 0
dispatch:
  %switch = catchswitch within none [label %catch] unwind to caller
catch:
  %pad = catchpad within %switch [ptr null, i32 64, ptr null]
  %p = load ptr, ptr @pool
  catchret from %pad to label %after
after:
  store i32 2, ptr %p
  ret i32 1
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
  store i32 1, ptr @pool.body
  ret void
}
define i32 @bump() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %dispatch
done:
  ret i32 0
dispatch:
  %switch = catchswitch within none [label %catch] unwind to caller
catch:
  %pad = catchpad within %switch [ptr null, i32 64, ptr null]
  catchret from %pad to label %after
after:
  store i32 2, ptr @pool.body
  ret i32 1
}
define i32 @get() {
  %v = load i32, ptr @pool.body
  ret i32 %v
}
