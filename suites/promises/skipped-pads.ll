; A pad without `cleanup` is entered only for the exceptions that it names. `new` throws, too.

declare void @g()
declare noalias ptr @malloc(i64)
declare ptr @_Znwm(i64)
declare i32 @__gxx_personality_v0(...)
@G = global i32 0
@H = global i32 0
@A = external constant ptr
@B = external constant ptr
declare void @peek() memory(read)
declare i32 @__C_specific_handler(...)
@T = external constant [4 x i64]

; expect: incorrect
define void @src_nounwind_past_catch() personality ptr @__gxx_personality_v0 {
  invoke void @g() to label %n unwind label %u
n:
  ret void
u:
  %l = landingpad { ptr, i32 } catch ptr @A
  ret void
}
define void @tgt_nounwind_past_catch() nounwind personality ptr @__gxx_personality_v0 {
  invoke void @g() to label %n unwind label %u
n:
  ret void
u:
  %l = landingpad { ptr, i32 } catch ptr @A
  ret void
}

; expect: proved
define void @src_nounwind_catch_all_right() personality ptr @__gxx_personality_v0 {
  invoke void @g() to label %n unwind label %u
n:
  ret void
u:
  %l = landingpad { ptr, i32 } catch ptr null
  ret void
}
define void @tgt_nounwind_catch_all_right() nounwind personality ptr @__gxx_personality_v0 {
  invoke void @g() to label %n unwind label %u
n:
  ret void
u:
  %l = landingpad { ptr, i32 } catch ptr null
  ret void
}

; expect: incorrect
define void @src_store_past_catch(ptr noalias %p) personality ptr @__gxx_personality_v0 {
  store i32 1, ptr %p
  invoke void @g() to label %n unwind label %u
n:
  store i32 2, ptr %p
  ret void
u:
  %l = landingpad { ptr, i32 } catch ptr @A
  store i32 3, ptr %p
  ret void
}
define void @tgt_store_past_catch(ptr noalias %p) personality ptr @__gxx_personality_v0 {
  invoke void @g() to label %n unwind label %u
n:
  store i32 2, ptr %p
  ret void
u:
  %l = landingpad { ptr, i32 } catch ptr @A
  store i32 3, ptr %p
  ret void
}

; expect: proved
define void @src_store_past_cleanup_right(ptr noalias %p) personality ptr @__gxx_personality_v0 {
  store i32 1, ptr %p
  invoke void @g() to label %n unwind label %u
n:
  store i32 2, ptr %p
  ret void
u:
  %l = landingpad { ptr, i32 } cleanup
  store i32 3, ptr %p
  resume { ptr, i32 } %l
}
define void @tgt_store_past_cleanup_right(ptr noalias %p) personality ptr @__gxx_personality_v0 {
  invoke void @g() to label %n unwind label %u
n:
  store i32 2, ptr %p
  ret void
u:
  %l = landingpad { ptr, i32 } cleanup
  store i32 3, ptr %p
  resume { ptr, i32 } %l
}

; expect: incorrect
define ptr @src_new_clause_changed() personality ptr @__gxx_personality_v0 {
  %p = invoke ptr @_Znwm(i64 4) to label %n unwind label %u
n:
  ret ptr %p
u:
  %l = landingpad { ptr, i32 } catch ptr @A
  ret ptr null
}
define ptr @tgt_new_clause_changed() personality ptr @__gxx_personality_v0 {
  %p = invoke ptr @_Znwm(i64 4) to label %n unwind label %u
n:
  ret ptr %p
u:
  %l = landingpad { ptr, i32 } catch ptr @B
  ret ptr null
}

; expect: incorrect
define ptr @src_new_cleanup_dropped() personality ptr @__gxx_personality_v0 {
  %p = invoke ptr @_Znwm(i64 4) to label %n unwind label %u
n:
  ret ptr %p
u:
  %l = landingpad { ptr, i32 } cleanup catch ptr @A
  call void @g()
  resume { ptr, i32 } %l
}
define ptr @tgt_new_cleanup_dropped() personality ptr @__gxx_personality_v0 {
  %p = invoke ptr @_Znwm(i64 4) to label %n unwind label %u
n:
  ret ptr %p
u:
  %l = landingpad { ptr, i32 } catch ptr @A
  call void @g()
  resume { ptr, i32 } %l
}

; expect: incorrect
define void @src_held_on_unwind(ptr noalias %p) {
  %h = call nonnull ptr @malloc(i64 4)
  store ptr %h, ptr %p
  store i32 1, ptr %h, align 1
  call void @g()
  store i32 2, ptr %h, align 1
  ret void
}
define void @tgt_held_on_unwind(ptr noalias %p) {
  %h = call nonnull ptr @malloc(i64 4)
  store ptr %h, ptr %p
  call void @g()
  store i32 2, ptr %h, align 1
  ret void
}

; expect: incorrect
define void @src_pure_invoke_past_catch(ptr noalias %p) personality ptr @__gxx_personality_v0 {
  store i32 1, ptr %p
  invoke void @peek() to label %n unwind label %u
n:
  store i32 2, ptr %p
  ret void
u:
  %l = landingpad { ptr, i32 } catch ptr @G
  store i32 3, ptr %p
  ret void
}
define void @tgt_pure_invoke_past_catch(ptr noalias %p) personality ptr @__gxx_personality_v0 {
  invoke void @peek() to label %n unwind label %u
n:
  store i32 2, ptr %p
  ret void
u:
  %l = landingpad { ptr, i32 } catch ptr @G
  store i32 3, ptr %p
  ret void
}

; expect: incorrect
define ptr @src_new_store_past_catch() personality ptr @__gxx_personality_v0 {
  store i32 1, ptr @H
  %p = invoke ptr @_Znwm(i64 4) to label %n unwind label %u
n:
  store i32 2, ptr @H
  ret ptr %p
u:
  %l = landingpad { ptr, i32 } catch ptr @G
  store i32 3, ptr @H
  ret ptr null
}
define ptr @tgt_new_store_past_catch() personality ptr @__gxx_personality_v0 {
  %p = invoke ptr @_Znwm(i64 4) to label %n unwind label %u
n:
  store i32 2, ptr @H
  ret ptr %p
u:
  %l = landingpad { ptr, i32 } catch ptr @G
  store i32 3, ptr @H
  ret ptr null
}

; expect: proved
define void @src_structured_catch_all_right() personality ptr @__C_specific_handler {
  invoke void @g() to label %n unwind label %u
n:
  ret void
u:
  %l = landingpad { ptr, i32 } catch ptr null catch ptr @G
  ret void
}
define void @tgt_structured_catch_all_right() personality ptr @__C_specific_handler {
  invoke void @g() to label %n unwind label %u
n:
  ret void
u:
  %l = landingpad { ptr, i32 } catch ptr null
  ret void
}

; expect: incorrect
define void @src_clause_offsets() personality ptr @__gxx_personality_v0 {
  invoke void @g() to label %n unwind label %u
n:
  ret void
u:
  %l = landingpad { ptr, i32 } catch ptr getelementptr (i8, ptr @T, i64 1)
  ret void
}
define void @tgt_clause_offsets() personality ptr @__gxx_personality_v0 {
  invoke void @g() to label %n unwind label %u
n:
  ret void
u:
  %l = landingpad { ptr, i32 } catch ptr getelementptr (i64, ptr @T, i64 1)
  ret void
}
