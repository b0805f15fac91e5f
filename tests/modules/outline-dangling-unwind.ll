; expect: not proved
; The second @g finds a local whose call has unwound.
declare void @g()
declare i32 @__gxx_personality_v0(...)
@Q = global ptr null
define void @f() personality ptr @__gxx_personality_v0 {
  %a = alloca i32
  store ptr %a, ptr @Q
  invoke void @g() to label %n unwind label %u
n:
  store ptr null, ptr @Q
  ret void
u:
  %l = landingpad { ptr, i32 } cleanup
  call void @g()
  store ptr null, ptr @Q
  resume { ptr, i32 } %l
}

; target:
declare void @g()
declare i32 @__gxx_personality_v0(...)
define internal void @h() {
  %a = alloca i32
  store ptr %a, ptr @Q
  call void @g()
  ret void
}
@Q = global ptr null
define void @f() personality ptr @__gxx_personality_v0 {
  invoke void @h() to label %n unwind label %u
n:
  store ptr null, ptr @Q
  ret void
u:
  %l = landingpad { ptr, i32 } cleanup
  call void @g()
  store ptr null, ptr @Q
  resume { ptr, i32 } %l
}
