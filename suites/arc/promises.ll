; What a target may not say of an object.

declare void @g()
declare void @use(ptr)
declare i32 @__gxx_personality_v0(...)
declare ptr @llvm.objc.retain(ptr)
declare void @llvm.objc.release(ptr)

; expect: incorrect
define void @src_release_made_imprecise(ptr %x) {
  call void @g()
  call void @llvm.objc.release(ptr %x)
  ret void
}
define void @tgt_release_made_imprecise(ptr %x) {
  call void @g()
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  ret void
}

; expect: unknown
define void @src_retain_of_non_object() {
  %a = alloca i8
  ret void
}
define void @tgt_retain_of_non_object() {
  %a = alloca i8
  %r = call ptr @llvm.objc.retain(ptr %a)
  call void @llvm.objc.release(ptr %a)
  ret void
}

; expect: incorrect
define void @src_release_imprecise_then_halt(ptr %x) {
  call void @g()
  call void @llvm.objc.release(ptr %x)
  call void @g() noreturn
  unreachable
}
define void @tgt_release_imprecise_then_halt(ptr %x) {
  call void @g()
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  call void @g() noreturn
  unreachable
}

; expect: incorrect
define void @src_exceptions_waived_only(ptr %x) personality ptr @__gxx_personality_v0 {
  %r = call ptr @llvm.objc.retain(ptr %x)
  invoke void @use(ptr %x) to label %n unwind label %u
n:
  call void @llvm.objc.release(ptr %x)
  ret void
u:
  %l = landingpad { ptr, i32 } cleanup
  call void @llvm.objc.release(ptr %x)
  resume { ptr, i32 } %l
}
define void @tgt_exceptions_waived_only(ptr %x) personality ptr @__gxx_personality_v0 {
  %r = call ptr @llvm.objc.retain(ptr %x)
  invoke void @use(ptr %x) to label %n unwind label %u, !clang.arc.no_objc_arc_exceptions !0
n:
  call void @llvm.objc.release(ptr %x)
  ret void
u:
  %l = landingpad { ptr, i32 } cleanup
  call void @llvm.objc.release(ptr %x)
  resume { ptr, i32 } %l
}

!0 = !{}
