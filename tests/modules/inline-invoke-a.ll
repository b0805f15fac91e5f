; expect: proved
; The cleanup runs, and then the handler of the caller.
@cleaned = global i8 0
declare void @risky()
declare i32 @personality(...)
define internal void @guarded() personality ptr @personality {
  invoke void @risky() to label %fine unwind label %clean
clean:
  %e = landingpad { ptr, i32 } cleanup
  store i8 1, ptr @cleaned
  resume { ptr, i32 } %e
fine:
  ret void
}
define i8 @run() personality ptr @personality {
  invoke void @guarded() to label %fine unwind label %caught
caught:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i8 1
fine:
  ret i8 0
}

; target:
@cleaned = global i8 0
declare void @risky()
declare i32 @personality(...)
define i8 @run() personality ptr @personality {
entry:
  invoke void @risky() to label %fine unwind label %inner
inner:
  %e = landingpad { ptr, i32 } cleanup catch ptr null
  store i8 1, ptr @cleaned
  ret i8 1
fine:
  ret i8 0
}
