; invoke, landingpad and resume.

@g = global i32 0
@h = global i32 0
declare void @unknown()
declare i32 @personality(...)

; A pad that only resumes may go.
; expect: proved
define void @src_cleanup_dropped() personality ptr @personality {
  invoke void @unknown() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}
define void @tgt_cleanup_dropped() personality ptr @personality {
  call void @unknown()
  ret void
}

; One that stores may not.
; expect: incorrect
define void @src_cleanup_stores() personality ptr @personality {
  invoke void @unknown() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  store i8 1, ptr @g
  resume { ptr, i32 } %e
}
define void @tgt_cleanup_stores() personality ptr @personality {
  call void @unknown()
  ret void
}

; Nor may one that returns.
; expect: incorrect
define void @src_swallowed() personality ptr @personality {
  invoke void @unknown() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  ret void
}
define void @tgt_swallowed() personality ptr @personality {
  call void @unknown()
  ret void
}

; Nor one that throws something else.
; expect: incorrect
define void @src_other_exception() personality ptr @personality {
  invoke void @unknown() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  %f = insertvalue { ptr, i32 } %e, ptr null, 0
  resume { ptr, i32 } %f
}
define void @tgt_other_exception() personality ptr @personality {
  call void @unknown()
  ret void
}

; A pad keeps what it catches.
; expect: incorrect
define void @src_clause_changed() personality ptr @personality {
  invoke void @unknown() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } catch ptr @g
  ret void
}
define void @tgt_clause_changed() personality ptr @personality {
  invoke void @unknown() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } catch ptr @h
  ret void
}

; A callee may write and then throw.
; expect: incorrect
define i8 @src_written_before_throw() personality ptr @personality {
  store i8 1, ptr @g
  invoke void @unknown() to label %ok unwind label %pad
ok:
  ret i8 0
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  %v = load i8, ptr @g
  ret i8 %v
}
define i8 @tgt_written_before_throw() personality ptr @personality {
  store i8 1, ptr @g
  invoke void @unknown() to label %ok unwind label %pad
ok:
  ret i8 0
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  %v = load i8, ptr @g
  ret i8 1
}

; It cannot write a private local.
; expect: proved
define i8 @src_private_before_throw() personality ptr @personality {
  %a = alloca i8
  store i8 1, ptr %a
  invoke void @unknown() to label %ok unwind label %pad
ok:
  ret i8 0
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_private_before_throw() personality ptr @personality {
  %a = alloca i8
  store i8 1, ptr %a
  invoke void @unknown() to label %ok unwind label %pad
ok:
  ret i8 0
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  %v = load i8, ptr %a
  ret i8 1
}
