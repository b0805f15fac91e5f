; expect: not proved
; An exception of another type passes the pad by.
declare void @g()
declare i32 @__gxx_personality_v0(...)
@G = global i32 0
define void @a() personality ptr @__gxx_personality_v0 {
  invoke void @g() to label %n unwind label %u
n:
  ret void
u:
  %l = landingpad { ptr, i32 } catch ptr @G
  ret void
}
define void @f() {
  call void @a()
  ret void
}

; target:
declare void @g()
declare i32 @__gxx_personality_v0(...)
@G = global i32 0
define void @a() personality ptr @__gxx_personality_v0 {
  invoke void @g() to label %n unwind label %u
n:
  ret void
u:
  %l = landingpad { ptr, i32 } catch ptr @G
  ret void
}
define void @f() {
  call void @a() nounwind
  ret void
}
