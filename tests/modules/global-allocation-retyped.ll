; expect: not proved
; The old object holds an int and the new one a float, which one variable cannot.

@pool = internal global ptr null
declare noalias ptr @malloc(i64) allockind("alloc,uninitialized") allocsize(0)
declare void @work()
declare i32 @__CxxFrameHandler3(...)
define i32 @renew() {
  %p = load ptr, ptr @pool
  %any = icmp ne ptr %p, null
  br i1 %any, label %old, label %fresh
old:
  store i32 5, ptr %p, !tbaa !3
  br label %fresh
fresh:
  %new = call ptr @malloc(i64 4)
  store ptr %new, ptr @pool
  store i32 7, ptr %new, !tbaa !4
  ret i32 0
}
define i32 @get() {
  %p = load ptr, ptr @pool
  %v = load i32, ptr %p
  ret i32 %v
}
!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}

; target:
@pool.body = internal global [4 x i8] undef, align 4
declare noalias ptr @malloc(i64) allockind("alloc,uninitialized") allocsize(0)
declare void @work()
declare i32 @__CxxFrameHandler3(...)
@pool.init = internal global i1 false
define i32 @renew() {
  %any = load i1, ptr @pool.init
  br i1 %any, label %old, label %fresh
old:
  store i32 5, ptr @pool.body, !tbaa !3
  br label %fresh
fresh:
  store i1 true, ptr @pool.init
  store i32 7, ptr @pool.body, !tbaa !4
  ret i32 0
}
define i32 @get() {
  %v = load i32, ptr @pool.body
  ret i32 %v
}
!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
