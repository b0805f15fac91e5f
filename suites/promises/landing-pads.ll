; What the unwinder is told must stay, as far as it has an effect.

@A = external constant ptr
@B = external constant ptr
declare void @unknown()
declare void @clean() nounwind
declare i32 @__gxx_personality_v0(...)
declare i32 @other(...)

define internal void @guarded() personality ptr @__gxx_personality_v0 {
  invoke void @unknown() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}

; Another type is caught.
; expect: incorrect
define void @src_type_changed() personality ptr @__gxx_personality_v0 {
  invoke void @unknown() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } catch ptr @A
  call void @clean()
  resume { ptr, i32 } %e
}
define void @tgt_type_changed() personality ptr @__gxx_personality_v0 {
  invoke void @unknown() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } catch ptr @B
  call void @clean()
  resume { ptr, i32 } %e
}

; Other exceptions pass the pad by.
; expect: incorrect
define void @src_cleanup_dropped() personality ptr @__gxx_personality_v0 {
  invoke void @unknown() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup catch ptr @A
  call void @clean()
  resume { ptr, i32 } %e
}
define void @tgt_cleanup_dropped() personality ptr @__gxx_personality_v0 {
  invoke void @unknown() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } catch ptr @A
  call void @clean()
  resume { ptr, i32 } %e
}

; Another routine reads the clauses.
; expect: incorrect
define void @src_personality_changed() personality ptr @__gxx_personality_v0 {
  invoke void @unknown() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @clean()
  resume { ptr, i32 } %e
}
define void @tgt_personality_changed() personality ptr @other {
  invoke void @unknown() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @clean()
  resume { ptr, i32 } %e
}

; A filter is compared by its types.
; expect: incorrect
define void @src_filter_changed() personality ptr @__gxx_personality_v0 {
  invoke void @unknown() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } filter [1 x ptr] [ptr @A]
  call void @clean()
  resume { ptr, i32 } %e
}
define void @tgt_filter_changed() personality ptr @__gxx_personality_v0 {
  invoke void @unknown() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } filter [1 x ptr] [ptr @B]
  call void @clean()
  resume { ptr, i32 } %e
}

; The search for a handler now ends here.
; expect: incorrect
define void @src_type_added() personality ptr @__gxx_personality_v0 {
  invoke void @unknown() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @clean()
  resume { ptr, i32 } %e
}
define void @tgt_type_added() personality ptr @__gxx_personality_v0 {
  invoke void @unknown() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup catch ptr @A
  call void @clean()
  resume { ptr, i32 } %e
}

; A filter is a set.
; expect: proved
define void @src_filter_reordered() personality ptr @__gxx_personality_v0 {
  invoke void @unknown() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } filter [3 x ptr] [ptr @A, ptr @B, ptr @A]
  call void @clean()
  resume { ptr, i32 } %e
}
define void @tgt_filter_reordered() personality ptr @__gxx_personality_v0 {
  invoke void @unknown() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } filter [2 x ptr] [ptr @B, ptr @A]
  call void @clean()
  resume { ptr, i32 } %e
}

; One filter may make another needless.
; expect: unknown, clauses
define void @src_filter_dropped() personality ptr @__gxx_personality_v0 {
  invoke void @unknown() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } filter [1 x ptr] [ptr @A] filter [2 x ptr] [ptr @A, ptr @B]
  call void @clean()
  resume { ptr, i32 } %e
}
define void @tgt_filter_dropped() personality ptr @__gxx_personality_v0 {
  invoke void @unknown() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } filter [1 x ptr] [ptr @A]
  call void @clean()
  resume { ptr, i32 } %e
}

; A repeated clause has no effect.
; expect: proved
define void @src_repeat_dropped() personality ptr @__gxx_personality_v0 {
  invoke void @unknown() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } catch ptr @A catch ptr @A
  call void @clean()
  resume { ptr, i32 } %e
}
define void @tgt_repeat_dropped() personality ptr @__gxx_personality_v0 {
  invoke void @unknown() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } catch ptr @A
  call void @clean()
  resume { ptr, i32 } %e
}

; Nor has anything beside one that takes everything.
; expect: proved
define void @src_after_catch_all() personality ptr @__gxx_personality_v0 {
  invoke void @unknown() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup catch ptr null catch ptr @A
  call void @clean()
  resume { ptr, i32 } %e
}
define void @tgt_after_catch_all() personality ptr @__gxx_personality_v0 {
  invoke void @unknown() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  call void @clean()
  resume { ptr, i32 } %e
}

; Nor has the pad of a callee that does not unwind.
; expect: proved
define void @src_never_entered() personality ptr @__gxx_personality_v0 {
  invoke void @clean() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } catch ptr @A
  call void @clean()
  resume { ptr, i32 } %e
}
define void @tgt_never_entered() personality ptr @__gxx_personality_v0 {
  invoke void @clean() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } catch ptr @B
  call void @clean()
  resume { ptr, i32 } %e
}

; Inlining joins the clauses of two pads.
; expect: proved
define void @src_inlined() personality ptr @__gxx_personality_v0 {
  invoke void @guarded() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } catch ptr @A
  ret void
}
define void @tgt_inlined() personality ptr @__gxx_personality_v0 {
  invoke void @unknown() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup catch ptr @A
  ret void
}

; It must keep those of the outer one.
; expect: incorrect
define void @src_inlined_wrongly() personality ptr @__gxx_personality_v0 {
  invoke void @guarded() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } catch ptr @A
  ret void
}
define void @tgt_inlined_wrongly() personality ptr @__gxx_personality_v0 {
  invoke void @unknown() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  ret void
}
